"""T5 or BART in transformers and CTranslate2.

Usage: transformers_peer.py MODEL TASK
The task is train|train-low-rank BATCHES, generate|ctranslate2 PIECES WEIGHTS, or judge PAIRS.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from peft import LoraConfig, get_peft_model
from torch.nn.utils.rnn import pad_sequence
from torch_device import DEVICE, wait_for_device
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, GenerationConfig
from turns import take_turns

NAME = sys.argv.pop(1)
BEAM, BATCH, LONGEST = 5, 32, 100
tokenizer = AutoTokenizer.from_pretrained(NAME)
PAD = tokenizer.pad_token_id


def their_pieces(row: list[str | None]) -> list[str]:
    return [*("<s>" if piece == "<start>" else piece for piece in row if piece), "</s>"]


def text_of(ids: Any) -> str:
    return tokenizer.decode(ids, skip_special_tokens=True).strip()


def padded(rows: list[list[str | None]], filler: int = PAD) -> torch.Tensor:
    ids = [tokenizer.convert_tokens_to_ids(their_pieces(row)) for row in rows]
    return pad_sequence(list(map(torch.tensor, ids)), True, filler).to(DEVICE)


def training(data: dict[str, Any], is_low_rank: bool) -> Callable[[], int]:
    """With frozen embeddings, and the gradient's norm clipped."""
    model = AutoModelForSeq2SeqLM.from_pretrained(NAME).to(DEVICE).train()
    model.get_input_embeddings().requires_grad_(False)
    if is_low_rank:
        model = get_peft_model(model, LoraConfig(r=16, target_modules="all-linear"))
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.Adam(parameters, 0.00001, fused=True)

    def work() -> int:
        for pairs in data["batches"]:
            source, target = (
                padded([pair["source"] for pair in pairs]),
                padded([pair["target"] for pair in pairs], -100),
            )
            optimizer.zero_grad()
            loss = model(input_ids=source, attention_mask=source != PAD, labels=target, use_cache=False).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimizer.step()
        wait_for_device()
        return sum(map(len, data["batches"]))

    return work


def tuned() -> Any:
    """It has none of its config's rules for a search, which BART has for summaries."""
    model = AutoModelForSeq2SeqLM.from_pretrained(NAME).to(DEVICE).eval()
    weights = {name: torch.tensor(array) for name, array in np.load(sys.argv[3]).items()}
    assert not model.base_model.load_state_dict(weights, strict=False).unexpected_keys
    special = "pad_token_id", "eos_token_id", "decoder_start_token_id"
    model.generation_config = GenerationConfig(**{name: getattr(model.config, name) for name in special})
    return model


def judging(pairs: list[list[str]]) -> Callable[[], list[float]]:
    model = AutoModelForSeq2SeqLM.from_pretrained(NAME).to(DEVICE).eval()
    answers = [tokenizer(answer).input_ids[0] for answer in ("entailment", "neutral", "contradiction")]

    @torch.inference_mode()
    def work() -> list[float]:
        rows = tokenizer([f"mnli hypothesis: {claim} premise: {premise}" for premise, claim in pairs]).input_ids
        order, chances = sorted(range(len(rows)), key=lambda index: len(rows[index])), torch.zeros(len(rows))
        for start in range(0, len(order), BATCH):
            indices = order[start : start + BATCH]
            source = pad_sequence([torch.tensor(rows[index]) for index in indices], True).to(DEVICE)
            output = model(source, source > 0, decoder_input_ids=source[:, :1] * 0, use_cache=False)
            chances[indices] = output.logits[:, 0, answers].softmax(1)[:, 0].cpu()
        return chances.tolist()

    return work


def generating(rows: list[list[str | None]]) -> Callable[[], list[str]]:
    model = tuned()

    def work() -> list[str]:
        order = sorted(range(len(rows)), key=lambda index: -len(rows[index]))
        texts: dict[int, str] = {}
        for start in range(0, len(order), BATCH):
            indices = order[start : start + BATCH]
            source = padded([rows[index] for index in indices])
            output = model.generate(source, attention_mask=source != PAD, num_beams=BEAM, max_new_tokens=LONGEST)
            texts |= dict(zip(indices, map(text_of, output), strict=True))
        return [texts[index] for index in range(len(rows))]

    return work


def with_ctranslate2(rows: list[list[str | None]]) -> Callable[[], list[str]]:
    import ctranslate2

    with TemporaryDirectory() as folder:
        for part in (tuned(), tokenizer):
            part.save_pretrained(f"{folder}/tuned")
        ctranslate2.converters.TransformersConverter(f"{folder}/tuned").convert(folder := f"{folder}/converted")
        model = ctranslate2.Translator(folder, DEVICE, compute_type="float32", intra_threads=torch.get_num_threads())

    def work() -> list[str]:
        sources = list(map(their_pieces, rows))
        results = model.translate_batch(sources, max_batch_size=BATCH, beam_size=BEAM, max_decoding_length=LONGEST)
        return [text_of(tokenizer.convert_tokens_to_ids(result.hypotheses[0])) for result in results]

    return work


if __name__ == "__main__":
    task, content = sys.argv[1], json.loads(Path(sys.argv[2]).read_text())
    if task.startswith("train"):
        take_turns(training(content, is_low_rank=task.endswith("low-rank")))
    elif task == "judge":
        take_turns(judging(content))
    else:
        take_turns(generating(content) if task == "generate" else with_ctranslate2(content))
