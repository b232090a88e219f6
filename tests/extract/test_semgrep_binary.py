import pytest


@pytest.mark.parametrize("content", [None, b"built for another platform"])
def test_a_binary_that_cannot_run_is_named_with_the_fix(repo, cli, tmp_path, monkeypatch, content):
    package = tmp_path / "site" / "semgrep"
    (package / "bin").mkdir(parents=True)
    (package / "__init__.py").touch()
    if content:
        (package / "bin/semgrep-core").write_bytes(content)
        (package / "bin/semgrep-core").chmod(0o755)
    monkeypatch.syspath_prepend(package.parent)
    repo.commit({"tools.py": "from agents import function_tool\n\n@function_tool\ndef unread_so_far(): ...\n"})
    result = cli("scan")
    assert result.exit_code == 2 and "semgrep-core" in result.output and "Reinstall" in result.output
