"""A workbook with cells added to one sheet. All else stays byte for byte: a library would drop formulas' results."""

import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from xml.sax.saxutils import escape

from ...errors import InputError, Origin
from ...system.files import whole_file
from ...system.spreadsheets import LONGEST_CELL, MOST_COLUMNS

_ROW = re.compile(r"<((?:\w+:)?)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
_CELL = re.compile(r"""<(?:\w+:)?c(?=[\s/>])(?:[^>]*?\br=["']([A-Z]+))?""")
_NUMBER, _SPANS = re.compile(r"""\br=["']([0-9]+)"""), re.compile(r"""\sspans=["'][^"']*["']""")
_DIMENSION = re.compile(r"""(<(?:\w+:)?dimension ref=["'][A-Z0-9]+:)[A-Z]+""")
_UNWRITABLE = re.compile(r"[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def copy_with_columns(content: bytes, part: str, added: Mapping[int, Sequence[str]], target: Origin) -> None:
    """`added` has the texts for the new columns, by the number of the row."""
    source = zipfile.ZipFile(io.BytesIO(content))
    sheet = _with_columns(source.read(part).decode(errors="surrogateescape"), added, target)
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as archive:
        for member in source.infolist():
            data = sheet.encode(errors="surrogateescape") if member.filename == part else source.read(member)
            archive.writestr(zipfile.ZipInfo(member.filename), data, zipfile.ZIP_DEFLATED)
    with whole_file(target.file) as partial:
        partial.write_bytes(copy.getbuffer())


def _with_columns(sheet: str, added: Mapping[int, Sequence[str]], target: Origin) -> str:
    from openpyxl.utils import column_index_from_string, get_column_letter

    rows = (_CELL.findall(row[3] or "") for row in _ROW.finditer(sheet))
    width = max((column_index_from_string(row[-1]) if row[-1] else len(row) for row in rows if row), default=0)
    longest = max(len(text) for texts in added.values() for text in texts)
    if not 0 < width <= MOST_COLUMNS - 2 or longest > LONGEST_CELL:
        raise InputError("the texts do not fit into a copy of the sheet; write .csv instead", target)
    letters, number = [get_column_letter(width + offset) for offset in (1, 2)], 0

    def extended(row: re.Match[str]) -> str:
        nonlocal number
        prefix, attributes, cells = row.groups("")
        number = int(match[1]) if (match := _NUMBER.search(attributes)) else number + 1
        for letter, text in zip(letters, added.get(number, ()), strict=False):
            text = escape(_UNWRITABLE.sub(lambda character: f"_x{ord(character[0]):04X}_", text))
            string = f"<{prefix}is><{prefix}t>{text}</{prefix}t></{prefix}is>"
            cells += f'<{prefix}c r="{letter}{number}" t="inlineStr">{string}</{prefix}c>' if text else ""
        return f"<{prefix}row{_SPANS.sub('', attributes)}>{cells}</{prefix}row>"

    return _ROW.sub(extended, _DIMENSION.sub(rf"\g<1>{letters[-1]}", sheet, count=1))
