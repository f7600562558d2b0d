"""Practice on Metropolis."""

from collections.abc import Callable
from math import exp, fsum, log, sqrt

import numpy as np
from numpy.random import Generator

from helpers.course.figures import style
from helpers.course.questions import Choice, Question, Value, kind, listing
from helpers.course.steady_random import SteadyGenerator
from helpers.mcmc import walk

from .drawing import between, dot


def _target(rng: Generator) -> tuple[str, Callable[[float], float]]:
    """An unnormalised density, in TeX, and its log."""
    a, b = int(rng.integers(2, 6)), between(rng, 1.1, 1.9)
    return [
        (rf"\exp(-x^2 / {a})", lambda x: -(x**2) / a),
        (rf"\exp(-{b} \lvert x \rvert)", lambda x: -b * abs(x)),
        (rf"1 / ({a} + x^2)^2", lambda x: -2 * log(a + x**2)),
    ][rng.integers(3)]


@kind(5, "Watch it walk", marks=5)
def metropolis_steps_by_hand(rng: Generator) -> Question | None:
    formula, log_p = _target(rng)
    start, step = between(rng, -1.5, 1.5), [0.5, 1.5, 2][rng.integers(3)]
    zs = [round(0.2 * int(k), 1) for k in rng.choice([*range(-8, 0), *range(1, 9)], 4)]
    us = [between(rng, 0.05, 0.95, 2) for _ in zs]
    x, states, proposals, ratios, moves, rows = start, [], [], [], [], []
    for z, u in zip(zs, us, strict=True):
        new = round(x + step * z, 1) + 0.0
        ratio = exp(log_p(new) - log_p(x))
        if abs(ratio - u) < 0.03:
            return None
        row = (
            f"- From ${x}$ we propose ${new}$. The ratio is "
            f"{exp(log_p(new)):.4g} / {exp(log_p(x)):.4g} = {ratio:#.3g} and $u = {u}$"
        )
        if u < ratio:
            x = new
            moves.append(x)
            rows.append(f"{row}, so we accept, and record ${x}$.")
        else:
            rows.append(f"{row}, so we reject, and record ${x}$ again.")
        states.append(x)
        proposals.append(new)
        ratios.append(ratio)
    if not (0.05 < ratios[0] < 0.9 and 1 < len(moves) < 4 and min(ratios) > 0.001):
        return None
    probability = Value(
        ratios[0],
        {
            "That is the chance of rejecting. When is u small enough?": 1 - ratios[0],
            "Only a move uphill is certain. Which density goes on top of the ratio?": 1,
        },
    )
    mean_move, mean_proposal = fsum(moves) / len(moves), fsum(proposals) / 4
    average = Value(
        fsum(states) / 4,
        {
            "That averages only the accepted moves. What is recorded after a rejection?": mean_move,
            "That averages the proposals. Is a rejected proposal ever a state?": mean_proposal,
        },
        places=3,
    )
    draws = ", ".join(f"$({z}, {u})$" for z, u in zip(zs, us, strict=True))
    return Question(
        rf"A Metropolis chain with target $\tilde p(x) = {formula}$ starts at $x = {start}$. It "
        f"proposes $x' = x + {step} z$, where $z$ is standard normal, and accepts if a uniform $u$ "
        f"is below the acceptance probability. Its first four pairs $(z, u)$ are {draws}.\n\n"
        "Before $u$ is seen, what is the probability of accepting the first proposal? What "
        "is the average of the states that these four steps record? The start is not counted.",
        {"probability": probability, "average": average},
        r"A move is accepted with probability $\min(1, \tilde p(x') / \tilde p(x))$, and the state "
        "is recorded whether or not it moved.\n\n" + "\n".join(rows) + "\n\nThe first ratio is "
        f"below 1, so it is the probability, {probability.shown}. The four states, with their "
        f"repeats, have an average of ${fsum(states):z.1f} / 4 = {average.shown}$.",
        labels={
            "probability": "the first probability of acceptance",
            "average": "the average of the states",
        },
    )


@kind(5, "Lopsided proposals", marks=4, further=True, title="Hastings-corrected acceptance")
def hastings_corrected_acceptance(rng: Generator) -> Question | None:
    a, b, c = int(rng.integers(2, 6)), between(rng, 1.1, 2.5), between(rng, 0.3, 0.9)
    x, new = between(rng, 0.5, 5), between(rng, 0.5, 5)
    setting = int(rng.integers(3))
    if abs(x - new) < 0.3 or (setting == 1 and max(x / new, new / x) > 1.9):
        return None
    proposal, reason, correction = [
        (
            f"from an exponential distribution with rate {c}, whatever the state is, so that its "
            rf"density is ${c} \exp(-{c} x')$",
            rf"The move back has density ${c} \exp(-{c} \times {x})$, and the move out "
            rf"${c} \exp(-{c} \times {new})$.",
            exp(c * (new - x)),
        ),
        (
            "uniformly between 0 and $2x$",
            f"The move back is uniform on a range of length {2 * new:g}, so it has density "
            f"$1 / {2 * new:g}$. The move out has density $1 / {2 * x:g}$.",
            x / new,
        ),
        (
            r"from an exponential distribution with mean $x$, whose density is $\exp(-x'/x) / x$",
            rf"The move back has density $\exp(-{x} / {new}) / {new}$, and the move out "
            rf"$\exp(-{new} / {x}) / {x}$.",
            x / new * exp(new / x - x / new),
        ),
    ][setting]
    ratio = (new / x) ** a * exp(-b * (new - x))
    if not 0.02 < ratio * correction < 0.95:
        return None
    plain = "That leaves out the correction. Is the move back as easy to propose as the move out?"
    inverted = "The correction is upside down. A move that is easy to propose needs holding back."
    probability = Value(
        ratio * correction, {plain: min(1, ratio), inverted: min(1, ratio / correction)}
    )
    return Question(
        rf"A chain has the target $\tilde p(x) = x^{a} \exp(-{b} x)$ for $x > 0$. From the state "
        f"$x$ it draws a proposal $x'$ {proposal}. This proposal is not symmetric, so the "
        r"Metropolis ratio needs the Hastings correction: it is multiplied by the density of "
        "proposing the move back, and divided by the density of proposing the move itself.\n\n"
        f"The chain is at {x} and proposes {new}. What is the probability that it accepts?",
        probability,
        rf"The target's ratio is $({new} / {x})^{a} \exp({b} \times ({x} - {new})) = {ratio:.4f}$. "
        f"{reason} The first divided by the second is the correction, {correction:.4f}. The "
        f"product of the ratio and the correction is {probability.shown}. That is below 1, so "
        "it is the probability of accepting.",
    )


@kind(5, "Why it works", marks=5, title="A three-state Metropolis chain")
def three_state_metropolis_chain(rng: Generator) -> Question | None:
    weights = rng.choice(np.arange(1, 20), 3, replace=False)
    moves = np.minimum(1, weights / weights[:, None]) / 2 * (1 - np.eye(3))
    leave, shares = moves.sum(axis=1), weights / weights.sum()
    T = moves + np.diag(1 - leave)
    i, j, k = (int(n) for n in rng.permutation(3))
    if weights[i] == weights.min():
        return None
    here, there, other = "ABC"[i], "ABC"[j], "ABC"[k]
    stay = Value(
        T[i, i],
        {
            "That is the chance of moving. When does the chain record a repeat?": leave[i],
            "That is the state's long-run share. What can happen in just one step?": shares[i],
        },
    )
    if rng.random() < 0.5:
        name, label = "rate", "the long-run acceptance rate"
        asked = "In the long run, what share of all proposals is accepted?"
        unweighted = "That counts the states equally. Does the chain spend equal time in each?"
        rejected = "That is the share of proposals that are rejected."
        rate = dot(shares, leave)
        second = Value(rate, {unweighted: leave.mean(), rejected: 1 - rate})
        terms = " + ".join(rf"{w} \times {p:.4f}" for w, p in zip(weights, leave, strict=True))
        working = (
            "Detailed balance makes the long-run shares proportional to the target. Weighting each "
            f"state's chance of moving by its share gives $({terms}) / {weights.sum()}"
        )
    else:
        name, label = "later", f"the chance of being at {there} after two steps"
        asked = f"What is the probability that it is at {there} two steps from now?"
        one_path = "That is only the path through the third state. What if a step is rejected?"
        settled = "That is the long-run share. Has the chain forgotten its start after two steps?"
        second = Value(dot(T[i], T[:, j]), {one_path: T[i, k] * T[k, j], settled: shares[j]})
        terms = " + ".join(rf"{T[i, m]:.4g} \times {T[m, j]:.4g}" for m in (i, j, k))
        working = f"The state in between is {here}, {there} or {other}. These paths give ${terms}"
    rows = "\n".join(
        f"| {state} | " + " | ".join(f"{p:.4g}" for p in row) + " |"
        for state, row in zip("ABC", T, strict=True)
    )
    return Question(
        f"Three states A, B and C have unnormalised probabilities {weights[0]}, {weights[1]} and "
        f"{weights[2]}. A Metropolis chain proposes one of the two states that it is not in, each "
        f"with probability 1/2. It is now at {here}.\n\nWhat is the probability that the next "
        f"recorded state is {here} too? {asked}",
        {"stay": stay, name: second},
        r"A move from $x$ to $x'$ has probability $\frac12 \min(1, \tilde p(x') / \tilde p(x))$. "
        "What is left of each row is the chance of rejecting, and so of staying.\n\n"
        f"| From | to A | to B | to C |\n|---|---|---|---|\n{rows}\n\n"
        f"So the chain stays at {here} with probability {stay.shown}. "
        f"{working} = {second.shown}$.",
        labels={"stay": f"the chance of staying at {here}", name: label},
    )


@kind(5, "How long a chain remembers", marks=4, central=True)
def chain_worth_from_autocorrelations(rng: Generator) -> Question:
    S, sd = 1000 * int(rng.integers(2, 40)), between(rng, 1.1, 6)
    if rng.random() < 0.5:
        r = between(rng, 0.55, 0.95, 2)
        total = r / (1 - r)
        given = f"States $k$ steps apart have correlation ${r}^k$."
        summed = rf"a geometric series, ${r} + {r}^2 + \dots = {r} / (1 - {r}) = {total:.4g}$"
    else:
        first = between(rng, 0.5, 0.8, 2)
        rhos = [round(first**k * (1 - (k - 1) / 10), 2) for k in range(1, 5)]
        total = fsum(rhos)
        given = (
            f"States 1, 2, 3 and 4 steps apart have correlations {rhos[0]}, {rhos[1]}, {rhos[2]} "
            f"and {rhos[3]}. Take those further apart to be uncorrelated."
        )
        summed = f"${' + '.join(map(str, rhos))} = {total:.4g}$"
    tau = 1 + 2 * total
    slips = {
        "That counts each correlation once. A state has neighbours on both sides.": 1 + total,
        "That leaves out lag 0, each state's correlation with itself.": 2 * total,
        "That treats the states as independent. How many steps earn one independent sample?": 1,
    }
    if rng.random() < 0.5:
        asked = f"What is the standard error of the average of {S:,} consecutive states?"
        answer = Value(sd * sqrt(tau / S), {r: sd * sqrt(t / S) for r, t in slips.items()})
        working = (
            rf"The effective sample size is ${S} / {tau:.4g} = {S / tau:.1f}$, and the standard "
            rf"error is ${sd} / \sqrt{{{S / tau:.1f}}} = {answer.shown}$."
        )
    else:
        wanted = between(rng, 0.02, 0.09, 3)
        needed = (sd / wanted) ** 2
        asked = f"How many states are needed for their average to have standard error {wanted}?"
        answer = Value(needed * tau, {reply: needed * t for reply, t in slips.items()})
        working = (
            f"We need an effective sample size of $({sd} / {wanted})^2 = {needed:.1f}$. Each "
            rf"independent sample costs $\tau$ steps, which makes about {answer.shown} states."
        )
    return Question(
        f"A Metropolis chain has reached its target, whose standard deviation is {sd}. {given}"
        f"\n\n{asked}",
        answer,
        r"Write $\sigma$ for the target's standard deviation, and $\rho_k$ for the correlation at "
        r"lag $k$. The variance of a sum adds up the covariances of all ordered pairs. Each state "
        r"gives $\sigma^2$ with itself, and $\sigma^2 \rho_k$ with each of the two states that are "
        r"$k$ steps away, one before it and one after. So a long chain of $S$ states has a sum of "
        r"variance $S \sigma^2 \tau$, where $$\tau = 1 + 2 \sum_{k \ge 1} \rho_k.$$ The average "
        r"then has variance $\sigma^2 \tau / S$, like that of $S / \tau$ independent samples."
        f"\n\nHere the sum of the correlations is {summed}, so "
        rf"$\tau = 1 + 2 \times {total:.4g} = {tau:.4g}$. {working}",
    )


@kind(5, "How accurate is it?", marks=5, central=True)
def bar_from_separate_chains(rng: Generator) -> Question | None:
    K, S = int(rng.integers(4, 7)), 1000 * int(rng.integers(2, 10))
    sd, centre = between(rng, 1.1, 3), rng.uniform(2, 9)
    means = np.round(rng.normal(centre, rng.uniform(0.08, 0.25), K), 2)
    spread = float(means.std(ddof=1))
    if not 10 < (sd / max(spread, 0.001)) ** 2 < S / 4:
        return None
    naive_error, one_chain = sd / sqrt(K * S), (sd / spread) ** 2
    error = Value(
        spread / sqrt(K),
        {
            "That is the error of one chain's average. What does averaging the chains do?": spread,
            "That variance divides by K. Which divisor was asked for?": means.std() / sqrt(K),
            "That treats all the states as independent. Which numbers really are?": naive_error,
        },
    )
    worth = Value(
        one_chain,
        {
            "That is what all the chains are worth together. What about one?": K * one_chain,
            "That is a ratio of standard deviations. How does an error fall with N?": sd / spread,
        },
    )
    return Question(
        f"We run {K} separate Metropolis chains, each for {S:,} steps after warm-up. Their "
        f"averages are {', '.join(f'{m:.2f}' for m in means)}. The states themselves have standard "
        f"deviation {sd}.\n\nWhat is the standard error of the overall average? Estimate the "
        "variance of $K$ numbers with the divisor $K - 1$. Judging by the same scatter, how many "
        "independent samples is *one* chain worth?",
        {"error": error, "worth": worth},
        f"The states are dependent, but the {K} averages are independent. Their mean is "
        f"{means.mean():.4f}, and their squared deviations add up to {spread**2 * (K - 1):.5f}. "
        f"Dividing by {K - 1} and taking the root gives a standard deviation of {spread:.4g}, so "
        rf"the error is ${spread:.4g} / \sqrt{{{K}}} = {error.shown}$."
        "\n\nAn average of $N$ independent samples would scatter by "
        rf"${sd} / \sqrt N$. One chain's average scatters by {spread:.4g}, so it is worth "
        f"$N = ({sd} / {spread:.4g})^2$, which is {worth.shown}.",
        labels={"error": "the standard error", "worth": "the effective size of one chain"},
    )


def _draw_traces(sd: float, steps: list[float], seed: int) -> None:
    rng = SteadyGenerator(seed)
    description = "Three traces, A, B and C: the state of each chain against the step number."
    with style.panels(description, 1, 3, height=2.2, sharey=True) as axes:
        for ax, name, step in zip(axes, "ABC", steps, strict=True):
            moves, log_us = step * rng.standard_normal(400), np.log(rng.random(400))
            states, _ = walk(lambda x: -((x / sd) ** 2) / 2, 0.0, 0.0, moves, log_us)
            ax.plot(states, color="black", linewidth=0.7)
            ax.set(title=name, xlabel="step", ylim=(-4 * sd, 4 * sd))
        axes[0].set_ylabel("x")


@kind(5, "Choosing the step size", marks=4)
def step_sizes_behind_traces(rng: Generator) -> Question:
    sd, seed = between(rng, 1.1, 6), int(rng.integers(2**32))
    small, good = between(rng, 0.04 * sd, 0.09 * sd, 2), between(rng, 1.8 * sd, 3 * sd)
    large = 10 * round(rng.uniform(3.5, 6) * sd)
    creeping, busy, stuck = (str(letter) for letter in rng.permutation(list("ABC")))
    steps = {creeping: small, busy: good, stuck: large}
    distance = round(sd * rng.uniform(1, 2), 1)
    mixes = "That chain crosses the target often, but it has many short pauses too. "
    highest = Choice(
        creeping,
        {
            busy: mixes + "Which chain hardly ever proposes a much lower density?",
            stuck: "A flat stretch is a run of rejections. Which trace has none to be seen?",
        },
    )
    best = Choice(
        busy,
        {
            creeping: "That chain moves at nearly every step. But how soon does it forget?",
            stuck: "That chain can jump far. But how many different states does it record?",
        },
    )
    ratio = distance / small
    needed = Value(
        ratio**2,
        {
            "That would do if every step went the same way. How far does a random walk get?": ratio,
            "That uses the middle step size. Which size is accepted most?": (distance / good) ** 2,
        },
    )
    return Question(
        "The figure shows three Metropolis chains on a normal target with mean 0 and standard "
        f"deviation {sd}. Their Gaussian steps have standard deviations {small}, {good} and "
        f"{large}, in a shuffled order.\n\nWhich trace, A, B or C, has the highest acceptance "
        "rate? Which will give the best estimate of the mean in a long run? Now treat the "
        "chain that accepts most as a free random walk, with every proposal accepted. After how "
        f"many steps is its root-mean-square distance from its start {distance}?",
        {"highest": highest, "best": best, "steps": needed},
        f"Trace {creeping} creeps: its steps of {small} barely change the density, so it has the "
        f"highest acceptance rate. Trace {stuck} has long flat stretches, because steps of {large} "
        f"nearly always miss the target. Trace {busy}, with steps of {good}, forgets its past "
        "soonest, so it gives the best estimate.\n\nThe variances of independent steps add, so "
        rf"$n$ steps travel about ${small} \sqrt n$. That is {distance} when "
        f"$n = ({distance} / {small})^2$, which is about {needed.shown}.",
        picture=lambda: _draw_traces(sd, [steps[name] for name in "ABC"], seed),
        labels={
            "highest": "the trace that accepts most",
            "best": "the trace with the best estimate",
            "steps": "the number of steps",
        },
    )


# Each line of a right sampler, and what it does.
SAMPLER = [
    ("def estimate(log_target, start, warm_up, S, step, rng):", "only names the inputs"),
    ("    x, states = start, []", "begins at the start, with nothing recorded"),
    ("    log_p = log_target(x)", "finds the log density at the start"),
    ("    for _ in range(warm_up + S):", "takes the warm-up steps and S more"),
    ("        new = x + step * rng.standard_normal()", "proposes a symmetric step from the state"),
    ("        log_p_new = log_target(new)", "finds the log density at the proposal"),
    ("        log_u = np.log(rng.random())", "takes the log of a uniform draw"),
    ("        if log_u < log_p_new - log_p:", "compares log u with the log of the ratio"),
    ("            x = new", "moves when a proposal is accepted"),
    ("            log_p = log_p_new", "keeps the stored log density up to date"),
    ("        states.append(x)", "records the state, whether or not it moved"),
    ("    return np.mean(states[warm_up:])", "averages the states after warm-up"),
]

# A line's number, a faulty form of it, and what goes wrong.
FAULTS = [
    (5, "        new = x + step * rng.random()", "only ever proposes steps to the right"),
    (5, "        new = step * rng.standard_normal()", "centres proposals on 0, not on the state"),
    (6, "        log_p_new = log_target(x)", "never looks at the proposal, so all are accepted"),
    (7, "        log_u = rng.random()", "takes no log, so no move downhill is ever accepted"),
    (8, "        if log_u < log_p - log_p_new:", "has the ratio upside down"),
    (8, "        if log_u < log_p_new / log_p:", "divides logs that should be subtracted"),
    (8, "        if log_u > log_p_new - log_p:", "accepts exactly when it should reject"),
    (10, "            log_p = log_target(start)", "compares every proposal with the start"),
    (11, "        states.append(new)", "records proposals, even when they are rejected"),
    (11, "            states.append(x)", "is inside the `if`, so repeats are not recorded"),
    (12, "    return np.mean(states[:warm_up])", "keeps the warm-up, and discards the rest"),
]


@kind(5, "Write it", marks=4, title="Faulty line in Metropolis")
def faulty_metropolis_line(rng: Generator) -> Question:
    number, faulty, harm = FAULTS[rng.integers(len(FAULTS))]
    lines = [code for code, _ in SAMPLER]
    mended, lines[number - 1] = lines[number - 1], faulty
    line = Choice(
        number,
        {
            n: f"Line {n} is right: it {does}. Follow one accepted step, and one rejected."
            for n, (_, does) in enumerate(SAMPLER, start=1)
            if n != number
        },
    )
    now, drop = between(rng, -900, -20, 2), between(rng, 0.2, 3, 2)
    repeat = Value(
        1 - exp(-drop),
        {
            "That is the chance of accepting. When is a state recorded again?": exp(-drop),
            "That uses powers of 10. These are natural logs.": 1 - 10**-drop,
        },
    )
    mend = f"It should be `{mended.strip()}`"
    if "states.append" in mended:
        mend += ", level with the `if`"
    return Question(
        "This function should estimate a target's mean by Metropolis, with Gaussian steps of "
        "standard deviation `step`. It should discard `warm_up` states, and average the next `S`. "
        "`log_target` gives the natural log of the unnormalised density, and `rng.random()` is "
        f"uniform between 0 and 1.\n\n{listing(lines)}\n\nExactly one line, from 1 to "
        f"{len(lines)}, is wrong. Which? Once it is mended, suppose that the state has log density "
        f"${now:.2f}$ and the proposal ${now - drop:.2f}$. What is the probability that this step "
        "records a repeat of the state?",
        {"line": line, "repeat": repeat},
        f"Line {number} {harm}. {mend}.\n\nThe proposal's log density is lower by {drop}, so it "
        rf"is accepted with probability $\exp(-{drop}) = {exp(-drop):.4f}$. Otherwise the state is "
        f"recorded again, with probability {repeat.shown}.",
        labels={"line": "the faulty line", "repeat": "the probability of a repeat"},
    )
