.venv-litellm/.ready:
	$(PYTHON) -m venv .venv-litellm
	.venv-litellm/bin/pip install -q 'litellm[proxy]'
	@touch $@

.PHONY: bench-proxy
bench-proxy: .venv/.dev .venv-litellm/.ready
	$(BIN)/python -m benchmarks.proxy_replay
	$(BIN)/python -m benchmarks.proxy_overhead .venv-litellm/bin/litellm

bench:: bench-proxy
