name: agent-evals on the runner
description: Starts your agent on the runner, and tests the tools that a pull request changed.

inputs:
  github-token:
    description: Reads the repository, and posts the comment, check run and commit status.
    default: ${{ github.token }}
  config:
    description: The config file, read from the base branch. By default .agent-evals/config.yaml.
  start:
    description: A shell command that starts the agent on $PORT.
  proxy:
    description: A loopback port on which to stand between a running agent and its model.
  target-url:
    description: Where the agent under test answers.
  preview-environment:
    description: Wait for the head commit's preview in this environment or commit status. `auto` takes the only one.
  sandboxed:
    description: "`true` if the target's writes reach no real customer, so that cases may ask for them."
  baseline-url:
    description: Where the base branch's agent answers.
  baseline-sandboxed:
    description: "`true` if the same holds for `baseline-url`."
  baseline:
    description: A saved report to compare with. By default the default branch's artifact for the base commit.
  fail-on:
    description: The lowest severity that blocks (critical, high, medium or low), or `none` to only report.
  suite:
    description: Suites to run, separated by commas.
  concurrency:
    description: Conversations at a time.
  shard:
    description: Run part I/N of the cases, and publish nothing but the report.
  reports:
    description: Publish saved reports in place of running cases. Files or folders, one a line; shards are joined.
  output:
    description: Where to write the JSON report. By default in agent-evals-report/.
  html:
    description: Where to write the HTML report. By default in agent-evals-report/.
  patch:
    description: Where to write proposed and refreshed cases, for `git apply`. By default in agent-evals-report/.
  markdown:
    description: Where to write the comment's text.
  junit:
    description: Where to write JUnit XML.
  sarif:
    description: Where to write SARIF.
  args:
    description: Further flags of `agent-evals check` or `run`, quoted as in a shell.

outputs:
  gate:
    description: passed, skipped, static, failed or incomplete.
    value: ${{ steps.evals.outputs.gate }}
  coverage:
    description: Per cent of tools that a committed case expects to be called. Empty if no tool was read.
    value: ${{ steps.evals.outputs.coverage }}
  coverage-delta:
    description: The change in coverage against the base, in points. Empty if there is nothing to compare.
    value: ${{ steps.evals.outputs.coverage-delta }}
  changed-tools:
    description: The names of the changed tools, as a JSON array.
    value: ${{ steps.evals.outputs.changed-tools }}
  report:
    description: The path of the JSON report, from the workspace.
    value: ${{ steps.evals.outputs.report }}

runs:
  using: composite
  steps:
    - id: evals
      shell: bash # sh would drop the variables whose names have a hyphen.
      # exec lets a cancellation reach us. -I keeps the pull request's files and the job's PYTHONPATH out.
      run: |
        home="$RUNNER_TEMP/agent-evals-$(cksum <<< "$GITHUB_ACTION_PATH" | cut -d' ' -f1)"
        bash "$GITHUB_ACTION_PATH/install" "$home"
        exec "$home/bin/python" -I "$home/entrypoint.py"
      env:
        INPUT_GITHUB-TOKEN: ${{ inputs.github-token }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_START: ${{ inputs.start }}
        INPUT_PROXY: ${{ inputs.proxy }}
        INPUT_TARGET-URL: ${{ inputs.target-url }}
        INPUT_PREVIEW-ENVIRONMENT: ${{ inputs.preview-environment }}
        INPUT_SANDBOXED: ${{ inputs.sandboxed }}
        INPUT_BASELINE-URL: ${{ inputs.baseline-url }}
        INPUT_BASELINE-SANDBOXED: ${{ inputs.baseline-sandboxed }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_FAIL-ON: ${{ inputs.fail-on }}
        INPUT_SUITE: ${{ inputs.suite }}
        INPUT_CONCURRENCY: ${{ inputs.concurrency }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_REPORTS: ${{ inputs.reports }}
        INPUT_OUTPUT: ${{ inputs.output }}
        INPUT_HTML: ${{ inputs.html }}
        INPUT_PATCH: ${{ inputs.patch }}
        INPUT_MARKDOWN: ${{ inputs.markdown }}
        INPUT_JUNIT: ${{ inputs.junit }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_ARGS: ${{ inputs.args }}
