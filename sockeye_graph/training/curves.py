"""Learning curves for TensorBoard, where tensorboardX is installed."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

from sockeye import constants as C

from ..system.files import whole_file

EVENTS_PATH = Path(C.TENSORBOARD_NAME, "events.out.tfevents.sockeye-graph")


def write_curves(history: Sequence[Mapping[str, float]], start: float, folder: Path) -> None:
    """Writes the whole history anew, so that a resumed run has each checkpoint once."""
    if not find_spec("tensorboardX"):
        return
    from tensorboardX.proto.event_pb2 import Event
    from tensorboardX.proto.summary_pb2 import Summary
    from tensorboardX.record_writer import RecordWriter

    events = [Event(wall_time=start, file_version="brain.Event:2")]
    for checkpoint, metrics in enumerate(history, 1):
        values = [Summary.Value(tag=name, simple_value=float(value)) for name, value in sorted(metrics.items())]
        events.append(Event(wall_time=start + metrics["time-elapsed"], step=checkpoint, summary=Summary(value=values)))
    (folder / EVENTS_PATH).parent.mkdir(exist_ok=True)
    with whole_file(folder / EVENTS_PATH) as partial:
        writer = RecordWriter(str(partial))
        try:
            for event in events:
                writer.write(event.SerializeToString())
        finally:
            writer.close()
