"""Written exam questions on rejection sampling."""

from numpy.random import Generator

from helpers.course.written import Step, Written, explain, show_that


@show_that(3, "Why it works", marks=5)
def kept_proposals_follow_the_target(rng: Generator) -> Written:
    power, end = rng.integers(2, 7), rng.integers(2, 5)
    return Written(
        r"A target density is $p(x) = \tilde p(x)/Z$. Rejection sampling draws $x$ from a density "
        r"$q$, and accepts it with probability $\tilde p(x)/(c\, q(x))$, where "
        r"$c\, q(x) \ge \tilde p(x)$ everywhere."
        "\n\n"
        "**(a)** Show that the acceptance rate is $Z/c$, and that the accepted values have "
        "density $p$.\n\n"
        rf"**(b)** Let $\tilde p(x) = x^{power}$ on $[0, {end}]$, and zero elsewhere, with $q$ "
        "uniform on that interval. Show that the best possible acceptance rate is "
        f"$1/{power + 1}$.",
        Step(
            1,
            r"**(a)** Averaging over proposals, $P(\text{accept}) = \int q(x)\, \frac{\tilde "
            r"p(x)}{c\, q(x)}\, dx = \frac1c \int \tilde p(x)\, dx = Z/c$.",
        ),
        Step(
            1,
            "By Bayes' rule, an accepted value has the density "
            r"$q(x)\, P(\text{accept} \mid x) / P(\text{accept})$.",
        ),
        Step(
            1,
            r"The top is $\tilde p(x)/c$ and the bottom is $Z/c$, which leaves "
            r"$\tilde p(x)/Z = p(x)$.",
        ),
        Step(
            1,
            rf"**(b)** Here $q = 1/{end}$. The smallest valid $c$ is the largest $\tilde p/q$, "
            f"which is at $x = {end}$, so $c = {end ** (power + 1)}$.",
        ),
        Step(
            1,
            rf"Integrating $\tilde p$ gives $Z = {end ** (power + 1)}/{power + 1}$, so "
            f"$Z/c = 1/{power + 1}$.",
        ),
    )


@show_that(3, "Sampling by the inverse CDF", marks=5)
def why_inverting_a_cdf_works(rng: Generator) -> Written:
    power, end = rng.integers(3, 7), rng.integers(2, 6)
    root = power + 1
    return Written(
        "A density has the cumulative distribution function $F$, which is continuous, and "
        "strictly increasing over the density's range. Let $u$ be uniform on $[0, 1]$.\n\n"
        "**(a)** Show that $x = F^{-1}(u)$ has the cumulative distribution function $F$.\n\n"
        f"**(b)** A density is proportional to $x^{power}$ on $[0, {end}]$, and is zero "
        rf"elsewhere. Show that $x = {end}\, u^{{1/{root}}}$ is a sample from it.",
        Step(1, r"**(a)** Because $F$ increases, $x \le a$ just when $u \le F(a)$."),
        Step(
            1,
            "A uniform $u$ is below a number in $[0, 1]$ with probability equal to that number. "
            r"So $P(x \le a) = F(a)$.",
        ),
        Step(1, f"**(b)** The area under $x^{power}$ from 0 to $a$ is $a^{root}/{root}$."),
        Step(1, f"Dividing by the whole area, at $a = {end}$, gives $F(a) = (a/{end})^{root}$."),
        Step(
            1,
            rf"Solving $(x/{end})^{root} = u$ gives $x = {end}\, u^{{1/{root}}}$, which is a "
            "sample by (a).",
        ),
    )


@explain(3, "Choosing the constant", marks=4)
def why_light_tails_have_no_envelope(rng: Generator) -> Written:
    rate, c = rng.integers(2, 6), 10 * rng.integers(1, 6)
    return Written(
        "A student uses rejection sampling on the target "
        rf"$\tilde p(x) = e^{{-\lvert x \rvert/{rate}}}$, with a standard normal proposal $q$. A "
        r"proposal is accepted if a uniform $u$ is below $\tilde p(x)/(c\, q(x))$. The student "
        f"takes $c = {c}$, and the code runs with no error. Explain why no value of $c$ is valid, "
        "how the samples differ from the target, and what should be changed.",
        Step(
            1,
            r"A valid $c$ is at least $\tilde p(x)/q(x)$ at every $x$, so that the ratio can "
            "serve as a probability.",
        ),
        Step(
            1,
            rf"Here $\tilde p/q$ is proportional to $e^{{x^2/2 - \lvert x \rvert/{rate}}}$, which "
            "grows without limit: $q$ has lighter tails than the target.",
        ),
        Step(
            1,
            "Where the ratio exceeds 1, a proposal can still be kept only once. So too few "
            "samples lie far from zero, and their spread is too small.",
        ),
        Step(
            1,
            "Use a proposal whose tails are at least as heavy as the target's, such as a Cauchy, "
            r"with $c$ the largest value of $\tilde p/q$.",
        ),
    )


@explain(3, "Further out", marks=4)
def why_rejection_fails_far_out(rng: Generator) -> Written:
    t, per_million = [(4, "32"), (4.5, "3.4"), (5, "0.29")][rng.integers(3)]
    return Written(
        f"To estimate the mean of a standard normal beyond $t = {t}$, a student draws a million "
        f"standard normal proposals, and keeps those above $t$. On average, {per_million} in a "
        "million are kept. Explain why the kept values have the right distribution, why the "
        "estimate is nevertheless poor, and why no other envelope constant $c$ would help with "
        "this proposal. What would help?",
        Step(
            1,
            "Beyond $t$ the proposal has just the target's shape, and every value there is kept. "
            "So the kept values are exact samples.",
        ),
        Step(
            1,
            f"Only kept values count towards the standard error. With about {per_million} "
            "expected, the estimate is noisy or does not exist, and its bar is unreliable.",
        ),
        Step(
            1,
            "The envelope already touches the target throughout the tail. A smaller $c$ is not "
            "valid, and a larger one lowers the acceptance rate, $Z/c$.",
        ),
        Step(
            1,
            "Use a proposal that puts its mass where the target does, such as an exponential that "
            "starts at $t$.",
        ),
    )
