"""sockeye-graph-serve"""

import logging
import os
import socket
from contextlib import ExitStack, suppress

from ..errors import OptionError, SetupError
from .command import Arguments, command, set_verbosity
from .flags.translation import parse_serve

logger = logging.getLogger(__name__)

TOKEN = "SOCKEYE_GRAPH_TOKEN"
_GRACE = 10  # seconds, for the requests that are under way at SIGTERM


@command
def main(argv: Arguments) -> None:
    settings, host, port = parse_serve(argv)
    try:
        import uvicorn

        from ..service.app import create_app
        from ..service.guard import PatientProtocol, is_loopback
        from ..service.models import Models
    except ImportError:
        raise SetupError("serving needs the extra `serve`; install it with: pip install fastapi uvicorn") from None
    token = os.environ.get(TOKEN)
    if not token and not is_loopback(host):
        raise OptionError(f"--host {host} is open to other machines, so it needs a token; set {TOKEN}")
    set_verbosity(settings.quiet)
    with ExitStack() as stack:
        app = create_app(Models(settings, stack), token)
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = stack.enter_context(socket.create_server((host, port), family=family))
        logger.info("Serving on http://%s:%d", f"[{host}]" if ":" in host else host, listener.getsockname()[1])
        with suppress(KeyboardInterrupt):  # uvicorn raises the signal again, once it has stopped
            uvicorn.Server(
                uvicorn.Config(app, http=PatientProtocol, log_level="warning", timeout_graceful_shutdown=_GRACE)
            ).run([listener])
