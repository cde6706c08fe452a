import subprocess
import sys


def test_the_core_loads_nothing_of_facts_to_text():
    modules = "encoders.registry", "training.run", "search.ensemble", "training.session", "evaluation.report"
    code = "".join(f"import sockeye_graph.{module}; " for module in ("decoders.registration", *modules))
    loaded = subprocess.check_output(
        [sys.executable, "-c", f"{code}import sys; print(*sys.modules)"], text=True
    ).split()
    assert not [name for name in loaded if name.startswith(("sockeye_graph.facts", "sockeye_graph.cli"))]
