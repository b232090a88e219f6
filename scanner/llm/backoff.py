"""How long to wait before asking a busy server again."""

import random
import time
from email.utils import parsedate_to_datetime

MAX_ATTEMPTS = 4
MAX_WAIT = 60.0  # Seconds. A longer Retry-After is an error at once.
FIRST_WAIT = 0.5


def wait_after(attempt: int, retry_after: str = "") -> float:
    """Retry-After holds seconds or a date. Without it, the wait doubles with each attempt."""
    if retry_after.replace(".", "", 1).isdecimal():
        return float(retry_after)
    try:
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except (ValueError, OverflowError):
        return FIRST_WAIT * 2.0 ** (attempt - 1) * random.uniform(1, 1.25)
