# Building, testing and the demo need only Go, a C compiler and make.

GO ?= go
SUFFIX := $(if $(filter darwin,$(shell $(GO) env GOOS)),dylib,so)
BUILD := $(GO) build -trimpath -ldflags '-s -w'

# The tools that lint, benchmarks and packaging need; make tools installs them here.
TOOLS ?= $(HOME)/.cache/sqlite-hmm/tools
PYTHON ?= $(TOOLS)/bin/python
GENERATOR := cmd/generate

.PHONY: build library test demo tools lint generate fuzz stress bench accuracy dist clean

build: library
	$(BUILD) -o dist/sqlite-hmm ./cmd/sqlite-hmm

library:
	$(BUILD) -buildmode=c-shared -o dist/hmm.$(SUFFIX) ./cmd/libhmm

test: build
	$(GO) test -timeout 30m ./...

demo:
	@$(GO) run ./examples/demo

tools:
	micromamba create --yes --quiet --prefix $(TOOLS) --channel conda-forge --file .ci/conda.txt

lint:
	test -z "$$(gofmt -l . | tee -a /dev/stderr)"
	$(GO) vet ./...
	$(GO) vet -tags purego ./...
	$(GO) vet -C $(GENERATOR) ./...
	$(TOOLS)/bin/golangci-lint run
	cd $(GENERATOR) && $(TOOLS)/bin/golangci-lint run
	$(TOOLS)/bin/ruff check .
	$(TOOLS)/bin/ruff format --check .
	$(TOOLS)/bin/mypy --config-file .mypy.ini

generate:
	$(GO) generate ./...

FUZZTIME ?= 1m
fuzz:
	for package in ext/instant ext/internal/jsontext ext/internal/sequence ext/internal/document cmd/sqlite-hmm/internal/tabular; do \
	  for target in $$($(GO) test -list '^Fuzz' ./$$package | grep '^Fuzz'); do \
	    $(GO) test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 100x ./$$package || exit 1; \
	  done; \
	done

stress: library
	HMM_STRESS=1 $(GO) test -count=1 -timeout 0 -p 1 -v -run '^TestStress' ./hmm ./ext ./ext/modeltest ./cmd/sqlite-hmm

bench: build
	$(PYTHON) cmd/bench/speed.py $(ONLY)

accuracy: library
	$(PYTHON) cmd/bench/accuracy.py

dist:
	cmd/package/dist.sh $(TOOLS)

clean:
	rm -rf dist
