"""Labels that stand outside the items' columns: in another file, in titles, or in the names of files and folders."""

import re
from pathlib import PurePosixPath

from gesl.data.archives import ARCHIVE_ENDING
from gesl.data.formats.base import Records
from gesl.data.names import NO_COLUMN, PART
from gesl.errors import InputError, Notice, listed, quoted

_ARRAY_ROLE = re.compile(
    r"(?i)images?|imgs?|pictures?|labels?|lbls?|targets?|data|idx\d|(?<![a-z])[xy](?![a-z])|[-_. ]"
)


def with_label_arrays(contents: list[Records]) -> list[Records]:
    """Give each IDX or NumPy file of labels to the file of items whose name matches, or to the only one that fits."""
    with_items = [records for records in contents if records.values]
    for records in (records for records in contents if not records.values):
        path, count = records.file.source.path, len(records.labels or ())
        if not count:
            raise InputError(f"{path.name} holds no items. Remove it, or fill it.")
        bare = [other for other in with_items if other.labels is None]
        stem = _ARRAY_ROLE.sub("", str(path))
        owners = [other for other in bare if _ARRAY_ROLE.sub("", str(other.file.source.path)) == stem]
        owners = [other for other in owners or bare if len(other.values) == count]
        if not owners:
            raise InputError(f"{path.name} holds {count:,} labels. Give the file of as many pictures too.")
        if len(owners) > 1:
            raise InputError(
                f"The labels in {path.name} may belong to {listed(one.file.source.path.name for one in owners)}. "
                "Name each pair alike, as in train-images and train-labels."
            )
        owners[0].labels = records.labels
    return with_items


def _are_parts(names: list[str]) -> bool:
    """Whether names differ only as train and test do, or part1 and part2."""
    words = [re.findall(r"[^\W\d_]+", name) for name in names]
    rests = {tuple(word for word in one if not PART.fullmatch(word)) for one in words}
    return len(rests) == 1 and all(any(map(PART.fullmatch, one)) for one in words)


def _folder_names(paths: list[PurePosixPath]) -> list[str] | None:
    folders = {path.parent for path in paths}
    if len(folders) == 1 or _are_parts([ARCHIVE_ENDING.sub("", folder.name) for folder in folders]):
        return None
    top = min(len(path.parts) for path in paths)
    has_strays = sum(len(path.parts) == top for path in paths) < len(paths) / 2  # beside the class folders
    return ["" if has_strays and len(path.parts) == top else ARCHIVE_ENDING.sub("", path.parent.name) for path in paths]


def _label_by_titles(contents: list[Records], asked: str | None) -> list[Notice]:
    """A title may be a description, so the names of several files count for more, unless they name no classes."""
    titled = [records for records in contents if records.titles and records.labels is None]
    if asked not in (None, "file", "title") and titled:
        raise InputError(
            f"Sequences have no column {quoted(asked)}. Take the labels from “title”, “file” or “{NO_COLUMN}”."
        )
    if not titled or asked == "file":
        return []
    paths = [records.file.source.path for records in contents]
    if asked is None and len(contents) > 1 and (_folder_names(paths) or not _are_parts([path.stem for path in paths])):
        mixed = [one for one in titled if 1 < len(set(one.titles or ())) <= len(one.values) / 2]
        if unsure := [one for one in mixed if not one.titles_are_prose]:
            raise InputError(
                f"The labels may be the files' names, or the words in the titles, such as "
                f"{quoted(max(unsure[0].titles or ()))}. Give --label-column file or --label-column title."
            )
        text = "Took the labels from the files' names, not the titles. For those, set the label column to “title”."
        return [Notice("assumed", text)] if mixed else []
    for records in titled:
        records.labels = records.titles
    if not any(records.titles_are_prose for records in titled):
        return []
    return [
        Notice(
            "assumed", f"Took the labels from the words after each id, such as {quoted(max(titled[0].titles or ()))}."
        )
    ]


def label_by_names(contents: list[Records]) -> list[Notice]:
    """Label what has no labels of its own by its title, its folder, or else its file's name."""
    asked = contents[0].file.asked.label_column
    if asked == NO_COLUMN and not any(records.file.layout.columns for records in contents):
        return []
    notices = _label_by_titles(contents, None if asked == NO_COLUMN else asked)
    bare = [records for records in contents if records.labels is None]
    if not bare or (len(contents) == 1 and asked != "file"):
        return notices
    paths = [records.file.source.path for records in bare]
    if folders := _folder_names(paths):
        names = folders
    elif asked != "file" and all(len(records.values) == 1 for records in bare):
        names = [re.sub(r"[-_ ].*|(?<=\D)\d+$", "", path.stem) for path in paths]
        if not 1 < len(set(names)) <= len(names) / 2 or _are_parts(names):
            return notices
        notices.append(Notice("assumed", "Took each label from the start of its file's name."))
    elif len(bare) < len(contents):
        raise InputError(f"{bare[0].file.source.name} has no labels, but other files have. Give it a label column too.")
    elif _are_parts(names := [path.stem for path in paths]) and asked != "file":
        return [*notices, Notice("assumed", f"Took {listed(names)} for parts of the data, not for classes.")]
    for name, records in zip(names, bare, strict=True):
        records.labels = [name.strip()] * len(records.values)
    return notices
