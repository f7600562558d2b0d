"""Checks for notebook 1: model comparison in log space."""

import numpy as np
from scipy.special import log_softmax, logsumexp, softmax

from helpers.course.checks.marking import Case, Exercise
from helpers.course.checks.problems import Choice, Number, Problem
from helpers.course.checks.reviews import Exact
from helpers.internal.arguments import Array

FAR_FROM_ZERO = (
    "It works on moderate activations, but not when all of them are far from zero. What does "
    "exp do to these numbers, and what could you subtract from them first?"
)
FAR_APART = (
    "It works on moderate activations, but not when they are far apart. "
    "Which shift leaves no exponent above zero?"
)


def laplace(peak: float, hessian: Array, half: float = 0.5, d: int | None = None) -> float:
    dimension = len(hessian) if d is None else d
    return peak + dimension / 2 * np.log(2 * np.pi) - half * np.linalg.slogdet(hessian)[1]


EXERCISES: dict[str, Exercise] = {
    "1a": Exact(
        logsumexp,
        stub="log_sum_exp",
        ready_made=["logsumexp", "logaddexp", "log_softmax", "softmax"],
        mistakes={
            "The result is off by exactly the amount that you shifted by. Where should the shift "
            "be undone?": [lambda a: logsumexp(a) - a.max(), lambda a: logsumexp(a) - a.min()],
            "You shift twice in the same direction. Which sign undoes a subtraction?": [
                lambda a: logsumexp(a) - 2 * a.max(),
                lambda a: logsumexp(a) + 2 * a.max(),
            ],
            "You add the largest activation back, but never took it away.": [
                lambda a: logsumexp(a) + a.max()
            ],
            "The log has been applied to each term, which just undoes its exp. Should you add up "
            "before taking the log, or after?": [np.sum, lambda a: a.max() + sum(a - a.max())],
            "The sum of the shifted exponentials is right, but its log is never taken.": [
                lambda a: a.max() + np.exp(a - a.max()).sum()
            ],
            "Your log is to base 10. In this course, log is the natural log, np.log.": [
                lambda a: a.max() + (logsumexp(a) - a.max()) / np.log(10)
            ],
            "This is just the largest activation. What do the others add?": [np.max],
            "You average the exponentials, where the task adds them up.": [
                lambda a: logsumexp(a) - np.log(len(a))
            ],
        },
        symptoms={
            "The result must lie between the largest activation and that plus log K, and yours "
            "does not.": lambda found, a: not a.max() <= found <= a.max() + np.log(len(a))
        },
        cases=[
            Case(a=np.array([1.0, 3.0, 2.5])),
            Case(a=np.array([-4.0])),
            Case(a=np.array([0.5, -2.0, 0.5, -0.7, -1.5])),
            Case(a=np.array([-1000.0, -1001.0]), if_failed=FAR_FROM_ZERO),
            Case(a=np.array([1000.0, 1002.0, 1002.0]), if_failed=FAR_FROM_ZERO),
            Case(a=np.array([-3000.0, -1000.0, -1001.0, -5000.0]), if_failed=FAR_APART),
        ],
        next_move="Work a = [1000, 1002] on paper with the shift by c. Then give each "
        "step its own line of code, and print each: the shift, the shifted array, the"
        " sum of its exponentials.",
    ),
    "1b": Exact(
        lambda likelihoods, priors: log_softmax(likelihoods + priors),
        stub="log_posterior",
        mistakes={
            "This would be right if the models were equally probable beforehand. "
            "Where does the prior come in?": [lambda likelihoods, _: log_softmax(likelihoods)],
            "You have multiplied two logs. What does a product become in log space?": [
                lambda a, b: log_softmax(a * b)
            ],
            "You divide one log by another. What does a ratio become in log space?": [
                lambda a, b: (a + b) / (a + b).sum(),
                lambda a, b: (a + b) / logsumexp(a + b),
                lambda a, b: np.log((a + b) / (a + b).sum()),
            ],
            "These are the right probabilities, but the task asks for their logs.": [
                lambda a, b: softmax(a + b)
            ],
        },
        symptoms={
            "The differences between the models are right, but they are not normalised. What is "
            "the log of Bayes' denominator?": lambda found, *logs: np.ptp(found - sum(logs)) < 1e-6,
            "These are not the logs of probabilities that add up to 1.": lambda found, *_: (
                abs(logsumexp(found)) > 1e-6
            ),
        },
        cases=[
            Case(log_likelihoods=np.array([-1.0, -2, -4]), log_priors=np.log([0.2, 0.3, 0.5])),
            Case(log_likelihoods=np.array([-3.5, -0.5]), log_priors=np.log([0.9, 0.1])),
            Case(
                log_likelihoods=np.array([-1386.0, -1380, -3000]),
                log_priors=np.log([0.6, 0.3, 0.1]),
                if_failed="It works on moderate numbers, but these probabilities underflow if you "
                "exponentiate them. Can you stay in log space throughout?",
            ),
        ],
        next_move="Make the array of activations, and print it. Part 3 of Problem 1.2 then says"
        " which single number to take from every entry.",
    ),
    "1c": Exact(
        laplace,
        stub="laplace_log_evidence",
        mistakes={
            "Sharper curvature has made your evidence larger. Is the Gaussian's covariance H, "
            "or its inverse?": [lambda peak, hessian: laplace(peak, hessian, half=-0.5)],
            "The term with 2π is off. How should it depend on the number of weights d?": [
                lambda p, h: laplace(p, h, d=1),
                lambda p, h: laplace(p, h, d=h.size),
            ],
            "The determinant itself appears in your result. Is everything in log space?": [
                lambda p, h: laplace(p, h, half=0) - np.linalg.det(h) / 2
            ],
            "Only the Hessian's diagonal counts in your result. What measures the volume of a "
            "tilted bump?": [
                lambda p, h: laplace(p, np.diag(np.diag(h))),
                lambda p, h: laplace(p, h, half=0) - np.log(np.trace(h)) / 2,
            ],
        },
        terms=lambda peak, hessian: {
            "the log of the peak": peak,
            "the term in d log 2π": len(hessian) / 2 * np.log(2 * np.pi),
            "the term in log |H|": -np.linalg.slogdet(hessian)[1] / 2,
        },
        cases=[
            Case(log_joint_at_mode=-3.0, hessian=np.array([[4.0, 1, 0], [1, 3, 1], [0, 1, 2]])),
            Case(log_joint_at_mode=0.5, hessian=np.array([[7.0]])),
            Case(log_joint_at_mode=-1.2, hessian=np.array([[0.5, -0.2], [-0.2, 0.9]])),
            *(Case(log_joint_at_mode=-(d**0.5), hessian=d + np.eye(d)) for d in (2, 4, 5)),
            Case(
                log_joint_at_mode=-1400.0,
                hessian=np.array([[50.0, -20], [-20, 30]]),
                if_failed="It fails only when the joint is tiny. Can you avoid exponentiating it?",
            ),
            Case(
                log_joint_at_mode=-50.0,
                hessian=2000 * np.eye(100),
                if_failed="It works with a few weights, but with 100 the determinant overflows. "
                "Can you get its log without forming the determinant itself?",
            ),
        ],
        next_move="Problem 1.4's formula is a product of three factors, so its log is a sum of "
        "three terms. Give each its own line, and try them on H = [[4.0]], where you "
        "know the area.",
    ),
}

LOG_OF_A_SUM = "You have added up the activations. The log of a sum is not the sum of the logs."
AREA = "Compare the areas: does Laplace's bump {}?"

PROBLEMS = {
    "1.1": Problem(
        Number(
            0.8808,
            0.0005,
            {
                0.1192: "That is the probability of model 2. Which activation is the larger?",
                0.4996: "You have normalised the activations themselves. What are they logs of?",
                7.389: "Those are the odds of model 1 against model 2. What is its share?",
                2: "That is the difference of the activations. How does it give a probability?",
                0.1353: "Those are the odds of model 2 against model 1. What is model 1's share?",
                0.9901: "That uses powers of 10. In this course, log is the natural log.",
                -0.1269: "That is the log of the probability.",
            },
            is_probability=True,
        ),
        next_move="Work out a1 - a2 first, minding both minus signs. Put that one number into "
        "the formula, whose exponent has a minus sign of its own.",
        unchecked="This checks the number only. The proof has its own cell.",
    ),
    "1.2": Problem(
        Number(
            -0.4076,
            0.005,
            {
                0.6652: "That is the probability. The problem asks for its log.",
                -0.1770: "That is a log to base 10. In this course, log is the natural log.",
                -2.4076: "That is for model 3. Which activation is model 1's?",
                -1.4076: "That is for model 2. Which activation is model 1's?",
                -999.592: "That is the log of the denominator. What is it subtracted from?",
                0.4076: "A probability is below 1. What sign has its log?",
                2003: LOG_OF_A_SUM,
                3: LOG_OF_A_SUM,  # after the shift
                -1000: "A shift is left in your answer. Did you shift top and bottom alike?",
                -0.3133: "That leaves out model 3. The denominator adds up all the models.",
                -1.0996: "You have normalised the activations themselves. What are they logs of?",
                0: "The log of the numerator is 0 after the shift. What about the denominator?",
            },
        ),
        next_move="Add the constant that makes the first activation 0. Exponentiate all three, "
        "add them up, and only then take the log. How does that enter the log of the "
        "ratio?",
        unchecked="This checks the number only, and not how you reached it.",
    ),
    "1.3": Problem(
        {
            "returns": Choice(
                "-inf",
                {
                    "0": "That is what the sum comes to. What is its log?",
                    "inf": "Do very negative exponents give huge numbers, or tiny ones?",
                    "nan": "Nothing is divided here. What is the log of the sum of zeros?",
                },
            ),
            "c": Choice(
                "largest",
                {
                    "smallest": "Try a = (-1000, -3000). What is the largest exponent then?",
                    "mean": "Try a = (-1000, -3000). What is the largest exponent then?",
                },
            ),
        },
        why="Every term underflows to 0, whose log is -inf. Shifting by the largest makes the "
        "biggest term exactly 1, so nothing overflows and the sum cannot vanish.",
        next_move="Run np.exp(-1001.0), and take the log of what you get. Then, for a = (-1000,"
        " -3000), list both values of a_k - c for each choice of c. Anything above "
        "710 overflows.",
        unchecked="This checks neither the proof nor your reasons.",
    ),
    "1.3-why": Problem(
        Choice(
            "C",
            {
                "A": "The log is taken of the whole sum. Is the sum zero when one of its terms is?",
                "B": "Adding c back undoes the shift. Can it tell what a term was before it became"
                " 0?",
                "D": "Each lost term is below 10⁻³²³. How many would it take to change the sum?",
            },
        ),
        why="One term is exactly 1, and a lost term is below 10⁻³²³, far past the 16 "
        "digits that the sum keeps.",
        next_move="With your c and a = (-1000, -3000), write down both terms of the sum. By "
        "what share does the sum change if the smaller is dropped?",
    ),
    "1.4": Problem(
        Number(
            81,
            0.5,
            {
                3: "That is the factor for one weight. In how many directions does it narrow?",
                9: "Multiplying a d × d matrix by 9 multiplies its determinant by more than 9.",
                6561: "That is how the determinant grows. To what power does it enter p(D)?",
                6: "A determinant multiplies the d directions together, and does not add them.",
                1 / 81: "That is what p(D) is multiplied by. What is it divided by?",
            },
        ),
        next_move="Take H to be the 4 × 4 identity. Write down its determinant before and after"
        " the multiplication, and put each into the formula of part 1.",
        unchecked="This checks part 2 only. Part 1's key step has its own cell.",
    ),
    "1.4-why": Problem(
        Choice(
            "D",
            {
                "A": "Laplace works with any smooth prior. What does the series say about w*?",
                "B": "A lopsided posterior's mean is not its mode. Why is the bump's centre there?",
                "C": "E(w*) is minus the log of the peak, and need not be 0. It sets only the "
                "height.",
            },
        ),
        unchecked="This checks one step. Compare the rest of part 1 with the worked answer.",
        why="A term linear in u would move the bump's centre. Without one, exp(-E) is a "
        "Gaussian in u with mean 0.",
        next_move="Write Taylor's series for one weight about any point, with all three terms. "
        "Which of them would move the lowest point of the parabola?",
    ),
    "1.5": Problem(
        {
            "A": Choice(
                "too big",
                dict.fromkeys(["too small", "about right"], AREA.format("stop at the cliff")),
            ),
            "B": Choice(
                "about right",
                {
                    "too big": "Laplace's ellipses are shifted. Are they also much larger?",
                    "too small": "A little, but by more than 10%? Compare the ellipses' areas.",
                },
            ),
            "C": Choice(
                "too small",
                dict.fromkeys(["too big", "about right"], AREA.format("cover every peak")),
            ),
        },
        prediction=True,
        why="Laplace's p(D) is the area under its bump: too big where the bump spills past a "
        "cliff, and too small where it covers only one of two peaks.",
        next_move="In each panel, look for ground that Laplace covers and the posterior does "
        "not, and then for the reverse. Which of the two holds more?",
    ),
    "1.6": Problem(
        {
            "probability": Number(
                0.9356,
                0.005,
                {
                    14.53: "That is the Bayes factor, which gives the odds. What is the share?",
                    0.546: "You have normalised the logs themselves. Exponentiate their gap.",
                    0.063: "That is the probability that temperature does not matter.",
                    0.4541: "You have normalised the logs themselves. Exponentiate their gap.",
                    0.832: "You have divided one log by the other. Exponentiate their gap.",
                    2.676: "That is the log of the Bayes factor.",
                },
                is_probability=True,
            ),
            "vaguer": Choice(
                "lower",
                {
                    "higher": "More slopes are allowed, but do the extra ones fit the data?",
                    "same": "The best fit is the same. But is p(D) the best fit, or the average?",
                },
            ),
        },
        prediction=True,
        why="p(D) averages the likelihood over the prior, and a vaguer prior spends more of "
        "itself on slopes that fit badly.",
        next_move="The printed numbers are logs, so treat them as two activations, and "
        "subtract. For part 2, compare the two priors' heights at a slope that fits, "
        "such as -2.",
    ),
    "1.7": Problem(
        {
            "width": Choice(
                1,
                {
                    0.1: "How probable are weights of 1 and 1.5 under so narrow a prior?",
                    10: "How much of so wide a prior lies near the weights that fit?",
                },
            ),
            "misled": Choice("no", {"yes": "Does the share that it misses depend on the width?"}),
        },
        prediction=True,
        why="A narrow prior excludes the weights that fit, and a wide one spreads itself thin. "
        "Laplace misses the same share at every width, so it ranks them correctly.",
        next_move="For each width, work out the prior's density at the weights that fit. Then "
        "count the modes that Laplace sees, and the modes that there are.",
        unchecked="This checks parts 1 and 2. Part 3 has its own cell.",
    ),
    "1.7-why": Problem(
        Choice(
            "B",
            {
                "A": "Laplace's Gaussian integrates to 1, whatever p(D) is. Does drawing a curve "
                "use p(D) at all?",
                "C": "Changing the sign of v alone turns a curve over. What if w changes sign too?",
                "D": "Compare the likelihood and the prior at the two peaks. Is either smaller?",
            },
        ),
        prediction=True,
        why="A prediction depends on the curve, and not on which weights drew it. The two sign "
        "changes cancel, so the second mode adds no new curves.",
        next_move="Read the weights at each peak from panel C. Work out v tanh(wx) at x = 1 for "
        "both, and then at x = -1.",
    ),
}
