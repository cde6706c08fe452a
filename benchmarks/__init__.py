"""Speed and scale, measured side by side in one run. See docs/performance.md."""

import os

from sockeye_graph.system.threads import usable_cores

os.environ.setdefault("OMP_NUM_THREADS", str(usable_cores()))
