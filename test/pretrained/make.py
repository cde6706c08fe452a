"""Makes the tiny random T5s and BART here, and the figures that transformers gives for them and for real models.

Run it in the environment of benchmarks/requirements.txt. The texts are synthetic.
"""

import io
import json
from functools import partial
from pathlib import Path
from random import Random

import sentencepiece
import torch
from huggingface_hub import hf_hub_download
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoTokenizer, BartConfig, BartForConditionalGeneration, T5Config, T5ForConditionalGeneration

HERE = Path(__file__).parent
REAL = ("google-t5/t5-small", "google/flan-t5-small")
REAL_BART = "facebook/bart-base"
TINY = {
    "plain": {"num_layers": 3, "num_decoder_layers": 2, "d_kv": 8},
    "gated": {"num_layers": 2, "d_kv": 4, "feed_forward_proj": "gated-gelu", "tie_word_embeddings": False},
}
WORDS = """the boy girl teacher doctor dog cat pilot fox small old happy see help follow believe find call want need to
    does not them Ada Boris Chidi Dana Emil Farah person name :ARG0 :ARG1 :mod :op1 :polarity ( ) <H> <R> <T> . , -
    ABCDEFGHIJKLMNOPQRSTUVWXYZ abcdefghijklmnopqrstuvwxyz 0123456789"""
PAIRS = [
    ("translate English to German: The boy wants the girl to believe him.", "Der Junge will, dass sie ihm glaubt."),
    ("want :ARG0 boy", "the boy wants"),
    ("summarize: " + "the old pilot helps a small fox to find them . " * 14, "the pilot helps the fox . " * 8),
]
LOGITS, STEPS = 12, 16


def lines():
    random = Random(0)
    return (" ".join(random.choices(WORDS.split(), k=9)) for _ in range(500))


def tiny_pieces():
    model = io.BytesIO()
    ids = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1, "minloglevel": 2}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=lines(), model_writer=model, vocab_size=120, normalization_rule_name="identity", **ids
    )
    return model.getvalue()


def tiny_model(name):
    torch.manual_seed(0)
    sizes = {"vocab_size": 128, "d_model": 16, "d_ff": 24, "num_heads": 2, "decoder_start_token_id": 0}
    model = T5ForConditionalGeneration(T5Config(**sizes, **TINY[name]))
    if name == "gated":
        model.lm_head.weight = torch.nn.Parameter(torch.empty_like(model.lm_head.weight))
    for key, parameter in model.named_parameters():
        parameter.data.normal_(1 if "layer_norm" in key else 0, 1 if "relative" in key else 0.3)
    model.save_pretrained(HERE / name, max_shard_size="20KB" if name == "gated" else "1GB")
    (HERE / name / "generation_config.json").unlink()
    (HERE / name / "spiece.model").write_bytes(tiny_pieces())
    return model


def tiny_bart():
    torch.manual_seed(0)
    sizes = {"vocab_size": 320, "d_model": 16, "max_position_embeddings": 640, "encoder_layers": 3, "decoder_layers": 2}
    for stack in ("encoder", "decoder"):
        sizes |= {f"{stack}_attention_heads": 2, f"{stack}_ffn_dim": 24}
    model = BartForConditionalGeneration(BartConfig(**sizes, scale_embedding=True))
    for key, parameter in [*model.named_parameters(), ("bias", model.final_logits_bias)]:
        parameter.data.normal_(1 if "norm" in key and "weight" in key else 0, 0.3)
    model.final_logits_bias[0, 0] += 1
    model.save_pretrained(HERE / "bart")
    (HERE / "bart/generation_config.json").unlink()
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(lines(), 320, special_tokens=["<s>", "<pad>", "</s>", "<unk>"], show_progress=False)
    pieces.save_model(str(HERE / "bart"))
    return model


def t5_figures(model, pieces):
    processor = sentencepiece.SentencePieceProcessor(str(pieces))
    chosen = [1, *Random(0).sample(range(3, min(len(processor), 3000)), LOGITS - 1)]
    never = [0, 2, *range(len(processor), model.config.vocab_size)]
    return figures(model, lambda text: [*processor.encode(text), 1], processor.decode, chosen, never)


def bart_figures(model, name):
    tokenizer = AutoTokenizer.from_pretrained(name)
    chosen = [2, 0, *Random(0).sample(range(4, min(model.config.vocab_size, 3000)), LOGITS - 2)]
    search = {"num_beams": 1, "no_repeat_ngram_size": 0, "forced_bos_token_id": None, "forced_eos_token_id": None}
    model.generation_config.update(**search, early_stopping=False)
    decode = partial(tokenizer.decode, skip_special_tokens=True, clean_up_tokenization_spaces=False)
    return figures(model, lambda text: tokenizer.encode(f" {text.strip()}"), decode, chosen, [1, 3])


@torch.no_grad()
def figures(model, encode, decode, chosen, never):
    """For each pair: its ids, the logits of a few pieces at each step, and the greedy continuation."""
    rows = []
    for texts in PAIRS:
        source, target = (torch.tensor([encode(text)]) for text in texts)
        logits = model.eval()(source, labels=target).logits[0, :, chosen]
        greedy = model.generate(source, max_new_tokens=STEPS, do_sample=False, suppress_tokens=never)
        ids = {"source": source[0].tolist(), "target": target[0].tolist(), "greedy": decode(greedy[0, 1:].tolist())}
        rows.append({"texts": texts, **ids, "logits": logits.double().round(decimals=5).tolist()})
    return {"chosen": chosen, "pairs": rows}


if __name__ == "__main__":
    found = {name: t5_figures(tiny_model(name), HERE / name / "spiece.model") for name in TINY}
    for name in REAL:
        model = T5ForConditionalGeneration.from_pretrained(name)
        found[name] = t5_figures(model, hf_hub_download(name, "spiece.model"))
    found["bart"] = bart_figures(tiny_bart(), HERE / "bart")
    found[REAL_BART] = bart_figures(BartForConditionalGeneration.from_pretrained(REAL_BART), REAL_BART)
    (HERE / "figures.json").write_text(json.dumps(found, separators=(",", ":")) + "\n")
