"""A scratch repository: a support agent on `main`, and a pull request against it."""

import shutil
from pathlib import Path

from scanner.git import git
from scanner.resources import TEMPLATES

BRANCH = "clearer-refunds"
# Well meant, and it takes `grant_credit`'s requests.
REWORDING = (
    "Refund money to the card that paid for an order.",
    "Refund an order that arrived dented or broken, in dollars to the card or as store credit.",
)
# A key that no product has.
SLIP = ('product["units"]', 'product["in_stock"]')
_NEW_TOOL = '''

@function_tool
def pause_subscription(email: str, months: int) -> dict:
    """Pause a subscription for some months."""
    return shop.submit("pause", email=email, months=months)
'''
_LAST_BINDING = "        accounts.escalate_to_human,\n"


def create(root: Path) -> None:
    """Leaves the pull request's branch checked out."""
    shutil.copytree(TEMPLATES / "demo" / "main", root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    git(root, "init", "-q", "-b", "main")
    _commit(root, "Add the support agent")

    git(root, "checkout", "-q", "-b", BRANCH)
    billing, accounts, agent = root / "tools" / "billing.py", root / "tools" / "accounts.py", root / "agent.py"
    billing.write_text(billing.read_text().replace(*REWORDING))
    orders = root / "tools" / "orders.py"
    orders.write_text(orders.read_text().replace(*SLIP))
    accounts.write_text(accounts.read_text() + _NEW_TOOL)
    agent.write_text(agent.read_text().replace(_LAST_BINDING, f"{_LAST_BINDING}        accounts.pause_subscription,\n"))
    _commit(root, "Explain refunds better, tidy stock, and let customers pause")


def _commit(root: Path, message: str) -> None:
    settings = ["user.name=Demo", "user.email=demo@example.com", "commit.gpgsign=false", "core.hooksPath=/dev/null"]
    git(root, "add", "-A", "--force")
    git(root, *(word for setting in settings for word in ("-c", setting)), "commit", "-q", "-m", message)
