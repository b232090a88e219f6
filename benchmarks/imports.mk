bench:: .venv/.dev
	$(BIN)/python benchmarks/imports.py $(DATA)
