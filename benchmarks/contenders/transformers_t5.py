"""T5-small in transformers and CTranslate2.

Usage: transformers_t5.py train|train-bfloat16 FILE_OF_BATCHES, or generate|ctranslate2 FILE_OF_PIECES
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer, T5ForConditionalGeneration
from turns import take_turns

NAME = "google-t5/t5-small"
BEAM, BATCH, LONGEST = 5, 32, 100
tokenizer = AutoTokenizer.from_pretrained(NAME)


def padded(rows: list[list[str | None]], filler: int = 0) -> torch.Tensor:
    ids = [[*tokenizer.convert_tokens_to_ids([piece for piece in row if piece]), 1] for row in rows]
    return pad_sequence(list(map(torch.tensor, ids)), True, filler)


def training(data: dict[str, Any], in_bfloat16: bool) -> Callable[[], int]:
    """As ours is by default: frozen embeddings, and the gradient's norm clipped."""
    model = T5ForConditionalGeneration.from_pretrained(NAME).train()
    model.shared.requires_grad_(False)
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.Adam(parameters, 0.00001, fused=True)

    def work() -> int:
        for pairs in data["batches"]:
            source, target = (
                padded([pair["source"] for pair in pairs]),
                padded([pair["target"] for pair in pairs], -100),
            )
            optimizer.zero_grad()
            with torch.autocast("cpu", torch.bfloat16, enabled=in_bfloat16):
                loss = model(source, attention_mask=source > 0, labels=target, use_cache=False).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimizer.step()
        return sum(map(len, data["batches"]))

    return work


def generating(rows: list[list[str | None]]) -> Callable[[], list[str]]:
    model = T5ForConditionalGeneration.from_pretrained(NAME).eval()

    def work() -> list[str]:
        order = sorted(range(len(rows)), key=lambda index: -len(rows[index]))
        texts: dict[int, str] = {}
        for start in range(0, len(order), BATCH):
            indices = order[start : start + BATCH]
            source = padded([rows[index] for index in indices])
            output = model.generate(source, attention_mask=source > 0, num_beams=BEAM, max_new_tokens=LONGEST)
            texts |= dict(zip(indices, tokenizer.batch_decode(output, skip_special_tokens=True), strict=True))
        return [texts[index] for index in range(len(rows))]

    return work


def with_ctranslate2(rows: list[list[str | None]]) -> Callable[[], list[str]]:
    import ctranslate2

    with TemporaryDirectory() as folder:
        ctranslate2.converters.TransformersConverter(NAME).convert(folder, force=True)
        model = ctranslate2.Translator(folder, compute_type="float32", intra_threads=torch.get_num_threads())

    def work() -> list[str]:
        sources = [[*filter(None, row), "</s>"] for row in rows]
        results = model.translate_batch(sources, max_batch_size=BATCH, beam_size=BEAM, max_decoding_length=LONGEST)
        return [tokenizer.convert_tokens_to_string(result.hypotheses[0]) for result in results]

    return work


if __name__ == "__main__":
    task, content = sys.argv[1], json.loads(Path(sys.argv[2]).read_text())
    if task.startswith("train"):
        take_turns(training(content, in_bfloat16=task.endswith("bfloat16")))
    else:
        take_turns(generating(content) if task == "generate" else with_ctranslate2(content))
