"""Beck et al.'s g2s at the paper's AMR size, in eager PyTorch. Usage: torch_g2s.py FILE_OF_BATCHES

The encoder has no padding, one product serves all edge types, and Adam is fused.
"""

import json
import sys
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch_device import DEVICE, wait_for_device
from turns import take_turns

EMBED, POSITION, HIDDEN, DECODER, LAYERS, TYPES = 512, 32, 576, 512, 8, 3
BOS, EOS = 2, 3
tensor = partial(torch.tensor, device=DEVICE)


class G2s(nn.Module):
    def __init__(self, source_size: int, target_size: int) -> None:
        super().__init__()
        self.source, self.target = nn.Embedding(source_size, EMBED), nn.Embedding(target_size, EMBED)
        self.position, self.input = nn.Embedding(52, POSITION), nn.Linear(EMBED + POSITION, HIDDEN)
        self.gates = nn.Linear(TYPES * HIDDEN, 2 * HIDDEN, bias=False)
        self.candidate = nn.Linear(TYPES * HIDDEN, HIDDEN, bias=False)
        self.biases = nn.Linear(TYPES, 3 * HIDDEN, bias=False)
        self.start, self.keys = nn.Linear(HIDDEN, 4 * DECODER), nn.Linear(HIDDEN, DECODER, bias=False)
        self.lower, self.upper = nn.LSTMCell(EMBED + DECODER, DECODER), nn.LSTMCell(DECODER, DECODER)
        self.hidden, self.output = nn.Linear(DECODER + HIDDEN, DECODER), nn.Linear(DECODER, target_size)

    def encode(self, nodes: torch.Tensor, positions: torch.Tensor, edges: torch.Tensor) -> torch.Tensor:
        senders, receivers, types = edges.T
        slots, size = receivers * TYPES + types, len(nodes)
        weights = 1 / torch.bincount(receivers, minlength=size)[receivers, None]

        def mean(messages: torch.Tensor) -> torch.Tensor:
            return (
                messages.new_zeros(size * TYPES, messages.shape[1])
                .index_add(0, slots, messages * weights)
                .view(size, -1)
            )

        gate_bias, candidate_bias = self.biases(mean(torch.ones_like(weights))).split([2 * HIDDEN, HIDDEN], dim=1)
        embedded = nn.functional.dropout(self.source(nodes), 0.5)
        states = self.input(torch.cat([embedded, self.position((positions + 1).clamp(max=51))], dim=1))
        for _ in range(LAYERS):
            reset, update = (self.gates(mean(states.index_select(0, senders))) + gate_bias).sigmoid().chunk(2, dim=1)
            candidate = self.candidate(mean((reset * states).index_select(0, senders))) + candidate_bias
            states = torch.lerp(states, candidate.relu(), update)
        return states

    def forward(self, pairs: list[dict[str, Any]]) -> torch.Tensor:
        counts = [len(pair["nodes"]) for pair in pairs]
        sizes, firsts = tensor(counts), [*accumulate(counts, initial=0)][:-1]
        edges = [(a + n, b + n, t) for pair, n in zip(pairs, firsts, strict=True) for a, b, t in pair["edges"]]
        nodes, positions = (tensor([x for pair in pairs for x in pair[key]]) for key in ("nodes", "positions"))
        states = self.encode(nodes, positions, tensor(edges))
        memory, keys = (pad_sequence(each.split(counts), True) for each in (states, self.keys(states)))
        padding = (torch.arange(memory.shape[1], device=DEVICE) >= sizes[:, None])[:, :, None]

        tokens = pad_sequence([torch.tensor([BOS, *pair["ids"], EOS]) for pair in pairs]).to(DEVICE)
        h1, c1, h2, c2 = self.start(memory.sum(1) / sizes[:, None]).tanh().chunk(4, dim=1)
        outputs = [states.new_zeros(len(pairs), DECODER)]
        for word in self.target(tokens[:-1]):
            h1, c1 = self.lower(torch.cat([word, outputs[-1]], dim=1), (h1, c1))
            h2, c2 = self.upper(h1, (h2, c2))
            attention = torch.bmm(keys, h2[:, :, None]).masked_fill(padding, -1e9).softmax(1)
            context = torch.bmm(attention.transpose(1, 2), memory)[:, 0]
            outputs.append(self.hidden(torch.cat([h2, context], dim=1)).tanh())
        logits = self.output(torch.cat(outputs[1:]))
        return nn.functional.cross_entropy(logits, tokens[1:].flatten(), ignore_index=0, reduction="sum") / len(pairs)


def main() -> None:
    data = json.loads(Path(sys.argv[1]).read_text())
    model = G2s(*data["sizes"]).to(DEVICE)
    optimizer = torch.optim.Adam(model.parameters(), 0.0003, fused=True)

    def work() -> int:
        for pairs in data["batches"]:
            optimizer.zero_grad()
            model(pairs).backward()
            nn.utils.clip_grad_value_(model.parameters(), 1.0)
            optimizer.step()
        wait_for_device()
        return sum(map(len, data["batches"]))

    take_turns(work)


if __name__ == "__main__":
    main()
