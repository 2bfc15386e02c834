PYTHON ?= python3
CORPUS ?= ../shared/corpus
BIN := .venv/bin
# torch has its own environment: spaCy imports it wherever it is installed, which slows every start.
TRAIN_BIN := .venv-train/bin
NEEDS_MORE := browser or parser or tools or torch

.PHONY: serve test test-all lint train accuracy bench proof

serve: .venv/base
	$(BIN)/copydesk serve

test: .venv/test
	$(BIN)/pytest -m "not ($(NEEDS_MORE))"

# Needs the programs that .ci/run installs.
test-all: .venv/dev .venv-train/ready
	$(BIN)/pytest -m "not torch"
	$(TRAIN_BIN)/pytest -m torch

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Fine-tuning is quicker when the C library keeps freed memory, and oneDNN its kernels for every shape of batch.
train: export MALLOC_MMAP_THRESHOLD_ = 4000000000
train: export MALLOC_TRIM_THRESHOLD_ = 8000000000
train: export ONEDNN_PRIMITIVE_CACHE_CAPACITY = 4096
# The folds run side by side, each on one core.
train: export OPENBLAS_NUM_THREADS = 1
train: .venv-train/ready
	$(TRAIN_BIN)/copydesk train news --data $(CORPUS)/train $(CORPUS)/cmu $(CORPUS)/fakedes --output models --work build/stages

accuracy: SPLICED = $(patsubst %,$(CORPUS)/test/%.jsonl.xz,real_news mirrors_test hart_news xsum)
accuracy: .venv/base
	$(BIN)/python benchmarks/accuracy.py $(CORPUS) --output build/accuracy
	$(BIN)/python benchmarks/robustness.py $(SPLICED)
	$(BIN)/python benchmarks/passages.py $(SPLICED)

bench: .venv/test .venv-train/ready
	$(BIN)/python benchmarks/speed.py $(wildcard $(CORPUS)/test) --peer-python $(TRAIN_BIN)/python

proof: .venv/dev
	$(BIN)/python benchmarks/load.py
	$(BIN)/python benchmarks/load.py --batch 100
	$(BIN)/python benchmarks/soak.py
	$(BIN)/python benchmarks/rolling_restart.py

%/bin/pip:
	$(PYTHON) -m venv $*

.venv/base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/test .venv/dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$(@F)]"
	touch $@

.venv-train/ready: pyproject.toml | $(TRAIN_BIN)/pip
	$(TRAIN_BIN)/pip install --quiet --editable ".[train,test]" "transformers[serving]" $(TORCH)
	touch $@
