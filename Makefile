GO ?= go
DATA ?= ../shared/data
PEERS ?= $(HOME)/.cache/tutti/peers
FUZZTIME ?= 20s
PREFIX ?= $(HOME)/.local
PLATFORMS ?= linux/amd64 linux/amd64/static linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
# One setting for building, testing and linting, so that they share what is compiled.
export GOFLAGS := $(shell $(GO) env GOFLAGS) -trimpath

# go.mod keeps the other programs out of ./...
PACKAGES = ./... ./datasets ./examples/library ./examples/plugins/tutti-hello-go ./examples/tunes \
	./host/internal/dist

# Tests of each bundled model that are quick enough to emulate.
INFERENCE_TESTS = Playing|ARepeatIsPredicted|ASessionAllocatesNothing|ExercisesAreRejected|NotesFollowTempoLoudnessAndMode|MemoryOffScoresEachStepAlone|FrameSizeChangesNoAnswer

# Tests of a library's vector code. They also run on a processor that has AVX but not AVX2.
VECTOR_PACKAGES = ./host/audio ./host/features ./models/nn
VECTOR_TESTS = ResamplingKeeps|TestFormats$$|TestFLAC|PowerSpectrum|MelMatches|Float16

# What runs under wine: the tests of what differs on Windows, and the command scripts but for the slow ones that train.
WINDOWS_PACKAGES = ./host/cmd/tutti ./host/internal/ports ./host/internal/record ./host/internal/supervisor \
	./host/safefile $(addprefix ./plugins/tutti-,chord melody region style)
WINDOWS_TESTS = Scripts$$|Commands$$|WinMM|OnlyItsHost|OpenElsewhere|ClosedPipe
WINDOWS_SKIPPED ?= Commands/^(train|genres|manifest|own|network)$$

.PHONY: build demo test test-alsa test-windows lint generate cross bench baselines check-data data-lists models \
	race fuzz install dist clean

build: ## put tutti and its plugins in bin/
	$(GO) build -ldflags='-s -w' -o bin/ ./host/cmd/... ./plugins/...

demo: build ## replay an example tune into the dashboard
	bin/tutti live --replay examples/tunes/greensleeves.mid

test: build ## run the tests
	DATA=$(DATA) $(GO) test -vet=off $(PACKAGES)

test-alsa: build ## test live MIDI on a real kernel under qemu; see docs/install.md
	.ci/fetch-kernel
	CI=true $(GO) test -count=1 -v -run RealKernel ./host/internal/ports

test-windows: export GOOS = windows
test-windows: export GOARCH = amd64
test-windows: ## test the Windows build; needs wine and MinGW
	$(GO) build -ldflags='-s -w' -o bin/windows/ ./host/cmd/... ./plugins/...
	PREBUILT=bin/windows .ci/with-wine $(GO) test -exec wine -vet=off -count=1 -timeout 30m \
		-run '$(WINDOWS_TESTS)' -skip '$(WINDOWS_SKIPPED)' $(WINDOWS_PACKAGES)

lint: ## check the source; needs golangci-lint, Node.js, ruff and mypy
	$(GO) vet $(PACKAGES)
	golangci-lint run $(PACKAGES)
	cd host/internal/web && npm ci --no-audit --no-fund --loglevel=error && npm run lint
	ruff check --no-cache .
	ruff format --no-cache --check .
	set -e; for plugin in examples/plugins/*/plugin.py examples/bench/bench.py; do \
		mypy --strict --ignore-missing-imports --no-site-packages "$$(dirname "$$plugin")"; \
	done

cross: ## vet for macOS and Windows, and test vector code on other processors; needs qemu-user
	GOOS=darwin GOARCH=arm64 $(GO) vet -gcflags='all=-N -l' $(PACKAGES) # unoptimised, since nothing runs it
	GOOS=windows GOARCH=amd64 $(GO) vet $(PACKAGES)
	GOOS=linux GOARCH=arm64 $(GO) test -vet=off -exec qemu-aarch64 ./models/nn/...
	GOOS=linux GOARCH=arm64 $(GO) test -vet=off -exec qemu-aarch64 -run '$(VECTOR_TESTS)' $(VECTOR_PACKAGES)
	GOOS=linux GOARCH=amd64 $(GO) test -vet=off -exec 'qemu-x86_64 -cpu Opteron_G5' -run '$(VECTOR_TESTS)' \
		$(VECTOR_PACKAGES)
	GOOS=linux GOARCH=arm64 $(GO) test -vet=off -exec qemu-aarch64 -run '^Test($(INFERENCE_TESTS))$$' \
		./models/chord ./models/melody ./models/style ./models/emotion/... ./models/region ./plugins/tutti-region

bench: build $(PEERS)/node_modules/tonal ## time everything beside its peer; PARTS picks some
	$(PEERS)/bin/python -B examples/bench/bench.py $(DATA) $(PARTS)

baselines: build $(PEERS)/bin/python ## train and score the baselines that the cards quote; PARTS picks some
	PYTHONPATH=examples/bench $(PEERS)/bin/python -B -m baselines $(DATA) $(PARTS)

$(PEERS)/bin/python:
	micromamba create -y -q -p $(PEERS) -c conda-forge python=3.11 'setuptools<81' \
		pretty_midi mido music21 librosa scikit-learn lightgbm mir_eval 'pytorch=*=cpu*'

$(PEERS)/node_modules/tonal: | $(PEERS)/bin/python
	npm install --silent --prefix $(PEERS) tonal

check-data: ## compare DATA with the lists of pieces in datasets/
	$(GO) run ./datasets check $(DATA)

data-lists: ## write those lists from DATA
	$(GO) run ./datasets write $(DATA)

models: ## train every bundled model again, then build it in
	@$(GO) run ./datasets needs $(DATA)
	$(MAKE) build
	bin/tutti chord train $(DATA)/chord $(DATA)/band --progressions $(DATA)/band/progressions.csv.gz \
		--force --out bin/chord-midi.weights
	bin/tutti chord train $(DATA)/recordings $(DATA)/emotion/audio $(DATA)/chord $(DATA)/band --medium audio \
		--triads deam-model-labelled-chords.csv --progressions $(DATA)/band/progressions.csv.gz \
		--from bin/chord-midi.weights --force --out models/chord/chord.weights
	bin/tutti chord train-ukulele --force --out models/chord/ukulele/network.weights
	bin/tutti melody train $(DATA)/melody --force --out models/melody/melody.weights
	bin/tutti style train $(DATA)/style --genres $(DATA)/genre --force --out models/style/style.weights
	bin/tutti region train $(DATA)/cantometrics --tunes $(DATA)/world --others $(DATA)/genre \
		--melodies $(DATA)/melody --force --out models/region/region.weights
	bin/tutti emotion train $(DATA)/emotion --force --out models/emotion/emotion.weights
	bin/tutti rhythm train $(DATA)/band $(DATA)/chord $(DATA)/melody $(DATA)/style \
		--force --out bin/rhythm-midi.weights
	bin/tutti rhythm train $(DATA)/band $(DATA)/chord $(DATA)/melody $(DATA)/recordings --medium audio \
		--from bin/rhythm-midi.weights --force --out models/rhythm/rhythm.weights
	$(MAKE) build

race: build ## run the tests under the race detector
	DATA=$(DATA) $(GO) test -race -timeout 30m $(PACKAGES)

fuzz: ## run every fuzz target for FUZZTIME
	@set -e; grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ name; do \
		$(GO) test "$$(dirname "$$file")" -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x; \
	done

generate: ## rewrite the protocol's code; needs protoc, protoc-gen-go and protoc-gen-go-grpc
	$(GO) generate $(PACKAGES)

install: build ## copy the executables to PREFIX/bin
	mkdir -p "$(PREFIX)/bin"
	install bin/tutti* "$(PREFIX)/bin"

dist: ## write an archive for each of PLATFORMS to dist/
	$(GO) run ./host/internal/dist dist $(PLATFORMS)

clean:
	rm -rf bin dist
