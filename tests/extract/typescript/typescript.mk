TYPESCRIPT_TESTS := tests/extract/typescript

$(TYPESCRIPT_TESTS)/node_modules: $(TYPESCRIPT_TESTS)/package.json
	cd $(<D) && npm install --ignore-scripts --no-audit --no-fund --no-package-lock
	@touch $@

test-heavy:: .venv/.dev $(TYPESCRIPT_TESTS)/node_modules
	$(BIN)/pytest -q -m heavy $(TYPESCRIPT_TESTS)
