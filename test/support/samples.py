"""Small inputs that several test files use."""

FIGURE_2 = """# ::snt The boy wants the girl to believe him .
(w / want-01
   :ARG0 (b / boy)
   :ARG1 (b2 / believe-01
      :ARG0 (g / girl)
      :ARG1 b))
"""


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

SAMPLES = {
    "amr": FIGURE_2 + '\n# ::snt Café !\n(c / café :mod "é")\n',
    "conllu": FIGURE_4 + conll(("Café", 0, "root")),
    "jsonl": '{"nodes": ["want", "café"], "edges": [[0, 1, ":ARG0"]], "text": "x"}\n{"nodes": ["a"], "edges": []}\n',
    "edge-list": "a café\t(0,1,d) (1,0,r) (0,0,s) (1,1,s)\nb\t(0,0,s)\n",
}
