import gzip
import struct

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw
from rapidfuzz.distance import Levenshtein
from scipy import ndimage

from gesl import InputError, freeman_chain
from gesl.edit.freeman import chain_path, trace
from tests.data.making import noticed, npz, read, read_files, refusal, saved, zipped


def block(height, width):
    picture = np.zeros((8, 8), np.uint8)
    picture[2 : 2 + height, 3 : 3 + width] = 255
    return picture


def seven(side=280, pen=20, scale=1.0):
    image = Image.new("1", (side, side))
    corners = np.array([(80, 50), (200, 52), (120, 240)]) * side / 280 * scale
    ImageDraw.Draw(image).line(corners.ravel().tolist(), 1, pen)
    return np.array(image)


def is_a_seven(chain):
    """Thinner or smaller strokes move the outline a little, but a piece of it or its mirror image is far off."""
    return Levenshtein.normalized_distance(chain, freeman_chain(seven())) < 0.3


def test_the_smallest_shapes():
    assert [freeman_chain(block(*sides)) for sides in ((2, 2), (1, 3), (1, 1), (0, 0))] == ["0642", "0044", "", ""]
    assert not is_a_seven(freeman_chain(seven()[:, ::-1])) and not is_a_seven(freeman_chain(seven()[:100]))


def test_chains_follow_opencvs_contour_backwards_and_return_to_their_start():
    rng = np.random.default_rng(0)
    for _ in range(300):
        ink = rng.random(rng.integers(2, 25, 2)) < rng.uniform(0.2, 0.7)
        tracing = trace(ink * np.uint8(255), threshold=127, polarity="light")
        if not ink.any():
            continue
        assert tracing.shape.sum() == np.bincount(ndimage.label(ink, np.ones((3, 3)))[0].ravel())[1:].max()
        (contour,), _ = cv2.findContours(tracing.shape.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        points = contour[:, 0, ::-1].tolist()
        path = (chain_path(tracing.chain) + tracing.start).tolist()
        assert path == (points[:1] + points[::-1] if tracing.chain else points) and path[0] == path[-1]


INK = seven(28, 3)


def coloured(ink, paper, kind=np.uint8):
    return np.where(INK[:, :, None], ink, paper).astype(kind).squeeze()


def rotation_tag(value):
    tags = Image.Exif()
    tags[0x0112] = value
    return tags


PICTURES = {
    "light.png": saved(coloured(255, 0)),
    "dark.bmp": saved(coloured(30, 200), "BMP"),
    "one bit.png": saved(INK),
    "zero and one.png": saved(coloured(1, 0)),
    "palette.gif": saved(Image.fromarray(coloured((0, 0, 200), (255, 255, 0))).convert("P"), "GIF"),
    "black on nothing.png": saved(coloured((0, 0, 0, 255), (0, 0, 0, 0))),
    "white on nothing.png": saved(coloured((255, 255, 255, 255), (255, 255, 255, 0))),
    "clear shade.png": saved(coloured(20, 21), transparency=21),
    "16 bits.png": saved(coloured(2_000, 60_000, np.uint16)),
    "16 bits, clear.png": saved(coloured(2_000, 2_001, np.uint16), transparency=2_001),
    "12 bits.tif": saved(coloured(3_000, 300, np.uint16), "TIFF"),
    "floats.tif": saved(coloured(0.1, 0.9, np.float32), "TIFF"),
    "phone.jpg": saved(np.rot90(coloured(0, 255)), "JPEG", quality=95, exif=rotation_tag(6)),
    "print.jpg": saved(Image.fromarray(coloured(0, 255)).convert("CMYK"), "JPEG", quality=95),
    "wrong ending.jpg": saved(INK),
}


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_however_saved_gives_the_same_chain(name):
    assert read(PICTURES[name], name).items == [freeman_chain(INK)] != [""]


@pytest.mark.parametrize(("side", "pen", "scale"), [(280, 1, 1), (280, 3, 1), (280, 3, 0.2), (3_000, 3, 1)])
def test_thin_small_and_large_drawings_give_comparable_chains(side, pen, scale):
    assert is_a_seven(freeman_chain(Image.fromarray(seven(side, pen, scale))))


ACROSS = np.linspace(0, 1, 400) * np.ones((400, 1))
PAPERS = {
    "even": 220 + 0 * ACROSS,
    "slope": 90 + 140 * ACROSS,
    "vignette": 240 - 300 * ((ACROSS - 0.5) ** 2 + (ACROSS.T - 0.5) ** 2),
    "shadow": np.where(ACROSS > 0.6, 120, 220),
}


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("grain", [0, 6])
def test_ink_is_found_on_uneven_paper_and_paper_alone_is_blank(paper, grain):
    def photo(ink):
        noise = np.random.default_rng(0).normal(0, grain, ink.shape)
        return (PAPERS[paper] * np.where(ink, 0.3, 1) + noise).clip(0, 255).astype(np.uint8)

    for ink in (seven(400, 12), seven(400, 2, 0.5)):
        assert is_a_seven(freeman_chain(photo(ink))) and is_a_seven(freeman_chain(255 - photo(ink)))
    if grain or paper != "shadow":  # two clean shades are ink and paper
        assert freeman_chain(photo(np.zeros((400, 400), bool))) == ""


def test_threshold_polarity_and_size_are_obeyed_and_remembered():
    picture = np.maximum(block(1, 3), block(2, 3) // 3)
    assert [freeman_chain(picture, threshold=shade) for shade in (200, 50)] == ["0044", "006442"]
    assert freeman_chain(picture, polarity="dark") == "0" * 7 + "6" * 7 + "4" * 7 + "2" * 7
    assert len(freeman_chain(seven(), size=64)) == pytest.approx(2 * len(freeman_chain(seven())), rel=0.1)
    reading = read(saved(picture), "a.png", threshold=50).reading
    assert read(saved(picture), "b.png", reading=reading).items == ["006442"]


@pytest.mark.parametrize("image", ["seven.png", [[1, 2], [3]], np.zeros((0, 4)), np.full((3, 3), np.nan)])
def test_what_is_no_picture_is_refused(image):
    with pytest.raises(InputError):
        freeman_chain(image)


STACK = np.array([block(2, 2), block(2, 2), block(1, 3), block(1, 3)])
LABELS, CHAINS = ["3", "3", "5", "5"], ["0642", "0642", "0044", "0044"]
FOLDERS = {f"digits/{label}/{at}.png": saved(STACK[at]) for at, label in enumerate(LABELS)}


def idx(array):
    return struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.astype("u1").tobytes()


def pixel_table(columns, header=None):
    rows = [[*header]] if header else []
    return "\n".join(",".join(map(str, row)) for row in rows + np.column_stack(columns).tolist())


FLAT, NUMBERS, PIXEL_NAMES = STACK.reshape(4, 64), np.array(LABELS, int), [f"pixel{at}" for at in range(64)]
SETS = {
    "uploaded folder": FOLDERS | {"digits/.DS_Store": "\0", "digits/notes.txt": "scanned in May"},
    "zip": {"a.zip": zipped(FOLDERS | {"__MACOSX/digits/3/._0.png": "\0", "digits/5/Thumbs.db": "\0"})},
    "zip from windows": {"a.zip": zipped({name.replace("/", "\\"): inner for name, inner in FOLDERS.items()})},
    "loose": {f"{label}_{at}.png": saved(STACK[at]) for at, label in enumerate(LABELS)},
    "idx": {"labels-idx1-ubyte": idx(NUMBERS), "images-idx3-ubyte.gz": gzip.compress(idx(STACK))},
    "npz": {"a.npz": npz(images=STACK, labels=NUMBERS)},
    "flat npz": {"a.npz": npz(X=FLAT / 255, y=NUMBERS * 1.0)},
    "named pixels": {"a.csv": pixel_table([NUMBERS, FLAT], ["label", *PIXEL_NAMES])},
    "reordered pixels": {"a.csv": pixel_table([FLAT[:, ::-1], NUMBERS], [*PIXEL_NAMES[::-1], "label"])},
    "label first": {"a.csv": pixel_table([NUMBERS, FLAT])},
    "label last": {"a.csv": pixel_table([FLAT // 16, NUMBERS])},
}


@pytest.mark.parametrize("form", SETS)
def test_a_set_of_pictures_in_any_form(form):
    data = read_files(SETS[form])
    assert (data.kind, data.labels, data.items, len(data.images)) == ("bitmaps", LABELS, CHAINS, 4)
    assert read_files(SETS[form], reading=data.reading, labels=False).items == CHAINS


def test_pixels_can_be_read_as_vectors():
    assert read_files(SETS["named pixels"], kind="vectors").features == ("pixel21", "pixel27", "pixel28")


def test_blank_pictures_and_lost_ink_are_counted():
    spotted = block(2, 2)
    spotted[6, 6] = 255
    data = read(npz(images=[spotted, block(0, 0), block(0, 0)]), "a.npz")
    assert data.items == ["0642", "", ""]
    assert noticed(data, "1 picture lost ink") and noticed(data, "no ink in 2 pictures")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.png", saved(INK)[:60], "damaged"),
        ("a.npz", npz(images=np.array([{}, {}])), "never unpickled"),
        ("a.npz", npz(images=STACK, labels=[1, 2]), "one label for each of the 4"),
        ("images", idx(STACK)[:-3], "not as long as its header says"),
        ("labels", idx(NUMBERS), "holds 4 labels"),
        ("a.csv", pixel_table([NUMBERS, FLAT[:, 1:]], ["label", *PIXEL_NAMES[1:]]), "no square picture"),
        ("a.zip", zipped({"inner.zip": zipped(FOLDERS)}), "archive inside an archive"),
    ],
    ids=lambda value: value if len(value) < 40 and isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(name, content, words):
    assert words in refusal(content, name)
