"""Written exam questions on Metropolis."""

from numpy.random import Generator

from helpers.course.written import Step, Written, explain, show_that


@show_that(5, "Why it works", marks=5)
def metropolis_has_detailed_balance(rng: Generator) -> Written:
    start = rng.integers(1, 4)
    end = start + 2
    drop = (end**2 - start**2) // 2
    return Written(
        r"A target density is $p(x) = \tilde p(x)/Z$. From $x$, the Metropolis algorithm proposes "
        r"$x'$ with a density $q(x' \mid x)$ that equals $q(x \mid x')$, and accepts with "
        r"probability $\min(1, \tilde p(x')/\tilde p(x))$. Let $T(x \to x')$ be the density of "
        "moving from $x$ to a different point $x'$.\n\n"
        r"**(a)** Show that $p(x)\, T(x \to x') = p(x')\, T(x' \to x)$."
        "\n\n"
        r"**(b)** For $\tilde p(x) = e^{-x^2/2}$, show that "
        rf"$T({start} \to {end}) = e^{{-{drop}}}\, T({end} \to {start})$.",
        Step(
            1,
            "**(a)** A move must be proposed and accepted, and $Z$ cancels in the ratio. So "
            r"$T(x \to x') = q(x' \mid x) \min(1, p(x')/p(x))$.",
        ),
        Step(
            1,
            "Taking $p(x)$ inside the minimum gives "
            r"$p(x)\, T(x \to x') = q(x' \mid x) \min(p(x), p(x'))$.",
        ),
        Step(
            1,
            "Swapping $x$ and $x'$ changes neither the minimum nor, by its symmetry, $q$. So this "
            r"is also $p(x')\, T(x' \to x)$.",
        ),
        Step(
            1,
            rf"**(b)** By (a), $T({start} \to {end}) / T({end} \to {start}) = \tilde "
            rf"p({end})/\tilde p({start})$.",
        ),
        Step(1, f"That ratio is $e^{{-({end**2} - {start**2})/2}} = e^{{-{drop}}}$."),
    )


@show_that(5, "How long a chain remembers", marks=5)
def variance_of_a_chains_average(rng: Generator) -> Written:
    rho, tau = [(0.5, 3), (0.6, 4), (0.75, 7), (0.8, 9), (0.95, 39)][rng.integers(5)]
    return Written(
        r"A Markov chain has reached its target, whose variance is $\sigma^2$. States that are "
        r"$k$ steps apart have correlation $\rho_k$, and $\hat\mu$ is the average of $S$ "
        "successive states.\n\n"
        r"**(a)** Show that, when $S$ is much longer than the chain's memory, $\hat\mu$ has "
        r"variance close to $\sigma^2 \tau/S$, where $\tau = 1 + 2 \sum_{k=1}^\infty \rho_k$."
        "\n\n"
        rf"**(b)** If $\rho_k = {rho}^k$, show that the chain is worth about $S/{tau}$ "
        "independent samples.",
        Step(
            1,
            r"**(a)** The variance of $\hat\mu$ is the sum of the covariances of all $S^2$ "
            "ordered pairs of states, divided by $S^2$.",
        ),
        Step(
            1,
            "There are $S$ pairs with lag 0, and $2(S - k)$ with lag $k$. So it is "
            r"$\frac{\sigma^2}{S^2} (S + 2 \sum_{k=1}^{S-1} (S - k)\, \rho_k)$.",
        ),
        Step(
            1,
            r"$\rho_k$ dies away while $k$ is much less than $S$. So we can put $S$ for $S - k$, "
            r"and let the sum run on for ever, which gives $\sigma^2 \tau/S$.",
        ),
        Step(
            1,
            "**(b)** The series is geometric, so "
            rf"$\tau = 1 + 2 \times {rho}/(1 - {rho}) = {tau}$.",
        ),
        Step(
            1,
            r"An average of $N$ independent samples has variance $\sigma^2/N$. The two agree when "
            rf"$N = S/\tau = S/{tau}$.",
        ),
    )


@explain(5, "How accurate is it?", marks=4)
def why_a_chain_needs_another_bar(rng: Generator) -> Written:
    S = 1000 * rng.integers(2, 21)
    return Written(
        f"After warm-up, a Metropolis chain with small steps records {S:,} states, whose standard "
        r"deviation is $\hat\sigma$. A student reports their average, with the standard error "
        rf"$\hat\sigma/\sqrt{{{S}}}$. Explain why this is wrong, and in which direction. Describe "
        "a sound error bar, and say what could still make it mislead.",
        Step(
            1,
            "The formula assumes independent samples. Each state of a chain is close to the last "
            "one, or equal to it.",
        ),
        Step(
            1,
            "Positive covariances add to the variance of the average, so the reported error is "
            "too small.",
        ),
        Step(
            1,
            "Either run $K$ separate chains, and divide the standard deviation of their averages "
            r"by $\sqrt K$, or estimate the autocorrelation time $\tau$, and use "
            rf"$\hat\sigma/\sqrt{{\text{{ESS}}}}$ with $\text{{ESS}} = {S}/\tau$.",
        ),
        Step(
            1,
            "Both assume that the chains have forgotten their start and explored the whole "
            "target. Neither knows of a peak that no chain found.",
        ),
    )


@explain(5, "Choosing the step size", marks=4)
def why_acceptance_is_not_the_aim(rng: Generator) -> Written:
    high, low = rng.integers(96, 100), rng.integers(1, 4)
    return Written(
        "Two Metropolis chains of equal length explore the same one-dimensional target, which has "
        f"a single peak. They use Gaussian steps of different sizes. Chain A accepts {high}% of "
        f"its proposals, and chain B accepts {low}%. A student prefers A, “because it wastes "
        "almost nothing”. Explain what each chain is doing, why both give poor estimates, and how "
        "you would choose the step size.",
        Step(
            1,
            "A's steps are far smaller than the target's width. The density hardly changes, so "
            "nearly all are accepted, but the chain only creeps.",
        ),
        Step(
            1,
            "B's steps are far too large. Most land where the density is tiny, so the chain "
            "repeats one state for long stretches.",
        ),
        Step(
            1,
            "In both, states stay correlated for many steps. The effective sample size is small, "
            "and that is what sets the error.",
        ),
        Step(
            1,
            "Try steps of about the target's width, and tune for the largest effective sample "
            "size. Accept also: tune for an acceptance rate of about 0.2 to 0.5.",
        ),
    )
