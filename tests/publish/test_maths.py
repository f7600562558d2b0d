"""Everyday maths reaches both formats typeset, and the rest never goes wrong in silence."""

import re
import unicodedata

import pypdf
import pytest
from bs4 import BeautifulSoup

from mc_tutorial.cli import main
from mc_tutorial.editions import markdown
from mc_tutorial.handouts.tex import TexRewriter
from mc_tutorial.warnings import collecting
from tests.publish.making import save

# Formulas are separated by two spaces or a new line.
EVERYDAY = r"""
\hat{x}  \hat\theta_n  \widehat{ab}  \tilde{x}  \widetilde{abc}  \bar{X}_n  \overline{AB}  \vec{v}
\dot{x}  \ddot{x}  \dddot{x}  \check{x}  \breve{x}  \acute{x}  \grave{x}  \mathring{x}
\underline{xy}  \overrightarrow{AB}  \overleftarrow{AB}  \overleftrightarrow{AB}  \hat{\bar{x}}
\overbrace{a+b}^{n}  \underbrace{a+b}_{n}  \overset{d}{=}  \underset{x}{\max}  \stackrel{p}{\to}
\big(x\big)  \Big[x\Big]  \bigg\{x\bigg\}  \Bigg(x\Bigg)  \big\|x\big\|  \Big|x\Big|  a\big/b
\bigl(x\bigr)  \Bigl\langle x\Bigr\rangle  \big\lfloor x\big\rfloor  \Big\lceil x\Big\rceil
a\bigm|b  \big\lVert x\big\rVert  \Big\vert_0^1  \left(\frac{a}{b}\right)
\left.\frac{a}{b}\right|_0  \left\{x\middle|y\right\}  \left\|\frac{a}{b}\right\|  \left[0,1\right)
\|x\|_2  |x|  \lvert x\rvert  \lVert x\rVert  \langle x,y\rangle  \lfloor x\rfloor  \lceil x\rceil
[0,1)  \{1,2\}  a\parallel b  \sum_{i=1}^n x_i  \prod_i x_i  \int_0^1 f\,dx  \iint_A f  \oint_C f
\bigcup_i A_i  \bigcap_i A_i  \sum\limits_i x  \int\limits_0^1 f  \sum_{\substack{i<j\\j<n}} x
\lim_{n\to\infty} x  \limsup_n x  \log x  \log_2 x  \ln(x)  \tanh x  2\sin^2 x  \exp(-x)
\arg\max_x f  \det A  \Pr(A)  \sup_x f  \operatorname{Var}(X)  \operatorname*{argmin}_x f  a\bmod b
a\equiv b\pmod{n}  a\mod b  \frac{a}{b}  \dfrac{a}{b}  \tfrac12  \cfrac{1}{1+x}  \binom{n}{k}
{n\choose k}  \sqrt{x}  \sqrt[3]{x}  {a\over b}  a/b  f'(x)  f''(x)  x'^2  x_i'  f^{\prime}  x^{*}
A^\top  A^\dagger  90^\circ  n!  {}^{14}C  e^{-x^2/2}  x_{i,j}^{(t)}  a\pm b\mp c
a\times b\cdot c\div d  a\circ b\ast c\star d  a\oplus b\otimes c  a\le b\ge c\ne d  a\ll b\gg c
a\approx b\sim c\simeq d\cong e  a\propto b  a\lesssim b  a:=b  a\coloneqq b  a\in A\notin B
A\subset B\subseteq C  A\cup B\cap C\setminus D  \emptyset\varnothing  a\not= b  a\not\sim b
\forall x\exists y  \neg a\land b\lor c  X\perp Y  X\perp\!\!\!\perp Y  P(A\mid B)  a\nmid b
a\to b\gets c  a\mapsto b  a\Rightarrow b\Leftrightarrow c  a\implies b\iff c  a\longrightarrow b
a\uparrow b\downarrow c  a\rightleftharpoons b  a\leadsto b  \xrightarrow{d}  \xleftarrow[a]{b}
\mathbb{E}[X]  \mathbb{1}_A  \mathcal{N}(\mu,\sigma^2)  \mathscr{F}  \mathfrak{g}  \mathbf{x}
\mathrm{d}x  \mathsf{T}  \mathtt{x}  \mathit{ab}  \boldsymbol{\theta}  \bm{x}  \pmb{x}  \text{if }x
\textbf{if}  \textit{if}  \texttt{if}  \textrm{if}  \mbox{if}  \text{if $x$ is}  {\rm d}x  \rm d
x_{\rm eff}  {\bf x}y  {\cal N}  \bf x_{i}  \epsilon\varepsilon\phi\varphi\vartheta
\Gamma\Delta\Omega  \ell\hbar\partial\nabla  \Re z\Im z  1,\dots,n  a\cdots b\ldots c\vdots\ddots
\square\blacksquare\checkmark  5\%  \#A  a\&b  1{,}000  a\,b\:c\;d  a\quad b\qquad c  a\ b~c  a\!b
a\hspace{1em}b  a\phantom{x}b  a\vphantom{X}b  a\enspace b  \displaystyle\sum_i x
\textstyle\sum_i x  \scriptstyle x  \large x  \mathop{E}_x f  a\mathrel{R}b  \cancel{x}  \bcancel{x}
\xcancel{x}  \boxed{x=1}  \fbox{x}  x\label{eq:a}  x\tag{1}  x\nonumber  x\notag
X\overset{\text{iid}}{\sim}F  \chi^2_{n-1}  \widehat{\operatorname{Var}}(X)  D(p\,\|\,q)
f\colon A\to B  \begin{matrix}a&b\\c&d\end{matrix}  \begin{pmatrix}a&b\cr c&d\end{pmatrix}
\smash{x}  a\\b  \begin{bmatrix}a&b\\c&d\end{bmatrix}  \begin{vmatrix}a&b\\c&d\end{vmatrix}
\text{a"b}  a;b  a@b  \begin{Vmatrix}a&b\\c&d\end{Vmatrix}  \begin{Bmatrix}a\\b\end{Bmatrix}
\frac{a,b}{c;d}  \begin{smallmatrix}a&b\\c&d\end{smallmatrix}
\begin{cases}1&x>0\\0&\text{else}\end{cases}  \begin{array}{lr}a&b\\c&d\end{array}
\begin{aligned}a&=b\\[2pt]&=c\end{aligned}  \begin{align*}a&=b\\c&=d\end{align*}
\begin{gather}a\\b\end{gather}  \begin{split}a&=b\\&=c\end{split}
\begin{equation}a=b\label{b}\end{equation}  \begin{eqnarray}a&=&b\end{eqnarray}
\begin{multline}a\\+b\end{multline}  \begin{alignat}{2}a&=b&c&=d\end{alignat}
"""
COLOURED = r"$\color{red}x$ ${\color{#00f}x}y$ $\textcolor{red}{x}$ $\colorbox{yellow}{x}$"
# All the words of three letters or more that those formulas should print.
WORDS = "abc|max|lim|sup|log|tanh|sin|exp|arg|min|det|Var|mod|eff|iid|else"


def build(folder, *cells):
    """The HTML page, and the text of the topic's PDF and of the booklet."""
    path = save(folder / "a.ipynb", *cells)
    assert main(["handouts", str(path), "--out", str(folder), "--edition", "answers"]) == 0
    page = BeautifulSoup((folder / "answers/a.html").read_text("utf-8"), "html.parser").main
    for note in page("annotation"):
        note.extract()
    pdfs = [pypdf.PdfReader(folder / "answers" / name) for name in ("a.pdf", "all.pdf")]
    return page, *("\n".join(sheet.extract_text() for sheet in pdf.pages) for pdf in pdfs)


def test_everyday_maths_is_typeset_in_both_formats(tmp_path, capsys):
    formulas = re.split(r"  |\n", EVERYDAY.strip())
    inline = " ; ".join(f"${formula}$" for formula in formulas)
    displayed = " ; ".join(f"$${formula}$$" for formula in formulas)
    page, text, _ = build(tmp_path, COLOURED, inline, displayed)
    assert re.findall("Warning: .*ipynb, (.*)", capsys.readouterr().err) == [
        "cell 1: a formula is printed without its colours."
    ]
    assert len(page("math")) == 2 * len(formulas) + 4
    for seen in (page.get_text(" "), re.sub("Monte Carlo inference|Answers", "", text)):
        assert not re.findall(r"[A-Za-z]{3,}|\\[A-Za-z]|#\d|\$", re.sub(WORDS, " ", seen))
    assert "𝐱" in page.get_text()  # \mathbf is upright
    assert "a&b" in "".join(unicodedata.normalize("NFKC", text).split())


def test_what_cannot_be_set_is_shown_and_the_rest_builds(tmp_path, capsys):
    cells = [r"$\alpha$", r"$\nosuch{x}$ and $\beta$", "$$x^{2$$", "a \U0010fffd b", "The end"]
    page, *texts = build(tmp_path, *cells)
    assert re.findall(r"Warning: .*a.ipynb, cell (\d)", capsys.readouterr().err) == ["2", "3", "4"]
    assert len(page("math")) == 2
    assert "\U0010fffd" in page.get_text()  # a browser may have the font
    assert all("a [U+10FFFD] b" in text for text in texts)
    for seen in (page.get_text(), *texts):
        assert all(part in seen for part in ["not typeset", r"\nosuch{x}", "x^{2", "The end"])


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("Let $x be the mean.", "$ missing"),
        ("Let $x be the mean and $y the rest.", "$ missing"),
        ("So $2 + x is even.", "$ missing"),
        ("$$x = 1$", "$ missing"),
        (r"The rate \lambda is fixed.", "$ missing"),
        (r"\begin{align} a &= b \end{aling}", "unmatched"),
        ("From $5 to $10.", "prices"),
        ("$5-$10", "prices"),
        (r"It costs $5.50, or \$x, in C:\Users.", None),
        ("`$x` <code>$y</code> <!-- $z -->", None),
        ("Code:\n\n    echo $HOME", None),
        ("[link](https://example.com/$x)", None),
        ("$n-$dimensional, the $i$th, $ x $", None),
    ],
)
def test_a_slip_in_the_dollars_gets_one_warning(source, advice):
    with collecting() as given:
        markdown.to_html(source)
    assert [advice in warning for warning in given] == ([True] if advice else [])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"x_{\rm a{b}} y", r"x_{\mathrm{ a{b}}} y"),
        (r"\left(\bf x\right) y", r"\left(\mathbf{ x}\right) y"),
        (r"\begin{align}a&b&c&d\end{align}", r"\begin{align}a&b&\quad c&d\end{align}"),
        (r"1 + {a \over b}", r"1 + {\frac{a }{ b}}"),
        ("a % b }\n+ 5\\% \\text{6%}", "a \n+ 5\\% \\text{6%}"),
        (r"\begin{pmatrix}\it a\cr b\end{pmatrix}", r"\begin{pmatrix}\mathit{ a}\\ b\end{pmatrix}"),
    ],
)
def test_old_tex_acts_only_on_its_own_group(old, new):
    assert TexRewriter().rewrite(old) == new
