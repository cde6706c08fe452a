"""Corpora that keep each AMR in a field of a JSON object, or in a column of a table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...errors import InputError, Origin
from ...graphs.amr import Amr
from ...graphs.graph import Graph
from ..base import ReadSettings
from .graphs import from_field, is_amr

_TEXTS = ("text", "sent", "sentence", "snt", "tok", "target", "tgt", "references")


def amr_key(records: Iterable[Mapping[str, Any]], settings: ReadSettings, origin: Origin) -> str | None:
    """The key under which any of the records has an AMR, if there is one."""
    keys = list(dict.fromkeys(key for record in records for key, value in record.items() if is_amr(value)))
    keys = [key for key in keys if key in (settings.columns or keys) and key not in (settings.skip_columns or ())]
    if len(keys) > 1:
        raise InputError(
            f"there are AMRs under {' and '.join(keys)}; leave all but one out with --skip-columns", origin
        )
    return keys[0] if keys else None


def amr_of(record: Mapping[str, Any], key: str, origin: Origin, settings: ReadSettings) -> Amr:
    """Its text is the record's, or else that of its own comments."""
    fields = {str(name).strip().lower(): value for name, value in record.items()}
    if isinstance(id := fields.get("id"), str | int) and id != "":
        origin = origin._replace(id=str(id))
    if not isinstance(record.get(key), str):
        raise InputError(f"the record has no AMR under {key!r}", origin)
    graph = from_field(record[key], origin, settings).changed(record=list(record.items()))
    wanted = settings.text_column or settings.sentence_key
    names: Sequence[str] = [wanted.lower()] if wanted else _TEXTS
    text = next((fields[name] for name in names if fields.get(name) is not None), None)
    if text is None and (wanted or graph.text is None):
        return graph.with_texts([]).changed(keys=list(record))
    return graph if text is None else graph.with_texts(Graph(["text"], text=text, origin=origin).references)
