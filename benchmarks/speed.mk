# The peer gets an environment of its own, so that our dependencies cost it nothing.
.venv-peer/.ready:
	$(PYTHON) -m venv .venv-peer
	.venv-peer/bin/pip install -q pydantic-evals aiohttp
	@touch $@

.PHONY: bench-speed
bench-speed: .venv/.dev .venv-peer/.ready
	$(BIN)/python -m benchmarks.speed .venv-peer/bin/python
	$(BIN)/python -m benchmarks.speed_commands

bench:: bench-speed
