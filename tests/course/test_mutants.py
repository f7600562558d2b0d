"""A small change to any worked answer fails its check, unless it leaves the answer right."""

import ast
import copy
import re
from collections.abc import Iterator

import numpy as np
import pytest
from scipy import special, stats

from helpers.course.checks import EXERCISES
from helpers.course.checks.marking import mark
from mc_tutorial.notebooks import course_notebooks, read_notebook

SEED = 0
SWAPS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.Sub],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.Lt: [ast.Gt],
    ast.Gt: [ast.Lt],
    ast.NotEq: [ast.Eq, ast.Gt],
}
REDUCTIONS = {"mean": ["median", "sum"], "sum": ["mean"], "max": ["min", "mean"], "std": ["var"]}

# For each exercise, the changes that leave it right, and why.
EQUIVALENT = {
    "2d": {
        "mean + np.sqrt(variance) * rng.standard_normal(n_samples) -> "
        "mean - np.sqrt(variance) * rng.standard_normal(n_samples)": "the normal is symmetric"
    },
    "4e": dict.fromkeys(
        ["1 / t -> 1", "1 / t -> t", "1 / t -> 1 * t"],
        "a wider exponential is a sound proposal too, and the verdict gives its lower score",
    ),
    "5a": {
        "x + step_size * rng.standard_normal() -> "
        "x - step_size * rng.standard_normal()": "the normal is symmetric"
    },
}


def changes(node: ast.AST) -> Iterator[str]:
    """What a slip could turn this expression into."""
    if isinstance(node, ast.BinOp):
        for swap in SWAPS.get(type(node.op), []):
            yield ast.unparse(ast.BinOp(node.left, swap(), node.right))
        yield from map(ast.unparse, (node.left, node.right))
    elif isinstance(node, ast.Compare):
        for swap in SWAPS.get(type(node.ops[0]), []):
            yield ast.unparse(ast.Compare(node.left, [swap()], node.comparators))
    elif isinstance(node, ast.Subscript):
        yield from (ast.unparse(node.value), f"{ast.unparse(node)}[0]")
    elif isinstance(node, ast.UnaryOp):
        yield ast.unparse(node.operand)
    elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") in REDUCTIONS:
        owner = [] if ast.unparse(node.func.value) == "np" else [node.func.value]
        inputs = [*owner, *node.args, *node.keywords]
        for other in REDUCTIONS[node.func.attr]:
            yield f"np.{other}({', '.join(map(ast.unparse, inputs))})"
        axis = [ast.unparse(k) for k in node.keywords if k.arg == "axis"]
        yield f"np.take({', '.join([ast.unparse(inputs[0]), '0', *axis])})"
    elif isinstance(node, ast.Call) and len(node.args) == 1:
        name, given = ast.unparse(node.func), ast.unparse(node.args[0])
        if name in ("log_prior", "log_likelihood"):
            yield from (f"{name}({given}[0])", f"{name}(np.mean({given}, axis=0))")
        elif name in ("np.log", "np.exp", "np.sqrt") or name.startswith("special."):
            yield given


def mutants(definition: ast.FunctionDef) -> Iterator[tuple[str, str]]:
    """Each change in words, and the function's source with that one change made."""
    for node in ast.walk(definition):
        for new in dict.fromkeys(changes(node)):
            replacement = {id(node): ast.parse(new, mode="eval").body}
            mutant = copy.deepcopy(definition, replacement)
            yield f"{ast.unparse(node)} -> {new}", ast.unparse(mutant)


@pytest.fixture(scope="module")
def worked():
    """Each exercise's worked answer, and the names that it may use."""
    found = {}
    for path in course_notebooks():
        code = "\n".join(c.source for c in read_notebook(path).cells if c.cell_type == "code")
        body, names = ast.parse(code).body, {"np": np, "special": special, "stats": stats}
        data = [node for node in body if re.match(r"[A-Z_]+ = np.array", ast.unparse(node))]
        exec(compile(ast.Module(data, []), path.name, "exec"), names)
        functions = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
        for exercise, name in re.findall(r'^check\("(\w+)", (\w+)\)', code, re.MULTILINE):
            found[exercise] = functions[f"worked_{name}"], names
    return found


@pytest.mark.parametrize("exercise", sorted(EXERCISES))
def test_each_mutant_fails_or_is_listed_as_equivalent(exercise, worked):
    definition, names = worked[exercise]

    def passes(source):
        exec(source, namespace := dict(names))
        return mark(EXERCISES[exercise], namespace[definition.name], SEED).passed

    tried = list(mutants(definition))
    assert passes(ast.unparse(definition))
    assert len(tried) >= 3
    assert {change for change, source in tried if passes(source)} == set(
        EQUIVALENT.get(exercise, {})
    )
