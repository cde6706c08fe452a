import ast
from collections import defaultdict
from graphlib import TopologicalSorter

from support.commands import ROOT

PACKAGE = ROOT / "sockeye_graph"


def test_no_folders_import_each_other():
    imports = defaultdict(set)
    for path in PACKAGE.rglob("*.py"):
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.level == len(parts):
                names = [node.module.split(".")[0]] if node.module else [alias.name for alias in node.names]
                imports[parts[0]] |= set(names) - {parts[0]}
    assert "codec" in imports["training"]
    TopologicalSorter(imports).prepare()  # names any cycle
