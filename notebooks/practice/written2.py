"""Written exam questions on simple Monte Carlo."""

from numpy.random import Generator

from helpers.course.written import Step, Written, explain, show_that


@show_that(2, "An average and its error", marks=5)
def variance_of_an_average(rng: Generator) -> Written:
    width = rng.integers(2, 10)
    return Written(
        r"Independent samples $x_1, \dots, x_S$ come from a distribution with mean $\mu$ and "
        r"finite variance $\sigma^2$. Their average is $\hat\mu$."
        "\n\n"
        r"**(a)** Show that $\hat\mu$ has expectation $\mu$ and variance $\sigma^2/S$. Say where "
        "you use independence.\n\n"
        f"**(b)** The distribution is uniform on $[0, {width}]$. Show that the standard error of "
        rf"$\hat\mu$ is ${width}/\sqrt{{12 S}}$.",
        Step(
            1,
            "**(a)** Expectation is linear, so "
            r"$\mathbb E[\hat\mu] = \frac1S \sum_s \mathbb E[x_s] = \mu$.",
        ),
        Step(
            1,
            r"With $d_s = x_s - \mu$, the variance is $\mathbb E[(\hat\mu - \mu)^2] = \frac1{S^2} "
            r"\sum_s \sum_r \mathbb E[d_s d_r]$.",
        ),
        Step(
            1,
            r"When $r \ne s$, independence gives "
            r"$\mathbb E[d_s d_r] = \mathbb E[d_s]\, \mathbb E[d_r] = 0$.",
        ),
        Step(
            1,
            r"Each of the other $S$ terms is $\sigma^2$, so the variance is "
            r"$S\sigma^2/S^2 = \sigma^2/S$.",
        ),
        Step(
            1,
            rf"**(b)** Integrating gives $\mathbb E[x] = {width}/2$ and "
            rf"$\mathbb E[x^2] = {width**2}/3$. So "
            rf"$\sigma^2 = {width**2}/3 - {width**2}/4 = {width**2}/12$, and "
            rf"$\sigma/\sqrt S = {width}/\sqrt{{12 S}}$.",
        ),
    )


@show_that(2, "Where the recipe fails", marks=5)
def cost_of_a_rare_event(rng: Generator) -> Written:
    one_in, per_cent = 100 * rng.integers(2, 10), rng.choice([5, 10, 20])
    factor = (100 // per_cent) ** 2
    needed = factor * (one_in - 1)
    return Written(
        r"An event has probability $P$. It is estimated by $\hat P$, the share of $S$ independent "
        "samples in which it happens. You may assume that an average of $S$ independent terms, "
        r"each of variance $\sigma^2$, has variance $\sigma^2/S$."
        "\n\n"
        r"**(a)** Show that the standard error of $\hat P$, divided by $P$, is "
        r"$\sqrt{(1 - P)/(SP)}$."
        "\n\n"
        f"**(b)** For $P = 1/{one_in}$, show that a standard error of at most {per_cent}% of $P$ "
        f"needs at least {needed:,} samples.",
        Step(
            1,
            r"**(a)** $\hat P$ is the average of $g$, which is 1 when the event happens and 0 "
            r"otherwise. So $\mathbb E[g] = P$.",
        ),
        Step(1, r"Since $g^2 = g$, its variance is $\sigma^2 = P - P^2 = P(1 - P)$."),
        Step(
            1,
            r"The standard error is $\sqrt{P(1 - P)/S}$. Dividing by $P$ puts $P^2$ under the "
            "root, and gives the result.",
        ),
        Step(
            1,
            rf"**(b)** Squaring, we need $(1 - P)/(SP) \le 1/{factor}$, or "
            rf"$S \ge {factor}\, (1 - P)/P$.",
        ),
        Step(1, f"Here $(1 - P)/P = {one_in - 1}$, so $S$ is at least {needed:,}."),
    )


@explain(2, "What an error bar promises", marks=4)
def why_honest_bars_miss(rng: Generator) -> Written:
    students, S = 20 * rng.integers(5, 13), 100 * rng.integers(1, 6)
    return Written(
        f"Each of {students} students estimates the mean of a uniform distribution from {S} "
        "independent samples, and reports a bar of two standard errors either side. The true mean "
        f"lies outside {students // 20} of the bars. The lecturer suspects bugs in those "
        f"students' code, and proposes that everyone use {4 * S:,} samples so that fewer bars "
        "miss. Explain whether the suspicion is justified, and what the proposal would change.",
        Step(
            1,
            "By the central limit theorem, each average is nearly Gaussian, and centred on the "
            "true mean.",
        ),
        Step(
            1,
            f"So about one correct bar in 20 misses, or about {students // 20} of these. The "
            "misses are no evidence of bugs.",
        ),
        Step(
            1,
            r"The standard error is $\sigma/\sqrt S$, so four times the samples would halve the "
            "bars.",
        ),
        Step(
            1,
            "The actual errors shrink by the same factor, so about as many bars would miss as "
            "before.",
        ),
    )


@explain(2, "Where the recipe fails", marks=4)
def why_a_heavy_tail_spoils_the_bar(rng: Generator) -> Written:
    power = rng.integers(22, 29) / 10
    return Written(
        f"A density is proportional to $x^{{-{power}}}$ for $x > 1$, and is zero elsewhere. Its "
        "mean is finite. A student estimates that mean by averaging $S$ independent samples, and "
        r"reports a bar of $2\hat\sigma/\sqrt S$ either side, where $\hat\sigma$ is their "
        "standard deviation. Explain why such bars contain the truth less than 95% of the time, "
        "on which side they usually miss, and whether a larger $S$ helps.",
        Step(
            1,
            rf"$\mathbb E[x^2]$ is proportional to $\int_1^\infty x^{{{2 - power:.1f}}}\, dx$, "
            "which diverges. So the variance is infinite.",
        ),
        Step(
            1,
            "The 95% comes from the central limit theorem, which needs a finite variance. Here "
            r"$\hat\sigma$ has no $\sigma$ to estimate.",
        ),
        Step(
            1,
            "Much of the mean comes from rare, huge values. A typical run lacks them, so its "
            "estimate is too low and its bar too short.",
        ),
        Step(
            1,
            "With more samples the estimate converges, slowly, because the mean is finite. The "
            "bar stays unreliable at any $S$.",
        ),
    )
