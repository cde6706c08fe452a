"""Attention heat maps and learning curves, through matplotlib."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..errors import OptionError, SetupError
from ..system.files import PathLike, whole_file
from ..system.labels import in_picture

_FORMATS = ("png", "svg", "pdf")
_CELL = 0.28  # inches
_LARGEST = 60  # inches; cells shrink to keep within it


def check_picture_file(path: PathLike) -> None:
    """Fails now, and not after an hour of training, if the picture could not be drawn."""
    if Path(path).suffix[1:] not in _FORMATS:
        raise OptionError(f"{path}: a picture's name must end in {', '.join('.' + name for name in _FORMATS)}")
    _figure(1, 1)


def plot_attention(attention: Any, words: Sequence[str], nodes: Sequence[str], path: PathLike) -> None:
    cell = min(_CELL, _LARGEST / max(len(words), len(nodes)))
    figure = _figure(cell * len(nodes), cell * len(words))
    axes = figure.add_axes((0, 0, 1, 1))
    image = axes.imshow(attention, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    text = {"parse_math": False, "fontsize": 10 * cell / _CELL}  # a label may hold dollars and backslashes
    axes.set_xticks(range(len(nodes)), list(map(in_picture, nodes)), rotation=90, **text)
    axes.set_yticks(range(len(words)), list(map(in_picture, words)), **text)
    axes.xaxis.tick_top()
    figure.colorbar(image, cax=figure.add_axes((1 + 0.5 / len(nodes), 0, 0.5 / len(nodes), 1)), label="attention")
    _save(figure, path)


def plot_learning_curves(history: Sequence[Mapping[str, float]], path: PathLike) -> None:
    panels = [("perplexity", 1, {"perplexity-train": "training", "perplexity-val": "validation"})]
    if "bleu-val" in history[-1]:
        panels.append(("validation score", 100, {"bleu-val": "BLEU", "chrf-val": "chrF++"}))
    figure = _figure(5.5 * len(panels), 3.5)
    for axes, (title, factor, curves) in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        for name, label in curves.items():
            axes.plot(range(1, len(history) + 1), [factor * row[name] for row in history], marker=".", label=label)
        axes.set(xlabel="checkpoint", ylabel=title, yscale="log" if title == "perplexity" else "linear")
        axes.xaxis.get_major_locator().set_params(integer=True)
        axes.grid(alpha=0.3, which="both")
        axes.legend()
    _save(figure, path)


def plot_lines(
    lines: Sequence[tuple[str, Sequence[Any], Sequence[float]]], x: str, y: str, path: PathLike, is_log: bool = False
) -> None:
    """Each line is its name, its x values and its y values. Lines of one name look alike."""
    figure, names = _figure(6.5, 4), list(dict.fromkeys(name for name, _, _ in lines))
    axes, handles = figure.subplots(), {}
    for name, xs, ys in lines:
        round_, colour = divmod(names.index(name), 10)
        [handles[name]] = axes.plot(xs, ys, color=f"C{colour}", marker=".", linestyle=("-", "--", ":")[round_ % 3])
    axes.set(xlabel=x, ylabel=y, yscale="log" if is_log else "linear")
    if is_log:
        axes.xaxis.get_major_locator().set_params(integer=True)
    axes.grid(alpha=0.3, which="both")
    axes.legend(handles.values(), map(in_picture, handles), loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    _save(figure, path)


def _figure(width: float, height: float) -> Any:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise SetupError("plots need matplotlib; install it with: pip install matplotlib") from None
    return Figure((width, height))


def _save(figure: Any, path: PathLike) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with whole_file(path) as partial, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a character that the font lacks is drawn as a box
        figure.savefig(partial, format=Path(path).suffix[1:], bbox_inches="tight", dpi=110)
