test-heavy:: .venv/.dev .venv-frameworks/.ready
	FRAMEWORKS_PYTHON=.venv-frameworks/bin/python $(BIN)/pytest -q -m heavy tests/extract/python

.venv-frameworks/.ready: tests/extract/python/fixtures/large/requirements.txt
	$(PYTHON) -m venv .venv-frameworks
	.venv-frameworks/bin/pip install -q -r $<
	@touch $@
