"""Image files."""

import io
import warnings

from PIL import Image

from gesl import limits
from gesl.data.faults import faults_as
from gesl.data.formats.base import File, Records
from gesl.edit.freeman import to_grey

# Pillow would hand some other formats, such as EPS, to outside programs.
_PICTURE_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")

# About broken tags, which do not matter here. Set once, for changing the filters is not thread-safe.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.TiffImagePlugin")


def read_picture(file: File) -> Records:
    Image.init()
    content = file.source.content
    with faults_as(f"The picture is damaged, or none of {', '.join(_PICTURE_FORMATS)}. Save it again as PNG."):
        # Not Image.open, which warns of a size that is refused here anyway.
        openers = [Image.OPEN[name] for name in _PICTURE_FORMATS]
        image = next(opener for opener, accepts in openers if accepts and accepts(content[:16]))(
            io.BytesIO(content), ""
        )
        limits.check_picture_size(*image.size)
        if (frames := getattr(image, "n_frames", 1)) > 1:
            file.note("left_out", f"Only the first of {frames} frames was read.")
        grey = to_grey(image)
    file.unpacked_size = grey.nbytes
    return Records(file, [grey], kind="bitmaps")
