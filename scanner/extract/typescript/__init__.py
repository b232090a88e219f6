"""Reads TypeScript and JavaScript without running it.

syntax, resolve, project    a file's tree, the file that an import names, and what all runs share
values, scopes, convert     what the evaluator computes with; names and bounds; values as JSON
expressions, statements, calls, members, modules, builtins, methods, zod    the evaluator
sites, reach                a rule's match as a node; getting the evaluator there, through callers if need be
paths, tools, parameters, naming, agents    what the values at a site define
tokens, digest, dispatch, builders    `Tool.implementation` and `Agent.digest`
reader                      all of it, for one file
"""

from scanner.extract.typescript.reader import TypeScriptReader

__all__ = ["TypeScriptReader"]
