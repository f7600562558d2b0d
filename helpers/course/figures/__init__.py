"""The notebooks' figures. Each function draws what it is given, and shows it."""

from helpers.course.figures.averages import (
    central_limit,
    error_against_dimension,
    error_against_size,
    estimates,
    repeated_bars,
    unvisited,
)
from helpers.course.figures.chains import autocorrelations, efficiency, traces
from helpers.course.figures.envelopes import (
    acceptance_against_dimension,
    acceptance_against_t,
    samples_and_density,
    tail_of_normal,
    under_envelope,
)
from helpers.course.figures.evidence import evidence_by_width, model_posterior, naive_and_shifted
from helpers.course.figures.posteriors import (
    laplace_in_one_dimension,
    laplace_quiz,
    posterior_and_gaussians,
    prior_times_likelihood,
    samples_over_contours,
)
from helpers.course.figures.predictions import network_predictions, o_ring_predictions
from helpers.course.figures.steps import first_steps
from helpers.course.figures.style import show_with_caption
from helpers.course.figures.weights import weight_diagnostics, weights_under_densities

__all__ = [
    "central_limit",
    "error_against_dimension",
    "laplace_in_one_dimension",
    "unvisited",
    "acceptance_against_dimension",
    "acceptance_against_t",
    "autocorrelations",
    "efficiency",
    "error_against_size",
    "estimates",
    "evidence_by_width",
    "first_steps",
    "laplace_quiz",
    "model_posterior",
    "naive_and_shifted",
    "network_predictions",
    "o_ring_predictions",
    "posterior_and_gaussians",
    "prior_times_likelihood",
    "repeated_bars",
    "samples_and_density",
    "samples_over_contours",
    "show_with_caption",
    "tail_of_normal",
    "traces",
    "under_envelope",
    "weight_diagnostics",
    "weights_under_densities",
]
