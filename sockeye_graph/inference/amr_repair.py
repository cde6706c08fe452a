"""Checks the texts of AMRs, and searches again for those that lack a name, a number or a negation."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ..amr_graph import Amr
from ..checks.amr import check_amr, words_for
from ..graph import Graph
from .translation import Translation

if TYPE_CHECKING:
    from .sockeye.ensemble import Ensemble

_MOST_CONSTRAINTS = 4  # a text that lacks more is past mending


def checked_amrs(
    graphs: Sequence[Graph], results: Sequence[Translation], ensemble: "Ensemble | None"
) -> list[Translation]:
    """With an `ensemble`, a failing text gives way to a hypothesis that passes: of the beam, or under constraints."""
    results, failing = list(results), {}
    for index, graph in enumerate(graphs):
        if isinstance(graph, Amr):
            results[index] = replace(
                results[index], verdict=(verdict := check_amr(graph, results[index].text, graph.constraints))
            )
            if not verdict.ok:
                failing[index] = graph
    if not ensemble:
        return results
    better, forced = _passing(failing, failing, ensemble), {}
    for index, graph in failing.items():
        missing = list(dict.fromkeys(words_for(fact) for fact in results[index].facts if fact.doubtful))
        if index not in better and 0 < len(missing) <= _MOST_CONSTRAINTS:
            steered = graph.changed(constraints=(*graph.constraints, *missing))
            if ensemble.can_write(ensemble.codec.pipeline.source(steered)):
                forced[index] = steered
    for index, best in (better | _passing(forced, failing, ensemble)).items():
        others = [each for each in results[index].nbest if each.text != best.text]
        results[index] = replace(best, nbest=(best, *others)[: ensemble.settings.nbest_size])
    return results


def _passing(graphs: Mapping[int, Amr], originals: Mapping[int, Amr], ensemble: "Ensemble") -> dict[int, Translation]:
    found, examples = {}, list(map(ensemble.codec.pipeline.source, graphs.values()))
    for index, drafts in zip(graphs, ensemble.drafts(examples) if examples else (), strict=True):
        graph = originals[index]
        for draft in drafts:
            if (verdict := check_amr(graph, draft.text, graph.constraints, is_strict=True)).ok:
                found[index] = replace(draft, verdict=verdict)
                break
    return found
