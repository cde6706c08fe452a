"""What an RDF graph says about its things, apart from what it says about their names and about itself."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from rdflib import DC, DCTERMS, FOAF, OWL, RDF, RDFS, SKOS, BNode, Literal, URIRef

from ..labels import Label, is_link, literal, nameless, predicate_words, resource
from ..omissions import Omissions
from ..triples import Fact

_SCHEMA_NAMES = URIRef("https://schema.org/name"), URIRef("http://schema.org/name")
_NAMING = (RDFS.label, SKOS.prefLabel, *_SCHEMA_NAMES, FOAF.name, DCTERMS.title, DC.title)  # the first one wins
_WIKIBASE = "http://wikiba.se/ontology#"
_DIRECT_CLAIM = URIRef(f"{_WIKIBASE}directClaim")
_SCHEMA_TYPES = {RDF.Property, RDFS.Class, RDFS.Datatype, URIRef(f"{_WIKIBASE}Property")}
_INDIVIDUALS = {OWL.Thing, OWL.NamedIndividual}
_SCHEMA_PREDICATES = {RDFS.subClassOf, RDFS.subPropertyOf, RDFS.domain, RDFS.range, RDFS.isDefinedBy, _DIRECT_CLAIM}
_STATEMENT_PREDICATE = re.compile(rf"{re.escape(_WIKIBASE)}|.*/prop/(?!direct/)(?:[\w-]+/)*P[0-9]+$")
_STATEMENT_NODE = re.compile(r"/entity/statement/|wikidata\.org/(?:reference|value)/|/Special:EntityData/")
_SITE = re.compile(r"https?://(?:[\w-]+\.)*(?:wik(?!idata)\w+|mediawiki)\.org/|https?://www\.wikidata\.org/wiki/")
_SITE_PREDICATE = re.compile(r"https?://schema\.org/(?:about|isPartOf)$")
_MEMBER = re.compile(rf"{re.escape(str(RDF))}_([0-9]{{1,9}})")


class Statements:
    def __init__(self, triples: Iterable[Any], language: str, omissions: Omissions) -> None:
        self._omissions = omissions
        self.language = language.lower().replace("_", "-")
        self.about: dict[Any, dict[Any, list[Any]]] = defaultdict(lambda: defaultdict(list))
        for subject, predicate, object_ in triples:
            self.about[subject][predicate].append(object_)
        self.predicates = {predicate for statements in self.about.values() for predicate in statements}
        self.names = {thing: name for thing, statements in self.about.items() if (name := self._name(statements))}
        for thing, statements in self.about.items():  # Wikidata labels the property wd:P19, and uses wdt:P19
            for used in (*statements.get(_DIRECT_CLAIM, ()), URIRef(thing.replace("/entity/P", "/prop/direct/P"))):
                if thing in self.names and used != thing:
                    self.names.setdefault(used, self.names[thing])
        self._words = cache(lambda predicate: predicate_words(self.label(predicate)))

    def things(self) -> list[Any]:
        """The subjects that are no part of the schema. One with only a name, of which nothing speaks, is left out."""
        things = [subject for subject, statements in self.about.items() if not self._is_no_thing(subject, statements)]
        silent = {
            thing: None
            for thing in things
            if thing in self.names
            and not any(_is_fact(key, value) for key, values in self.about[thing].items() for value in values)
        }
        for statements in self.about.values() if silent else ():
            for node in (item for objects in statements.values() for item in objects):
                silent.pop(node, None)
        for thing in silent:
            self._omissions.add(("resource with only a name", "resources with only a name"), self.names[thing])
        return things

    def descriptions(self) -> Iterator[tuple[Any, list[Any]]]:
        """Each subject, or None for a blank node that hangs on no other; and it with the blank nodes below it."""
        things = dict.fromkeys(self.things())
        hanging = {node for thing in things for node in self._blanks_of(thing)}
        for subject in (thing for thing in things if thing not in hanging):
            nodes: dict[Any, None] = {}
            stack = [subject]
            while stack:
                if (node := stack.pop()) in things and node not in nodes:
                    nodes[node] = None
                    stack += self._blanks_of(node)
            yield None if isinstance(subject, BNode) else subject, list(nodes)

    def _blanks_of(self, subject: Any) -> list[Any]:
        blanks = (
            candidate
            for objects in self.about[subject].values()
            for candidate in objects
            if isinstance(candidate, BNode)
        )
        return [member for blank in blanks for member in self._members(blank) if isinstance(member, BNode)]

    def facts(self, subjects: Iterable[Any]) -> list[Fact]:
        """Sorted, so that they are the same in every run. The members of a list keep their order."""
        facts = []
        for subject in subjects:
            place, name = self._key(subject), self.label(subject)
            for predicate, objects in self.about[subject].items():
                words = self._words(predicate)
                for object_ in self._in_language([item for item in objects if _is_fact(predicate, item)]):
                    for rank, member in enumerate(self._members(object_)):
                        key = place, words, self._key(object_), rank
                        facts.append((key, (name, words, self.label(member, is_link(words)))))
        return [fact for _, fact in sorted(facts, key=lambda pair: pair[0])]

    def _rank(self, text: Any) -> int:
        tag = (text.language or "mul").lower()
        if tag.partition("-")[0] == self.language.partition("-")[0]:
            return 0 if tag == self.language else 1
        return 2 if tag == "mul" else 3

    def _name(self, statements: dict[Any, list[Any]]) -> str | None:
        names = [
            (self._rank(text), place, text.language or "", str(text))
            for place, predicate in enumerate(_NAMING)
            for text in statements.get(predicate, ())
            if isinstance(text, Literal) and text.strip()
        ]
        # A name in a foreign language is the last resort, whichever predicate gives it.
        return min(names, key=lambda name: (name[0] == 3, name[1], name))[-1] if names else None

    def _in_language(self, objects: list[Any]) -> list[Any]:
        ranks = [self._rank(item) if isinstance(item, Literal) and item.language else None for item in objects]
        best = min((rank for rank in ranks if rank is not None), default=3)
        for top in (item for item, rank in zip(objects, ranks, strict=True) if rank not in (None, best)):
            self._omissions.add(("value in another language", "values in other languages"), top.language)
        return [item for item, rank in zip(objects, ranks, strict=True) if rank in (None, best)]

    def _is_no_thing(self, subject: Any, statements: dict[Any, list[Any]]) -> bool:
        types = set(statements.get(RDF.type, ())) - _INDIVIDUALS
        return bool(
            subject in self.predicates
            or any(kind in _SCHEMA_TYPES or kind.startswith(str(OWL)) for kind in types)
            or _DIRECT_CLAIM in statements
            or re.search(r"/entity/P[0-9]+$", subject)
            or _STATEMENT_NODE.search(subject)
            or (_SITE.match(subject) and any(map(_SITE_PREDICATE.match, statements)))
            or self._direct_members(subject) is not None
        )

    def _direct_members(self, node: Any) -> list[Any] | None:
        statements = self.about.get(node, {})
        if RDF.first in statements:
            return [*statements[RDF.first], *statements.get(RDF.rest, ())]
        numbered = sorted((int(match[1]), key) for key in statements if (match := _MEMBER.fullmatch(key)))
        return [item for _, key in numbered for item in statements[key]] or ([] if node == RDF.nil else None)

    def _members(self, node: Any) -> Iterator[Any]:
        """The node itself, or what it holds if it is a list or a container."""
        stack, seen = [node], set()
        while stack:
            node = stack.pop()
            if (members := self._direct_members(node)) is None:
                yield node
            elif node not in seen:
                seen.add(node)
                stack += reversed(members)

    def label(self, node: Any, as_link: bool = False) -> Label:
        if isinstance(node, Literal):
            return literal(str(node), node.datatype and str(node.datatype))
        if node in self.names and not as_link:
            return Label(" ".join(self.names[node].split()), identity=str(node))
        return nameless(f"_:{node}") if isinstance(node, BNode) else resource(str(node), as_link)

    def _key(self, node: Any) -> tuple[Any, ...]:
        """A blank node's id differs from run to run, so it goes by what is said of it, then by the parser's count."""
        said = self.about.get(node, {}).items() if isinstance(node, BNode) else ()
        content = sorted(
            (str(key), str(value)) for key, values in said for value in values if not isinstance(value, BNode)
        )
        return self.label(node).words, content, len(node), str(node)


def _is_fact(predicate: Any, object_: Any) -> bool:
    if predicate in _NAMING:
        return not isinstance(object_, Literal)
    if predicate == RDF.type:
        return object_ not in _INDIVIDUALS and not object_.startswith(_WIKIBASE)
    is_about_schema = predicate in _SCHEMA_PREDICATES or (predicate.startswith(str(OWL)) and predicate != OWL.sameAs)
    return not (is_about_schema or _STATEMENT_PREDICATE.match(predicate))
