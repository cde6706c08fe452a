"""From graphs to text. Only `sockeye/` needs MXNet in order to be imported."""
