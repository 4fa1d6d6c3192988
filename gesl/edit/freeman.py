"""Pictures to Freeman chains: grey, ink, the largest shape, and the directions around its outline."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageOps
from scipy import ndimage

from gesl.errors import InputError, check_choice, check_count, check_number

POLARITIES = ("auto", "dark", "light")
DEFAULT_SIZE = 32
MAX_SIZE = 256
ARROWS = "→↗↑↖←↙↓↘"
# The (row, column) step of each code: 0 is east, 2 is north.
MOVES = ((0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1))

# Pictures are kept no larger than this, which is enough to find their ink and to redo it with other settings.
_WORKING_SIZE = 512
# Shades of 255: paper that varies by more is levelled, and a picture whose contrast is less may be paper alone.
_UNEVEN_PAPER = 8
_FAINT_INK = 40
_NEIGHBOURS = np.ones((3, 3), bool)


@dataclass(frozen=True)
class Tracing:
    """Each stage from a picture to its chain. `start` is the (row, column) in `ink` where the chain begins."""

    grey: np.ndarray
    ink: np.ndarray
    shape: np.ndarray
    start: tuple[int, int]
    chain: str

    @property
    def lost_share(self) -> float:
        """The share of the ink that lies outside the largest shape."""
        return 1 - np.count_nonzero(self.shape) / ink if (ink := np.count_nonzero(self.ink)) else 0.0


def freeman_chain(
    image: Image.Image | ArrayLike, *, threshold: float | None = None, polarity: str = "auto", size: int = DEFAULT_SIZE
) -> str:
    """The outline of the largest shape in a Pillow image or an array, clockwise, as digits: 0 is east and 2 north.

    `threshold` is a shade from 0 to 255, or None for Otsu's. `polarity` says whether the ink is "dark" or "light".
    In a picture with a side over `size` pixels, the ink is cropped and shrunk to fit, so that chains stay comparable.

    Examples
    --------
    >>> gesl.freeman_chain(np.pad(np.ones((2, 2)), 2))
    '0642'
    """
    return trace(to_grey(image), threshold=threshold, polarity=polarity, size=size).chain


def check_tracing(threshold: float | None, polarity: str, size: int) -> None:
    if threshold is not None:
        check_number("threshold", threshold, 0, 255, closed=True)
    check_choice("polarity", polarity, POLARITIES)
    check_count("size", size, 4, MAX_SIZE)


def to_grey(image: Image.Image | ArrayLike) -> np.ndarray:
    """An upright picture in shades from 0 to 255, without transparency, and no larger than is needed."""
    is_small = isinstance(image, np.ndarray) and image.ndim == 2 and image.size and max(image.shape) <= _WORKING_SIZE
    if is_small and (grey := np.asarray(image)).dtype == np.uint8:
        return grey if grey.max() > 1 else grey * np.uint8(255)
    if isinstance(image, Image.Image):
        image = ImageOps.exif_transpose(image)
        if image.mode.startswith(("I", "F")):
            shades, clear = np.asarray(image), image.info.get("transparency")
            image = _from_array(shades)
            if clear is not None:
                image.putalpha(Image.fromarray(shades != clear))
    else:
        image = _from_array(image)
    see_through = image.has_transparency_data
    image = image.convert("RGBA").convert("LA") if see_through else image.convert("L")
    image.thumbnail((_WORKING_SIZE, _WORKING_SIZE), Image.Resampling.BOX)
    if not see_through:
        return np.array(image)
    grey, alpha = np.moveaxis(np.asarray(image) / [1, 255], 2, 0)
    # White strokes on nothing would vanish on white, so they get a black ground.
    ground = 0 if (grey * alpha).sum() > 127 * alpha.sum() and grey[alpha > 0.5].min(initial=255) > 127 else 255
    return np.rint(grey * alpha + ground * (1 - alpha)).astype(np.uint8)


def _from_array(values: ArrayLike) -> Image.Image:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError("The picture's rows differ in length. Give a rectangular array.") from None
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[:, :, 0]
    shaped = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (2, 3, 4))
    if not (shaped and array.size and array.dtype.kind in "biuf"):
        raise InputError(
            f"Values of shape {array.shape} and type {array.dtype} are no picture. "
            "Give a Pillow image, or an array of numbers: rows × columns, with colours last."
        )
    if not np.isfinite(array).all():
        raise InputError("The picture has missing or infinite values. Fill them in.")
    low, high = min(float(array.min()), 0), float(array.max())
    if low < 0 or high > 255 or 0 < high <= 1:
        full = 65_535 if array.dtype == np.uint16 and high > 4_095 else high
        array = (array.astype(np.float32) - low) * (255 / (full - low or 1))
    return Image.fromarray((np.rint(array) if array.dtype.kind == "f" else array).astype(np.uint8))


def _otsu(grey: np.ndarray) -> float:
    histogram = np.bincount(grey.ravel(), minlength=256)
    below, mass = np.cumsum(histogram, dtype=float), np.cumsum(histogram * np.arange(256.0))
    spread = (mass[-1] * below - mass * below[-1]) ** 2 / np.maximum(below * (below[-1] - below), 1)
    best = np.flatnonzero(spread == spread.max())
    return float(best[0] + best[-1]) / 2


def _shade_between(grey: np.ndarray) -> float | None:
    """Otsu's threshold, unless it only parts the paper's grain, as under a thin pen. None if there is just grain."""
    threshold = _otsu(grey)
    dark, light = grey[grey <= threshold], grey[grey > threshold]
    if min(grey.shape) < 16 or min(dark.size, light.size) < grey.size / 10:
        return threshold
    paper = float(np.median(grey))
    grain = float(np.sqrt((dark.size * dark.var() + light.size * light.var()) / grey.size))
    if light.mean() - dark.mean() > min(4 * grain, _FAINT_INK):
        return threshold
    ink = max(float(grey.min()), float(grey.max()), key=lambda shade: abs(shade - paper))
    return (paper + ink) / 2 if abs(ink - paper) > max(10 * grain, _FAINT_INK) else None


def _border(array: np.ndarray) -> np.ndarray:
    return np.concatenate([array[0], array[-1], array[1:-1, 0], array[1:-1, -1]])


def _levelled(grey: np.ndarray) -> np.ndarray | None:
    """The picture with light and shade taken off its paper, or None if the paper is even."""
    low, high = np.sort(edge := _border(grey))[[len(edge) // 10, len(edge) * 9 // 10]]
    if min(grey.shape) < 16 or int(high) - int(low) <= _UNEVEN_PAPER:
        return None
    # Closing wipes out dark strokes and opening light ones, but each also fills the bays between the other's strokes.
    # Only true ink differs from the median around it as well.
    window = max(grey.shape) // 3 | 1
    padded = np.pad(grey.astype(np.int16), window, mode="edge")
    inside = (slice(window, -window),) * 2
    dark_ink = ndimage.grey_closing(padded, window)[inside] - grey
    light_ink = grey - ndimage.grey_opening(padded, window)[inside]
    step = max(1, window // 9)
    coarse = ndimage.median_filter(grey[::step, ::step], 9, mode="nearest").astype(np.int16)
    off_paper = grey - coarse[np.ix_(*(np.arange(side) // step for side in grey.shape))]
    is_dark = np.minimum(dark_ink, -off_paper).max() >= np.minimum(light_ink, off_paper).max()
    return (255 - dark_ink if is_dark else light_ink).astype(np.uint8)


def _ink(grey: np.ndarray, threshold: float | None, polarity: str) -> np.ndarray:
    if threshold is None:
        shades = np.flatnonzero(np.bincount(grey.ravel()))
        levelled = _levelled(grey) if len(shades) > 2 else None
        if len(shades) == 1 or (levelled is not None and np.ptp(levelled) < _FAINT_INK):
            return np.zeros(grey.shape, bool)
        grey = grey if levelled is None else levelled
        threshold = _shade_between(grey) if len(shades) > 2 else shades[0]
        if threshold is None:
            return np.zeros(grey.shape, bool)
    light = grey > threshold
    if polarity == "auto":
        polarity = "dark" if 2 * np.count_nonzero(edge := _border(light)) > len(edge) else "light"
    return light if polarity == "light" else ~light


def _largest_shape(ink: np.ndarray) -> np.ndarray:
    shapes, count = ndimage.label(ink, _NEIGHBOURS)
    return ink if count <= 1 else shapes == np.bincount(shapes.ravel())[1:].argmax() + 1


def _shrunk(mask: np.ndarray, factor: float) -> np.ndarray:
    """A pixel is ink if enough of its area was. A thin pen's strokes would break at half, so it needs less."""
    padded = np.pad(mask, 1)
    outline = (padded[1:] != padded[:-1]).sum() + (padded[:, 1:] != padded[:, :-1]).sum()
    stroke = 2 * mask.sum() / outline * factor
    height, width = (max(1, round(side * factor)) for side in mask.shape)
    cover = np.asarray(Image.fromarray(mask.astype(np.float32)).resize((width, height), Image.Resampling.BOX))
    return cover >= min(0.5, stroke / 3, cover.max())


def trace(
    grey: np.ndarray, *, threshold: float | None = None, polarity: str = "auto", size: int = DEFAULT_SIZE
) -> Tracing:
    check_tracing(threshold, polarity, size)
    ink = _ink(grey, threshold, polarity)
    shape = _largest_shape(ink)
    if not shape.any():
        return Tracing(grey, ink, shape, (0, 0), "")
    if max(grey.shape) > size:
        # The shape, not the paper around it, sets the scale. It gets the 20 pixels in 28 that MNIST gives its digits.
        extent = max(side.stop - side.start for side in ndimage.find_objects(shape.view(np.uint8))[0])
        if (factor := size * 20 / 28 / extent) < 1:
            box = ndimage.find_objects(ink.view(np.uint8))[0]
            ink = _shrunk(ink[box], factor)
            shape = _largest_shape(ink)
    row, column = divmod(int(shape.argmax()), shape.shape[1])
    return Tracing(grey, ink, shape, (row, column), _follow_outline(shape, row, column))


def _follow_outline(shape: np.ndarray, row: int, column: int) -> str:
    width = shape.shape[1] + 2
    padded = np.zeros((shape.shape[0] + 2, width), bool)
    padded[1:-1, 1:-1] = shape
    pixels = padded.tobytes()
    steps = [down * width + across for down, across in MOVES]
    start = here = (row + 1) * width + column + 1
    codes: list[int] = []
    heading = 0
    while True:
        # Turn as far left as the outline allows, then sweep clockwise to the first ink.
        for turn in range(2, -6, -1):
            if pixels[here + steps[(heading + turn) % 8]]:
                heading = (heading + turn) % 8
                break
        else:
            return ""
        if here == start and codes and heading == codes[0]:
            return "".join(map(str, codes))
        codes.append(heading)
        here += steps[heading]


def chain_path(chain: str) -> np.ndarray:
    """The (row, column) of each pixel that a chain visits, from (0, 0)."""
    return np.cumsum([(0, 0), *(MOVES[int(code)] for code in chain)], axis=0)
