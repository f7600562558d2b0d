"""Practice on model comparison in log space."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import expit, logit, logsumexp, softmax

from helpers.course.figures import style
from helpers.course.questions import Choice, Question, Value, kind, listing

from .drawing import dot, pick

RIVALS = [
    ("languages", "a paragraph of text"),
    ("speakers", "a voice recording"),
    ("species", "a strand of DNA"),
    ("authors", "an unsigned letter"),
    ("faults", "an engine's sensor readings"),
]


def _row(numbers: Iterable[float], form: str = "z.1f", between: str = ", ") -> str:
    return between.join(format(number, form) for number in numbers)


def _close_logs(rng: Generator, n: int) -> Any:
    """Different numbers, to one decimal place, whose exponentials all underflow."""
    return -(rng.integers(9000, 40000) + rng.choice(30, n, replace=False)) / 10


@kind(1, "From activations to probabilities", marks=4)
def posterior_from_activations(rng: Generator) -> Question:
    (rivals, data), K = pick(rng, RIVALS), int(rng.integers(3, 5))
    a, (k, other) = _close_logs(rng, K), rng.permutation(K)[:2]
    kept, news, why = np.arange(K), "", ""
    mistakes = {}
    if K == 4 and rng.random() < 0.7:
        kept = np.delete(kept, other)
        news = f"We then learn that $M_{other + 1}$ is impossible, and nothing else. "
        why = f"Ruling out $M_{other + 1}$ removes its term, and keeps the others' ratios. "
        mistakes["That still counts the model that was ruled out."] = softmax(a)[k]
    c, place = a[kept].max(), list(kept).index(k)
    terms = np.exp(a[kept] - c)
    upside_down = softmax(-a[kept])[place]
    mistakes |= {
        "That favours the lowest activation. Check the signs of your exponents.": upside_down,
        "That is the model's shifted term. The probabilities must add up to 1.": terms[place],
        "That is the log of the probability. One step remains.": np.log(terms[place] / terms.sum()),
    }
    chance = Value(terms[place] / terms.sum(), mistakes)
    return Question(
        rf"Models $M_1, \dots, M_{K}$ stand for the only {K} {rivals} that could explain {data}, "
        r"$D$. Their activations, $a_k = \log P(D \mid M_k) + \log P(M_k)$ in natural logs, are "
        f"$a = ({_row(a)})$. {news}What is the posterior probability of $M_{k + 1}$?",
        chance,
        f"The posterior is proportional to $e^{{a_k}}$. {why}Only differences matter, so subtract "
        f"the largest activation, ${c:.1f}$, to get $({_row(a[kept] - c)})$. The exponentials are "
        f"{_row(terms, '.4f')}, which add up to {terms.sum():.4f}. So $M_{k + 1}$ has probability "
        f"${terms[place]:.4f} / {terms.sum():.4f} = {chance.shown}$.",
    )


@kind(1, "The log of a sum", marks=3, central=True, title="Log-sum-exp by hand")
def log_sum_exp_by_hand(rng: Generator) -> Question:
    K, task = int(rng.integers(3, 5)), rng.integers(3)
    a, signs, divisor = _close_logs(rng, K), np.ones(K), 1
    if task == 0:
        text = (
            f"A message can reach us by exactly one of {K} routes. The natural logs of the joint "
            f"probabilities of the message and each route are $({_row(a)})$. What is the natural "
            "log of the probability of the message?"
        )
        why = "The routes are exclusive, so their joint probabilities add."
        mistakes = {"Adding logs multiplies the probabilities. These must be added.": a.sum()}
    elif task == 1:
        divisor = K
        text = (
            f"Some data $D$ came from one of {K} machines, which were equally probable beforehand. "
            f"The natural logs of the machines' likelihoods are $({_row(a)})$. What is "
            r"$\log P(D)$?"
        )
        why = f"Each prior is $1/{K}$, so $P(D)$ is the sum of the likelihoods divided by {K}."
        mistakes = {
            "That adds the likelihoods. Each needs weighting by its prior.": logsumexp(a),
            "That is the mean of the logs, which is not the log of the mean.": a.mean(),
        }
    else:
        a, signs = np.sort(a)[::-1][:2], np.array([1, -1])
        text = (
            r"Exactly one of two models is true. In natural logs, $\log P(D)$ and "
            rf"$\log P(D, M_1)$ are $({_row(a)})$, in that order. What is $\log P(D, M_2)$?"
        )
        why = "The two joint probabilities add up to $P(D)$, so we need a difference."
        mistakes = {
            "That adds the two probabilities. One of them is already the total.": logsumexp(a),
            "Subtracting logs divides the probabilities. These must be subtracted.": a[0] - a[1],
        }
    c = a.max()
    terms = np.exp(a - c)
    inside = dot(signs, terms) / divisor
    mistakes["You shifted the logs, but did not undo the shift."] = np.log(inside)
    if task == 0:
        mistakes["That is only the largest term. The others are not negligible here."] = c
    answer = Value(c + np.log(inside), mistakes, places=2)
    total = _row(terms, ".4f", " - " if task == 2 else " + ")
    total = f"({total}) / {K}" if task == 1 else total
    return Question(
        text,
        answer,
        f"{why} Take out the largest term as a factor, $e^{{{c:.1f}}}$. The shifted logs are "
        f"$({_row(a - c)})$, and what remains is ${total} = {inside:.4f}$. Take its log, and undo "
        rf"the shift: ${c:.1f} + \log {inside:.4f} = {answer.shown}$.",
    )


@kind(1, "The log of a sum", marks=4)
def what_underflowing_code_returns(rng: Generator) -> Question:
    form, size = int(rng.integers(4)), pick(rng, ["tiny", "tiny", "huge", "moderate"])
    a = _close_logs(rng, 2)
    a = {"tiny": a, "huge": -a, "moderate": a - np.round(a[0]) - rng.integers(100, 600)}[size]
    a = a.round(1)
    gap, total = a[0] - a[1], logsumexp(a)
    reached = {
        "tiny": "Both `np.exp(a)` and `np.exp(b)` would underflow to 0.",
        "huge": "Both `np.exp(a)` and `np.exp(b)` would overflow to `inf`.",
        "moderate": "Both `np.exp(a)` and `np.exp(b)` are tiny, but within range.",
    }[size]
    unshifted = {"You shifted the exponents, but did not undo the shift.": total - a.max()}
    shift = rf"${a.max():.1f} + \log(1 + e^{{{-abs(gap):.1f}}})$"
    if form < 2:
        code = [
            "np.log(np.exp(a) + np.exp(b))",
            "a + np.log(1 + np.exp(b - a))",
        ][form]
        if form == 0 and size != "moderate":
            result, why = ("-inf", "The log of 0") if size == "tiny" else ("inf", "Its log")
            why = f"{reached} So would their sum. {why} is `{result}`."
        else:
            result, why = "right", reached
        larger = {"That is only the larger term. The other is not negligible here.": a.max()}
        exact = Value(total, unshifted | larger, places=2)
        how = rf"Exactly, it is $\log(e^a + e^b)$. Taking out the larger term gives {shift}"
    else:
        code = ["np.exp(a) / (np.exp(a) + np.exp(b))", "1 / (1 + np.exp(b - a))"][form - 2]
        result, why = "right", reached
        if form == 2 and size != "moderate":
            ratio = "0 / 0" if size == "tiny" else "inf / inf"
            result, why = "NaN", f"{reached} The ratio is `{ratio}`, which is `NaN`."
        exact = Value(
            expit(gap),
            {
                "That is the other term's share. Check the sign of the difference.": expit(-gap),
                "That is the ratio of the two terms, and not a share of their sum.": np.exp(gap),
            },
        )
        how = f"Exactly, only the difference matters, and it is $1 / (1 + e^{{{-gap:.1f}}})$"
    if form % 2:
        why = f"Only the small difference, $b - a = {-gap:.1f}$, is exponentiated, so it is safe."
    if form % 2 or size == "moderate":
        nudge = "Which number is really exponentiated here, and is it out of range?"
        replies = dict.fromkeys(["0", "inf", "-inf", "NaN"], nudge)
    else:
        replies = {
            "right": "Right on paper. But can the computer hold each exponential on the way?",
            "0": "Work out each exponential as stored, then carry on to the last operation.",
            "inf": "Is each exponential too large or too small, and what is then done to it?",
            "-inf": "That comes from the log of 0. Does this line take the log of 0?",
            "NaN": "That comes from 0/0, inf/inf or inf - inf. Does this line meet any of them?",
        }
        del replies[result]
    return Question(
        "In standard floating point, $e^x$ underflows below about $x = -745$, and overflows above "
        f"about $x = 710$. With $a = {a[0]:.1f}$ and $b = {a[1]:.1f}$, NumPy evaluates\n\n"
        f"```\n{code}\n```\n\n"
        "What does the code return: `0`, `inf`, `-inf`, `NaN`, or the `right` value to many "
        "figures? What is the expression's value in exact arithmetic? Logs are natural.",
        {"returns": Choice(result, replies), "value": exact},
        f"{why} The code's result is `{result}`.\n\n{how}, which is ${exact.shown}$.",
        labels={"returns": "the code's result", "value": "the exact value"},
    )


@kind(1, "From activations to probabilities", marks=4)
def bayes_factor_with_unequal_priors(rng: Generator) -> Question:
    first, second, data = pick(
        rng,
        [
            ("a message is spam", "it is genuine", "its words"),
            ("a pump is failing", "it is sound", "its vibrations"),
            ("a star has a planet", "it has none", "its changes in brightness"),
            ("a die is loaded", "it is fair", "a long run of throws"),
        ],
    )
    logs, given = _close_logs(rng, 2), int(rng.integers(3, 98)) / 100
    gap, odds = logs[0] - logs[1], given / (1 - given)
    text = (
        f"Either {first} ($M_1$) or {second} ($M_2$). The data $D$ are {data}, and in natural logs "
        rf"$\log P(D \mid M_1) = {logs[0]:.1f}$ and $\log P(D \mid M_2) = {logs[1]:.1f}$. "
    )
    if rng.random() < 0.5:
        text += f"The prior probability of $M_1$ is {given}. What is its posterior probability?"
        step, known, wanted, sign = gap, "prior", "posterior", r"\times"
        mistakes = {"That would be right with equal priors. These are not equal.": expit(gap)}
    else:
        text += f"What prior probability of $M_1$ would make its posterior probability {given}?"
        step, known, wanted, sign = -gap, "posterior", "prior", "/"
        mistakes = {}
    new = odds * np.exp(step)
    mistakes |= {
        "The ratio of likelihoods is upside down. Which model do the data favour?": expit(
            logit(given) - step
        ),
        "Those are the odds. Turn them into a probability.": new,
        f"You used the {known} probability where the {known} odds belong.": expit(
            np.log(given) + step
        ),
    }
    chance = Value(new / (1 + new), mistakes)
    return Question(
        text,
        chance,
        "By Bayes' rule, the posterior odds are the prior odds times the ratio of likelihoods, or "
        f"*Bayes factor*. That ratio is $e^{{{gap:.1f}}} = {np.exp(gap):.4g}$. The {known} odds on "
        f"$M_1$ are ${given} / {1 - given:.2f} = {odds:.4g}$, so the {wanted} odds are "
        f"${odds:.4g} {sign} {np.exp(gap):.4g} = {new:.4g}$. As a probability, that is "
        f"${new:.4g} / (1 + {new:.4g}) = {chance.shown}$.",
    )


@kind(1, "The Laplace approximation", marks=5, further=True)
def laplace_in_one_dimension(rng: Generator) -> Question:
    k, m, form = int(rng.integers(3, 30)), int(rng.integers(2, 20)), rng.integers(3)
    if form == 0:
        weight, joint = "a rate $w > 0$", f"w^{{{k}}} e^{{-{m}w}}"
        energy, slope, bend = rf"{m}w - {k} \log w", f"{m} - {k}/w", f"{k}/w^2"
        mode, H = k / m, m**2 / k
        height = k * np.log(mode) - k
    elif form == 1:
        weight, joint = "a log rate $w$", rf"\exp({k}w - {m}e^w)"
        energy, slope, bend = f"{m}e^w - {k}w", f"{m}e^w - {k}", f"{m}e^w"
        mode, H = np.log(k / m), k
        height = k * mode - k
    else:
        weight, joint = "a chance $w$ between 0 and 1", f"w^{{{k}}} (1 - w)^{{{m}}}"
        energy, slope = rf"-{k} \log w - {m} \log(1 - w)", f"{m}/(1 - w) - {k}/w"
        bend, mode, H = f"{k}/w^2 + {m}/(1 - w)^2", k / (k + m), (k + m) ** 3 / (k * m)
        height = k * np.log(mode) + m * np.log(1 - mode)
    constant = int(rng.integers(60, 400))
    height, width = height - constant, np.log(2 * np.pi / H) / 2
    sd = Value(
        H**-0.5,
        {
            "That is the variance. One step remains.": 1 / H,
            "You took the curvature for the variance. Is a sharp peak wide or narrow?": H**0.5,
        },
    )
    evidence = Value(
        height + width,
        {
            "That is the log of the peak's height. An area also needs a width.": height,
            "The width has a square root, which halves its log.": height + 2 * width,
            "The energy is minus the log of the joint. Check its sign.": width - height,
        },
        places=2,
    )
    return Question(
        f"A model has one unknown, {weight}. For the data that we saw, the joint density is "
        rf"$p(w, D) = e^{{-{constant}}}\, {joint}$. Laplace's approximation replaces it by a "
        r"Gaussian bump, whose area is $p(D) \approx p(w^*, D) \sqrt{2\pi / H}$. Here $w^*$ is the "
        r"mode, and $H = E''(w^*)$ is the curvature of the energy $E(w) = -\log p(w, D)$. Logs are "
        "natural.\n\nFind the standard deviation of that Gaussian, and the approximation "
        r"to the log marginal likelihood, $\log p(D)$.",
        {"sd": sd, "evidence": evidence},
        f"The energy is $E(w) = {energy} + {constant}$. Its slope, ${slope}$, is zero at "
        f"$w^* = {mode:.4f}$. Its curvature is ${bend}$, which gives $H = {H:.5g}$ there. The bump "
        rf"is proportional to $e^{{-H (w - w^*)^2 / 2}}$, so its sd is "
        rf"$1 / \sqrt H = {sd.shown}$."
        "\n\n"
        rf"The log of its height is $-E(w^*) = {height:.3f}$, and the log of its width is "
        rf"$\frac12 \log(2\pi / H) = {width:z.3f}$. Their sum is "
        rf"$\log p(D) \approx {evidence.shown}$.",
        labels={"sd": "the standard deviation", "evidence": "the log marginal likelihood"},
    )


# Each step is a line, why it is right, and its faulty forms with what each does wrong.
STEPS = [
    (
        "from_heads = heads * np.log(thetas)",
        "each head adds the log of its probability",
        {"from_heads = np.log(thetas**heads)": "forms a power that underflows in a long run"},
    ),
    (
        "from_tails = tails * np.log(1 - thetas)",
        "each tail adds the log of its probability",
        {"from_tails = tails * (1 - np.log(thetas))": "subtracts from 1 after taking the log"},
    ),
    (
        "log_priors = np.log(priors)",
        "the priors need natural logs too",
        {"log_priors = np.log10(priors)": "takes logs to base 10, unlike the rest"},
    ),
    (
        "log_likelihoods = from_heads + from_tails",
        "independent tosses multiply, so their logs add",
        {
            "log_likelihoods = np.logaddexp(from_heads, from_tails)": (
                "adds two probabilities that should be multiplied"
            )
        },
    ),
    (
        "a = log_likelihoods + log_priors",
        "it is the log of likelihood times prior",
        {"a = log_likelihoods * log_priors": "multiplies logs that should be added"},
    ),
    (
        "c = np.max(a)",
        "this shift leaves no exponent above zero",
        {
            "c = np.min(a)": "lets a term overflow when the activations are far apart",
            "c = np.mean(a)": "lets a term overflow when the activations are far apart",
        },
    ),
    (
        "terms = np.exp(a - c)",
        "it shifts first, and then exponentiates",
        {
            "terms = np.exp(a) / np.exp(c)": "exponentiates before shifting, and can give 0/0",
            "terms = np.exp(c - a)": "has the exponent's sign reversed",
        },
    ),
    (
        "log_total = c + np.log(np.sum(terms))",
        "it takes the log of the sum, and undoes the shift",
        {
            "log_total = np.log(c + np.sum(terms))": "adds the shift back inside the log",
            "log_total = c + np.sum(np.log(terms))": "adds logs where it needs the log of a sum",
        },
    ),
    (
        "return a - log_total",
        "dividing by the total subtracts its log",
        {"return a / log_total": "divides logs that should be subtracted"},
    ),
]


@kind(1, "Using it", marks=5)
def faulty_line_in_a_log_posterior(rng: Generator) -> Question | None:
    steps = [STEPS[i] for i in [*rng.permutation(3), *range(3, len(STEPS))]]
    place = int(rng.integers(len(steps)))
    mended, _, faults = steps[place]
    faulty = pick(rng, list(faults))
    lines = ["def log_posterior(heads, tails, thetas, priors):"]
    lines += ["    " + (faulty if step[0] == mended else step[0]) for step in steps]
    replies = {n: f"That line is right: {step[1]}." for n, step in enumerate(steps, start=2)}
    del replies[place + 2]
    replies[1] = "That line only names the function and its inputs."
    heads, tails = map(int, rng.integers(8, 40, 2))
    thetas, prior = rng.choice(np.arange(6, 15), 2, replace=False) / 20, rng.integers(1, 10) / 10
    priors = np.array([prior, 1 - prior])
    fits = heads * np.log(thetas) + tails * np.log(1 - thetas)
    a = fits + np.log(priors)
    if not -4 < a[0] - a[1] < 1.5:
        return None
    output = Value(
        a[0] - logsumexp(a),
        {
            "That leaves out the priors.": fits[0] - logsumexp(fits),
            "That is the probability. The function returns its log.": softmax(a)[0],
            "That is the activation. It still needs normalising.": a[0],
        },
        places=2,
    )
    return Question(
        "Model $k$ says that a coin lands heads with probability `thetas[k]`, and has the prior "
        "probability `priors[k]`. Given the counts in a sequence of tosses, this function should "
        "return the natural log of each model's posterior probability. It must work for millions "
        "of tosses, however badly some models fit. Exactly one line is wrong.\n\n"
        f"{listing(lines)}\n\nWhich line is it? Then find the first entry of "
        f"the mended function's output for {heads} heads and {tails} tails, with `thetas` "
        f"$= ({_row(thetas, 'g')})$ and `priors` $= ({_row(priors)})$.",
        {"line": Choice(place + 2, replies), "output": output},
        f"Line {place + 2} {faults[faulty]}. It should be `{mended}`.\n\nThe first activation is "
        rf"${heads} \log {thetas[0]:g} + {tails} \log {1 - thetas[0]:g} + \log {prior:g} "
        f"= {a[0]:.3f}$, and in the same way the second is ${a[1]:.3f}$. Their log-sum-exp is "
        rf"${a.max():.3f} + \log(1 + e^{{{-np.ptp(a):z.3f}}}) = {logsumexp(a):.3f}$. Subtracting "
        f"it from the first activation gives ${output.shown}$.",
        labels={"line": "the faulty line", "output": "the first entry of the output"},
    )


@kind(1, "Using it", marks=4)
def posterior_from_plotted_likelihoods(rng: Generator) -> Question | None:
    (rivals, data), names = pick(rng, RIVALS), "ABCD"
    top = -int(rng.integers(800, 3000))
    fits = top - rng.choice(6, 4, replace=False)
    priors = (1 + rng.multinomial(46, rng.dirichlet(np.ones(4)))) / 50
    terms = priors * np.exp(fits - fits.max())
    runner_up, best = np.argsort(terms)[-2:]
    # Avoid near ties, and often let the priors overturn the likelihoods.
    if terms[best] < 1.2 * terms[runner_up] or (best == fits.argmax() and rng.random() < 0.7):
        return None

    def picture() -> None:
        with style.panels("The log-likelihood of each of four models.", height=2.2) as axes:
            axes.plot(fits, range(4), "o", color=style.BLUE, markersize=8)
            axes.set_yticks(range(4), list(names))
            axes.set(xticks=range(top - 6, top + 2), xlim=(top - 6.3, top + 1.3), ylim=(3.5, -0.5))
            axes.set(xlabel="natural log of the likelihood", ylabel="model")
            axes.grid(color="0.8")

    replies = dict.fromkeys(names, "Another model has a larger product of likelihood and prior.")
    replies[names[priors.argmax()]] = "No prior is larger, but the likelihoods count too."
    replies[names[fits.argmax()]] = "That model fits best, but the priors count too."
    del replies[names[best]]
    priors_not_logged = softmax(fits + priors)[best]
    chance = Value(
        terms[best] / terms.sum(),
        {
            "That leaves out the priors.": softmax(fits)[best],
            "You added the priors to the logs. Take their logs first.": priors_not_logged,
            "That is likelihood times prior, shifted. It still needs normalising.": terms[best],
        },
    )
    return Question(
        f"Models A, B, C and D stand for the only four {rivals} that could explain {data}. Their "
        f"prior probabilities are {_row(priors, '.2f')}, in that order. The figure shows the "
        "natural logs of their likelihoods, which are all whole numbers. Which model (A, B, C "
        "or D) is the most probable after seeing the data, and what is its posterior "
        "probability?",
        {"model": Choice(names[best], replies), "probability": chance},
        f"The figure gives $({_row(fits, 'd')})$. Subtract the largest, which leaves the posterior "
        f"unchanged, to get $({_row(fits - fits.max(), 'd')})$. Exponentiate, and multiply by the "
        f"priors: {_row(terms, '.5f')}. The largest belongs to model {names[best]}, whose share of "
        f"the total is ${terms[best]:.5f} / {terms.sum():.5f} = {chance.shown}$.",
        picture,
        labels={"model": "the most probable model", "probability": "the posterior probability"},
    )
