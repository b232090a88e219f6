import json
import os
import subprocess
import sys
import venv

import pytest

from scanner.git import Commit, Folder
from scanner.processes.workspace import open_workspace


def listing(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


def printed(workspace, *command):
    launch = workspace.launch
    return subprocess.run(command, cwd=launch.folder, env=launch.env, capture_output=True, text=True).stdout.strip()


@pytest.fixture
def project(repo):
    ignored = ".env\ndist/\ndata/\nnode_modules/\n.venv/\n"
    repo.commit({".gitignore": ignored, ".gitattributes": "prompt.md export-ignore", "prompt.md": "old", "gone.py": ""})
    repo.write({"prompt.md": "new", "gone.py": None, "skills/new.md": "", ".env": "A=1"})
    repo.write({"dist/server.js": "", "data/orders.csv": ""})
    return repo


def test_the_head_is_the_working_tree_and_the_base_has_none_of_its_code(project):
    shared = [".env", ".gitattributes", ".gitignore", "data/orders.csv", "prompt.md"]
    with (
        open_workspace(Folder(project.root), {}) as head,
        open_workspace(Commit(project.root, "HEAD"), {}, is_head=False) as base,
    ):
        assert listing(head.launch.folder) == sorted([*shared, "dist/server.js", "skills/new.md"])
        assert listing(base.launch.folder) == sorted([*shared, "gone.py"])
        assert [(side.launch.folder / "prompt.md").read_text() for side in (base, head)] == ["old", "new"]
    assert not head.launch.folder.exists()


def test_what_the_agent_writes_stays_out_of_the_users_tree(project):
    project.write({"node_modules/left/index.js": ""})
    before = {name: (project.root / name).read_bytes() for name in listing(project.root)}
    for revision in (Folder(project.root), Commit(project.root, "HEAD")):
        with open_workspace(revision, os.environ) as workspace:
            printed(workspace, "sh", "-c", "for f in .env prompt.md data/orders.csv log; do echo x >> $f; done")
            printed(workspace, "sh", "-c", "rm -rf node_modules/*")
    assert {name: (project.root / name).read_bytes() for name in listing(project.root)} == before


def test_a_node_workspace_package_is_the_revisions_own(repo):
    repo.commit({".gitignore": "node_modules/", "packages/tools/index.js": "old"})
    repo.write({"packages/tools/index.js": "new", "node_modules/@shop/other/index.js": "other"})
    (repo.root / "node_modules/@shop/tools").symlink_to("../../packages/tools")
    with open_workspace(Commit(repo.root, "HEAD"), {}, is_head=False) as base:
        packages = base.launch.folder / "node_modules/@shop"
        assert [(packages / name / "index.js").read_text() for name in ("tools", "other")] == ["old", "other"]


def test_a_submodule_is_at_the_revisions_own_commit(repo, tmp_path):
    library = type(repo)(tmp_path / "library")
    subprocess.run(["git", "init", "-q", library.root], check=True)
    library.commit({"version": "one"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "library")
    base = repo.commit()
    type(repo)(repo.root / "library").commit({"version": "two"})
    repo.commit()
    for revision, version in ((Commit(repo.root, base), "one"), (Folder(repo.root), "two")):
        with open_workspace(revision, {}, is_head=version == "two") as workspace:
            assert (workspace.launch.folder / "library/version").read_text() == version


@pytest.mark.parametrize("install", ["editable", "copy", "variable"])
def test_the_base_imports_its_own_code_however_the_head_is_installed(repo, install):
    repo.commit({".gitignore": ".venv/", "src/shop/__init__.py": "print('base')"})
    repo.write({"src/shop/__init__.py": "print('head')"})
    venv.create(repo.root / ".venv", symlinks=True)
    [packages] = (repo.root / ".venv").glob("lib/*/site-packages")
    record = json.dumps({"url": repo.root.as_uri(), "dir_info": {}})
    files = {
        "editable": {"shop.pth": f"{repo.root}/src\n"},
        "copy": {"shop/__init__.py": "print('head')", "shop-1.dist-info/direct_url.json": record},
    }
    type(repo)(packages).write(files.get(install, {}))
    env = {"PYTHONPATH": f"{repo.root}/src"} if install == "variable" else {}
    with open_workspace(Commit(repo.root, "HEAD"), env, is_head=False) as base:
        assert printed(base, ".venv/bin/python", "-c", "import shop") == "base"
        assert base.stray_import() is None


def test_an_import_from_the_checkout_is_noticed(repo):
    repo.commit({"lib/shop.py": "print('found')"})
    with open_workspace(Commit(repo.root, "HEAD"), {}, is_head=False) as base:
        assert printed(base, sys.executable, "-c", f"import sys; sys.path.insert(0, '{repo.root}/lib'); import shop")
        assert base.stray_import() == "lib"


def test_uv_never_syncs_the_users_own_environment(repo):
    repo.commit({".gitignore": ".venv/", "uv.lock": "old"})
    repo.write({".venv/pyvenv.cfg": "", "uv.lock": "new"})
    with (
        open_workspace(Folder(repo.root), {}) as head,
        open_workspace(Commit(repo.root, "HEAD"), {}, is_head=False) as base,
    ):
        assert head.launch.env["UV_NO_SYNC"] == "1"
        assert not base.launch.env["UV_PROJECT_ENVIRONMENT"].startswith(str(repo.root))


def test_the_child_gets_no_github_token_and_cannot_set_outputs(repo):
    repo.commit()
    token = "ghs_0123456789abcdefghij"
    withheld = ["GITHUB_TOKEN", "INPUT_GITHUB-TOKEN", "ACTIONS_RUNTIME_TOKEN", "GITHUB_OUTPUT", "GITHUB_ENV", "MY_PAT"]
    env = dict.fromkeys(withheld, token) | {"REMOTE": f"https://x:{token}@example.com", "DATABASE_URL": "sqlite://"}
    with open_workspace(Folder(repo.root), env) as workspace:
        assert env.keys() & workspace.launch.env.keys() == {"DATABASE_URL"}
