"""A small agent in each language, spread over files, and a way to see what an edit to it changes."""

from scanner.config.schema import Config
from scanner.git import Commit, Folder
from scanner.scope import assess

FILES = {
    "README.md": "# Shop\n",
    "shop/__init__.py": "",
    "shop/policy.md": "Never refund twice.\n",
    "shop/models.py": "from pydantic import BaseModel\n\nclass Address(BaseModel):\n    street: str\n",
    "shop/money.py": "def cents(amount):\n    return amount * 100\n",
    "shop/billing.py": '''\
from agents import function_tool
from shop.money import cents

@function_tool
def issue_refund(order_id: str, amount: float):
    """Refund an order."""
    total = cents(amount)
    return total
''',
    "shop/orders.py": '''\
from agents import function_tool
from .models import Address

@function_tool
def ship_order(order_id: str, to: Address):
    """Send an order to an address."""
''',
    "shop/agent.py": """\
from pathlib import Path
from agents import Agent
from shop.billing import issue_refund
from shop.orders import ship_order

POLICY = (Path(__file__).parent / "policy.md").read_text()
agent = Agent(name="support", model="small", instructions=POLICY, tools=[issue_refund, ship_order])
""",
    "shop/invoices.py": "def number(year):\n    return year\n",
    "web/units.ts": 'import { z } from "zod";\nexport const unit = z.enum(["celsius", "kelvin"]);\n',
    "web/weather.ts": """\
import { tool } from "ai";
import { z } from "zod";
import { unit } from "./units.js";
export const getWeather = tool({ description: "Today's weather.", inputSchema: z.object({ unit }) });
""",
    "web/button.tsx": "export const Button = () => <button>Go</button>;\n",
}


def edit(path, old, new):
    assert old in FILES[path]
    return {path: FILES[path].replace(old, new)}


def diff_of(repo, edits, before=FILES, **scan):
    base = Commit(repo.root, repo.commit(before))
    repo.write(edits)
    return assess(base, Folder(repo.root), Config(scan=scan))


def summary(diff):
    return sorted([*(f"{c.tool} {' '.join(c.kinds)}" for c in diff.changes), *(c.kind for c in diff.agent_changes)])
