"""One meaning for each colour. They are safe for colour-blind readers, and show on light and dark grounds."""

LEARNED = "#8465E8"
BASELINE = "#8A8F98"
MISTAKE = "#D55E00"
RIVALS = ("#1B9AAA", "#B5838D", "#9C8B3E", "#5F7A9E", "#7FA37F")
GUIDE = "rgba(138, 143, 152, 0.7)"
# After Okabe and Ito, without their vermillion, which marks mistakes. Marker shapes tell further classes apart.
CLASSES = ("#2A86C9", "#E69F00", "#009E73", "#CC79A7", "#7CC7F0", "#B8AE1F", "#9A6A3A", "#7A8CA0")
# Viridis without its darkest end, which would vanish on a dark ground.
MAGNITUDE = ("#443A83", "#31688E", "#21908C", "#35B779", "#8FD744", "#FDE725")
SIGNED = ("#2A86C9", "rgba(138, 143, 152, 0.12)", "#E69F00")


def class_colour(index: int) -> str:
    """`index` is the class's place among the sorted classes."""
    return CLASSES[index % len(CLASSES)]


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red}, {green}, {blue}, {opacity})"


def mixed(colour: str, ground: str, share: float) -> str:
    """An opaque colour, so that text on it reads the same in both themes."""
    ends = zip(bytes.fromhex(colour[1:]), bytes.fromhex(ground[1:]), strict=True)
    return "#" + bytes(round(share * own + (1 - share) * other) for own, other in ends).hex()
