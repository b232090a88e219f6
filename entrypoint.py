"""The image's entry point: the Action inside a workflow, the `agent-evals` command anywhere else."""

import os
import sys

from scanner.__main__ import main, tune


def is_action() -> bool:
    # The runner repeats the `args` input as arguments, so arguments alone do not mean the command.
    return "INPUT_GITHUB-TOKEN" in os.environ or (len(sys.argv) == 1 and "GITHUB_WORKSPACE" in os.environ)


if __name__ == "__main__":
    if is_action():
        tune()
        from scanner.action.job import run_job

        sys.exit(run_job())
    main()
