GO ?= go
DATA ?= ../shared/data
FUZZTIME ?= 20s
PREFIX ?= $(HOME)/.local
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

.PHONY: build demo test test-alsa lint generate race fuzz install dist clean

build: ## put tutti and its plugins in bin/
	$(GO) build -trimpath -ldflags='-s -w' -o bin/ ./host/cmd/... ./plugins/...

demo: build ## replay an example tune into the dashboard
	bin/tutti live --replay examples/tunes/minuet.mid

test: build ## run the tests
	DATA=$(DATA) $(GO) test ./...

test-alsa: build ## test live MIDI on a real kernel under qemu; see docs/midi.md
	.ci/fetch-kernel
	CI=true $(GO) test -count=1 -v -run RealKernel ./host/internal/ports

lint: ## check the source; needs golangci-lint, Node.js, ruff and mypy
	$(GO) vet ./...
	golangci-lint run
	cd host/internal/web && npm ci --no-audit --no-fund --loglevel=error && npm run lint
	ruff check --no-cache host/sdk/python examples/plugins
	ruff format --no-cache --check host/sdk/python examples/plugins
	set -e; for plugin in examples/plugins/*/plugin.py; do \
		mypy --strict --ignore-missing-imports --no-site-packages "$$(dirname "$$plugin")"; \
	done

race: build ## run the tests under the race detector
	DATA=$(DATA) $(GO) test -race -timeout 30m ./...

fuzz: ## run every fuzz target for FUZZTIME
	@set -e; grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ name; do \
		$(GO) test "$$(dirname "$$file")" -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME); \
	done

generate: ## rewrite the protocol's code; needs protoc, protoc-gen-go and protoc-gen-go-grpc
	$(GO) generate ./...

install: build ## copy the executables to PREFIX/bin
	mkdir -p "$(PREFIX)/bin"
	install bin/tutti* "$(PREFIX)/bin"

dist: ## write an archive for each of PLATFORMS to dist/
	$(GO) run ./host/internal/dist dist $(PLATFORMS)

clean:
	rm -rf bin dist
