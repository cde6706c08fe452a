"""Reads a wording file. It is data from anyone: safe YAML in which every scalar is a string, with no aliases."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from typing import Any, TypeVar

import yaml
from babel import Locale, UnknownLocaleError
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from ...errors import Origin, WordingError
from ...values.spellings import DAY_FIRST, DECIMAL_COMMA, MONTH_FIRST, NEW_YEAR, YEAR_FIRST
from ...values.terms import TYPES
from .formatting import CASES, branch_of, check_format
from .pronouns import is_pronoun
from .rules import FILE, NOBODY, VERSION, ColumnUse, Line, PronounColumn, Rules, Style
from .templates import IT, ITS, NAME, Template, key_of, parse, parse_condition, slots_of

T = TypeVar("T")

MOST_CHARACTERS = 1_000_000
_LONGEST, _MOST_SENTENCES, _MOST_SLOTS, _DEEPEST = 2000, 500, 40, 6
_COMMENT = re.compile(r"(?:^|\s)# (?:(examples|shipped|model|frame)(?:; |\s*$))?(?:look: (.*)|(?<=\S)\s*)$")


def compose(text: str, name: str) -> MappingNode:
    """YAML's tree, whose nodes know their places."""
    if len(text) > MOST_CHARACTERS:
        raise WordingError(f"the wording is longer than the limit of {MOST_CHARACTERS:,} characters", Origin(name))
    try:
        depth = 0
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent) or depth > _DEEPEST:
                cause = "it is nested too deeply" if depth > _DEEPEST else "a wording has no aliases; quote a *"
                raise WordingError(cause, Origin(name, getattr(event.start_mark, "line", 0) + 1))
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None) or "a control character"
        if "quoted" in (getattr(error, "context", None) or ""):
            mark = getattr(error, "context_mark", mark)
        cause = f"not valid YAML ({problem}); indent with spaces, and put text with {{ [ : or # in double quotes"
        raise WordingError(cause, Origin(name, mark.line + 1 if mark else None)) from None
    if root is not None and not isinstance(root, MappingNode):
        raise WordingError("expected keys such as `sentences:` and `phrases:`", Origin(name, root.start_mark.line + 1))
    return root or MappingNode("", [])


def load(text: str, name: str, is_draft: bool = False) -> Rules:
    """Only in a draft do the comments tell where the lines came from, as a person may have changed any other."""
    return _Reader(text, name, is_draft).read()


def comment_in(text: str | Sequence[str], number: int) -> tuple[str, str]:
    """The source and the reason for a look with which a line ends, where it does."""
    match = _COMMENT.search((text.splitlines() if isinstance(text, str) else text)[number - 1])
    return (match[1] or "", match[2] or "") if match else ("", "")


def looks_in(text: str) -> Iterator[tuple[int, str, str]]:
    """Each line that asks for a look: its number, what it is about unless that is the whole file, and why."""
    lines = text.splitlines()
    for number, line in enumerate(lines, 1):
        if (reason := comment_in(lines, number)[1]) and not line.lstrip().startswith(
            "# ("
        ):  # a line that was set aside
            about = re.match(r'\s*(?:say: |- "\S+ |(?:- )?"?(.*?)"?(?:: [{"]|  #))', line)
            yield number, "" if line.startswith("#") else (about and about[1]) or f"line {number}", reason


class _Reader:
    def __init__(self, text: str, name: str, is_draft: bool) -> None:
        self.root, self.lines = compose(text, name), text.splitlines()
        self.name, self.is_draft, self.rules = name, is_draft, Rules()

    def read(self) -> Rules:
        sections = {
            "wording": self._version,
            "language": self._language,
            "name": self._name,
            "pronoun": self._pronoun,
            "skip": self._skip,
            "columns": self._columns,
            "sentences": self._sentences,
            "phrases": self._phrases,
        }
        for node in (value for key, value in self.root.value if key.value == "wording"):
            self._version(node)  # first, as a later version may have other keys
        for key, node in self._known(self.root, list(sections)).items():
            if node.value:
                sections[key](node)
        return self.rules

    def _error(self, node: Node, cause: str) -> WordingError:
        return WordingError(cause, Origin(self.name, node.start_mark.line + 1))

    def _text(self, node: Node) -> str:
        if not isinstance(node, ScalarNode):
            raise self._error(node, "expected text; put it in double quotes if it starts with { or [, or holds a colon")
        if len(node.value) > _LONGEST or re.search("[\ud800-\udfff]", node.value):
            raise self._error(node, f"the text is longer than {_LONGEST} characters, or holds half of a character")
        return " ".join(node.value.split())

    def _one_of(self, node: Node, choices: Sequence[str]) -> str:
        if (text := self._text(node)) not in choices:
            hint = "".join(f" (did you mean {match!r}?)" for match in get_close_matches(text, choices, 1))
            raise self._error(node, f"{text!r:.60}{hint} is none of: {', '.join(choices)}")
        return text

    def _parsed(self, node: Node, parser: Callable[[str], T]) -> T:
        try:
            return parser(self._text(node))
        except WordingError:
            raise
        except ValueError as error:
            raise self._error(node, str(error)) from None

    def _items(self, node: Node) -> list[Node]:
        return list(node.value) if isinstance(node, SequenceNode) else [node]

    def _pairs(self, node: Node, same: Callable[[str], str] = str) -> Iterator[tuple[Node, Node]]:
        if not isinstance(node, MappingNode):
            raise self._error(node, "expected lines of `key: value`")
        seen = set()
        for key, value in node.value:
            if same(self._text(key)) in seen:
                raise self._error(key, f"{key.value!r} is there twice")
            seen.add(same(self._text(key)))
            yield key, value

    def _known(self, node: Node, keys: Sequence[str]) -> dict[str, Node]:
        return {self._one_of(key, keys): value for key, value in self._pairs(node)}

    def _column(self, node: Node, is_style: bool = False) -> str:
        self.rules.mentions.append(ColumnUse([self._text(node)], node.start_mark.line + 1, False, is_style))
        return key_of(self._text(node))

    def _template(self, node: Node, is_phrase: bool = False) -> Template:
        template = self._parsed(node, parse)
        if len(slots := list(slots_of(template))) > _MOST_SLOTS:
            raise self._error(node, f"a line may have at most {_MOST_SLOTS} slots")
        for slot in (slot for slot in slots if slot.written.lower() not in (IT, ITS, NAME)):
            if is_phrase and slot.column:
                raise self._error(node, f"a phrase has {{}} for its value; to use {{{slot.written}}}, write a sentence")
            if not is_phrase and not slot.written:
                raise self._error(node, "a slot needs a column's name; {} is for phrases")
            if not is_phrase:
                self.rules.mentions.append(ColumnUse([slot.written, slot.column], node.start_mark.line + 1, True))
        return template

    def _line(self, node: Node, template: Template, **fields: Any) -> Line:
        source, look = comment_in(self.lines, min(node.end_mark.line + 1, len(self.lines)))
        fields |= {"number": node.start_mark.line + 1, "heeds_skip": bool(source) and self.rules.version == 1}
        return Line(template, source if self.is_draft and source else FILE, look, **fields)

    def _version(self, node: Node) -> None:
        if self._text(node) not in map(str, range(1, VERSION + 1)):
            raise self._error(node, f"this release reads wordings up to version {VERSION}; upgrade sockeye-graph")
        self.rules.version = int(self._text(node))

    def _language(self, node: Node) -> None:
        try:
            self.rules.language = str(Locale.parse(self._text(node).replace("-", "_")))
        except (UnknownLocaleError, ValueError):
            raise self._error(node, "expected a language's code, such as en, en_GB or de") from None

    def _name(self, node: Node) -> None:
        self.rules.name = NOBODY if self._text(node) == "none" else self._template(node)
        if self.rules.name and not any(slots_of(self.rules.name)):
            raise self._error(node, 'a name needs a slot, as in "{title}"; rows with no name have `name: none`')

    def _pronoun(self, node: Node) -> None:
        def pronoun(given: Node) -> str:
            if not is_pronoun(self._text(given)):
                raise self._error(given, "expected it, he, she, they, name, auto, or a pair such as er/sein")
            return self._text(given)

        if not isinstance(node, MappingNode):
            self.rules.pronoun = pronoun(node)
            return
        pairs = {self._text(key): value for key, value in self._pairs(node)}
        if "column" not in pairs:
            raise self._error(node, "expected a column and its values, as in {column: sex, m: he, f: she}")
        column = self._column(pairs.pop("column"))
        self.rules.pronoun = PronounColumn(column, {branch_of(key): pronoun(value) for key, value in pairs.items()})

    def _skip(self, node: Node) -> None:
        self.rules.skip = set(map(self._column, self._items(node)))

    def _columns(self, node: Node) -> None:
        for key, value in self._pairs(node, key_of):
            given = {"type": value} if isinstance(value, ScalarNode) else self._known(value, Style._fields)
            readers: dict[str, Callable[[Node], Any]] = {
                "type": lambda given: self._one_of(given, TYPES),
                "unit": self._text,
                "written": lambda given: self._one_of(
                    given, (DECIMAL_COMMA, DAY_FIRST, MONTH_FIRST, YEAR_FIRST, NEW_YEAR)
                ),
                "keep": lambda given: tuple(map(self._text, self._items(given))),
                "missing": lambda given: tuple(map(self._text, self._items(given))),
                "format": lambda given: given.value and self._parsed(given, check_format),
                "case": lambda given: given.value and self._one_of(given, list(CASES)),
                "codes": lambda given: {branch_of(code.value): self._text(words) for code, words in self._pairs(given)},
            }
            self.rules.styles[self._column(key, is_style=True)] = Style(
                **{name: readers[name](setting) for name, setting in given.items()}
            )

    def _sentences(self, node: Node) -> None:
        if len(items := self._items(node)) > _MOST_SENTENCES:
            raise self._error(node, f"a wording may have at most {_MOST_SENTENCES} sentences")
        for item in items:
            is_block = isinstance(item, MappingNode) and (
                not item.flow_style or any(value.value for _, value in item.value)
            )
            given = self._known(item, ("when", "say")) if is_block else {"say": item}
            if "say" not in given:
                raise self._error(item, "`when` needs a `say`")
            nodes = self._items(given["when"]) if "when" in given else []
            when = [self._parsed(item, parse_condition) for item in nodes]
            self.rules.mentions += [ColumnUse([clause.left], item.start_mark.line + 1, True) for clause in when]
            self.rules.mentions += [
                ColumnUse([clause.right], item.start_mark.line + 1, clause.operator[0] in "<>")
                for clause in when
                if not clause.is_quoted
                and clause.right[:1].isalpha()
                and ("_" in clause.right or clause.operator[0] in "<>")
            ]
            self.rules.sentences.append(self._line(given["say"], self._template(given["say"]), when=when))

    def _phrases(self, node: Node) -> None:
        for key, value in self._pairs(node, key_of):
            is_branched = isinstance(value, MappingNode) and any(
                phrase.value or phrase.style for _, phrase in value.value
            )
            branches = (
                {branch_of(code.value): phrase for code, phrase in self._pairs(value)} if is_branched else {"": value}
            )
            lines = {
                code: self._line(phrase, self._template(phrase, is_phrase=True)) for code, phrase in branches.items()
            }
            if "" in lines and lines[""].template and all(slot.column for slot in slots_of(lines[""].template)):
                raise self._error(
                    value, "the phrase lacks {} for its value; a column that is not to be said goes under skip"
                )
            self.rules.phrases[self._column(key)] = lines
