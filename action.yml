name: agent-evals
description: Finds the agent tools that a pull request changed, and tests them against the preview.
branding:
  icon: check-circle
  color: green

inputs:
  github-token:
    description: Reads the repository, and posts the comment, check run and commit status.
    default: ${{ github.token }}
  config:
    description: The config file, read from the base branch. By default .agent-evals/config.yaml.
  start:
    description: A shell command that starts the agent on $PORT. Use the `local` action, which has the job's toolchain.
  proxy:
    description: A loopback port on which to stand between a running agent and its model. Use the `local` action.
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
  coverage:
    description: Per cent of tools that a committed case expects to be called. Empty if no tool was read.
  coverage-delta:
    description: The change in coverage against the base, in points. Empty if there is nothing to compare.
  changed-tools:
    description: The names of the changed tools, as a JSON array.
  report:
    description: The path of the JSON report, from the workspace.

runs:
  using: docker
  image: Dockerfile
