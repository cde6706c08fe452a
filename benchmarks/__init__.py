"""Speed and scale, measured side by side in one run. See docs/performance.md."""

from sockeye_graph.system.threads import plan_threads

plan_threads(is_large=True)
