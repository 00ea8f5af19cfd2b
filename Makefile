export CGO_ENABLED := 0
# The same for every target, so that they share one compilation of SQLite.
export GOFLAGS += -trimpath

.PHONY: build test race e2e lint bench fuzz golden

build:
	go build -o inquest ./cmd/inquest

# Needs only Go.
test:
	go test ./...

# The race detector needs a C compiler.
race:
	CGO_ENABLED=1 go test -race ./...

# Needs root, and the Debian packages in .ci/packages. Installs nothing.
e2e:
	go test -tags e2e -count=1 -timeout 20m -parallel 4 $(E2EFLAGS) ./e2e/...

lint:
	go vet -tags e2e,bench ./...
	golangci-lint run

bench:
	go test -tags bench -count=1 -timeout 4h -v -bench . -benchtime 1x ./bench $(BENCHFLAGS)

FUZZTIME ?= 30s
fuzz:
	grep -rEo --include='*_test.go' '^func Fuzz\w+' . | while IFS=': ' read -r file _ name; do \
		go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s "$$(dirname $$file)" || exit; \
	done

golden:
	UPDATE_GOLDEN=1 go test ./...

include deploy/dist.mk
