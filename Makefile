# Each target sets up what it needs in $(VENV).
VENV ?= .venv
GPU_VENV ?= .venv-gpu
EDITABLE ?= --editable
# One that MXNet runs on, or else a newer one.
PYTHON ?= $(shell for last in 13 99; do for p in python3 python3.12 python3.11 python3.10; do \
	$$p -c "import sys; sys.exit(not (3, 10) <= sys.version_info < (3, $$last))" 2>/dev/null && echo $$p && exit; done; done)
BIN = $(VENV)/bin
PIP_INSTALL = pip install --quiet --constraint requirements.txt $(EDITABLE)
PYTEST = $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal
SOURCES = setup.py requirements.txt $(wildcard patches/*.patch)

.PHONY: demo test test-all test-gpu lint benchmark install install-gpu

demo: install
	$(BIN)/sockeye-graph-demo

test: $(VENV)/.developing
	$(PYTEST) -m 'not slow'

test-all: $(VENV)/.developing
	$(PYTEST)

# After `make install-gpu`, or with GPU_VENV set to another MXNet's environment.
# The self-test fails where there is no GPU, which the tests would not.
test-gpu:
	$(GPU_VENV)/bin/pip install --quiet --constraint requirements.txt hypothesis pytest pytest-xdist
	$(GPU_VENV)/bin/sockeye-graph-train --self-test --device-ids 0
	$(GPU_VENV)/bin/pytest --numprocesses 4 -m gpu $(shell grep -rl 'mark\.gpu' test --include '*.py')

lint: $(VENV)/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	! $(BIN)/radon cc --min D sockeye_graph | grep .
	$(BIN)/shellcheck --external-sources recipes/*.sh .ci/run

benchmark: $(VENV)/.developing .venv-peers/.installed
	$(BIN)/python -m benchmarks

# What the benchmarks compare us with.
.venv-peers/.installed: benchmarks/requirements.txt | .venv-peers/bin/pip
	.venv-peers/bin/pip install --quiet --requirement $<
	touch $@

install: $(VENV)/.installed

# An environment of its own, as the two builds of MXNet cannot share one.
install-gpu: | $(GPU_VENV)/bin/pip
	SOCKEYE_GRAPH_MXNET=gpu $(GPU_VENV)/bin/$(PIP_INSTALL) .

$(VENV)/.installed: $(SOURCES) | $(BIN)/pip
	$(BIN)/$(PIP_INSTALL) .
	touch $@

$(VENV)/.developing: $(SOURCES) | $(BIN)/pip
	$(BIN)/$(PIP_INSTALL) '.[dev,graphml,parquet,parser,pictures,serve,tensorboard]'
	touch $@ $(VENV)/.installed

%/bin/pip:
	$(or $(PYTHON),$(error Python 3.10 or later is needed; name it with PYTHON=...)) -m venv $*
