"""Small notebooks, as an instructor might write them."""

import base64
import io

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image


def png(colour="navy"):
    file = io.BytesIO()
    Image.new("RGB", (40, 30), colour).save(file, "png")
    return file.getvalue()


def png64(colour="navy"):
    return base64.b64encode(png(colour)).decode()


def code(source, *outputs, **options):
    outputs = [new_output("stream", text=o) if isinstance(o, str) else o for o in outputs]
    return new_code_cell(source, outputs=outputs, execution_count=1, **options)


def shown(mime, data):
    return new_output("display_data", {mime: data, "text/plain": "<plain>"})


def figure(alt, colour="navy"):
    """The two outputs of one of the course's figures."""
    data = {"image/png": png64(colour), "text/plain": "FINGERPRINT"}
    metadata = {"image/png": {"width": 123, "alt": alt}, "alt": alt}
    return [
        new_output("display_data", data, metadata=metadata),
        new_output("display_data", {"text/html": "<p>CAPTION</p>"}, metadata={"caption": True}),
    ]


def experiment():
    """An experiment that settles a prediction, and what to notice in it."""
    options = {"metadata": {"tags": ["after-predicting"]}}
    notice = "<details><summary>What to notice</summary>\n\nNOTICE $x$\n\n</details>"
    return [code("EXPERIMENT()", "RESULT", **options), new_markdown_cell(notice, **options)]


def notebook(*cells):
    return new_notebook(
        cells=[new_markdown_cell(c) if isinstance(c, str) else c for c in cells],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )


def save(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook(*cells), path)
    return path
