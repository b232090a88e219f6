"""CPU seconds and peak memory of `update` on a large suite. python benchmarks/cases_update.py [CASES] [TOOLS]"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

CASE = """\
  - id: case-{n}
    turns: ["Where has thing A-{n} got to? I ordered it last week."]
    expect:
      calls:
        - tool: {tool}
          args: {{thing_id: A-{n}}}
"""


def write_tools(root, names):
    shape = {"type": "object", "properties": {"thing_id": {"type": "string"}}, "required": ["thing_id"]}
    listed = [{"name": name, "description": f"Cancel the {name[7:]}.", "input_schema": shape} for name in names]
    (root / "tools.json").write_text(json.dumps(listed))


def commit(root):
    for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Cases"]):
        subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *step], cwd=root, check=True)


def timed(root, label):
    command = [Path(sys.executable).with_name("agent-evals"), "update"]
    _, status, used = os.wait4(subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL).pid, 0)
    print(f"{label}: {used.ru_utime + used.ru_stime:.1f} s, {used.ru_maxrss // 1024} MB, exit {status}", flush=True)


def main(cases=100_000, tools=30):
    with tempfile.TemporaryDirectory() as folder:
        root, names = Path(folder), [f"cancel_thing{number}" for number in range(tools)]
        (root / ".agent-evals/cases").mkdir(parents=True)
        for name in names:
            text = "".join(CASE.format(n=n, tool=name) for n in range(cases // tools))
            (root / f".agent-evals/cases/{name}.yaml").write_text(f"tool: {name}\ncases:\n{text}")
        write_tools(root, names)
        commit(root)
        timed(root, "Cases are added")
        commit(root)
        timed(root, "Nothing to do")
        write_tools(root, [f"{names[0]}s", *names[1:]])
        timed(root, "A tool is renamed")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
