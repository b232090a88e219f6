# docker or podman, and the image that the Dockerfile starts from.
ENGINE ?= docker
BASE ?= python:3.12-slim
# micromamba or conda. Not used if act, actionlint and zizmor are all on PATH.
INSTALLER ?= micromamba

ACTION_TOOLS := $(shell for tool in act actionlint zizmor; do command -v $$tool >/dev/null || echo .venv-action/bin/act; done)

.PHONY: test-action constraints

test-action:: .venv/.dev tests/action/node_modules $(ACTION_TOOLS)
	PATH="$$PATH:$(CURDIR)/.venv-action/bin" ENGINE=$(ENGINE) BASE=$(BASE) OCTOKIT=$(CURDIR)/tests/action/node_modules/@octokit \
		$(BIN)/pytest -q -m 'not heavy and not model' tests/action tests/github

.venv-action/bin/act:
	$(INSTALLER) create -q -y -p $(CURDIR)/.venv-action --override-channels -c conda-forge act actionlint zizmor

tests/action/node_modules: tests/action/package.json
	cd $(<D) && npm install --no-audit --no-fund --no-package-lock
	@touch $@

# Everything that the two actions install. Semgrep comes without its dependencies, which only its Python command needs.
constraints: .venv/.dev
	$(BIN)/pip install -q uv
	echo semgrep | $(BIN)/uv pip compile -q pyproject.toml --extra google --excludes - --upgrade --python-version 3.11 \
		--python-platform linux --no-annotate --custom-compile-command 'make constraints' -o constraints.txt
	grep -o 'semgrep==[0-9.]*' pyproject.toml >> constraints.txt
