"""Reads a code cell as Python, to tell the lesson's own code from the course's scaffolding."""

import ast
import symtable
import warnings
from collections.abc import Iterable, Iterator, Mapping

from IPython.core.inputtransformer2 import TransformerManager

from helpers.course import figures
from helpers.course.checks.lines import is_untouched

DISPLAYS = {"table", *(f"figures.{name}" for name in figures.__all__)}
Names = Mapping[str, str]  # what a notebook calls each thing that it takes from helpers.course


def parse(source: str) -> tuple[ast.Module, symtable.SymbolTable]:
    """Magics become calls. What is not Python, such as a stub with blanks, has no statements."""
    with warnings.catch_warnings(action="ignore"):  # such as for a "\s" in a label
        try:
            python = TransformerManager().transform_cell(source)
            return ast.parse(python), symtable.symtable(python, "", "exec")
        except (SyntaxError, ValueError):
            return parse("")


def course_names(sources: Iterable[str]) -> Names:
    """A name that the notebook also uses for something else does not count."""
    ours: dict[str, str] = {}
    others = set()
    for tree, scope in map(parse, sources):
        here: dict[str, str] = {}
        for node in tree.body:
            if isinstance(node, ast.ImportFrom) and node.module == "helpers.course":
                here |= {alias.asname or alias.name: alias.name for alias in node.names}
        if "*" in here:
            here |= {name: name for name in ("check", "figures", "table")}
        ours |= here
        for symbol in scope.get_symbols():
            if symbol.is_assigned() or (symbol.is_imported() and symbol.get_name() not in here):
                others.add(symbol.get_name())
    return {name: ours[name] for name in ours.keys() - others}


def is_comment(source: str) -> bool:
    return all(line.strip()[:1] in ("", "#") for line in source.split("\n"))


def is_placeholder(source: str) -> bool:
    """Such as "# your code here"."""
    return is_comment(source) and all(len(line.strip()) <= 25 for line in source.split("\n"))


def is_set_up(source: str) -> bool:
    body = parse(source)[0].body
    return bool(body) and all(
        isinstance(node, ast.Import | ast.ImportFrom)
        or _called(node) == "get_ipython().run_line_magic"
        for node in body
    )


def is_check(source: str, names: Names) -> bool:
    body = parse(source)[0].body
    return bool(body) and all(names.get(_called(node)) == "check" for node in body)


def checks(source: str, names: Names) -> Iterator[tuple[str, bool]]:
    """The task of each call to `check`, and whether an answer is written in the call."""
    for call in ast.walk(parse(source)[0]):
        match call:
            case ast.Call(ast.Name(name), [ast.Constant(task), *given], keywords):
                if names.get(name) == "check" or (name == "check" and str(task)[:1].isdigit()):
                    given += [keyword.value for keyword in keywords]
                    yield str(task), any(is_filled_in(a) for a in given if type(a) is not ast.Name)


def is_filled_in(answer: ast.expr) -> bool:
    if isinstance(answer, ast.Constant) and isinstance(answer.value, str):
        return not is_untouched(answer.value)
    if parts := getattr(answer, "values", None) or getattr(answer, "elts", []):
        return any(map(is_filled_in, parts))
    return not ast.unparse(answer).endswith(("...", "None"))


def printed(source: str, names: Names) -> str:
    """The code, less the lines that only show a result or stand in for a stub's body."""
    lines = source.lstrip("\n").split("\n")
    # IPython joins a magic's continuation lines, after which the line numbers are not ours.
    if any(line.endswith("\\") for line in lines) or not lines[0].strip():
        return source
    for node in reversed(list(_scaffolding(parse(source)[0], names))):
        first, last = node.lineno - 1, node.end_lineno or node.lineno
        before = lines[first].encode()[: node.col_offset].strip()  # ast counts bytes
        after = lines[last - 1].encode()[node.end_col_offset :].strip(b" ;")
        if not before and (not after or after.startswith(b"#") and isinstance(node, ast.Raise)):
            del lines[first:last]
    return "\n".join(lines)


def _scaffolding(tree: ast.Module, names: Names) -> Iterator[ast.stmt]:
    for node in tree.body:
        owner, dot, member = _called(node).partition(".")
        if names.get(owner, "") + dot + member in DISPLAYS:
            yield node
        for function in node.body if isinstance(node, ast.ClassDef) else [node]:
            if isinstance(function, ast.FunctionDef) and ast.get_docstring(function):
                rest = function.body[1:]
                if len(rest) == 1 and ast.unparse(rest[0]).startswith("raise NotImplementedError"):
                    yield rest[0]


def _called(node: ast.stmt) -> str:
    """What the statement calls, if a call is all that it is."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return ast.unparse(node.value.func)
    return ""
