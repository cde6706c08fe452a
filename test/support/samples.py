"""Small inputs that several test files use."""

from typing import NamedTuple
from xml.sax.saxutils import escape

from sockeye_graph import read_graphs

FIGURE_2 = """# ::snt The boy wants the girl to believe him .
(w / want-01
   :ARG0 (b / boy)
   :ARG1 (b2 / believe-01
      :ARG0 (g / girl)
      :ARG1 b))
"""


class Draft(NamedTuple):
    """What planning needs of a model's hypothesis."""

    text: str


def conll(*words):
    """From (form, head, relation) triples."""
    rows = (f"{n}\t{form}\t_\t_\t_\t_\t{head}\t{relation}\t_\t_\n" for n, (form, head, relation) in enumerate(words, 1))
    return "".join(rows) + "\n"


FIGURE_4 = conll(
    ("There", 2, "expl"),
    ("is", 0, "ROOT"),
    ("a", 5, "det"),
    ("deeper", 5, "amod"),
    ("issue", 2, "nsubj"),
    (".", 2, "punct"),
)


def webnlg(*entries):
    """From (triples, texts) or (triples, texts, category)."""
    lines = ['<?xml version="1.0" ?>', "<benchmark>", "<entries>"]
    for number, (triples, texts, *category) in enumerate(entries):
        lines += [f'<entry category="{"".join(category) or "MISC"}" eid="Id{number}">', "<modifiedtripleset>"]
        lines += [f"<mtriple>{escape(' | '.join(triple))}</mtriple>" for triple in triples]
        lines += ["</modifiedtripleset>", *(f'<lex lang="">{escape(text)}</lex>' for text in texts), "</entry>"]
    return "\n".join([*lines, "</entries>", "</benchmark>\n"])


TRIPLES = webnlg(
    ([["Ur", "mayor", "Ola_Velmor"], ["Ur", "river", "Tarn"]], ["Ola Velmor leads Ur.", "Ur is on the Tarn."], "Town"),
    ([["Café", "region", "Ur"]], ["Café is from Ur."], "Food"),
)

SAMPLES = {
    "amr": FIGURE_2 + '\n# ::snt Café !\n(c / café :mod "é")\n',
    "conllu": FIGURE_4 + conll(("Café", 0, "root")),
    "jsonl": '{"nodes": ["want", "café"], "edges": [[0, 1, ":ARG0"]], "text": "x"}\n{"nodes": ["a"], "edges": []}\n',
    "webnlg": TRIPLES,
    "json-array": '[\n{"tripleset": [["a", "b", "café"]]},\n{"tripleset": [["a", "b", "c"]]}\n]\n',
    "umr": "".join(f"# :: snt{n}\nWords: Café {n}\n\n# sentence level graph:\n(s{n}c / café)\n\n" for n in (1, 2)),
    "edge-list": "a café\t(0,1,d) (1,0,r) (0,0,s) (1,1,s)\nb\t(0,0,s)\n",
}


def facts(path, **options):
    """The triples of a file's first graph."""
    graph = read_graphs(path, **options)[0]
    return [f"{graph.nodes[a]} | {predicate} | {graph.nodes[b]}" for a, b, predicate in graph.edges]
