"""Small files of each kind, as a visitor would upload them."""

import io
import zipfile
from functools import cache

import numpy as np
from PIL import Image

import gesl

MARKUP = ("<b>bold</b>", "$x$ **y**", "=1+1", "<img src=x onerror=alert(1)>", "[a](b) :red[c]", "%{x} &amp;", "`q` _r_")
MARKED_CLASSES = ("**<i>odd</i>**", "$plain$")


@cache
def sampled(demo, size, seed=0):
    return gesl.sample(gesl.demo(demo), size, seed)


def table(data, separator=","):
    rows = [f"{item}{separator}{label}" for item, label in zip(data.items, data.labels, strict=True)]
    return "\n".join([f"item{separator}label", *rows]).encode()


def words(seed=0):
    return "words.csv", table(sampled("words", 400, seed))


def dna():
    return "dna.csv", table(sampled("dna", 240))


def trees():
    return "sugars.tsv", table(sampled("glycans", 160), "\t")


def digits():
    data, content = sampled("digits", 160), io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for index, (image, label) in enumerate(zip(data.images, data.labels, strict=True)):
            with archive.open(f"digits/{label}/{index}.png", "w") as file:
                Image.fromarray(255 - image).save(file, "PNG")
        archive.writestr("__MACOSX/digits/._0.png", b"litter")
    return "digits.zip", content.getvalue()


def numbers():
    data = gesl.demo("wine")
    rows = [
        [*(f"{value:g}".replace(".", ",") for value in item), label]
        for item, label in zip(data.items, data.labels, strict=True)
    ]
    return "wine.csv", "\n".join(map(";".join, [[*data.features, "class"], *rows])).encode()


def markup():
    """Every item, class and name in it would be changed by Markdown, HTML, LaTeX or a spreadsheet."""
    rng = np.random.default_rng(0)
    rows = [
        f"{text} {''.join(rng.choice(list(letters), 3))},{label}"
        for label, letters in zip(MARKED_CLASSES, ("abc", "xyz"), strict=True)
        for text in MARKUP * 5
    ]
    return "**<u>name**.csv", "\n".join(["text,label", *rows]).encode()


def payload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}
