"""What the notebooks' prose says about random results, as tests on the notebooks' variables."""

from types import SimpleNamespace

from tests.notebooks.claims import notebook1, notebook2, notebook3, notebook4, notebook5

CLAIMS = {
    number: module.CLAIMS
    for number, module in enumerate(
        [notebook1, notebook2, notebook3, notebook4, notebook5], start=1
    )
}


def false_claims(number, variables):
    return [words for words, claim in CLAIMS.get(number, {}).items() if not holds(claim, variables)]


def holds(claim, variables):
    try:
        return claim(variables)
    except Exception:  # an edit may have removed what the claim rests on
        return False


def print_false(notebook_name, variables):
    """For `make refresh`, which calls this in the notebook's own kernel."""
    if notebook_name[:2].isdigit():
        print(*false_claims(int(notebook_name[:2]), SimpleNamespace(**variables)), sep="\n")
