"""Speed and scale, measured side by side in one run. See docs/performance.md."""
