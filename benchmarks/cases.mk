bench:: .venv/.dev
	$(BIN)/python benchmarks/cases_validity.py $(DATA)
	$(BIN)/python benchmarks/cases_selection.py
