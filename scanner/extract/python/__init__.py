"""Read tools, prompts and agents from Python without running it."""

from scanner.extract.python.reader import PythonReader

__all__ = ["PythonReader"]
