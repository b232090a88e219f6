import pytest

from scanner import git

FILES = {"a.py": "needle\n", "sub/naïve name.py": "needle\n", "b.py": "hay\n", ".gitattributes": "*.py binary\n"}


@pytest.mark.parametrize("kind", ["commit", "working tree", "plain folder"])
def test_every_kind_of_revision_reads_alike(repo, tmp_path, kind):
    (tmp_path / "outside.py").write_text("needle")
    (repo.root / "link.py").symlink_to(tmp_path / "outside.py")
    commit = git.Commit(repo.root, repo.commit(FILES))
    blobs = {path: commit.blob_id(path) for path in commit.paths}
    if kind == "plain folder":
        (repo.root / ".git").rename(tmp_path / "elsewhere")
    revision = commit if kind == "commit" else git.Folder(repo.root)
    assert {path: revision.blob_id(path) for path in revision.paths} == blobs
    assert {path: revision.read(path).decode() for path in revision.paths} == FILES
    assert revision.grep(["needle"], ["*.py"]) == {"a.py", "sub/naïve name.py"}


def test_the_working_tree_shows_staged_edited_new_and_deleted_files(repo):
    base = git.Commit(repo.root, repo.commit(FILES | {".gitignore": "ignored.py\n"}))
    assert git.Folder(repo.root).commit == base.commit
    repo.write({"staged.py": "needle", "ignored.py": "needle"})
    repo.git("add", "staged.py")
    repo.write({"a.py": None, "b.py": "needle", "new.py": "needle"})
    tree = git.Folder(repo.root)
    assert git.changed_paths(base, tree) == {"a.py", "b.py", "new.py", "staged.py"}
    assert tree.grep(["needle"], ["*.py"]) == {"b.py", "new.py", "staged.py", "sub/naïve name.py"}
    assert tree.commit is None
