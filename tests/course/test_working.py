"""Workings as students type them, and what must hold for every derivation, a lecturer's too."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.course import check, checks
from helpers.course.checks.comparing import Comparer
from helpers.course.checks.lines import is_untouched
from helpers.course.checks.misses import misses
from helpers.course.checks.working import mark_working
from helpers.course.reports import captured
from tests.benchmarks import workings

DERIVATIONS = checks.DERIVATIONS
every_derivation = pytest.mark.parametrize("name", DERIVATIONS)


def verdict(name, working):
    """In the tables below, ;; stands for a new line."""
    return mark_working(DERIVATIONS[name], working.replace(";;", "\n")).message


def first(texts):
    return texts if isinstance(texts, str) else texts[0]


def route(name):
    return [first(DERIVATIONS[name].start), *(line for _, line in DERIVATIONS[name].route)]


@every_derivation
def test_our_route_passes_in_either_direction_and_with_no_start(name):
    for lines in route(name), route(name)[::-1], route(name)[1:]:
        assert verdict(name, "\n= ".join(lines)).startswith("correct")


@every_derivation
def test_the_two_ends_alone_or_a_route_cut_short_are_only_right_so_far(name):
    start, *middle, goal = route(name)
    for lines in [start, goal], [goal], [start, *middle], [goal, *middle[::-1]]:
        assert verdict(name, "\n= ".join(lines)).startswith("right so far")


@every_derivation
def test_each_mistake_is_false_and_gets_its_own_reply(name):
    derivation = DERIVATIONS[name]
    assert len(derivation.mistakes) >= 3
    for reply, formulas in derivation.mistakes.items():
        for formula in formulas:
            found = verdict(name, f"{route(name)[0]}\n\n= {formula}\n= {route(name)[-1]}")
            assert found == f"not right yet.\nLine 2 does not follow. {reply}", formula


@every_derivation
def test_every_start_has_a_goal_and_sizes_vary(name):
    derivation = DERIVATIONS[name]
    comparer = Comparer(derivation.worlds)
    for start in derivation.starts:
        assert any(comparer.equal(start, goal) for goal in derivation.goals)
    sizes = {world.size for world in derivation.worlds}
    assert max(sizes) <= 2 or len(sizes) > 1  # or 4 could pass for S


SOUND = [
    ("4.1-proof", "int g(x) pt(x)/(Z q(x)) q(x) dx = E_q[g r]/E_q[r]"),
    ("1.2-bayes", "log P(M_k|D);;= log(P(D|M_k) P(M_k)/P(D));;= a_k - log sum_j e^a_j"),
    ("1.1-proof", "e^a1/Z = 1/(Z/e^a1) = sigmoid(a1 - a2)"),
    ("1.2-bayes", "= P(D|M_k) P(M_k)/P(D);;= e**a_k / sum(e**a_j for j in range(K))"),
    ("2.1-mean", "= 1/S ∑_s ⟨x_s⟩ = μ"),
    ("5.1-stationary", "let A = int T(x'->x) dx;;p(x') A + p(x') (1 - A) = p(x')"),
    ("1.1-proof", "P(M1|D) = exp(a1)/(exp(a1)+exp(a2)) = 1/(1+exp(a2−a1)) = σ(a₁ − a₂)"),
    ("1.1-proof", r"\frac{e^{a_1}}{e^{a_1}+e^{a_2}};;= \frac{1}{1+e^{-(a_1-a_2)}}"),
    ("1.1-proof", "\frac{e^{a_1}}{e^{a_1}+e^{a_2}};;= \frac{1}{1+e^{-(a_1-a_2)}}"),
    ("1.1-proof", "Z = e^a1 + e^a2;;e^a1/Z = e^a1/(e^a1 + e^a2) =;;(1 + e^(a2-a1))^-1"),
    ("1.2-proof", "= (e^c e^ak)/(e^c Σ_j e^aj);;= e^{a_k}/Σ_{j=1}^K e^{a_j}"),
    ("1.3-proof", "ln ∑ₖ exp(aₖ);;= log(e^c) + log sum_k e^(a_k-c);;= c + log(sum(exp(a[k] - c)))"),
    ("1.3-proof", "= log(e^c (e^(a_1-c) + ... + e^(a_K-c)));;= log Σ_j e^(a_j-c) + c"),
    ("2.1-mean", "E[μ̂] = 1/S Σ_s E[g(x_s)] (linearity);;= 1/S sum_s ∫ g(x) p(x) dx;;= μ."),
    ("2.1-mean", "E[(x_1 + x_2 + ... + x_S)/S];;= (mu + ... + mu)/S;;= S*mu/S # S terms;;= mu"),
    ("2.1-proof", "Var(mu_hat) = 1/S² Var(sum_{s=1}^{S} x_s);;= S Var(x_1)/S**2 by iid;;= σ²/S"),
    ("2.1-proof", "1/S^2 sum_s sum_r cov(x_s, x_r);;= (1/S^2) sum_s cov[x_s,x_s];;= sigma^2/S"),
    ("2.1-proof", "(sum_s E[d_s^2] + sum_{r != s} E[d_s] E[d_r])/S^2;;= sigma^2/S"),
    ("2.1-proof", "(S sigma^2 + 2 sum_s sum_{r<s} E[d_s d_r])/S^2;;= sigma^2/S"),
    ("2.1-proof", "E[muhat^2] - mu^2;;= (S(σ^2+μ^2) + S(S-1)μ^2)/S^2 - μ^2;;= σ^2/S"),
    ("2.6-proof", "KL(q‖p) = ∫ q(w) log q(w)/p(w|D) dw;;= -H[q] - E[log p(w,D)] + log p(D);;"
                  "so log p(D) = L + KL(q||p)"),
    ("2.6-proof", "L + KL = E_q[log p(w,D) - log q] + E_q[log q - log p(w|D)];;= log p(D)"),
    ("3.1-proof", "∫ q(x) p̃(x)/(cq(x)) dx;;= 1/c int(p~(x) dx);;= (Z/c) int dy p(y);;= Z/c"),
    ("3.1-proof", "E_q[pt/(c q)];;= int_{-inf}^{inf} ptilde(x) dx / c;;= z/c"),
    ("3.1-density", "p(x|accept) = (pt(x)/c)/(Z/c) = p(x)"),
    ("4.1-proof", "mu = int g pt dx / int pt dx;;= int g r q dx / int r q dx;;= E_q[g r]/E_q[r]"),
    ("4.2-proof", "E[u_s] = E[r_s g(x_s)]/Z - mu E[r_s]/Z = mu - mu = 0"),
    ("5.1-proof", "p(x)T(x→x') = q(x'|x) min{p(x), p(x')};;p(x′)T(x′→x) = q(x|x')min(p(x'),p(x))"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "working"), SOUND)
def test_sound_routes_pass(name, working):
    assert verdict(name, working).startswith("correct")


@pytest.mark.parametrize(
    ("name", "working", "words"),
    [
        ("2.1-proof", "var[sum_s x_s]/S", "Line 1 does not follow. It is S times too large"),
        ("2.1-proof", "var[mu_hat];;;;= S sigma^2/S^2;;= sigma^2/(S-1)", "Line 3 does not"),
        ("2.1-proof", "E[x_s x_r] = mu^2;;var[mu_hat] = sigma^2/S", "Line 1 does not"),
        ("2.1-mean", "= (1/S) sum_s x_s", "expectation has gone missing"),
        ("1.3-proof", "log(sum_k a_k)", "log or the root of a negative"),
        ("3.1-proof", "Z/c^2", "what came before, divided by c"),
        ("3.1-proof", "int q(x) pt(x)/c q(x) dx", "Line 1 could not be read.*add brackets"),
        ("1.3-proof", "c + log(sum_k e^a_k-c)", "could not be read. It has two readings"),
        ("2.1-proof", "(1/S^2) sum_s E[x_s^2] - mu^2", "could not be read. It has two readings"),
        ("1.1-proof", "e^a1/e^a1+e^a2", "could not be read. It has two readings"),
        ("1.1-proof", "a1;;= a2", "Line 1 does not follow. It is not equal to the start"),
        ("1.2-proof", "e^a_i / sum_j e^a_j", "could not be read.*index i"),
        ("2.1-proof", "var[mu_hat];;= sigma^2/N", "Line 2 could not.*`N`.*You can use x_s"),
        ("2.1-proof", "sigma^2/n", "could not be read"),
        ("5.1-proof", "q(y|x) min(p(x), p(y))", "could not be read. `y`"),
        ("2.1-proof", "var[mu_hat] ≈ sigma^2/S", "could not be read. Only steps joined by ="),
        ("2.1-proof", "var[(1/S sum_s x_s", "never closed"),
        ("2.1-proof", "A = " + "S+" * 150 + "S;;" + "A+" * 190 + "A", "With A written out"),
        ("2.1-proof", "S;;" * 31, "limit of 30 lines"),
        ("2.1-proof", "S+" * 300 + "S", "limit of 400 characters"),
        ("2.1-proof", "sum_i sum_j sum_k sum_l sum_m x_i x_j x_k x_l x_m", "too many"),
        ("2.1-proof", ";; var[(1/S) sum_s x_s];; = ...;;", "not attempted yet"),
    ],
)
def test_other_verdicts(name, working, words):
    assert re.search(words, verdict(name, working))


@pytest.mark.parametrize(
    ("name", "uses"),
    [
        ("2.1-proof", ["Line 3 uses independence.", "Line 4 uses that every term has the same"]),
        ("3.1-proof", ["Line 2 uses that the envelope covers", "Line 4 uses that Z is the area"]),
        ("4.1-proof", ["Line 3 uses that q is positive", "Line 5 uses that q is positive"]),
        ("5.1-proof", ["Line 3 uses that q is symmetric."]),
        ("1.3-proof", []),
    ],
)
def test_each_assumption_is_placed_on_its_line(name, uses):
    remarks = verdict(name, "\n= ".join(route(name))).splitlines()[2:]
    assert len(remarks) == len(uses)
    assert all(map(str.startswith, remarks, uses))


def test_a_leap_is_accepted_with_a_remark():
    assert re.match("(?s)correct.*big step", verdict("2.1-proof", "S sigma^2/S^2 = sigma^2/S"))


def test_the_working_is_shown_as_it_was_read_and_words_never_reach_the_page():
    token = captured.set(shown := [])
    check("2.1-proof", "1/S^2 var[sum_s x_s] # <script>$\n= sigma^2")
    captured.reset(token)
    page = shown[0][0]["text/markdown"]
    assert r"\frac{1}{{S}^{2}}\, \mathrm{var}\left[\sum_{s} x_{s}\right]" in page
    assert "script" not in page


def test_help_grows_after_two_misses_and_follows_the_students_progress(capsys):
    misses.clear()
    attempts = ["sigma", "(((", "var[sum_s x_s]/S^2 = sigma", "\n= ".join(route("2.1-proof")), "S"]
    printed = []
    for working in attempts:
        check("2.1-proof", working)
        printed.append(capsys.readouterr().out)
    assert ["Next move" in text for text in printed] == [False, False, True, False, False]
    assert "independence" in printed[2]


PIECES = [
    *"()[]{}+-*/^_=,|.'1 2\n",
    "...",
    "sum",
    "sum_s ",
    "int ",
    " dx",
    "E",
    "E_q",
    "var",
    "cov",
]
PIECES += ["log", "min", "max", "e", "x", "x_s", "a_k", "S", "p", "q", "pt", "c", "mu", "->", "!="]


@settings(max_examples=1500)
@given(st.sampled_from(list(DERIVATIONS)), st.lists(st.sampled_from(PIECES), max_size=14))
def test_fuzzed_workings_get_a_verdict(name, pieces):
    token = captured.set([])
    found = mark_working(DERIVATIONS[name], "".join(pieces))
    if found.picture:
        found.picture()
    captured.reset(token)
    assert not found.passed


@pytest.mark.parametrize(
    ("text", "untouched"),
    [
        ("...", True),
        ("\n  a\n  = ...\n", True),
        ("a\n= b\n= ...", False),
        ("a_1 + ... + a_K", False),
    ],
)
def test_a_working_with_any_step_counts_as_filled_in(text, untouched):
    assert is_untouched(text) == untouched


@pytest.mark.parametrize("path", sorted(workings.FOLDER.glob("*.toml")), ids=lambda path: path.stem)
def test_no_blind_working_gets_a_false_verdict(path):
    for case in workings.read([path]):
        outcome, _ = workings.judge(case)
        assert outcome in workings.AS_IT_SHOULD or "could not be checked" in outcome, case
