"""Reads Markdown as JupyterLab does: the maths is lifted out first, and the rest is CommonMark."""

import html
import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from markdown_it import MarkdownIt

from mc_tutorial.warnings import warn

# Code and escaped dollars come first, so that the dollars in them are passed over.
_IN_PARAGRAPH = r"(?:\\.|[^\\\n]|\n(?![ \t]*\n))"
_TEXT = r"\\text\{[^{}\n]*\}"  # which may hold maths of its own
_CODE_OR_MATHS = re.compile(
    rf"""^[ \t]*(?P<fence>`{{3,}}(?=[^`\n]*$)|~{{3,}}).*?(?:^[ \t]*(?P=fence)|\Z)
    | (?P<ticks>`+)(?:[^\n]|\n(?![ \t]*\n))+?(?P=ticks)
    | \\\\?\$
    | \$\$(?P<display>{_IN_PARAGRAPH}+?)\$\$
    | \\\\\[(?P<bracketed>{_IN_PARAGRAPH}+?)\\\\\]
    | (?P<environment>\\begin\{{(?P<name>\w+\*?)\}}{_IN_PARAGRAPH}+?\\end\{{(?P=name)\}})
    | \\\\\((?P<parenthesised>{_IN_PARAGRAPH}+?)\\\\\)
    | \$(?P<inline>(?!\$)(?:{_TEXT}|(?!{_TEXT}){_IN_PARAGRAPH})+?)\$
    | (?P<stray>\$(?!\d[\d,.]*[kMm]?(?!\w|[,.]\d|[ ]*[\\^=+<>]))  # a lone price is no mistake
        | \\(?:begin|end)(?=\{{) | (?<![\w:.\\])\\[A-Za-z]{{2,}})
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_MATHS_IN_HTML = re.compile(
    r"(?s)<(pre|code|script|style)\b.*?</\1>|<[^<>]*>|\\\$|\\[(\[](?P<bracketed>[^<]+?)\\[)\]]"
    r"|(\$\$?)(?P<dollars>[^<$]+)\3(?!\d)"  # two prices are not a formula
)
_PLACEHOLDER = re.compile("\ue000([0-9]+)\ue001")  # private-use characters
_HTML_HEADING = re.compile(r"<h([1-6])\b[^>]*>(.*?)</h\1>", re.IGNORECASE | re.DOTALL)
HTML_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_CODE_OR_COMMENT = re.compile(
    # Inline code ends with its paragraph, so a stray backtick shields no later comment.
    r"(`{3,}(?=.*?```)|`+(?=(?:[^\n`]|\n(?!\s*\n))*`)).*?\1"
    r"|(?P<comment><!--.*?-->)|(?P<pre><pre\b.*?</pre>)",
    re.DOTALL,
)
_CODE_OR_TAG = re.compile(
    r"(`+|~{3,}).*?\1|<!--.*?-->|<(?P<end>/?)(?P<name>details|h[1-6])\b[^>]*>",
    re.IGNORECASE | re.DOTALL,
)
_FULL = MarkdownIt("commonmark", {"typographer": True}).enable(
    ["table", "strikethrough", "smartquotes"]
)
# With HTML off, a heading straight after </details> still counts, which is the safe side.
_WITHOUT_HTML = MarkdownIt("commonmark", {"html": False})


def _replace_maths(source: str, replace: Callable[[re.Match], str]) -> str:
    def substitute(match: re.Match) -> str:
        if match.lastgroup not in (None, "fence", "ticks"):
            return replace(match)
        return r"\$" if match[0] == r"\\$" else match[0]  # JupyterLab takes either for a dollar

    return _CODE_OR_MATHS.sub(substitute, source)


def to_html(source: str) -> str:
    """HTML in which each formula is a <span class="tex inline"> or "tex display" around its TeX."""
    lifted: list[re.Match] = []

    def lift(match: re.Match) -> str:
        lifted.append(match)
        return f"\ue000{len(lifted) - 1}\ue001"

    def restore_as_text(match: re.Match) -> str:
        return _PLACEHOLDER.sub(lambda m: html.escape(lifted[int(m[1])][0]), match[0])

    rendered = _FULL.render(_replace_maths(source, lift))
    literal = r"<(pre|code|script|style)\b.*?</\1>|<!--.*?-->|<[^<>]*>"
    rendered = re.sub(literal, restore_as_text, rendered, flags=re.DOTALL)
    doubts: list[str] = []
    rendered = _PLACEHOLDER.sub(lambda m: _formula(lifted[int(m[1])], doubts), rendered)
    if doubts:  # one slip upsets all that follows it, so the first says enough
        warn(doubts[0])
    return rendered


def with_maths(page: str) -> str:
    """HTML output, such as a table, with the formulas in its text marked as `to_html` does."""
    return _MATHS_IN_HTML.sub(
        lambda m: f'<span class="tex inline">{m[m.lastgroup]}</span>' if m.lastgroup else m[0], page
    )


def _formula(match: re.Match, doubts: list[str]) -> str:
    kind = str(match.lastgroup)
    onwards = match.string[match.start() :]
    excerpt = " ".join(onwards[:40].split())
    with_next = onwards[: len(match[0]) + 1]
    if kind == "stray":
        doubts.append(
            f"'{excerpt}' is printed as plain text. Is a $ missing, or a \\begin or \\end "
            "unmatched? For a dollar sign, write \\$."
        )
        return html.escape(match[0])
    if kind == "inline" and re.fullmatch(r"\$\d.*\$\d", with_next, re.DOTALL):
        doubts.append(f"JupyterLab shows '{excerpt}' as maths. If these are prices, write \\$.")
        return html.escape(match[0])
    if kind == "inline" and re.fullmatch(
        r"\$\S.*[A-Za-z]{2}[,.:]?\s+\$[\w\\]", with_next, re.DOTALL
    ):
        doubts.append(f"'{excerpt}' runs on into words. Is a $ missing?")
    style = "inline" if kind in ("inline", "parenthesised") else "display"
    return f'<span class="tex {style}">{html.escape(match[kind])}</span>'


def without_comments(source: str) -> str:
    return _CODE_OR_COMMENT.sub(lambda match: "" if match["comment"] else match[0], source)


@lru_cache(2**12)  # every edition and check of a build asks about the same cells
def headings(source: str) -> Mapping[int, tuple[int, str, int]]:
    """The level, text and number of lines of each heading, by the line on which it starts."""

    def blank(match: re.Match) -> str:
        # A line of "=" in an equation must not underline a heading.
        return match[0] if match["inline"] or match["stray"] else re.sub(r"[^\n]+", "x", match[0])

    def blank_html(match: re.Match) -> str:
        return match[0] if match[1] else re.sub(r"[^\n]+", "", match[0])

    tokens = _WITHOUT_HTML.parse(_CODE_OR_COMMENT.sub(blank_html, _replace_maths(source, blank)))
    found = {}
    for token, following in zip(tokens, tokens[1:], strict=False):
        if token.map and token.type == "heading_open":
            found[token.map[0]] = int(token.tag[1]), following.content, token.map[1] - token.map[0]
        elif token.map and token.type == "paragraph_open":
            text = _CODE_OR_COMMENT.sub(lambda code: "\n" * code[0].count("\n"), following.content)
            for match in _HTML_HEADING.finditer(text):
                line = token.map[0] + text.count("\n", 0, match.start())
                found[line] = int(match[1]), match[2].strip(), match[0].count("\n") + 1
    return {
        line: (level, html.unescape(re.sub(r"<[^>]*>|[*_]", "", text)), n_lines)
        for line, (level, text, n_lines) in found.items()
    }


def fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    text = text.strip("\n").rstrip()
    return f"{fence}{language}\n{text}\n{fence}" if text else ""


def nestable(source: str) -> str:
    """Markdown that can sit inside a <details>: it has no headings, and closes what it opens."""
    depth = 0

    def mend(tag: re.Match) -> str:
        nonlocal depth
        if not tag["name"]:
            return tag[0]
        if tag["name"].lower() != "details":
            return "</b></p>" if tag["end"] else "<p><b>"
        if tag["end"] and not depth:
            return ""
        depth += -1 if tag["end"] else 1
        return tag[0]

    source = _with_bold_headings(_CODE_OR_TAG.sub(mend, _with_fence_closed(source)))
    return source + "\n\n</details>" * depth


def _with_fence_closed(source: str) -> str:
    last = _WITHOUT_HTML.parse(f"{source}\n\nend")[-1]
    return f"{source}\n{last.markup}" if last.type == "fence" else source


def _with_bold_headings(source: str) -> str:
    lines = source.split("\n")
    for start, (_, _, n_lines) in sorted(headings(source).items(), reverse=True):
        if n_lines == 1:
            margin, _, text = lines[start].partition("#")
            text = re.sub(r"^#+|\s#+\s*$", "", text)
        else:  # underlined
            margin, text = "", " ".join(lines[start : start + n_lines - 1])
        bold = f"{margin}<b>{text.strip()}</b>"
        lines[start : start + n_lines] = [f"{bold}<br>"] if margin.strip() else ["", bold, ""]
    return "\n".join(lines)
