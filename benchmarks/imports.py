"""What `import` makes of tau-bench's runs, and its time and memory on 100,000 conversations.

Usage: python benchmarks/imports.py DATA [SOURCE]. SOURCE is a folder with tau-bench's airline tools.
"""

import difflib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import chdir
from pathlib import Path

from aiohttp import web
from click.testing import CliRunner

from scanner.cases import store
from scanner.cli import main
from scanner.demo.servers import Servers

SIZES = (10_000, 100_000)


def turns_of(run):
    """Pairs of what the customer said and the answer, in the default target's format."""
    turns = []
    for message in run["traj"][1:]:
        if message["role"] == "user":
            turns.append((message["content"].strip(), {"reply": "", "tool_calls": []}))
        elif message["role"] == "tool":
            turns[-1][1]["tool_calls"][-1]["result"] = message["content"]
        else:
            turns[-1][1]["reply"] += message["content"] or ""
            turns[-1][1]["tool_calls"] += [dict(call["function"]) for call in message.get("tool_calls") or []]
    return turns


def own_conversation(case, runs):
    """The run that it came from, with the words that were replaced in its turns replaced in its calls too."""
    said = re.findall(r"[\w@.-]*\w", " ".join(case.turns))

    def compared(turns):
        words = re.findall(r"[\w@.-]*\w", " ".join(text for text, _ in turns[: len(case.turns)]))
        return difflib.SequenceMatcher(None, words, said, autojunk=False)

    def calls_it(turns):
        return any(call["name"] == case.tool for _, answer in turns[: len(case.turns)] for call in answer["tool_calls"])

    turns = max(filter(calls_it, runs), key=lambda turns: compared(turns).ratio())
    text, words = json.dumps([answer for _, answer in turns]), compared(turns)
    for kind, start, end, new_start, new_end in words.get_opcodes():
        for old, new in zip(words.a[start:end], said[new_start:new_end], strict=False) if kind == "replace" else ():
            text = re.sub(rf"\b{re.escape(old)}\b", new, text)
    return json.loads(text)


def replay(path, source):
    runs = [turns_of(run) for run in json.loads(path.read_bytes()) if run["reward"]]
    called = {call["name"] for turns in runs for _, answer in turns for call in answer["tool_calls"]}
    answers = []

    async def agent(request):
        turn = sum(message["role"] == "user" for message in (await request.json())["messages"]) - 1
        return web.json_response(answers[turn] | {"reply": answers[turn]["reply"] or "Done."})

    app = web.Application()
    app.router.add_post("/", agent)
    with tempfile.TemporaryDirectory() as folder, chdir(folder), Servers() as servers:
        if source:
            shutil.copytree(source, "agent")
        url, cli = servers.start(app), CliRunner()
        cli.invoke(main, ["import", str(path)], catch_exceptions=False)
        again = cli.invoke(main, ["import", str(path)]).output
        files = sorted(Path(".agent-evals/cases").iterdir())
        cases = [case for file in files for case in store.parse(file.read_bytes(), str(file))]
        passed = 0
        for case in cases:
            answers[:] = own_conversation(case, runs)
            done = cli.invoke(main, ["run", "--case", case.name, "--target-url", url, "--sandboxed", "-o", "run.json"])
            is_pass = [result["status"] for result in json.loads(Path("run.json").read_text())["results"]] == ["passed"]
            passed += is_pass
            print("" if is_pass else done.output, end="")
    counts = Counter(tool for case in cases for tool in case.expected_tools)
    print(f"{len(runs)} successful runs call {len(called)} tools; {len(cases)} cases cover {len(called & set(counts))}")
    print(f"At most {max(counts.values())} expect one tool; {passed} pass when their conversation is replayed")
    print(f"A second import: {again.splitlines()[0]}")


def conversation(runs, number):
    """A successful run up to its first result, in words of its own, less the policy that every run begins with."""
    run = runs[number % len(runs)]["traj"]
    end = next((place for place, message in enumerate(run) if message["role"] == "tool"), len(run))
    messages = [dict(message) for message in run[1 : end + 1]]
    messages[0]["content"] += " " + "".join(chr(ord("a") + int(digit)) for digit in str(number))
    return messages


def span(messages, number):
    attributes = {"gen_ai.operation.name": "chat", "gen_ai.input.messages": json.dumps(messages)}
    listed = [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()]
    one = {"traceId": f"{number:032x}", "spanId": f"{number:016x}", "name": "chat", "attributes": listed}
    return {"resourceSpans": [{"scopeSpans": [{"spans": [one]}]}]}


def scale(path):
    runs = [run for run in json.loads(path.read_bytes()) if run["reward"]]
    layouts = {
        "lines.jsonl": ("", "\n", "", lambda messages, _: {"messages": messages}),
        "array.json": ("[", ",", "]", lambda messages, _: {"messages": messages}),
        "traces.jsonl": ("", "\n", "", span),
    }
    for name, (opening, between, closing, record) in layouts.items():
        for size in SIZES:
            with tempfile.TemporaryDirectory() as folder:
                log, project = Path(folder, name), Path(folder, "project")
                project.mkdir()
                with log.open("w") as file:
                    for number in range(size):
                        file.write(between if number else opening)
                        file.write(json.dumps(record(conversation(runs, number), number)))
                    file.write(closing)
                command = [sys.executable, "-m", "scanner", "import", log]
                with subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, text=True) as child:
                    output = child.stdout.read()
                    usage = os.wait4(child.pid, 0)[2]
                assert f"Read {size:,} conversations" in output, output
                seconds, megabytes = usage.ru_utime + usage.ru_stime, log.stat().st_size / 1e6
                print(f"{name:13}{size:8,} in {megabytes:5,.0f} MB: {seconds:5.1f} CPU s, {usage.ru_maxrss // 1024} MB")


if __name__ == "__main__":
    data = Path(sys.argv[1], "tau-bench/gpt-4o-airline.json").resolve()
    scale(data)  # First, since a child's peak memory counts its parent's.
    replay(data, Path(sys.argv[2]).resolve() if sys.argv[2:] else None)
