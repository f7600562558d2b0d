"""The templates of the HTML pages, which escape whatever they are given."""

import jinja2

PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("mc_tutorial", "."),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
