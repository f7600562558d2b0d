"""Works out which stored outputs may depend on code that the questions leave out.

The cells are followed as they ran, keeping the names that removed code may have set or changed.
A cell that reads such a name is then treated as removed code too. Nothing is executed.
"""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

# State that has no name in the notebook gets one here.
FILES, GLOBAL_GENERATOR = "<files>", "<np.random>"
_WRITES_FILE = re.compile(r"(?:^|\.)(?:open|save\w*|write\w*|dump|tofile|to_(?!numpy|list)\w+)$")
_READS_FILE = re.compile(r"(?:^|\.)(?:open|load\w*|\w*read\w*|\w*from(?:txt|file)|Image|SVG)$")
_DRAWS_GLOBALLY = re.compile(r"(?:^|\.)random\.(?!default_rng)[a-z_]+$")
_ONLY_SHOWS = re.compile(r"(?:print|display|table|check|(?:figures|plt)\.\w+)$")
_CHANGES_OWNER = re.compile(r"\.(?:pop\w*|setdefault|fit\w*|send)$")  # and returns something too
# These reach variables without naming them. A magic is a call to get_ipython.
_UNTRACEABLE = re.compile(r"get_ipython|exec|eval|globals|locals|vars|In|Out|_{1,3}|_i?\d+|_i+")
_SETTING = re.compile(r"(?m)^%(?:matplotlib|config|load_ext|autoreload|pip|precision)\b.*")

_FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda
_COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
_DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef


@dataclass(frozen=True)
class Code:
    number: int  # of its cell
    source: str
    execution_count: int
    is_removed: bool


@dataclass(frozen=True)
class Binding:
    """What a name was last set to."""

    reaches: frozenset[str] = frozenset()  # the names that it reads when called, or is a view of
    changes: frozenset[str] = frozenset()  # the names that it changes when called
    is_fixed: bool = False  # a number, a string, a function or an import


@dataclass
class Effects:
    """What running a cell does."""

    reads: set[str] = field(default_factory=set)  # before setting them
    resets: set[str] = field(default_factory=set)  # whichever branches it takes
    changes: set[str] = field(default_factory=set)
    bindings: dict[str, Binding] = field(default_factory=dict)
    imports: set[str] = field(default_factory=set)
    is_untraceable: bool = False


def influenced_cells(cells: Sequence[Code]) -> set[int]:
    """A cell above an answer may have been run after it, so both orders are followed."""
    as_run = sorted(cells, key=lambda cell: cell.execution_count)
    return {*_follow(cells), *_follow(as_run)}


def _follow(cells: Sequence[Code]) -> Iterator[int]:
    # Until the lesson sets a name itself, its value can only have come from an answer.
    tainted = {name for cell in cells if cell.is_removed for name in _effects(cell.source).bindings}
    bindings: dict[str, Binding] = {}
    imported: set[str] = set()  # by the lesson
    removed_code_ran = lost_track = False
    for cell in cells:
        effects = _effects(cell.source)
        reads = _reached(effects.reads, bindings)
        is_untraceable = effects.is_untraceable or any(map(_UNTRACEABLE.fullmatch, reads))
        is_influenced = lost_track or reads & tainted or (is_untraceable and removed_code_ran)
        if is_influenced and not cell.is_removed:
            yield cell.number

        if cell.is_removed or is_influenced:
            changed = _changed(effects, reads, bindings)
            tainted |= changed | (effects.bindings.keys() - (effects.imports & imported))
            removed_code_ran = True
            lost_track = lost_track or (cell.is_removed and is_untraceable)
        else:
            tainted -= effects.resets - (effects.imports & imported)  # a module is loaded only once
            imported |= effects.imports
        _rebind(bindings, effects, surely_set=effects.resets - tainted)


def _rebind(bindings: dict[str, Binding], effects: Effects, surely_set: set[str]) -> None:
    """A view keeps hold of its object, even if the names that led to it are set again."""
    for name, binding in effects.bindings.items():
        reaches = binding.reaches
        if not binding.is_fixed:
            reaches = frozenset(_reached(reaches, bindings))
        if name not in surely_set and name in bindings:  # a student may still have the old value
            reaches |= bindings[name].reaches
        bindings[name] = replace(binding, reaches=reaches)


def _reached(names: Iterable[str], bindings: dict[str, Binding]) -> set[str]:
    found, waiting = set(), list(names)
    while waiting:
        name = waiting.pop()
        if name not in found:
            found.add(name)
            waiting.extend(bindings.get(name, Binding()).reaches)
    return found


def _changed(effects: Effects, reads: set[str], bindings: dict[str, Binding]) -> set[str]:
    """Any variable that a cell uses may change. One in CAPITALS must be seen to."""
    changed = set(effects.changes)
    for name in reads & bindings.keys():
        changed |= bindings[name].changes
        if not name.isupper() and not bindings[name].is_fixed:
            changed.add(name)
    # Changing an object changes it under every name that shares it.
    before_and_after = [bindings, bindings | effects.bindings]
    shared = {name for known in before_and_after for name in _reached(changed, known)}
    variables = {name: binding for name, binding in bindings.items() if not binding.is_fixed}
    shared &= variables.keys()
    views = {name for name, binding in variables.items() if binding.reaches & shared}
    return changed | shared | views


@lru_cache(2**12)  # each edition and format asks about the same cells
def _effects(source: str) -> Effects:
    tree = syntax_tree(_SETTING.sub("", source))
    if tree is None:
        return Effects(is_untraceable=True)
    effects = Effects()
    _run(tree.body, effects.resets, effects)
    effects.is_untraceable = "*" in effects.imports
    modules = effects.imports | {"np", "plt"}
    effects.changes = set(_changes(tree, modules))
    return effects


def syntax_tree(source: str) -> ast.Module | None:
    """Magics become calls. None for what is not Python."""
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and few commands need it

    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(TransformerManager().transform_cell(source))
        except (SyntaxError, ValueError):
            return None


def _run(block: Iterable[ast.AST], already_set: set[str], effects: Effects) -> None:
    for node in block:
        if isinstance(node, ast.For):
            effects.reads |= _reads(node.iter) - already_set
            _bind(node.target, node.iter, effects)
            _run([*node.body, *node.orelse], already_set | _sets(node.target), effects)
        elif isinstance(node, ast.If | ast.While):
            effects.reads |= _reads(node.test) - already_set
            _bind(node.test, node.test, effects)
            _run(node.body, set(already_set), effects)
            _run(node.orelse, set(already_set), effects)
        elif isinstance(node, ast.With):
            _run([*node.items, *node.body], already_set, effects)
        else:
            effects.reads |= _reads(node) - already_set
            _bind(node, getattr(node, "value", None) or node, effects)
            if isinstance(node, ast.Import | ast.ImportFrom):
                effects.imports |= _sets(node)
            if isinstance(
                node, (ast.Assign, ast.withitem, ast.Import, ast.ImportFrom, *_DEFINITIONS)
            ):
                already_set |= _sets(node)


def _bind(target: ast.AST, value: ast.AST, effects: Effects) -> None:
    if isinstance(value, (*_DEFINITIONS, ast.Lambda)):
        changes = set(_changes(value, {"np", "plt"})) - _locals(value)
        binding = Binding(frozenset(_reads(value)), frozenset(changes), is_fixed=True)
    elif isinstance(value, ast.Constant | ast.Import | ast.ImportFrom):
        binding = Binding(is_fixed=True)
    else:
        binding = Binding(frozenset(_held(value)))
    effects.bindings |= dict.fromkeys(_sets(target), binding)


def _held(value: ast.AST) -> Iterator[str]:
    """The names whose objects a value may share, as `data[:3]`, `[a, b]` and `Model()` do."""
    if isinstance(value, ast.Name):
        yield value.id
    elif isinstance(value, ast.Attribute | ast.Subscript):
        yield from _held(value.value)
    elif isinstance(value, ast.List | ast.Tuple | ast.Dict):
        for item in ast.iter_child_nodes(value):
            yield from _held(item)
    elif isinstance(value, ast.Call) and isinstance(value.func, ast.Name):
        yield value.func.id


def _reads(node: ast.AST) -> set[str]:
    found = set()
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        found.add(node.id)
    elif isinstance(node, ast.AugAssign):
        found.update(_held(node.target))
    elif isinstance(node, ast.Call):
        called = ast.unparse(node.func)
        if _READS_FILE.search(called):
            found.add(FILES)
        if _DRAWS_GLOBALLY.search(called):
            found.add(GLOBAL_GENERATOR)
    for child in ast.iter_child_nodes(node):
        found |= _reads(child)

    if isinstance(node, _FUNCTIONS):
        return (found - _locals(node)) | _reads(node.args)  # a default is read outside
    if isinstance(node, _COMPREHENSIONS):
        own = {name for loop in node.generators for name in _sets(loop.target)}
        return (found - own) | _reads(node.generators[0].iter)
    return found


def _sets(node: ast.AST) -> set[str]:
    if isinstance(node, _DEFINITIONS):
        return {node.name}
    if isinstance(node, ast.alias):
        return {node.asname or node.name.partition(".")[0]}
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return {node.id}
    if isinstance(node, ast.Lambda | ast.comprehension):
        return set()
    return {name for child in ast.iter_child_nodes(node) for name in _sets(child)}


def _locals(function: ast.AST) -> set[str]:
    inside = list(ast.walk(function))
    arguments = {node.arg for node in inside if isinstance(node, ast.arg)}
    assigned = {name for child in ast.iter_child_nodes(function) for name in _sets(child)}
    shared = {name for node in inside if isinstance(node, ast.Global) for name in node.names}
    return (arguments | assigned) - shared


def _changes(tree: ast.AST, modules: set[str]) -> Iterator[str]:
    """What is plainly changed in place. A call whose result is unused is there to change things."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Global):
            yield from node.names
        elif isinstance(node, ast.AugAssign):
            yield from _held(node.target)
        elif isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            yield from _held(node)
        elif isinstance(node, ast.keyword) and node.arg == "out":
            yield from _held(node.value)
        elif isinstance(node, ast.Call):
            called = ast.unparse(node.func)
            if _WRITES_FILE.search(called):
                yield FILES
            if _DRAWS_GLOBALLY.search(called):
                yield GLOBAL_GENERATOR
            if _CHANGES_OWNER.search(called):
                yield from _held(node.func)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            call = node.value
            if not _ONLY_SHOWS.match(ast.unparse(call.func)):
                given = [*call.args, *(keyword.value for keyword in call.keywords)]
                owner = [call.func] if isinstance(call.func, ast.Attribute) else []
                handed = [part for part in [*owner, *given] if not isinstance(part, ast.Call)]
                yield from {name for part in handed for name in _held(part)} - modules
