"""Labels that stand outside a file of items: in another file, or in the names of files and folders."""

import re

from gesl.data.formats.base import Records
from gesl.errors import InputError, Notice

_PART = re.compile(r"(?i)train(ing)?|test(ing)?|val(id(ation)?)?|dev")


def with_idx_labels(contents: list[Records]) -> list[Records]:
    """Give each IDX file of pictures the IDX labels that are as many."""
    with_items = [records for records in contents if records.values]
    for records in contents:
        if not records.values:
            name, count = records.file.source.path.name, len(records.labels or ())
            if records.file.layout.format != "IDX":
                raise InputError(f"{name} holds no items. Remove it, or fill it.")
            owners = [other for other in with_items if other.labels is None and len(other.values) == count]
            if not owners:
                raise InputError(f"{name} holds {count:,} labels. Give the file of as many pictures too.")
            owners[0].labels = records.labels
    return with_items


def label_by_names(contents: list[Records]) -> list[Notice]:
    """Label what has no labels of its own by its folder, or else by its file's name."""
    if len(contents) == 1:
        return []
    for records in contents:
        # A FASTA title may be a description, and is trusted over the file's name only if it looks like a class.
        if records.file.layout.format == "FASTA" and not 1 < len(set(records.labels or ())) <= len(records.values) / 2:
            records.labels = None
    bare = [records for records in contents if records.labels is None]
    paths, notices = [records.file.source.path for records in bare], []
    folders = {path.parent for path in paths}
    if len(folders) > 1 and not all(_PART.fullmatch(folder.name) for folder in folders):
        top = min(len(path.parts) for path in paths)
        has_strays = sum(len(path.parts) == top for path in paths) < len(paths) / 2  # beside the class folders
        names = ["" if has_strays and len(path.parts) == top else path.parent.name for path in paths]
        names = [re.sub(r"(?i)\.zip$", "", name) for name in names]
    elif all(len(records.values) == 1 for records in bare):
        names = [re.sub(r"[-_ ].*|(?<=\D)\d+$", "", path.stem) for path in paths]
        if not 1 < len(set(names)) <= len(names) / 2:
            return []
        notices.append(Notice("assumed", "Took each label from the start of its file's name."))
    elif len(bare) < len(contents):
        raise InputError(f"{bare[0].file.source.name} has no labels, but other files have. Give it a label column too.")
    else:
        names = [path.stem for path in paths]
    for name, records in zip(names, bare, strict=True):
        records.labels = [name.strip()] * len(records.values)
    return notices
