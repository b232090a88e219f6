"""`Agent.digest`: the code that builds an agent, and the callers that give that code its options."""

from collections.abc import Iterable, Iterator
from functools import partial

from tree_sitter import Node

from scanner.extract.typescript import calls, expressions, reach
from scanner.extract.typescript.agents import Definitions
from scanner.extract.typescript.digest import Code, Digests
from scanner.extract.typescript.operations import options
from scanner.extract.typescript.sites import Site
from scanner.extract.typescript.syntax import CALLS, CLASSES, FUNCTIONS, ancestors, bare, field, own_name, parts, text
from scanner.extract.typescript.tokens import tokens_of
from scanner.extract.typescript.values import Class, Func, Hit, Module, Unknown

_CONVERSATION = frozenset({"messages", "prompt", "input", "abortSignal"})  # What a user said is no option.
_ROUTE_HANDLERS = frozenset({"GET", "POST", "PUT", "PATCH", "DELETE"})  # Only a web framework calls these.


def agent_digest(site: Site, module: Module, reading: Definitions, own: set[Hit], others: set[Hit]) -> str:
    """`own` are the arrivals that make this agent. `others` make another agent, or a request without tools."""
    evaluated = _calls_behind(own)
    given = {site.node: module} | _wrapper_calls(site.node, module, _calls_behind(others) - evaluated)
    # Where a call was not evaluated, nothing else would notice a change to its tools, prompt or model.
    skipped = _compared_apart(site, reading, [site.node, *evaluated], set(given.values())) - {call.id for call in given}
    digests = Digests(module.run, frozenset(skipped))
    builders = {_builder(call): holder for call, holder in given.items()}
    roots = [Code(node, reach.try_scope_at(node, holder) or holder.scope) for node, holder in builders.items()]
    roots[1:] = sorted(roots[1:], key=lambda code: digests.tokens(code.node).digest)  # Moving a caller changes nothing.
    return digests.of(list(roots))


def _calls_behind(hits: set[Hit]) -> set[Node]:
    return {place.node for hit in hits for place in hit.callers if place.node}


def _builder(call: Node) -> Node:
    """The outermost function around a call, since any of its statements may compute an option."""
    return next((each for each in reversed(list(ancestors(call))) if each.type in FUNCTIONS), call)


def _wrapper_calls(node: Node, module: Module, unrelated: set[Node]) -> dict[Node, Module]:
    """The calls of the function around `node`, and theirs in turn, for as long as options are passed along."""
    found: dict[Node, Module] = {}
    pending = [(node, module, 0)]
    for call, holder, level in pending:
        if level > reach.MAX_CALLER_LEVELS or not _takes_options(call, holder):
            continue
        for use, other in reach.callers(call, holder):
            if use not in found and use not in unrelated and _may_call(use, other, set(ancestors(call))):
                found[use] = other
                pending.append((use, other, level + 1))
    return found


def _takes_options(call: Node, module: Module) -> bool:
    """Whether its arguments use `this`, a parameter or a local variable, through which a caller may set them."""
    builder, arguments = _builder(call), field(call, "arguments")
    if builder == call or arguments is None or own_name(builder) in _ROUTE_HANDLERS:
        return False
    used = {name for name, *_ in tokens_of(arguments, frozenset(_properties(call, _CONVERSATION))).references}
    outside = {name for name, *_ in Digests(module.run).tokens(builder).references}
    return "this" in used or bool(used - outside)


def _may_call(use: Node, module: Module, definitions: set[Node]) -> bool:
    """Callers are found by name, so this tells one of `definitions` from a namesake."""
    if use.type not in CALLS:
        return True  # A subclass.
    verdict = module.run.attempt(partial(_calls_one_of, definitions, use, module))
    return verdict is not False  # One that takes too many steps to tell counts.


def _calls_one_of(definitions: set[Node], call: Node, module: Module) -> bool:
    callee = expressions.evaluate(calls.target_of(call), reach.scope_at(call, module))
    if isinstance(callee, Unknown):  # Such as a method of an injected service, whose class the file then names.
        classes = (own_name(each) for each in definitions if each.type in CLASSES)
        return not callee.package and any(name and name.encode() in module.file.data for name in classes)
    return any(isinstance(each, Func | Class) and each.node in definitions for each in options(callee))


def _compared_apart(site: Site, reading: Definitions, evaluated: list[Node], modules: set[Module]) -> set[int]:
    """The nodes that give an agent its tools, prompt and model, where those could be read."""
    rule = site.rule
    read = [
        (rule.tools, all(each.tool for each in reading.found)),
        (rule.prompt, reading.prompts),
        (rule.model, reading.models),
    ]
    keys = {path.rpartition(".")[2] for paths, known in read if known for path in paths}
    definitions = (
        other.node
        for module in modules
        for other in module.all_sites
        if other.rule.kind in ("tool", "toolset") and (other.path == site.path or not other.rule.is_guess)
    )
    tools = (each.place.node for each in reading.found if each.tool)
    nodes = [*definitions, *tools, *reading.literals]
    return {node.id for node in nodes if node} | {part for call in evaluated for part in _properties(call, keys)}


def _properties(call: Node, keys: Iterable[str]) -> Iterator[int]:
    for argument in map(bare, parts(field(call, "arguments"))):
        if argument.type == "object":
            yield from (part.id for part in parts(argument) if (own_name(part) or text(part)) in keys)
