test-heavy:: .venv/.dev .venv-proxy/.ready tests/proxy/frameworks/node_modules
	$(BIN)/pytest -q -m heavy tests/proxy

.venv-proxy/.ready: tests/proxy/frameworks/requirements.txt
	$(PYTHON) -m venv .venv-proxy
	.venv-proxy/bin/pip install -q -r $<
	@touch $@

tests/proxy/frameworks/node_modules: tests/proxy/frameworks/package.json
	cd $(<D) && npm install --no-audit --no-fund --no-package-lock
	@touch $@
