ARG BASE=python:3.12-slim

FROM $BASE AS build
RUN apt-get update && apt-get install --yes --no-install-recommends elfutils
COPY constraints.txt /source/
RUN python -m venv --without-pip /opt/agent-evals \
    && pip --python /opt/agent-evals/bin/python install --no-cache-dir --no-deps --requirement /source/constraints.txt
# Of Semgrep we run the native binary alone. It and many extension modules are published with debugging symbols.
# binutils' strip would move the binary's segments, and break it.
RUN cd /opt/agent-evals/lib/python*/site-packages \
    && find semgrep -mindepth 1 -maxdepth 1 ! -name bin ! -name __init__.py -exec rm -r {} + \
    && rm /opt/agent-evals/bin/*semgrep \
    && find . \( -name semgrep-core -o -name '*.so' \) -exec eu-strip {} +

COPY pyproject.toml README.md LICENSE /source/
COPY rules /source/rules
COPY templates /source/templates
COPY scanner /source/scanner
RUN pip --python /opt/agent-evals/bin/python install --no-cache-dir --no-deps /source
COPY entrypoint.py /opt/agent-evals/

FROM $BASE
# Git's servers and translations are of no use here.
# The checkout belongs to the runner's user. The base image ships its standard library without bytecode.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git \
    && apt-get clean \
    && rm -rf /var/lib/apt/lists/* /usr/share/locale/*/*/git.mo /usr/bin/scalar /usr/bin/git-shell \
    && (cd /usr/lib/git-core && rm -f scalar git-daemon git-http-backend git-http-push git-imap-send git-shell) \
    && git config --system safe.directory '*' \
    && python -m compileall -q -x 'test|lib2to3' "$(python -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')"
COPY --from=build /opt/agent-evals /opt/agent-evals

# Not in the runner's HOME, where files that root owns outlive the job.
ENV XDG_CACHE_HOME=/tmp/cache PATH=/opt/agent-evals/bin:$PATH

# No USER or WORKDIR: the runner needs root, and sets the directory.
# No shell, which would drop INPUT_GITHUB-TOKEN. -I keeps the pull request's files off the import path.
ENTRYPOINT ["/opt/agent-evals/bin/python", "-I", "/opt/agent-evals/entrypoint.py"]
