"""sockeye-graph-demo"""

import shlex
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from ..errors import TrainingError
from ..evaluation.sentences import read_sentences
from ..system.files import open_output
from . import train, translate
from .command import Arguments, command
from .flags.parser import Parser
from .synthetic import generate, to_bank

SEED = 1
SPLITS = {"train": 2000, "dev": 100, "test": 200}
TRAINING = (
    "--num-layers 4:1 --num-embed 48 --graph-num-hidden 64 --rnn-num-hidden 96 --batch-size 32 --max-num-epochs 10"
)
TUNING = "--embed-dropout 0 --rnn-decoder-hidden-dropout 0 --initial-learning-rate 0.004 --use-cpu"
SHOWN = 5


def build_parser() -> Parser:
    parser = Parser("demo", "Train a small model on a synthetic AMR corpus, and generate text from unseen graphs.")
    parser.add_argument("--output", "-o", metavar="DIR", help="Keep the corpus, the model and its output there.")
    return parser


@command
def main(argv: Arguments) -> None:
    output = build_parser().parse_args(argv).output
    with ExitStack() as stack:
        folder = Path(output or stack.enter_context(tempfile.TemporaryDirectory(prefix="sockeye-graph-demo-")))
        _demonstrate(folder)


def _demonstrate(folder: Path) -> None:
    from ..evaluation.metrics import evaluate

    folder.mkdir(parents=True, exist_ok=True)
    entries = generate(sum(SPLITS.values()), SEED)
    banks, splits = {}, {}
    for name, size in SPLITS.items():
        splits[name], entries = entries[:size], entries[size:]
        banks[name] = folder / f"synthetic-{name}.amr"
        with open_output(banks[name]) as bank:
            bank.writelines(to_bank(splits[name], name))
    print(f"Wrote a synthetic AMR corpus to {folder}.", flush=True)

    model, generated = folder / "model", folder / "synthetic-test.out"
    _run(
        "train", train.main, "-s", banks["train"], "-vs", banks["dev"], "-o", model, *TRAINING.split(), *TUNING.split()
    )
    _run("translate", translate.main, "-m", model, "-i", banks["test"], "-o", generated, "--use-cpu")

    sentences = read_sentences(generated)
    for entry, sentence in zip(splits["test"][:SHOWN], sentences, strict=False):
        print(f"\n{entry.amr}\n  -> {sentence}")
    bleu = evaluate(sentences, [entry.sentence for entry in splits["test"]]).bleu
    print(f"\nBLEU on the held-out synthetic graphs: {bleu:.1f}")


def _run(name: str, main: Callable[..., int], *arguments: object) -> None:
    words = list(map(str, arguments))
    print(f"\n$ sockeye-graph-{name} {shlex.join(words)}", file=sys.stderr, flush=True)
    if main(words):
        raise TrainingError(f"sockeye-graph-{name} did not finish")
