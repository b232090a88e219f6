test-heavy:: .venv/.dev
	$(BIN)/pytest -q -m heavy tests/docs
