"""Reads TypeScript and JavaScript without running it.

syntax, resolve, project
    A file's tree, the file that an import names, and what all runs share.
values, operations, convert
    What the evaluator computes with, its names and bounds, and its values as JSON.
modules, members, builtins, methods, statements, calls, expressions
    The evaluator, from the bottom up.
zod, dialects, inlined
    Schema libraries, imported or bundled.
sites, unused, reach
    A rule's match as a node, whether anything uses it, and getting the evaluator there.
paths, tools, parameters, naming, agents
    What the values at a site define.
tokens, digest, dispatch, settings
    `Tool.implementation` and `Agent.digest`.
reader
    All of it, for one file.
"""
