"""A Sockeye model whose encoder and decoder take the form that suits its device. Both forms run on either."""

from typing import Any

from sockeye.model import SockeyeModel

from ..system import gpus
from .pretrained import PretrainedDecoder


class DeviceForm(SockeyeModel):
    """Comes before one of Sockeye's models among a class's bases."""

    def __init__(self, device: Any, *arguments: Any, **keywords: Any) -> None:
        self.on_gpu = gpus.is_gpu(device)
        super().__init__(*arguments, **keywords)

    def split_source(self, source: Any) -> tuple[Any, dict[str, Any]]:
        factors, for_encoder = super().split_source(source)
        return factors, for_encoder and for_encoder | {"on_gpu": self.on_gpu}

    def _create_decoder(self) -> Any:
        decoder = super()._create_decoder()
        if isinstance(decoder, PretrainedDecoder):
            return type(decoder)(self.config.config_decoder, decoder.stack.layers.prefix, self.on_gpu)
        return decoder
