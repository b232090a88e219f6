"""Reads TypeScript and JavaScript without running it.

syntax, resolve          a file's tree; the file that an import names
values, scopes           what the evaluator computes with; names, and the bounds on one run
expressions, statements, calls, members, modules, builtins, methods, zod      the evaluator
sites, reach             a rule's match as a node; getting the evaluator there, through callers if need be
tools, agents            what the values at a site define
digest, dispatch         `Tool.implementation`
"""

from scanner.extract.typescript.reader import TypeScriptReader

__all__ = ["TypeScriptReader"]
