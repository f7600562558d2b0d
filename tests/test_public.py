"""Every public name, as docs/helpers.md lists them."""

import importlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Written out, so that a name cannot leave the code and this list at once. Only ever add to it.
EXPORTED = {
    "helpers": """
        Estimate autocorrelation errorbar_str ess estimate_mean fit_laplace fit_variational
        importance_sample metropolis r_hat rejection_sample""",
    "helpers.course": """
        check coverage examples figures play record_metropolis record_rejection slider table
        practice revise""",
    "helpers.course.figures": """
        acceptance_against_dimension autocorrelations central_limit efficiency
        error_against_dimension error_against_size evidence_by_width first_steps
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
    "helpers.course.written": "Step Written explain show_that",
    "helpers.course.checks.derivations": "Derivation World",
    "helpers.course.checks.reviews": "Exact Sampled",
}


@pytest.mark.parametrize("module", PUBLIC)
def test_every_public_name_imports(module):
    exec(f"from {module} import {', '.join(PUBLIC[module].split())}", {})


@pytest.mark.parametrize("module", [*EXPORTED, "helpers.course.examples"])
def test_a_star_import_gives_them(module):
    exec(f"from {module} import *", found := {})
    assert set(PUBLIC[module].split()) <= set(found)


def test_the_docs_list_them():
    section = (ROOT / "docs/helpers.md").read_text("utf-8").split("## What is public")[1]
    names = [name for module in PUBLIC.keys() - EXPORTED.keys() for name in PUBLIC[module].split()]
    assert [name for name in [*PUBLIC, *names] if f"`{name}`" not in section] == []


@pytest.mark.parametrize("module", PUBLIC)
def test_tab_completion_offers_them(module):
    assert set(PUBLIC[module].split()) <= set(dir(importlib.import_module(module)))
