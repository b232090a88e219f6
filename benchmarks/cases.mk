bench:: .venv/.dev
	$(BIN)/python benchmarks/cases_validity.py ../shared/data
	$(BIN)/python benchmarks/cases_selection.py
