"""A training run from start to end. MXNet is loaded only after the options and the data have been checked."""

import logging
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace

from ..errors import OptionError, TrainingError
from ..formats.corpus import Corpus
from ..model.folder import CodecFiles
from ..model.starting import check_params_file
from ..pictures.plots import check_picture_file
from ..pretrained.checkpoint import Checkpoint
from ..system.files import Inputs
from ..system.runtime import load_mxnet, require_mxnet
from ..system.threads import planned_threads
from .history import read_history
from .preparation import PreparedData, prepare, prepare_again
from .run_folder import RunFolder
from .settings import TRAINING, VALIDATION, TrainSettings

logger = logging.getLogger(__name__)


def run(settings: TrainSettings, corpora: Mapping[str, Corpus]) -> None:
    require_mxnet()
    if settings.plot_curves:
        check_picture_file(settings.plot_curves)
        settings.inputs.protect(settings.plot_curves)
    with planned_threads(settings.is_large), ExitStack() as stack:
        workers = None
        if settings.is_distributed:
            load_mxnet()
            from .workers import Workers

            workers = Workers(settings.kvstore, settings.worker_timeout)
        folder = RunFolder(stack.enter_context(tempfile.TemporaryDirectory()) if settings.dry_run else settings.output)
        is_leader = workers is None or workers.rank == 0
        checkpoint = None
        if is_leader:
            stack.enter_context(folder.locked())
            checkpoint = _ready(folder, settings, corpora)
        if workers:
            workers.wait_for_leader()
            if not is_leader:  # it reads the leader's data, but must have been started on the same
                folder.check_same_options(settings.lasting)
                _check_same_data(folder, corpora)

        if folder.has_started and not folder.state.exists():
            logger.info("Training in %s has already finished.", folder.path)
        else:
            load_mxnet()
            from .session import fit

            fit(settings, PreparedData(folder.data), folder, checkpoint, workers)
        if workers:
            workers.sum([0])  # the others may still be reading the folder
        if is_leader and not settings.dry_run:
            _conclude(folder)


def _digests(corpora: Mapping[str, Corpus]) -> dict[str, str]:
    """The annotations have keys of their own, as older runs saved no hash of them."""
    digests = {name: corpus.digest() for name, corpus in corpora.items()}
    return digests | {f"{name}/annotations": corpus.annotations_digest() for name, corpus in corpora.items()}


def _check_same_data(folder: RunFolder, corpora: Mapping[str, Corpus]) -> None:
    if folder.is_before_typed_values and any(corpus.is_hashed_as_read for corpus in corpora.values()):
        logger.warning("%s began in an earlier release, so its tables cannot be compared with these", folder.path)
        corpora = {name: corpus for name, corpus in corpora.items() if not corpus.is_hashed_as_read}
    folder.check_same_data(_digests(corpora))


def _ready(folder: RunFolder, settings: TrainSettings, corpora: Mapping[str, Corpus]) -> Checkpoint | None:
    """Leaves the folder with this run's prepared data, unless it has finished. Returns any weights to start from."""
    folder.protect(settings.inputs)
    if folder.has_started and not settings.overwrite_output:
        _resume(folder, settings, corpora)
        return None
    checkpoint = Checkpoint(settings.data.pretrained) if settings.data.pretrained else None
    if checkpoint and checkpoint.architecture != settings.flags["encoder"]:
        raise OptionError(f"{checkpoint.name} is a {checkpoint.architecture}, and the options ask for another encoder")
    folder.protect(Inputs(checkpoint.files if checkpoint else ()))
    with folder.staging() as staged:
        prepare(settings.data, corpora[TRAINING], corpora[VALIDATION], checkpoint, staged)
        if settings.params:
            check_params_file(settings.params, PreparedData(staged))
        if folder.has_started:
            load_mxnet()
            from .session import rehearse

            rehearse(settings, PreparedData(staged), checkpoint)
        folder.begin(staged, settings.lasting, _digests(corpora), settings.inputs)
    return checkpoint


def _resume(folder: RunFolder, settings: TrainSettings, corpora: Mapping[str, Corpus]) -> None:
    """A run that a limit ended has no prepared data left, and gets it again from the corpora."""
    folder.check_same_options(settings.lasting)
    if folder.data.exists() or not folder.state.exists():
        _check_same_data(folder, corpora)
        return
    known, data = CodecFiles(folder.path), settings.data
    if not known.info.statistics:  # it began in format 1 or 2
        data = replace(data, graph_parts=False, shares_encodings=False)
    with folder.staging() as staged:
        prepare_again(data, corpora[TRAINING], corpora[VALIDATION], known, staged)
        _check_same_data(folder, corpora)
        folder.keep_data(staged)


def _conclude(folder: RunFolder) -> None:
    folder.drop_data()
    history = read_history(folder.path)
    if history and history[-1].get("diverged"):
        raise TrainingError(
            f"training diverged: validation perplexity reached {history[-1]['perplexity-val']:.4g} (NaN or beyond "
            f"chance). {folder.path} keeps the best model until then; try a lower --initial-learning-rate"
        )
