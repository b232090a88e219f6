.PHONY: import-fixtures

# The instrumentation of the 1.30 conventions needs an older library than the others, so it records last.
import-fixtures:
	$(PYTHON) -m venv --clear .venv-imports
	.venv-imports/bin/pip install -q -r tests/imports/requirements.txt
	.venv-imports/bin/python tests/imports/record.py
	.venv-imports/bin/pip install -q opentelemetry-instrumentation-openai-v2 'opentelemetry-util-genai<1' 'httpx<1'
	.venv-imports/bin/python tests/imports/record.py genai-openai-1.30.jsonl
