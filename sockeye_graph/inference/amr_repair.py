"""Checks the texts of AMRs, and searches again for those that lack a name, a number or a negation."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ..amr_graph import Amr
from ..checks.amr import check_amr, words_for
from .translation import Translation

if TYPE_CHECKING:
    from .sockeye.ensemble import Ensemble

_MOST_CONSTRAINTS = 4  # a text that lacks more is past mending


def checked_amr(graph: Amr, result: Translation) -> Translation:
    return replace(result, verdict=check_amr(graph, result.text, graph.constraints))


def repaired_amrs(graphs: Sequence[Amr], ensemble: "Ensemble") -> list[Translation]:
    """A failing text gives way to a hypothesis that passes: of the beam, or under constraints."""
    source, results, better, forced = ensemble.codec.pipeline.source, [], {}, {}
    searched = ensemble.translate_with_drafts(list(map(source, graphs)))
    for index, (graph, (own, drafts)) in enumerate(zip(graphs, searched, strict=True)):
        result = checked_amr(graph, own)
        results.append(result)
        if result.verdict and result.verdict.ok:
            continue
        if best := _first_passing(graph, drafts):
            better[index] = best
            continue
        missing = list(dict.fromkeys(words_for(fact) for fact in result.facts if fact.doubtful))
        if 0 < len(missing) <= _MOST_CONSTRAINTS:
            steered = source(graph.changed(constraints=(*graph.constraints, *missing)))
            if ensemble.can_write(steered):
                forced[index] = steered
    for index, drafts in zip(forced, ensemble.drafts(list(forced.values())), strict=True):
        if best := _first_passing(graphs[index], drafts):
            better[index] = best
    for index, best in better.items():
        others = [each for each in results[index].nbest if each.text != best.text]
        results[index] = replace(best, nbest=(best, *others)[: ensemble.settings.nbest_size])
    return results


def _first_passing(graph: Amr, drafts: Iterable[Translation]) -> Translation | None:
    for draft in drafts:
        if (verdict := check_amr(graph, draft.text, graph.constraints, is_strict=True)).ok:
            return replace(draft, verdict=verdict)
    return None
