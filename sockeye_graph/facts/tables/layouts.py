"""From a table's rows to graphs: a record in each row, a triple in each row, or E2E's slots."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, filterfalse, islice

from ...errors import InputError, NoGraphError, Origin, PassedOver
from ...formats import sparql
from ...formats.amr.fields import amr_key, amr_of
from ...formats.amr.graphs import is_amr
from ...formats.base import SAMPLE_ROWS, ReadSettings, Record, attempt
from ...formats.triples import PART_KEYS
from ...formats.unread import refuse_fields
from .groups import Line, slot_graphs, triple_graphs
from .header import (
    Cells,
    HiddenRow,
    TableForm,
    has_second_header,
    header_place,
    plain,
    sign_of_triples,
    value_in_header,
)
from .records import FIRST_FEW, Row, sample_of
from .schema import Schema, place_of, unwanted
from .totals import Totals

_MOST_SAMPLED = 2_000_000  # characters


def read_sheet(rows: Iterator[Line], form: TableForm, origin: Origin, settings: ReadSettings) -> Iterator[Record]:
    """Finds the header below any titles, and reads the table. Triples that have no header may be given one."""
    first = list(islice(rows, 200))
    place = header_place([cells for _, cells in first])
    if place is None:
        raise InputError(
            "the table needs a header with two columns or more, between commas, semicolons or TABs", origin
        )
    top, (origin, header), body = [cells for _, cells in first[:place]], first[place], first[place + 1 :]
    for cells in top:
        if (title := " ".join(filter(None, cells)).strip()) and not title.startswith("sep="):
            settings.omissions.add(("line above the header", "lines above the header"), title)
    below = [cells for _, cells in body if any(cells)]
    if form.delimiter in ("\t", " ") and _has_row_names(header, below):
        header = ["", *header]
    if _is_a_triple([header, *below], form, origin):
        settings.omissions.remark("it has no header, so its columns are read as subject, predicate and object")
        header, body = [names[0] for names in PART_KEYS], first[place:]
    form = form._replace(top=[*top, header], header_line=origin.line or 0)
    return read_table(sparql.from_tsv(chain([(origin, header)], body, rows)), settings, form)


def _has_row_names(header: Cells, below: Sequence[Cells]) -> bool:
    """Whether each row starts with a name of its own that the header leaves out, as in R's write.table."""
    is_wider = all(len(cells) == len(header) + 1 for cells in below) and any(cells[-1] for cells in below)
    return is_wider and len({cells[0] for cells in below}) == len(below)


def _is_a_triple(table: Sequence[Cells], form: TableForm, origin: Origin) -> bool:
    """Whether the first row is one. Otherwise it must be the whole header."""
    refuse_fields(filterfalse(is_amr, table[0]), origin)
    sign = None if _parts(list(map(plain, table[0])), None) else sign_of_triples(table)
    if sign and sign.is_sure and form.delimiter in ("\t", "|"):
        return True
    if sign:
        cause = f"the first row must name the columns, and {sign.reason}"
        raise InputError(f"{cause}; for triples, add the header: subject, predicate, object", origin)
    if value := value_in_header(table) or next(filter(is_amr, table[0]), None):
        raise InputError(f"the first row must name the columns, and its {value!r:.40} looks like a value", origin)
    if has_second_header(table):
        raise InputError("the header has two rows; join them into one, with names such as `price min`", origin)
    return False


def read_table(rows: Iterable[Line], settings: ReadSettings, form: TableForm | None = None) -> Iterator[Record]:
    """The first row is the header."""
    form = form or TableForm()
    may_have_decimal_commas = form.delimiter not in ("", ",")
    rows = iter(rows)
    origin, first = next(rows)
    header = [" ".join(name.split()) for name in first]
    body = _fitted(header, list(first), rows, settings)
    ahead = _ahead(body)
    if all(isinstance(line, PassedOver) for line in ahead):
        raise NoGraphError("the table has a header and no rows", origin)
    skipped = unwanted(header, settings, origin)
    keys = ["" if plain(name) in skipped else plain(name) for name in header]
    text = _text_column(header, keys, settings, origin)
    lines = chain(ahead, body)
    records = [list(zip(header, line[1], strict=True)) for line in ahead if not isinstance(line, InputError)]
    if key := amr_key(map(dict, records), settings, origin):
        yield from (_amr(line, header, key, settings) for line in lines)
        return
    for record in records[:FIRST_FEW]:
        refuse_fields((cell for name, cell in record if plain(name) not in skipped), origin)
    if "mr" in keys and not settings.subject_column:
        yield from slot_graphs(lines, header, keys.index("mr"), text, settings)
    elif (parts := _parts(keys, text)) and not settings.subject_column:
        yield from triple_graphs(lines, parts, text, settings, may_have_decimal_commas)
    else:
        schema = Schema(header, sample_of(records, settings, may_have_decimal_commas), skipped, settings, origin, form)
        yield from _records(lines, schema, settings)


def _text_column(header: Sequence[str], keys: Sequence[str], settings: ReadSettings, origin: Origin) -> int | None:
    usual = ("text", "ref") if "mr" in keys else ("text",)
    wanted = settings.text_column or next(filter(keys.__contains__, usual), "")
    return place_of(header, wanted, "--text-column", origin) if wanted else None


def _amr(line: Line | InputError, header: Sequence[str], key: str, settings: ReadSettings) -> Record:
    if isinstance(line, InputError):
        return line
    record = list(zip(header, line[1], strict=True))
    graph = attempt(amr_of, dict(record), key, line[0], settings)
    return graph.of(record) if isinstance(graph, InputError) else graph


def _ahead(lines: Iterator[Line | InputError]) -> list[Line | InputError]:
    taken, size = [], 0
    for line in islice(lines, SAMPLE_ROWS):
        taken.append(line)
        if (size := size + len(str(line))) > _MOST_SAMPLED:
            break
    return taken


def _fitted(
    header: list[str], as_written: Cells, rows: Iterator[Line], settings: ReadSettings
) -> Iterator[Line | InputError]:
    """Each row with a cell for each column. Files that were joined repeat their header."""
    width, unnamed = len(header), [place for place, name in enumerate(header) if place and not name]
    empty: list[PassedOver] = []  # those at the end are no rows
    for origin, cells in rows:
        is_empty = not (cells and str(cells[0]).strip()) and not any(str(cell).strip() for cell in cells)
        if is_empty or cells == as_written:
            if settings.keeps_places:
                reason = "the row is empty" if is_empty else "it repeats the header"
                is_hidden = isinstance(cells, HiddenRow)
                empty.append(PassedOver("" if is_hidden else reason, origin).of(_record(header, cells)))
                if is_hidden:
                    yield from empty
                    empty = []
            continue
        if empty:
            yield from empty
            empty = []
        yield (origin, cells) if len(cells) == width and not unnamed else _padded(origin, cells, header, unnamed)


def _padded(origin: Origin, cells: Cells, header: list[str], unnamed: Sequence[int]) -> Line | InputError:
    """The row as wide as the header, unless it has a cell that the header does not name."""
    width = len(header)
    for place in (*unnamed, *range(width, len(cells))):
        if place < len(cells) and str(cells[place]).strip():
            advice = "which must be one row" if place < width else "so quote a cell that holds the separator"
            cause = f"cell {place + 1}, {cells[place]!r:.40}, has no name in the header, {advice}"
            return InputError(cause, origin).of(_record(header, cells))
    return origin, [*cells, *[""] * width][:width]


def _record(header: list[str], cells: Cells) -> list[tuple[str | None, str]]:
    """A cell past the header's end has no name."""
    padded = [*cells, *[""] * (len(header) - len(cells))]
    return list(zip([*header, *[None] * len(cells)], padded, strict=False))


def _parts(keys: Sequence[str], text: int | None) -> dict[str, int] | None:
    """The places of a triple's parts, and of any id and unit, if the table has no other columns."""
    places = {key: place for place, key in enumerate(keys) if key and place != text}
    parts: dict[str, int] = {key: places.pop(key) for key in ("id", "unit") if key in places}
    is_terse = places.keys() == set("spo")
    for names in PART_KEYS:
        if key := next((key for key in names if key in places and (is_terse or len(key) > 1)), None):
            parts[names[0]] = places.pop(key)
    return parts if not places and all(names[0] in parts for names in PART_KEYS) else None


def _records(lines: Iterable[Line | InputError], schema: Schema, settings: ReadSettings) -> Iterator[Record]:
    totals, previous = Totals(schema.columns), None
    for line in lines:
        if isinstance(line, InputError):
            if not isinstance(line, PassedOver):
                totals.is_total([cell for _, cell in line.record])
            yield line
            continue
        row = Row(line[0], schema, line[1])
        if totals.is_total(row.cells):
            settings.omissions.add(("row of totals", "rows of totals"), f"line {row.origin.line or row.origin.id}")
            if settings.keeps_places:
                yield PassedOver("it is a row of totals", row.origin).of(row.record)
            continue
        if previous and schema.subject and not row.cells[schema.subject[0]] and (error := _continuation(row, previous)):
            yield error.of(row.record)
        else:
            yield row.as_record(settings)
        previous = row


def _continuation(row: Row, previous: Row | None) -> InputError | None:
    """A shop's export gives a product's variants in further rows, which have its handle and no title."""
    schema = row.schema
    is_unnamed = schema.subject and not any(row.cells[place] for place in schema.subject)
    if not (is_unnamed and previous and row.cells[0] and row.cells[0] == previous.cells[0]):
        return None
    title, handle = schema.names[schema.subject[0]], schema.names[0]
    cause = f"the row has no {title}, and goes on from the one above, which has the same {handle}"
    return InputError(f"{cause}; --subject-column {handle!r} names each row by that", row.origin)
