"""The running examples of the notebooks, with their exact answers."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from helpers.errorbars import Estimate
from helpers.gaussian_fits import LaplaceFit, VariationalFit
from helpers.internal.arguments import Array
from helpers.internal.calling import Function


def normal_logpdf(x: Any, mean: Any = 0.0, sd: Any = 1.0) -> Any:
    """log N(x; mean, sd^2), many times cheaper inside a loop than scipy.stats.norm.logpdf."""
    return -(((x - mean) / sd) ** 2) / 2 - np.log(sd * math.sqrt(2 * math.pi))


def model_probabilities(log_likelihoods: Array, log_priors: Array) -> Array:
    """The posterior over models. It is here so that notebook 1 does not show Exercise 1b's code."""
    return special.softmax(log_likelihoods + log_priors)


def estimated_log_z(fit: LaplaceFit | VariationalFit) -> float | Estimate:
    """A fit's value for log p(D). It is here so that notebook 2 does not settle Problem 2.7."""
    if isinstance(fit, VariationalFit):
        return fit.elbo
    return fit.log_z


@dataclass(frozen=True)
class Tail:
    """A standard normal restricted to x > t."""

    t: float

    def log_target(self, x: Array) -> Array:
        """The unnormalised log density, -x^2 / 2 above t, for a batch of points."""
        return np.where(x > self.t, -x * x / 2, -np.inf)

    def pdf(self, x: Array) -> Array:
        return np.exp(self.log_target(x) - self.log_z)

    def log_target_at(self, x: float) -> float:
        """The same for one point, which is faster in a plain loop."""
        return -x * x / 2 if x > self.t else -math.inf

    @property
    def probability(self) -> float:
        """P(x > t) under the whole normal."""
        return float(special.ndtr(-self.t))

    @property
    def log_z(self) -> float:
        """The log of the integral of exp(log_target)."""
        return float(special.log_ndtr(-self.t)) + math.log(2 * math.pi) / 2

    @property
    def mean(self) -> float:
        return math.exp(-(self.t**2) / 2 - self.log_z)

    @property
    def variance(self) -> float:
        return 1 + self.t * self.mean - self.mean**2

    def normal_envelope(self) -> tuple[Any, float]:
        """The whole normal as a proposal, and its log c."""
        return stats.norm(), math.log(2 * math.pi) / 2

    def reflected_normal(self) -> Any:
        """N(t, 1) with its left half reflected onto its right, as a proposal."""
        return stats.halfnorm(self.t)

    def exponential_envelope(self) -> tuple[Any, float]:
        """The best shifted exponential proposal, and its log c."""
        rate = (self.t + math.sqrt(self.t**2 + 4)) / 2
        return stats.expon(self.t, 1 / rate), rate**2 / 2 - rate * self.t - math.log(
            rate
        )

    def spare_proposal(self) -> Any:
        """For notebook 4 to lend, under a name that settles neither Exercise 4e nor Problem 4.3."""
        return self.reflected_normal()

    def proposal_of_width(self, width: float) -> Any:
        """For notebook 4's slider, under a name that leaves the student to invent a proposal."""
        return stats.expon(loc=self.t, scale=width)

    def three_proposals(self) -> dict[str, Any]:
        """For notebook 4, where students judge them by their weights alone."""
        return {
            "A": self.reflected_normal(),
            "B": stats.expon(loc=self.t, scale=1 / 40),
            "C": self.exponential_envelope()[0],
        }


@dataclass(frozen=True, eq=False)
class Grid:
    """A density in one or two dimensions, integrated by adding it up over even `axes`."""

    log_target: Function
    axes: tuple[Array, ...]

    @cached_property
    def points(self) -> Array:
        """Shape (n,) in one dimension, (n, 2) in two."""
        if len(self.axes) == 1:
            return self.axes[0]
        return np.column_stack([part.ravel() for part in np.meshgrid(*self.axes)])

    @cached_property
    def log_values(self) -> Array:
        return self.log_target(self.points)

    @cached_property
    def log_z(self) -> float:
        """The log of the integral: for a posterior, log p(D)."""
        cell = math.prod(axis[1] - axis[0] for axis in self.axes)
        return float(special.logsumexp(self.log_values)) + math.log(cell)

    def logpdf(self, points: Array) -> Array:
        return self.log_target(points) - self.log_z

    def expectation(self, g: Function) -> Any:
        return special.softmax(self.log_values) @ g(self.points)

    @property
    def mean(self) -> Any:
        return self.expectation(lambda w: w)

    @property
    def sd(self) -> Any:
        return np.sqrt(self.expectation(lambda w: (w - self.mean) ** 2))


class Model:
    """A likelihood with the prior N(0, prior_sd^2 I). Methods take a batch of weights."""

    def __init__(self, dimension: int, prior_sd: float, *axes: Array) -> None:
        self.dimension, self.prior_sd = dimension, prior_sd
        self.prior = (
            stats.norm(0, prior_sd)
            if dimension == 1
            else stats.multivariate_normal(np.zeros(dimension), prior_sd**2)
        )
        self.exact = Grid(self.log_joint, axes)

    def log_likelihood(self, w: Array) -> Array:
        """log p(D | w)"""
        raise NotImplementedError

    def log_prior(self, w: Array) -> Array:
        """log p(w)"""
        terms = normal_logpdf(np.asarray(w), sd=self.prior_sd)
        return terms if self.dimension == 1 else terms.sum(axis=-1)

    def log_joint(self, w: Array) -> Array:
        """log p(w, D): the posterior's log density, but for the constant log p(D)."""
        return self.log_likelihood(w) + self.log_prior(w)


class OneObservation(Model):
    """Logistic regression with one weight: the bias is fixed at 10, and x = -20 gave y = 1."""

    def __init__(self) -> None:
        super().__init__(1, 1.0, np.linspace(-8, 8, 3201))

    def log_likelihood(self, w: Array) -> Array:
        return special.log_expit(10 - 20 * np.asarray(w))


class ORings(Model):
    """P(damage) = sigmoid(w0 + w1 (T - 70) / 10), for 23 shuttle flights before Challenger.

    The launch temperatures, in degrees Fahrenheit, are from Dalal, Fowlkes and Hoadley (1989),
    "Risk analysis of the space shuttle: pre-Challenger prediction of failure", Journal of the
    American Statistical Association 84, 945-957.
    """

    DAMAGED = (53, 57, 58, 63, 70, 70, 75)
    UNDAMAGED = (66, 67, 67, 67, 68, 69, 70, 70, 72, 73, 75, 76, 76, 78, 79, 81)
    temperatures = np.array(DAMAGED + UNDAMAGED, dtype=float)
    damage = np.array([1] * len(DAMAGED) + [0] * len(UNDAMAGED))

    def __init__(self, *, use_temperature: bool = True) -> None:
        axes = [np.linspace(-7, 4, 111), np.linspace(-12, 4, 161)]
        dimension = 2 if use_temperature else 1
        super().__init__(dimension, 2.5, *axes[:dimension])

    @staticmethod
    def inputs(temperature: ArrayLike) -> Array:
        """The input vector (1, (T - 70) / 10): shape (2,), or (m, 2) for m temperatures."""
        scaled = (np.asarray(temperature, dtype=float) - 70) / 10
        return np.stack([np.ones_like(scaled), scaled], axis=-1)

    def activations(self, w: Array, temperature: ArrayLike) -> Array:
        """w . x for each weight, and for each temperature if there are several."""
        weights = np.asarray(w)[..., None] if self.dimension == 1 else np.asarray(w)
        return weights @ self.inputs(temperature)[..., : self.dimension].T

    def log_likelihood(self, w: Array) -> Array:
        signs = 2 * self.damage - 1
        return special.log_expit(signs * self.activations(w, self.temperatures)).sum(
            axis=-1
        )

    def p_damage(self, w: Array, temperature: ArrayLike) -> Array:
        return special.expit(self.activations(w, temperature))

    def p_safe_at_31(self, w: Array) -> Array:
        """The probability of no damage at 31 F, which is far colder than any of the data."""
        return special.expit(-self.activations(w, 31))


class Bioassay(Model):
    """P(death) = sigmoid(a + b log dose), for four groups of five animals.

    The data are from Racine, Grieve, Flühler and Smith (1986), "Bayesian methods in practice:
    experiences in the pharmaceutical industry", Applied Statistics 35, 93-150.
    """

    log_doses, deaths = np.array([-0.86, -0.30, -0.05, 0.73]), np.array([0, 1, 3, 5])

    def __init__(self) -> None:
        super().__init__(2, 10.0, np.linspace(-5, 8, 261), np.linspace(-5, 40, 451))

    def log_likelihood(self, w: Array) -> Array:
        t = w[..., :1] + w[..., 1:] * self.log_doses
        return special.log_expit(t) @ self.deaths + special.log_expit(-t) @ (
            5 - self.deaths
        )


class TinyNetwork(Model):
    """y = v tanh(w x) + noise, with weights (v, w) and data made from v = 1, w = 1.5."""

    NOISE_SD = 0.1
    x = np.linspace(-3, 3, 20)

    def __init__(self, rng: Any, prior_sd: float = 2.0) -> None:
        noise = self.NOISE_SD * np.random.default_rng(rng).standard_normal(len(self.x))
        self.y = np.tanh(1.5 * self.x) + noise
        super().__init__(
            2, prior_sd, np.linspace(-1.4, 1.4, 225), np.linspace(-6, 6, 161)
        )

    def predict(self, weights: Array, x: Array) -> Array:
        return weights[..., :1] * np.tanh(weights[..., 1:] * x)

    def log_likelihood(self, w: Array) -> Array:
        return normal_logpdf(
            self.y, self.predict(np.asarray(w), self.x), self.NOISE_SD
        ).sum(-1)


def two_modes(x: Array, distance: float = 6.0) -> Array:
    """The log density of an equal mixture of unit Gaussians at -distance and +distance."""
    return np.logaddexp(
        normal_logpdf(x, -distance), normal_logpdf(x, distance)
    ) - math.log(2)


def hidden_mode(x: Array, at: float = 200.0) -> Array:
    """The same with modes at 0 and `at`, too far apart for one to be seen from the other."""
    return two_modes(x - at / 2, distance=at / 2)
