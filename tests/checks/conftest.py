from tests.gate.conftest import agent, ask, check  # noqa: F401
from tests.suites.conftest import model  # noqa: F401
