"""Parses plain sentences with spaCy, each line as one dependency tree."""

import html
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any

from ..errors import Origin, SetupError
from ..graphs.graph import NO_FACTOR, Graph, Sentence
from ..graphs.tree import Tree
from ..system.progress import progress_bar
from .base import ReadSettings
from .conllu import Token, build_tree

_BATCH_SIZE = 256


def parse_sentences(graphs: Iterable[Graph | None], model: str, settings: ReadSettings) -> Iterator[Graph | None]:
    """Replaces each Sentence by its Tree, and passes anything else on."""
    if not settings.trust_parser:
        _require_installed(model)
    graphs = iter(graphs)
    with progress_bar("parsing", unit="lines") as bar:
        while batch := list(islice(graphs, _BATCH_SIZE)):
            sentences = [graph for graph in batch if isinstance(graph, Sentence)]
            trees = _parse(sentences, _load(model, settings.needs_lemmas), settings) if sentences else iter(())
            yield from (next(trees) if isinstance(graph, Sentence) else graph for graph in batch)
            bar.update(len(batch))


def _parse(sentences: list[Sentence], nlp: Any, settings: ReadSettings) -> Iterator[Graph]:
    from spacy.tokens import Doc

    docs = []
    for sentence in sentences:
        if settings.pretokenized:  # the parser sees 's where Moses wrote &apos;s; the nodes stay as given
            doc = Doc(nlp.vocab, words=[html.unescape(word) or word for word in sentence.nodes])
        else:
            doc = nlp.make_doc(" ".join(sentence.nodes))
        settings.limits.check(sentence.origin, len(doc))
        for token in doc:
            token.is_sent_start = token.i == 0
        docs.append(doc)
    for sentence, doc in zip(sentences, nlp.pipe(docs, batch_size=_BATCH_SIZE), strict=True):
        tree = tree_of(doc, sentence.nodes if settings.pretokenized else None, None, sentence.origin)
        yield tree.with_texts(sentence.references)


def tree_of(doc: Any, forms: Sequence[str] | None, text: str | None, origin: Origin | None) -> Tree:
    """From a spaCy Doc or Span. A word whose head lies outside it is a root."""
    places = {token.i: place for place, token in enumerate(doc)}
    words = [
        Token(
            form=forms[place] if forms else token.text,
            lemma=token.lemma_ or NO_FACTOR,
            upos=token.pos_ or NO_FACTOR,
            feats=str(token.morph) or NO_FACTOR,
            head=-1 if token.head.i == token.i else places.get(token.head.i, -1),
            relation=token.dep_,
        )
        for place, token in enumerate(doc)
    ]
    return build_tree(words, text, origin)


def _require_installed(model: str) -> None:
    """Checks that `model` is an installed spaCy model, and not just any package or folder.

    spaCy imports whatever name it is given, so a name that came with a model folder must pass here first.
    """
    if model not in _spacy().util.get_installed_models():
        raise _missing(model)


def _missing(model: str) -> SetupError:
    return SetupError(
        f"the parser model {model} is not installed; install it with: python -m spacy download {model} "
        "(or name a spaCy model's folder with --parser)"
    )


def _spacy() -> Any:
    try:
        import spacy
    except ImportError:
        raise SetupError("parsing text needs spaCy; install it with: pip install 'spacy>=3.8,<3.9'") from None
    return spacy


@cache
def _load(model: str, with_lemmas: bool) -> Any:
    try:
        nlp = _spacy().load(model, exclude=["ner"] if with_lemmas else ["ner", "lemmatizer"])
    except (OSError, AttributeError):
        raise _missing(model) from None
    if "parser" not in nlp.pipe_names:
        raise SetupError(f"the spaCy model {model} has no dependency parser")
    return nlp
