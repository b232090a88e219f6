bench:: .venv/.dev
	$(BIN)/python benchmarks/checks.py $(DATA)
	$(BIN)/python benchmarks/checks_arguments.py $(DATA)
