# Any OpenAI-compatible server whose model calls tools.
MODEL_URL ?= http://127.0.0.1:11434/v1
MODEL_NAME ?= smol

.PHONY: test-model test-heavy

test-model:: .venv/.dev
	MODEL_URL=$(MODEL_URL) MODEL_NAME=$(MODEL_NAME) $(BIN)/pytest -q -s -m model tests/targets

test-heavy:: .venv/.dev .venv-targets/.ready tests/targets/servers/node_modules
	$(BIN)/pytest -q -m heavy tests/targets

# Apart, because Semgrep pins the first generation of `mcp`.
.venv-targets/.ready: tests/targets/servers/requirements.txt
	$(PYTHON) -m venv .venv-targets
	.venv-targets/bin/pip install -q -r $<
	@touch $@

tests/targets/servers/node_modules: tests/targets/servers/package.json
	cd $(<D) && npm install --no-audit --no-fund --no-package-lock
	@touch $@
