bench:: .venv/.dev
	$(BIN)/python benchmarks/checks.py $(DATA)
