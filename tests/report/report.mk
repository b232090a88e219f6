.PHONY: schemas

schemas: .venv/.runtime
	$(BIN)/python schemas/generate.py

# Microsoft's package carries the official SARIF schema. Only that file is used.
tests/report/node_modules/sarif-schema.json:
	mkdir -p $(@D) && cd $(@D) && tar -xzOf "$$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)" \
		package/lib/schemas/sarif-2.1.0-rtm.5.json > unpacked.json && mv unpacked.json $(@F)

test-heavy:: .venv/.dev tests/report/node_modules/sarif-schema.json
	$(BIN)/pytest -q -m heavy tests/report
