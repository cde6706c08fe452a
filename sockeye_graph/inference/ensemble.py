"""Translates and scores examples with one or more models, in batches of similar size."""

import logging
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import mxnet as mx
import numpy as np
from sockeye import constants as C

from ..data.packing import Numbered, num_columns, pack
from ..data.targets import mark_words, tokens_of
from ..errors import InputError
from ..model_folder import ModelFolder
from ..pipeline import Example
from ..subwords import Words
from ..transforms.distance import diameter
from ..vocabulary import EOS, UNK, edge_encoder
from .member import Member
from .search import Search, SearchSettings
from .translation import Translation, Writer

logger = logging.getLogger(__name__)

_NODES_PER_ROW = 200  # a batch of graphs larger than this has fewer rows, to bound its memory
_SMALLEST_GRAPH = 10  # below this size, the ratio of words to nodes says too little to limit the output


class Ensemble:
    def __init__(
        self,
        folders: Sequence[ModelFolder],
        context: Any,
        settings: SearchSettings,
        checkpoints: Sequence[int | None] | None = None,
    ) -> None:
        self.folder = first = folders[0]
        self.settings = settings
        info = first.info
        beam_size = settings.beam_size or max(settings.nbest_size, min(info.beam_size, len(first.target_vocab) - 1))
        self.members = [
            Member(folder, checkpoint, context, beam_size, settings.softmax_temperature)
            for folder, checkpoint in zip(folders, checkpoints or [None] * len(folders), strict=True)
        ]
        self.copies = any(member.config.num_pointers for member in self.members)
        self.writer = Writer(
            first.target_vocab,
            first.words if info.bpe or settings.join_bpe is None else Words(settings.join_bpe),
            info.pipeline.anonymize,
            info.replace_unk if settings.replace_unk is None else settings.replace_unk,
            settings.strip_unknown_words,
        )
        self.unknown: Counter[str] = Counter()
        self._encode_edges = edge_encoder(info.edge_types)
        encoders = [member.config.config_encoder for member in self.members]
        self._max_diameter = max((c.num_layers for c in encoders if getattr(c, "depth", "") == "diameter"), default=0)
        self._max_nodes = min(member.max_nodes or math.inf for member in self.members)
        self._searches: dict[tuple[int, int], Search] = {}

    def translate(self, examples: Sequence[Example]) -> list[Translation]:
        results = {}
        for indices, source, new_labels, search in self._batches(examples):
            limits = [self._max_output_length(len(examples[index].nodes)) - 1 for index in indices]
            for index, labels, output in zip(indices, new_labels, search.decode(source, limits), strict=True):
                found = output.nbest_translations
                nbest = [
                    self.writer.write(examples[index], labels, *hypothesis)
                    for hypothesis in zip(found.target_ids_list, found.attention_matrices, found.scores, strict=True)
                ]
                for history in output.beam_histories:
                    history["predicted_tokens"] = [
                        [self.writer.token(id, labels) or C.VOCAB_SYMBOLS[id if id <= EOS else UNK] for id in ids]
                        for ids in history["predicted_ids"]
                    ]
                results[index] = replace(nbest[0], nbest=tuple(nbest), _beam_histories=output.beam_histories)
        return [results[index] for index in range(len(examples))]

    def score(self, examples: Sequence[Example]) -> list[float]:
        """Scores each example's target. An empty one scores infinity. The ensemble must have a beam of 1."""
        scores = [math.inf] * len(examples)
        places = [index for index, example in enumerate(examples) if example.target]
        for indices, source, new_labels, search in self._batches([examples[place] for place in places]):
            batch = [places[index] for index in indices]
            ids = [self._target_ids(examples[place], labels) for place, labels in zip(batch, new_labels, strict=True)]
            targets = np.zeros((len(ids), max(map(len, ids))), np.int32)
            for row, target in enumerate(ids):
                targets[row, : len(target)] = target
            for place, score in zip(batch, search.force(source, targets), strict=True):
                scores[place] = float(score)
        return scores

    def warn_of_unknown(self) -> None:
        """Gives one warning for everything unseen since the last one."""
        if counts := [f"{count} {what}{'s' * (count != 1)}" for what, count in self.unknown.items() if count]:
            logger.warning(
                "%s of the input were unseen in training, or too rare there to be known", " and ".join(counts)
            )
        self.unknown.clear()

    def _target_ids(self, example: Example, new_labels: list[str]) -> list[int]:
        vocab = self.folder.target_vocab
        words, _ = mark_words(example, self.copies)
        tokens = [token for word in words for token in tokens_of(word, self.folder.words)]
        ids = zip(tokens, vocab.encode(tokens), strict=True)
        return [len(vocab) + new_labels.index(token) if token in new_labels else id for token, id in ids] + [EOS]

    def _max_output_length(self, num_nodes: int) -> int:
        stds = self.settings.max_output_length_num_stds
        ratio = max(m.length_ratio_mean + stds * m.length_ratio_std for m in self.members)
        length = math.ceil((ratio if stds >= 0 else C.TARGET_MAX_LENGTH_FACTOR) * max(num_nodes, _SMALLEST_GRAPH)) + 3
        return min(length, *(member.max_supported_seq_len_target or length for member in self.members))

    def _batches(self, examples: Sequence[Example]) -> Iterator[tuple[list[int], np.ndarray, list[list[str]], Search]]:
        """Yields, largest first: indices, their source tensor, each one's new labels, and a search that is ready."""
        order = sorted(range(len(examples)), key=lambda index: len(examples[index].nodes))
        width, most_rows = self.settings.bucket_width, self.settings.batch_size
        while order:
            largest = examples[order[-1]]
            if len(largest.nodes) > self._max_nodes:
                cause = f"the graph has {len(largest.nodes)} nodes, and this model has positions for {self._max_nodes}"
                raise InputError(cause, largest.origin)
            nodes = int(min(-(-len(largest.nodes) // width) * width if width else len(largest.nodes), self._max_nodes))
            rows = min(len(order), most_rows, max(1, most_rows * _NODES_PER_ROW // nodes))
            indices = [order.pop() for _ in range(rows)]
            graphs = [self._number(examples[index]) for index in indices]
            with_structure = self.folder.info.pipeline.view != "sequence"
            edges = max(4 * nodes, *(len(graph.edges) for graph in graphs))  # room to spare keeps shapes alike
            shape = (rows, nodes, num_columns(nodes, edges, with_structure))
            for member in self.members:
                member.expect(shape, self._max_output_length)
            new_labels, room = self._aim_pointers([examples[index] for index in indices], nodes)
            key = (room, self.members[0].max_batch_size)
            if key not in self._searches:
                self._searches[key] = Search(self.members, self.folder.target_vocab.with_pointers(room), self.settings)
            yield indices, pack(graphs, shape), new_labels, self._searches[key]

    def _number(self, example: Example) -> Numbered:
        nodes = np.array(self.folder.source_vocab.encode(example.nodes))
        types = self._encode_edges(label for _, _, label in example.edges)
        edges = np.array([(a, b, type) for (a, b, _), type in zip(example.edges, types, strict=True)]).reshape(-1, 3)
        self.unknown["node label"] += int((nodes == UNK).sum())
        self.unknown["edge type"] += types.count(len(self.folder.info.edge_types))
        return Numbered(
            nodes, np.array(example.positions), edges, diameter(len(nodes), example.edges, self._max_diameter)
        )

    def _aim_pointers(self, examples: list[Example], num_nodes: int) -> tuple[list[list[str]], int]:
        """Tells the members which word each node stands for. Returns the new labels, and the room made for them."""
        if not self.copies:
            return [[] for _ in examples], 0
        vocab = self.folder.target_vocab
        places = np.full((len(examples), num_nodes), UNK)  # pointing at a role says no more than <unk> does
        new_labels = []
        for row, example in enumerate(examples):
            tokens = [self.folder.words.whole(label) for label in example.nodes]
            new: dict[str, int] = {}
            for node, (token, id) in enumerate(zip(tokens, vocab.encode(tokens), strict=True)):
                if node not in example.markers:
                    places[row, node] = new.setdefault(token, len(vocab) + len(new)) if id == UNK else id
            new_labels.append(list(new))
        room = max(32, 1 << max(map(len, new_labels)).bit_length())
        places = places.repeat(self.members[0].beam_size, axis=0)
        rows = np.broadcast_to(np.arange(len(places))[:, None], places.shape)
        destinations = mx.nd.array(np.stack([rows, places]), self.members[0].context)
        for member in self.members:
            member.point_to(destinations, len(vocab) + room)
        return new_labels, room
