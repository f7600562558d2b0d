"""Written exam questions on importance sampling."""

from numpy.random import Generator

from helpers.course.written import Step, Written, explain, show_that


@show_that(4, "Samples from the wrong distribution", marks=5)
def where_the_weights_come_from(rng: Generator) -> Written:
    shift = rng.integers(2, 7)
    return Written(
        r"A target density is $p(x) = \tilde p(x)/Z$. A proposal density $q$ gives each point the "
        r"weight $r(x) = \tilde p(x)/q(x)$. Write $\mathbb E_q$ for an expectation under $q$."
        "\n\n"
        r"**(a)** Show that $\mathbb E_q[r] = Z$, and that "
        r"$\int g(x)\, p(x)\, dx = \mathbb E_q[g\, r] / \mathbb E_q[r]$ for a function $g$. State "
        "what must be true of $q$.\n\n"
        rf"**(b)** Let $\tilde p(x) = e^{{-x^2/2}}$, and let $q$ be normal with mean {shift} and "
        f"variance 1. Show that $r(x)$ is proportional to $e^{{-{shift}x}}$.",
        Step(
            1,
            "**(a)** We need $q > 0$ wherever $p > 0$, so that an integral over $q$ leaves out "
            "none of the target.",
        ),
        Step(
            1,
            r"Then $\mathbb E_q[r] = \int \frac{\tilde p(x)}{q(x)}\, q(x)\, dx = \int \tilde "
            r"p(x)\, dx = Z$.",
        ),
        Step(
            1,
            r"Likewise, $\mathbb E_q[g\, r] = \int g(x)\, \tilde p(x)\, dx = Z \int g(x)\, p(x)\, "
            r"dx$. Dividing by $\mathbb E_q[r]$ cancels $Z$.",
        ),
        Step(1, rf"**(b)** Apart from a constant, $\log r = -x^2/2 + (x - {shift})^2/2$."),
        Step(1, f"The terms in $x^2$ cancel, which leaves $-{shift}x$ plus a constant."),
    )


@show_that(4, "The error bar", marks=5)
def variance_of_exponential_weights(rng: Generator) -> Written:
    rate = rng.integers(2, 10)
    limit = 2 * rate
    return Written(
        rf"The target is $\tilde p(x) = e^{{-{rate}x}}$ and the proposal is "
        r"$q(x) = \lambda e^{-\lambda x}$, both on $x > 0$, with $\lambda > 0$. A draw from $q$ "
        r"has the weight $r = \tilde p/q$."
        "\n\n"
        rf"**(a)** Show that $\mathbb E_q[r^2] = 1/(\lambda ({limit} - \lambda))$ if "
        rf"$\lambda < {limit}$, and that it is infinite otherwise."
        "\n\n"
        rf"**(b)** Hence show that the weights' variance is zero only when $\lambda = {rate}$.",
        Step(
            1,
            r"**(a)** $\mathbb E_q[r^2] = \int \tilde p^2/q\, dx = \frac1\lambda \int_0^\infty "
            rf"e^{{-({limit} - \lambda) x}}\, dx$.",
        ),
        Step(
            1,
            rf"If $\lambda < {limit}$, the integral is $1/({limit} - \lambda)$, which gives the "
            "result.",
        ),
        Step(1, "Otherwise the integrand is at least 1 everywhere, so the integral is infinite."),
        Step(
            1,
            rf"**(b)** The mean weight is $\int \tilde p\, dx = 1/{rate}$, so a finite variance "
            rf"is $1/(\lambda ({limit} - \lambda)) - 1/{rate**2}$.",
        ),
        Step(
            1,
            rf"This is zero just when $\lambda ({limit} - \lambda) = {rate**2}$, that is, when "
            rf"$(\lambda - {rate})^2 = 0$.",
        ),
    )


@explain(4, "Look at the weights", marks=4)
def why_to_err_on_the_wide_side(rng: Generator) -> Written:
    factor = rng.integers(3, 7)
    return Written(
        "Two students use importance sampling to estimate the mean of a Gaussian target, each "
        f"with a Gaussian proposal centred on it. One proposal is {factor} times as wide as the "
        f"target, and the other is $1/{factor}$ as wide. Explain how the weights behave for each, "
        "and whose error bar you would trust.",
        Step(
            1,
            r"With the wide proposal the weights $\tilde p/q$ have a ceiling, at the centre. "
            "Draws far out get almost no weight.",
        ),
        Step(
            1,
            "That wastes draws, but the weights' variance is finite and the whole target is "
            "visited. This bar can be trusted.",
        ),
        Step(
            1,
            "With the narrow proposal the weights grow without limit in the tails, which it "
            "seldom visits. Rare draws carry huge weights, and the variance is infinite.",
        ),
        Step(
            1,
            "The bar is computed from the same draws as the estimate, and lacks whatever they "
            "lack. It is usually too short, and cannot be trusted.",
        ),
    )


@explain(4, "What the weights cannot show", marks=4)
def what_an_effective_size_misses(rng: Generator) -> Written:
    S = 1000 * rng.integers(2, 10)
    effective = S * rng.integers(90, 99) // 100
    return Written(
        rf"An importance sampler makes {S:,} draws, with normalised weights $\bar r_s$. Its "
        rf"effective sample size, $1/\sum_s \bar r_s^2$, is {effective:,}. A student says that "
        "this proves the estimate of the target's mean to be accurate. Explain what this number "
        "does show, and why the claim does not follow. Describe a target and a proposal for which "
        "it would be false, and one precaution.",
        Step(
            1,
            "The effective sample size is close to the number of draws, so the weights of these "
            "draws are nearly equal.",
        ),
        Step(
            1,
            "Weights compare the target with the proposal only at the points drawn. They say "
            "nothing of a region that no draw reached.",
        ),
        Step(
            1,
            "For example, the target has two equal peaks far apart, and the proposal matches one. "
            "The weights are equal, but the estimate is that peak's mean.",
        ),
        Step(
            1,
            "Any one of: use a wider or heavier-tailed proposal; compare runs from very different "
            "proposals; search the target for other peaks.",
        ),
    )
