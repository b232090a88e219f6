ARG BASE=python:3.12-slim

FROM $BASE AS wheel
RUN pip install --no-cache-dir "hatchling>=1.27,<2"
COPY pyproject.toml README.md LICENSE /source/
COPY rules /source/rules
COPY templates /source/templates
COPY scanner /source/scanner
RUN pip wheel --no-cache-dir --no-deps --no-build-isolation --wheel-dir /wheel /source

FROM $BASE
# The checkout belongs to the runner's user. The base image ships its standard library without bytecode.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/* \
    && git config --system safe.directory '*' \
    && python -m compileall -q -x 'test|lib2to3' "$(python -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')"

COPY constraints.txt /opt/agent-evals/
RUN pip install --no-cache-dir --requirement /opt/agent-evals/constraints.txt

COPY --from=wheel /wheel /opt/agent-evals/
RUN pip install --no-cache-dir --constraint /opt/agent-evals/constraints.txt "$(echo /opt/agent-evals/*.whl)[google]"
COPY entrypoint.py /opt/agent-evals/

# Not in the runner's HOME, where files that root owns outlive the job.
ENV XDG_CACHE_HOME=/tmp/cache

# No USER or WORKDIR: the runner needs root, and sets the directory.
# No shell, which would drop INPUT_GITHUB-TOKEN. -I keeps the pull request's files off the import path.
ENTRYPOINT ["python", "-I", "/opt/agent-evals/entrypoint.py"]
