"""Written exam questions on model comparison."""

from numpy.random import Generator

from helpers.course.written import Step, Written, explain, show_that


@show_that(1, "From activations to probabilities", marks=5)
def sigmoid_from_bayes_rule(rng: Generator) -> Written:
    odds, gap = rng.integers(2, 10), rng.integers(2, 6)
    return Written(
        "Two models, $M_1$ and $M_2$, are the only explanations of some data $D$. Their "
        r"activations are $a_k = \log P(D \mid M_k) + \log P(M_k)$."
        "\n\n"
        r"**(a)** Use Bayes' rule to show that $P(M_1 \mid D) = 1/(1 + e^{-(a_1 - a_2)})$."
        "\n\n"
        f"**(b)** Before the data, $M_2$ is {odds} times as probable as $M_1$. The log likelihood "
        f"of $M_1$ exceeds that of $M_2$ by {gap}. Show that "
        rf"$P(M_1 \mid D) = 1/(1 + {odds} e^{{-{gap}}})$.",
        Step(1, r"**(a)** Exponentiating an activation gives $e^{a_k} = P(D \mid M_k)\, P(M_k)$."),
        Step(
            1,
            "These are the terms in Bayes' rule, so "
            r"$P(M_1 \mid D) = e^{a_1}/(e^{a_1} + e^{a_2})$.",
        ),
        Step(1, "Dividing top and bottom by $e^{a_1}$ gives $1/(1 + e^{-(a_1 - a_2)})$."),
        Step(
            1,
            rf"**(b)** The log priors differ by $\log {odds}$, in favour of $M_2$, so "
            rf"$a_1 - a_2 = {gap} - \log {odds}$.",
        ),
        Step(1, f"Then $e^{{-(a_1 - a_2)}} = {odds} e^{{-{gap}}}$, which goes into (a)."),
    )


@show_that(1, "The log of a sum", marks=5)
def bounds_on_log_sum_exp(rng: Generator) -> Written:
    K, top = rng.integers(3, 13), -100 * rng.integers(9, 40)
    return Written(
        r"There are $K$ models, with activations $a_1, \dots, a_K$. Let "
        r"$L = \log \sum_k e^{a_k}$."
        "\n\n"
        r"**(a)** Show that $L = c + \log \sum_k e^{a_k - c}$, for any constant $c$."
        "\n\n"
        f"**(b)** There are {K} models, and the largest activation is ${top}$. Show that "
        rf"${top} \le L \le {top} + \log {K}$.",
        Step(
            1, r"**(a)** Since $e^{a_k} = e^c\, e^{a_k - c}$, the sum is $e^c \sum_k e^{a_k - c}$."
        ),
        Step(1, r"The log of this product is the sum of its factors' logs, and $\log e^c = c$."),
        Step(
            1,
            f"**(b)** Take $c = {top}$. One term of the new sum is then $e^0 = 1$, and the rest "
            "are positive, so the sum is at least 1.",
        ),
        Step(1, f"No exponent is above 0, so no term is above 1, and the sum is at most {K}."),
        Step(
            1,
            rf"The log increases, so the log of the sum is between 0 and $\log {K}$. Adding $c$ "
            "gives the result.",
        ),
    )


@explain(1, "The log of a sum", marks=4)
def why_activations_are_shifted(rng: Generator) -> Written:
    first = -100 * rng.integers(9, 40)
    second, third = first - rng.integers(1, 4), first - 100 * rng.integers(9, 20)
    return Written(
        f"Three models have the activations $a = ({first}, {second}, {third})$. A program finds "
        r"their posterior probabilities by computing $e^{a_k} / \sum_j e^{a_j}$ as written, in "
        "standard floating point. Explain what goes wrong, how to mend it, and why the mended "
        "program is accurate even though one of its terms is still rounded to zero.",
        Step(
            1,
            "Each $e^{a_k}$ is too small to store, and underflows to zero. The program computes "
            "$0/0$, which is `nan`.",
        ),
        Step(
            1, f"Subtract the largest activation, ${first}$, from all three before exponentiating."
        ),
        Step(
            1,
            "That multiplies the top and the bottom by the same factor, so the posterior is "
            "unchanged.",
        ),
        Step(
            1,
            "The largest term is now 1, so the sum cannot vanish. The third, "
            f"$e^{{{third - first}}}$, still underflows, but it is negligible beside 1.",
        ),
    )


@explain(1, "Using it", marks=4)
def what_a_posterior_over_models_says(rng: Generator) -> Written:
    K, odds, tosses = rng.integers(3, 8), rng.integers(3, 10), 1000 * rng.integers(2, 10)
    return Written(
        f"A coin is tossed {tosses:,} times, and {K} models of it are compared by Bayes' rule. "
        f"Model $M_1$ began {odds} times as probable as $M_2$, yet $M_2$ ends with a posterior "
        "probability of 0.999.\n\n"
        "**(a)** Explain, in terms of log priors and log likelihoods, how the data can overturn "
        "the prior.\n\n"
        "**(b)** A student concludes that $M_2$ is almost certainly a true description of the "
        "coin. Explain why this does not follow.",
        Step(
            1,
            "**(a)** The posterior depends on differences of log prior plus log likelihood. The "
            rf"prior gives $M_1$ a fixed lead of $\log {odds}$.",
        ),
        Step(
            1,
            "Each toss adds a term to each log likelihood. Their difference grows roughly in "
            "proportion to the number of tosses, and soon outweighs that lead.",
        ),
        Step(
            1,
            f"**(b)** Bayes' rule shares a total of 1 among the {K} listed models, even if all of "
            "them are poor.",
        ),
        Step(
            1,
            "So $M_2$ is only the best of that list. A model that was left out might explain the "
            "data far better.",
        ),
    )
