bench:: .venv/.dev
	$(BIN)/python benchmarks/gate.py
