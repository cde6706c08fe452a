"""Usage: python -m benchmarks [NAME ...], on an idle machine, with SOCKEYE_GRAPH_DATA set."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from sockeye_graph.evaluation.tables import table
from sockeye_graph.pretrained.t5 import SMALL

from . import encoders, growth, inputs, models, service, wording
from .measuring import Row, Setting

BENCHMARKS = {
    "triples": models.triples,
    "g2s": models.g2s,
    "t5-training": models.t5_training,
    "bart-training": models.bart_training,
    "g2s-run": models.g2s_run,
    "t5-run": models.t5_run,
    "low-rank-memory": models.low_rank_memory,
    "encoders": encoders.efficiency,
    "wording": wording.applying,
    "drafting": wording.drafting,
    "first-text": service.first_text,
    "t5-search": models.t5_search,
    "bart-search": models.bart_search,
    "meaning": models.meaning,
    "batching": models.batching,
    "serving": service.serving,
    "serving-memory": service.serving_memory,
    "preparing": inputs.preparing,
    "knowledge-graph": service.knowledge_graph,
    "large-corpus": inputs.large_corpus,
    "scaling": encoders.scaling,
    "growth": growth.growth,
    "starting": inputs.starting,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Prints medians, measured side by side.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"Any of {', '.join(BENCHMARKS)}. Default: all.")
    parser.add_argument(
        "--data", type=Path, default=os.environ.get("SOCKEYE_GRAPH_DATA"), help="The folder of corpora."
    )
    parser.add_argument("--rounds", type=int, default=5, help="Timings for each median, at least 2. Default: 5.")
    parser.add_argument("--peers", default=".venv-peers/bin/python", metavar="PYTHON", help="One that has PyTorch.")
    parser.add_argument("--t5", default=SMALL, metavar="NAME", help="T5-small, or a folder that holds it.")
    args = parser.parse_args()
    if not args.data or args.rounds < 2 or set(args.names) - set(BENCHMARKS):
        parser.error("give --data or set SOCKEYE_GRAPH_DATA, at least 2 rounds, and only names that --help lists")
    rows: list[Row] = []
    for name in args.names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as scratch:
            for row in BENCHMARKS[name](Setting(args.data, Path(scratch), args.rounds, args.peers, args.t5)):
                print(f"{row.what}: {row.measured} ({row.beside})", file=sys.stderr, flush=True)
                rows.append(row)
    print(table(Row._fields, rows))
    print(f"\nThreads: {os.environ['OMP_NUM_THREADS']}")


if __name__ == "__main__":
    main()
