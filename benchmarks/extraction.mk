bench:: .venv/.dev
	.venv/bin/python -m benchmarks.extraction
