"""Every figure is drawn from data unlike the course's, and must show it."""

import base64

import numpy as np
import pytest
from matplotlib.contour import ContourSet
from scipy import stats

from helpers import Estimate, estimate_mean, fit_laplace, importance_sample, metropolis
from helpers.course import examples, figures
from helpers.course.figures import ranges, style
from helpers.course.figures.fingerprint import fingerprint

RNG = np.random.default_rng(0)
FAR, WIDE = stats.norm(500, 20), stats.norm(490, 40)
PAIR = stats.multivariate_normal([50, -300], [4, 100])
LINE = examples.Grid(FAR.logpdf, (np.linspace(300, 700, 401),))
PLANE = examples.Grid(PAIR.logpdf, (np.linspace(30, 70, 81), np.linspace(-400, -200, 91)))
LINE_FIT, PLANE_FIT = fit_laplace(FAR.logpdf, 480), fit_laplace(PAIR.logpdf, [49, -290])
SAMPLES = FAR.rvs((40, 50), RNG)
REPEATS = [estimate_mean(row) for row in SAMPLES]
WEIGHTED = importance_sample(FAR.logpdf, WIDE, 300, rng=0)
WALK = metropolis(PAIR.logpdf, PAIR, 200, [2, 10], n_chains=3, rng=0).samples
ONE, RINGS, NETWORK = examples.OneObservation(), examples.ORings(), examples.TinyNetwork(0)
SIX = {name: np.linspace(0.9, 0.1, 3) / k for k, name in enumerate("abcdef", start=1)}
STEPS = np.array([100.0, 200, 400])

CALLS = {
    "acceptance_against_dimension": ({3: [Estimate(-0.7 * d, 0.1) for d in range(1, 15)]},),
    "autocorrelations": (SIX,),
    "both_directions": ({"far": (LINE, LINE_FIT)},),
    "central_limit": ({"far": SAMPLES}, [5]),
    "efficiency": ({name: np.column_stack([STEPS, v, v]) for name, v in SIX.items()},),
    "error_against_dimension": (STEPS, SIX),
    "error_against_size": (STEPS, SAMPLES[:, :3] - 500),
    "evidence_by_width": (STEPS, -STEPS),
    "laplace_in_one_dimension": (LINE, LINE_FIT),
    "laplace_quiz": [
        (m, fit_laplace(m.log_joint, w)) for m, w in [(ONE, 0), (RINGS, [0, 0]), (NETWORK, [1, 1])]
    ],
    "model_posterior": (np.linspace(0, 1, 50), np.full(50, 0.02), RNG.dirichlet(np.ones(50))),
    "naive_and_shifted": (STEPS, SIX["a"], SIX["a"]),
    "network_predictions": (NETWORK, 5 * RNG.normal(size=(3, 2))),
    "o_ring_predictions": (RINGS, np.linspace(-50, 150, 9)),
    "one_density": (LINE,),
    "posterior_and_gaussians": ({"1": (LINE, {"mine": WIDE}), "2": (PLANE, {"own": PLANE_FIT})},),
    "prior_times_likelihood": (examples.ORings(use_temperature=False),),
    "repeated_bars": (REPEATS,),
    "samples_and_density": (SAMPLES, FAR),
    "samples_over_contours": (WALK, PLANE, PLANE_FIT),
    "tail_of_normal": (examples.Tail(6),),
    "traces": ({"long": SAMPLES[:3, :, None], "pair": WALK, "short": SAMPLES[0, :5]},),
    "under_envelope": (FAR.logpdf, {"t": (LINE_FIT.student_t(), 0.5)}, 0),
    "unvisited": (lambda x: x * FAR.pdf(x), SAMPLES[0, :4], "x p(x)"),
    "weight_diagnostics": (
        {"one": importance_sample(PAIR.logpdf, PLANE_FIT.student_t(), 20, rng=0)},
    ),
    "weights_under_densities": (FAR, WIDE, WEIGHTED),
}


@pytest.fixture
def outputs(monkeypatch):
    shown = []
    monkeypatch.setattr(style, "show", lambda *output: shown.append(output))
    return shown


@pytest.fixture
def draw(monkeypatch, outputs):
    """Call a figure's function, and return the matplotlib figure that it showed."""
    made = []
    monkeypatch.setattr(style, "fingerprint", lambda f: made.append(f) or fingerprint(f))

    def call(name, *arguments, **options):
        getattr(figures, name)(*arguments, **options)
        return made[-1]

    return call


def shares_in_view(axes):
    """For each line, collection and patch, the share of its points within the limits."""
    for artist in [*axes.lines, *axes.collections, *axes.patches]:
        paths = artist.get_paths() if artist in axes.collections else [artist.get_path()]
        points = np.vstack([np.empty((0, 2)), *(path.vertices for path in paths)])
        if axes.get_yscale() == "log":  # bars stand on zero, which such an axis cannot show
            points = points[points[:, 1] != 0]
        pixels = artist.get_transform().transform(points[np.isfinite(points).all(axis=1)])
        if len(pixels):
            low, high = axes.bbox.padded(1).get_points()
            yield ((low <= pixels) & (pixels <= high)).all(axis=1).mean()


def labelled(axes, label):
    return next(line for line in axes.lines if line.get_label() == label)


def test_every_figure_is_tried():
    tested_elsewhere = {"first_steps", "show_with_caption"}
    # These run a whole experiment of notebook 5, whose claims test them.
    tested_elsewhere |= {"coverage_of_chain_bars", "three_methods_on_the_tail", "six_methods"}
    tested_elsewhere |= {"errors_on_narrowed_normals", "efficiency_on_normals"}
    assert set(CALLS) == set(figures.__all__) - tested_elsewhere


@pytest.mark.parametrize("name", CALLS)
def test_the_data_lie_within_the_limits(draw, name):
    for axes in draw(name, *CALLS[name]).axes:
        # An energy rises without limit, so it has to run off the top.
        assert min(shares_in_view(axes)) >= (0.8 if axes.get_title("left") == "Energy" else 1)


def test_limits_that_the_caller_passes_are_kept_though_they_hide_the_data(draw):
    axes = draw("repeated_bars", REPEATS, limits=(0, 1)).axes[0]
    assert axes.get_ylim() == (0, 1)
    assert max(shares_in_view(axes)) == 0


def test_a_figure_is_a_png_and_then_a_caption(outputs):
    with style.panels("P(x < 1) against x.") as axes:
        axes.plot([0, 1], label="rising")
    (image, about_image), (caption, about_caption) = outputs
    assert set(image) == {"image/png", "text/plain"}
    assert base64.b64decode(image["image/png"]).startswith(b"\x89PNG")
    assert image["text/plain"] == f"P(x < 1) against x.\n{fingerprint(axes.figure)}"
    assert about_image["alt"] == about_image["image/png"]["alt"] == caption["text/plain"]
    assert ">P(x &lt; 1) against x.</p>" in caption["text/html"]
    assert about_caption == {"caption": True}


def test_kept_points_are_under_the_target_and_rejected_ones_above(draw):
    tail = examples.Tail(1)
    axes = draw("under_envelope", tail, {"q": tail.exponential_envelope()}, 0).axes[0]
    for label, look, side in [("kept", style.ESTIMATE, -1), ("rejected", style.FAILURE, 1)]:
        dots = labelled(axes, label)
        x, heights = dots.get_data()
        assert set(np.sign(heights - np.interp(x, *labelled(axes, "target").get_data()))) == {side}
        assert dots.get_marker() == look["marker"]
    assert f"kept {len(labelled(axes, 'kept').get_xdata())} of 300" in axes.get_title("left")


def test_bars_that_miss_are_marked(draw):
    axes = draw("repeated_bars", [Estimate(v, 1) for v in (1.9, -2.1, 0)], 0).axes[0]
    assert list(labelled(axes, "misses it").get_ydata()) == [-2.1]
    assert list(labelled(axes, "covers it").get_ydata()) == [1.9, 0]


@pytest.mark.parametrize("name", ["autocorrelations", "efficiency", "error_against_dimension"])
def test_six_curves_are_all_drawn_and_differ_without_colour(draw, name):
    axes = draw(name, *CALLS[name]).axes[0]
    curves = [labelled(axes, label) for label in SIX]
    assert len({(curve.get_linestyle(), curve.get_marker()) for curve in curves}) == 6


def test_traces_has_a_panel_for_each_coordinate_and_a_line_for_each_chain(draw):
    panels = draw("traces", *CALLS["traces"]).axes
    assert [len(axes.lines) for axes in panels] == [3, 3, 3, 1]
    assert np.array_equal(panels[2].lines[1].get_ydata(), WALK[1, :, 1])


def test_contours_fill_their_panel_however_wide_the_grid(draw):
    axes = draw("samples_over_contours", PAIR.mean, PLANE, labels=["a", "b"]).axes[0]
    outer = next(c for c in axes.collections if isinstance(c, ContourSet)).get_paths()[0]
    assert np.ptp(outer.vertices[:, 0]) == pytest.approx(2 * 2 * 2.448, rel=0.02)
    assert np.ptp(axes.get_xlim()) < 1.5 * np.ptp(outer.vertices[:, 0])
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("a", "b")


def test_laplaces_parabola_is_the_energy_of_a_gaussian(draw):
    energy = draw("laplace_in_one_dimension", LINE, LINE_FIT).axes[0]
    for label in "exact", "Laplace", "mode":
        w, height = labelled(energy, label).get_data()
        assert height == pytest.approx(-FAR.logpdf(w), abs=1e-3)


def test_the_gaussian_over_the_averages_has_their_spread(draw):
    axes = draw("central_limit", {"far": SAMPLES}, [1, 25]).axes[1]
    assert axes.lines[0].get_ydata().max() == pytest.approx(stats.norm(0, 4).pdf(0), rel=0.05)
    assert np.ptp(axes.patches[0].get_data().edges) == pytest.approx(
        np.ptp(SAMPLES[:, :25].mean(1))
    )


def test_a_thin_unvisited_tail_is_magnified(draw):
    axes = draw("unvisited", lambda x: x * x * stats.t(3).pdf(x), np.array([-30, 40]), "y").axes[-1]
    left, right = (area.get_paths()[0].vertices for area in axes.collections[:2])
    assert (left[:, 0].max(), right[:, 0].min()) == pytest.approx((-30, 40), abs=0.1)
    assert right[:, 1].max() > 0.15 * np.ptp(axes.get_ylim())


def test_a_far_sample_is_counted_and_does_not_squeeze_the_histogram(draw):
    figure = draw("samples_and_density", np.append(np.arange(600), 1e6))
    assert figure.axes[0].get_xlim()[1] < 700
    assert "(1 off the scale)" in figure.legends[0].get_texts()[0].get_text()


def test_evenly_spread_counts_give_even_bars():
    heights, _ = ranges.histogram(np.tile(np.arange(60) / 7, 20))
    assert heights == pytest.approx(7 / 60)


def test_a_density_is_shown_where_the_samples_missed_it(draw):
    axes = draw("samples_and_density", np.linspace(440, 470, 50), FAR.pdf).axes[0]
    assert axes.get_xlim()[1] > 550


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("traces", [{}], "nothing to plot"),
        ("repeated_bars", [[]], "no estimates"),
        ("samples_and_density", [[]], "no samples"),
        ("samples_over_contours", [SAMPLES], "two coordinates"),
        ("central_limit", [{"far": SAMPLES}, [51]], "50 samples a row"),
        ("unvisited", [FAR.pdf, np.ones(3), "y"], "all the same"),
    ],
)
def test_what_cannot_be_drawn_is_refused(draw, name, arguments, message):
    with pytest.raises(ValueError, match=message):
        draw(name, *arguments)


def test_an_envelope_that_is_too_low_is_marked_where_the_target_pokes_through(draw):
    q, touching = stats.norm(0, 2), np.log(2)
    envelopes = {"valid": (q, touching), "low": (q, touching - 3 / 8)}  # too low for |x| < 1
    valid, low = draw("under_envelope", stats.norm.logpdf, envelopes, 0).axes
    assert "target above envelope" not in valid.get_legend_handles_labels()[1]
    assert "Not valid" not in valid.get_title("left")
    assert "Not valid" in low.get_title("left")
    (shaded,) = (c for c in low.collections if c.get_label() == "target above envelope")
    x = shaded.get_paths()[0].vertices[:, 0]
    assert [x.min(), x.max()] == pytest.approx([-1, 1], abs=0.05)


@pytest.mark.parametrize("proposal", [stats.randint(1, 7), PAIR, "normal"])
def test_a_proposal_that_is_no_curve_has_no_envelope_to_draw(proposal):
    with pytest.raises(ValueError, match="'dice' must be continuous"):
        figures.under_envelope(stats.norm.logpdf, {"dice": (proposal, 0)}, 0)


def test_scipys_newer_normal_gives_the_same_envelope_as_its_older_one(draw):
    envelopes = {"newer": (stats.Normal(sigma=2), 1), "older": (stats.norm(0, 2), 1)}
    for axes in draw("under_envelope", stats.norm.logpdf, envelopes, 0).axes:
        x, height = labelled(axes, "envelope").get_data()
        assert height == pytest.approx(np.exp(-x * x / 8), rel=1e-3)
        assert x.min() < -6.5 and x.max() > 6.5
