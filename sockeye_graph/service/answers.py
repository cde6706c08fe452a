"""What each route does with a question. It runs in a thread, and stops once its client has gone."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from fastapi import HTTPException, Response
from fastapi.responses import StreamingResponse

from ..errors import InputError, Origin, WordingError
from ..facts.checks.checker import Allowances
from ..facts.tables.workbooks import sheet_names
from ..facts.tables.writing import result_table
from ..facts.wording.applying import Application, Wording, add_row, drafted, translation_of
from ..facts.wording.realizer import Worded
from ..facts.wording.revising import Changes, revise
from ..facts.wording.survey import Survey
from ..formats.corpus import Corpus
from ..graphs.graph import Graph
from ..values.terms import TYPES
from .asking import Question, StoppedError
from .models import ROOM, Models
from .notices import collected_warnings
from .previews import Samples, preview, trial

MOST_RESULTS = 10_000  # rows, in a reply that gives each one's facts
_FILES = {"csv": "text/csv; charset=utf-8", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}
_STEP = 2000  # rows, in a line of a stream


class Answers:
    def __init__(self, models: Models) -> None:
        self.models, self.samples = models, Samples()

    def _rows(self, question: Question, **changes: Any) -> Corpus:
        return question.corpus(self.models.settings.reading, as_rows=True, needs_texts=False, **changes)

    def word(self, question: Question) -> dict[str, Any]:
        corpus, wording = self._rows(question, keeps_places=bool(question.get("blank_rows", bool))), question.wording()
        items = question.facts(corpus)
        changes = Changes(
            question.get("subject", str), question.get("types", dict, str) or {}, question.get("said", dict, bool) or {}
        )
        if not set(changes.types.values()) <= set(TYPES):
            raise InputError(f'each of "types" must be one of {", ".join(TYPES)}')
        if not (wording and changes):
            wording = drafted(question.while_wanted(items), corpus.settings, wording)
        if changes:
            survey_by = partial(Survey, corpus.settings, items=list(filter(None, items)))
            wording = Wording(revise(survey_by, wording.text, wording.name, changes))
        examples = question.examples(dict(enumerate(items, 1)))
        wording = wording.suggesting(wording.suggestions(examples, corpus.settings))
        reply = {"wording": wording.text, "notes": wording.notes, "rows": sum(map(bool, items))}
        if question.get("keep", bool):
            reply |= {"sample": self.samples.keep(items, corpus.settings), "sheets": _sheets(corpus)}
        return reply

    def preview(self, question: Question) -> dict[str, Any]:
        if not (sample := self.samples.find(question.get("sample", str) or "")):
            raise HTTPException(410, "the sample is no longer kept")
        wording = question.wording() or Wording("")
        for example in question.examples(sample.items):
            return trial(sample, wording, example)
        return preview(sample, wording, question.get("rows", list, int) or [])

    def translate(self, question: Question) -> dict[str, Any] | Response:
        wording, output = question.wording(), question.get("output", str) or "json"
        if output not in ("json", "stream", *_FILES):
            raise InputError('"output" must be json, stream, csv or xlsx')
        if self.models.writes and not wording:
            if output != "json":
                raise InputError(f'"output": "{output}" needs a "wording", as this server has a model write each text')
            graphs = question.items(
                question.corpus(self.models.reading, needs_texts=False), ROOM, "a model takes no more"
            )
            written = iter(self.models.translate(list(filter(None, graphs)), question.stopped))
            return _results([graph and next(written) for graph in graphs])
        corpus = self._rows(question, keeps_places=output in _FILES or bool(question.get("blank_rows", bool)))
        items = (
            question.items(corpus, MOST_RESULTS, '"output": "stream" or "csv" takes more')
            if output == "json"
            else question.items(corpus)
        )
        run = Application(
            wording or drafted(question.while_wanted(items), corpus.settings), corpus.settings, corpus.name
        )
        results = run.over(question.while_wanted(items), corpus.gaps)
        if output == "json":
            return _results([isinstance(result, Worded) and translation_of(result) for _, result in results]) | {
                "notes": run.looks
            }
        if output == "stream":
            return StreamingResponse(_stream(results, len(items), run), media_type="application/x-ndjson")
        with tempfile.TemporaryDirectory() as folder:
            with result_table(str(path := Path(folder, f"texts.{output}")), corpus) as add:
                for item, result in results:
                    add_row(add, item, result)
            disposition = {"Content-Disposition": f'attachment; filename="{path.name}"'}
            return Response(path.read_bytes(), headers=disposition, media_type=_FILES[output])

    def check(self, question: Question) -> dict[str, Any]:
        texts, first = question.get("texts", list), question.get("first", int)
        wording, keeps_places = question.wording(), bool(question.get("blank_rows", bool))
        reading = wording.reading(self.models.reading) if wording else self.models.reading
        corpus = question.corpus(reading, needs_texts=texts is None, keeps_places=keeps_places)
        graphs = question.items(islice(corpus, first and max(0, first)), ROOM, "a check takes no more")
        if texts is not None and len(texts) != len(graphs):
            raise InputError(f"there are {len(graphs)} rows, but {len(texts)} texts; each row needs one")
        if texts is not None:
            given = (Graph(["text"], text=text, origin=Origin("texts")).references for text in texts)
            graphs = [graph and graph.with_texts(references) for graph, references in zip(graphs, given, strict=True)]
        words = question.get("allow", list, str) or ()
        allowances = Allowances(bool(question.get("allow_omissions", bool)), words, wording)
        verdicts = iter(self.models.check(list(filter(None, graphs)), allowances, question.stopped))
        return {"results": [graph and next(verdicts).to_json() for graph in graphs]}


def _sheets(corpus: Corpus) -> list[str]:
    content = corpus.only_file.binary() if corpus.only_file else b""
    return sheet_names(content, Origin(corpus.name)) if content.startswith(b"PK") else []


def _results(translations: list[Any]) -> dict[str, Any]:
    empty = {"translation": "", "score": None}
    return {
        "results": [
            (result.to_json() if result else empty) | {"sentence_id": n} for n, result in enumerate(translations, 1)
        ]
    }


def _stream(results: Iterator[Any], total: int, run: Application) -> Iterator[str]:
    """Lines of JSON with the next `texts`, and a last one with `notes` and `warnings`, or with `detail` on an error."""
    warnings: list[str] = []
    while True:
        try:
            with collected_warnings() as new:
                texts = [result.text if isinstance(result, Worded) else "" for _, result in islice(results, _STEP)]
        except InputError as error:
            yield json.dumps(describe(error)) + "\n"
            return
        except StoppedError:
            return
        warnings = [*warnings, *new][:100]
        if not texts:
            yield json.dumps({"notes": run.looks, "warnings": warnings}) + "\n"
            return
        yield json.dumps({"texts": texts, "total": total}) + "\n"


def describe(error: InputError) -> dict[str, Any]:
    """Gives an error with its parts, for a client that words errors itself."""
    about = "wording" if isinstance(error, WordingError) else "data"
    return {
        "detail": str(error),
        "about": about,
        "line": error.origin.line if error.origin else None,
        "cause": error.cause,
    }
