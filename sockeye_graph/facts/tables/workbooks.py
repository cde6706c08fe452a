"""The rows of a sheet of an .xlsx workbook, as its user sees them."""

import io
import unicodedata
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any
from xml.parsers import expat

from openpyxl import load_workbook
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter, range_boundaries
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape

from ...errors import InputError, Origin
from ...formats.base import ReadSettings
from ...formats.omissions import Omissions
from ...formats.unread import AS_WORKBOOK, UnreadError
from .header import Cells, HiddenRow
from .number_formats import hides, shown

_MOST_UNPACKED = 1_000_000_000  # bytes
_EAST_ASIAN_DATES = {*range(27, 37), *range(50, 59)}  # built-in formats that openpyxl takes for General
_OTHER_KINDS = {
    "content.xml": "an OpenDocument file, such as .ods",
    "xl/workbook.bin": "an .xlsb workbook",
    "Index/Document.iwa": "a file of Apple's Numbers",
}


def open_sheet(content: bytes, origin: Origin, settings: ReadSettings) -> tuple[str, Iterator[tuple[Origin, Cells]]]:
    """The name of the sheet's part in the archive, and its rows."""
    with _failing(origin):
        book, is_uncalculated = _open(content, origin)
        sheet = _choose(book, origin, settings)
        with sheet._get_source() as source:
            layout = _SheetView(source, is_uncalculated)

    def rows() -> Iterator[tuple[Origin, Cells]]:
        with _failing(origin):
            yield from _visible_rows(sheet, layout, origin, settings.omissions)

    return sheet._worksheet_path, rows()


@contextmanager
def _failing(origin: Origin) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # its parser fails in many ways
        raise InputError(f"a zip file, but no readable .xlsx workbook ({error})", origin) from None


def sheet_names(content: bytes, origin: Origin) -> list[str]:
    book = _open(content, origin)[0]
    first = _choose(book, origin, ReadSettings()).title
    return list(dict.fromkeys([first, *(sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible")]))


def _open(content: bytes, origin: Origin) -> tuple[Any, bool]:
    """With whether the program that wrote it left its formulas for Excel to work out."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED:
        raise InputError(f"the workbook unpacks to more than {_MOST_UNPACKED:,} bytes", origin)
    for member in _OTHER_KINDS.keys() & archive.namelist():
        raise UnreadError(_OTHER_KINDS[member], AS_WORKBOOK, origin)
    index = archive.read("xl/workbook.xml") if "xl/workbook.xml" in archive.namelist() else b""
    if b"purl.oclc.org/ooxml" in index:
        raise UnreadError("a Strict Open XML workbook", AS_WORKBOOK, origin)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of styles and extensions, which hold no data
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    return book, b'fullCalcOnLoad="1"' in index or b'fullCalcOnLoad="true"' in index


def _choose(book: Any, origin: Origin, settings: ReadSettings) -> Any:
    """The one that is asked for, or else the first that is visible and holds a table."""
    for sheet in book.worksheets:
        sheet.reset_dimensions()
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    if settings.sheet:
        named = [sheet for sheet in visible if sheet.title.strip().casefold() == settings.sheet.strip().casefold()]
        if not named:
            titles = ", ".join(sheet.title for sheet in visible)
            raise InputError(f"--sheet: no visible sheet is called {settings.sheet!r}; there are {titles}", origin)
        return named[0]
    widths = {sheet: _width(sheet) for sheet in visible}
    first = next((sheet for sheet in visible if widths[sheet] > 1), visible[0])
    for sheet in (sheet for sheet in visible if widths[sheet] and sheet is not first):
        settings.omissions.add(("other sheet, which --sheet picks", "other sheets, which --sheet picks"), sheet.title)
    settings.omissions.add(("hidden sheet", "hidden sheets"), count=len(book.worksheets) - len(visible))
    return first


def _width(sheet: Any) -> int:
    """The most cells that are filled in one of its first rows."""
    return max((len(row) - row.count(None) for row in islice(sheet.iter_rows(values_only=True), 200)), default=0)


class _SheetView:
    """What openpyxl does not tell of a sheet that it streams. Rows and columns count from 1."""

    def __init__(self, source: IO[bytes], is_uncalculated: bool) -> None:
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()
        self.merged: dict[int, dict[int, int]] = defaultdict(dict)  # by first row and by column, the last row
        self.without_result: set[tuple[int, int]] = set()
        self._zeros: set[tuple[int, int]] = set()  # the places of formulas whose result is 0
        self._has_results = False
        self._row = self._column = 0
        self._cell: dict[str, str] = {}
        self._result: list[str] | None = None  # of the formula that is being read
        self._parser = expat.ParserCreate(namespace_separator=" ")
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        self._parser.ParseFile(source)
        if is_uncalculated and not self._has_results:  # then 0 only holds their places
            self.without_result |= self._zeros

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(" ")[2]
        if tag == "c":
            self._cell, self._column = attributes, self._column + 1
        elif tag == "f":
            self._result = []
        elif tag == "v" and self._result is not None:
            self._parser.CharacterDataHandler = self._result.append
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
            self.hidden_rows.update([self._row] * _is_hidden(attributes, "ht"))
        elif tag == "col" and _is_hidden(attributes, "width"):
            self.hidden_columns.update(range(int(attributes["min"]), min(int(attributes["max"]), 2**14) + 1))
        elif tag == "mergeCell":
            column, top, _, bottom = range_boundaries(attributes["ref"])
            self.merged[top or 0][column or 0] = bottom or 0

    def _end(self, tag: str) -> None:
        if self._result is None or not tag.endswith(" c"):
            return
        result, self._result, self._parser.CharacterDataHandler = "".join(self._result).strip(), None, None
        if result in ("", "0") and self._cell.get("t", "n") == "n":
            place = coordinate_to_tuple(self._cell["r"]) if "r" in self._cell else (self._row, self._column)
            (self._zeros if result else self.without_result).add(place)
        else:
            self._has_results = True


def _is_hidden(attributes: dict[str, str], size: str) -> bool:
    return attributes.get("hidden") in ("1", "true") or float(attributes.get(size, 1)) == 0


def _visible_rows(
    sheet: Any, layout: _SheetView, origin: Origin, omissions: Omissions
) -> Iterator[tuple[Origin, Cells]]:
    above: dict[int, tuple[int, str]] = {}  # by column, the last row of a merged cell and its text
    used_columns: set[int] = set()
    for number, cells in enumerate(sheet.iter_rows(), 1):
        texts = {column: text for column, cell in enumerate(cells, 1) if (text := _text(cell, omissions))}
        above |= {column: (last, texts.get(column, "")) for column, last in layout.merged.get(number, {}).items()}
        texts |= {column: text for column, (last, text) in above.items() if number <= last}
        if number in layout.hidden_rows:
            omissions.add(("hidden row", "hidden rows"), count=bool(texts))
            yield origin._replace(line=number), HiddenRow() if texts else []
            continue
        used_columns.update(texts)
        columns = [number for number in range(1, max(len(cells), *texts, 0) + 1) if number not in layout.hidden_columns]
        for column in (column for column in columns if (number, column) in layout.without_result):
            cause = f"the formula in {get_column_letter(column)}{number} has no result; open and save the workbook"
            raise InputError(cause, origin._replace(line=number))
        yield origin._replace(line=number), [texts.get(column, "") for column in columns]
    omissions.add(("hidden column", "hidden columns"), count=len(used_columns & layout.hidden_columns))


def _text(cell: Any, omissions: Omissions) -> str:
    if (value := cell.value) is None:
        return ""
    if hides(style := cell.number_format or ""):
        omissions.add(("hidden cell", "hidden cells"))
        return ""
    if cell.style_array.numFmtId in _EAST_ASIAN_DATES and isinstance(value, int | float):
        value = from_excel(value, cell.parent.parent.epoch)
    text = unescape(value) if isinstance(value, str) else shown(value, style)
    return " ".join(unicodedata.normalize("NFC", text).replace("\0", "").split())
