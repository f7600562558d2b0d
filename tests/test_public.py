"""Every public name and released import path, as docs/helpers.md lists them, and the layers."""

import ast
import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Written out, so that a name cannot leave the code and this list at once. Only ever add to it.
EXPORTED = {
    "helpers": """
        Estimate autocorrelation errorbar_str ess estimate_mean fit_laplace fit_variational
        importance_sample metropolis r_hat rejection_sample""",
    "helpers.course": """
        check coverage examples figures play record_metropolis record_rejection slider table""",
    "helpers.course.figures": """
        acceptance_against_dimension acceptance_against_t autocorrelations central_limit efficiency
        error_against_dimension error_against_size estimates evidence_by_width first_steps
        laplace_in_one_dimension laplace_quiz model_posterior naive_and_shifted network_predictions
        o_ring_predictions posterior_and_gaussians prior_times_likelihood repeated_bars
        samples_and_density samples_over_contours show_with_caption tail_of_normal traces
        under_envelope unvisited weight_diagnostics weights_under_densities""",
}
PUBLIC = EXPORTED | {
    "helpers.course.examples": """
        Bioassay Grid Model ORings OneObservation Tail TinyNetwork hidden_mode
        model_probabilities normal_logpdf two_modes""",
    "helpers.course.figures.style": "ESTIMATE FAILURE PROPOSAL REFERENCE TRUTH panels",
    "helpers.course.checks.marking": "Case RNG Wrong mark",
    "helpers.course.checks.problems": "Choice Formula Number Problem Selection",
    "helpers.course.questions": "Choice Question Value kind listing",
    "helpers.course.checks.reviews": "Exact Sampled",
    "helpers.publish.cli": "main",
}
LAYERS = ["helpers", "helpers.course", "notebooks", "mc_tutorial", "helpers.publish"]
HOSTED = {"numpy", "scipy", "matplotlib", "IPython", "ipywidgets", *sys.stdlib_module_names}


@pytest.mark.parametrize("module", PUBLIC)
def test_every_public_name_imports(module):
    exec(f"from {module} import {', '.join(PUBLIC[module].split())}", {})


@pytest.mark.parametrize("module", EXPORTED)
def test_a_star_import_gives_them(module):
    exec(f"from {module} import *", found := {})
    assert set(EXPORTED[module].split()) <= set(found)


def test_the_docs_list_them():
    section = (ROOT / "docs/helpers.md").read_text("utf-8").split("## What is public")[1]
    names = [name for module in PUBLIC.keys() - EXPORTED.keys() for name in PUBLIC[module].split()]
    assert [name for name in [*PUBLIC, *names] if f"`{name}`" not in section] == []


def test_the_released_commands():
    assert pkgutil.resolve_name("helpers.publish.cli:main") is pkgutil.resolve_name(
        "mc_tutorial.cli:main"
    )
    command = [sys.executable, "-m", "helpers.publish.refresh", "absent.ipynb"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert "absent.ipynb" in done.stderr
    assert "Refreshed 0 of 1" in done.stdout


def test_the_released_name_for_the_exact_density(monkeypatch):
    from helpers.course.figures import samples_and_density, style

    shown = []
    monkeypatch.setattr(style, "show", lambda data, _: shown.append(data["text/plain"]))
    samples_and_density([1, 2, 4], tail=abs)
    samples_and_density([1, 2, 4], abs)
    assert shown[:2] == shown[2:]


def layer(module):
    return max((i for i, name in enumerate(LAYERS) if f"{module}.".startswith(f"{name}.")))


def imports(path):
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            yield from (".".join(filter(None, [*base, node.module, a.name])) for a in node.names)


@pytest.mark.parametrize("folder", ["helpers", "notebooks", "mc_tutorial"])
def test_imports_point_one_way(folder):
    for path in (ROOT / folder).rglob("[!.]*.py"):
        own = layer(".".join(path.relative_to(ROOT).with_suffix("").parts))
        for name in imports(path):
            if (top := name.split(".")[0]) in LAYERS:
                assert layer(name) <= own, f"{path} imports {name}"
            elif own < LAYERS.index("mc_tutorial"):
                assert top in HOSTED, f"{path} imports {name}, which a hosted Jupyter may lack"
