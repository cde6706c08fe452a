"""sockeye-graph-serve"""

import logging
import os
import socket
from contextlib import ExitStack, suppress

from ..errors import OptionError, SetupError
from ..inference.generating import Generator
from ..options.translation import parse_serve
from ..system.threads import planned_threads
from .batches import open_models
from .command import Arguments, command

logger = logging.getLogger(__name__)

TOKEN = "SOCKEYE_GRAPH_TOKEN"


@command
def main(argv: Arguments) -> None:
    settings, host, port = parse_serve(argv)
    try:
        import uvicorn

        from ..service.app import create_app, is_loopback
    except ImportError:
        raise SetupError("serving needs the extra `serve`; install it with: pip install fastapi uvicorn") from None
    token = os.environ.get(TOKEN)
    if not token and not is_loopback(host):
        raise OptionError(f"--host {host} is open to other machines, so it needs a token; set {TOKEN}")
    folders = open_models(settings)
    with planned_threads(folders[0].is_large), ExitStack() as stack:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = stack.enter_context(socket.create_server((host, port), family=family))
        generator = Generator.load(folders, settings.devices, settings.search, stack)
        app = create_app(generator, settings.reading_for(folders[0]), token, is_loopback(host))
        logger.info("Serving on http://%s:%d", f"[{host}]" if ":" in host else host, listener.getsockname()[1])
        with suppress(KeyboardInterrupt):  # uvicorn raises the signal again, once it has answered all requests
            uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
