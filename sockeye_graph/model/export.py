"""A model as one file that holds only what translating needs."""

import zipfile

from sockeye import constants as C

from ..system.files import Inputs, PathLike, whole_file
from .folder import ModelFolder


def export(model: ModelFolder, path: PathLike, without_base: bool = False) -> None:
    """The same model always gives the same bytes."""
    Inputs(model.paths()).protect(path)
    model.parameters()  # a damaged file should be found here, and not by whoever gets the archive
    made = model.without_base() if without_base else {}
    names = [name for name in model.file_names if not made or name not in (C.PARAMS_BEST_NAME, *made)]
    with whole_file(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        for name in (*names, *made):
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            member.compress_type = zipfile.ZIP_STORED if name == C.PARAMS_BEST_NAME else zipfile.ZIP_DEFLATED
            archive.writestr(member, made.get(name) or model.storage.read(name, bytes))
