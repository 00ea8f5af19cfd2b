PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64
# Without a tag, the count of commits keeps the packages' versions rising.
VERSION ?= $(shell git describe --tags --match 'v[0-9]*' 2>/dev/null | sed 's/^v//; s/-/+/; s/-/./g' | grep . \
	|| echo 0.0.$$(git rev-list --count HEAD 2>/dev/null || echo 0))

stamp = -s -w -X main.version=$(VERSION)
# nfpm is in a module of its own, which keeps its dependencies out of ours.
nfpm = go tool -modfile=deploy/tools/go.mod nfpm

.PHONY: dist dist-share dist-notices

dist: $(addprefix dist-,$(PLATFORMS))

dist-share: dist-notices
	rm -rf dist/share
	mkdir -p dist/share/man
	go build -ldflags '$(stamp)' -o dist/share/inquest ./cmd/inquest
	INQUEST_CONFIG=/dev/null dist/share/inquest man dist/share/man
	gzip -9n dist/share/man/*
	for shell in bash zsh fish; do INQUEST_CONFIG=/dev/null dist/share/inquest completion $$shell >dist/share/$$shell || exit; done
	rm dist/share/inquest

# The licence notices of Go and of each module in the binary, which go wherever the binary does.
dist-notices:
	mkdir -p dist
	deploy/package/notices >dist/THIRD-PARTY-NOTICES

dist-darwin-%: dist-notices
	GOOS=darwin GOARCH=$* go build -ldflags '$(stamp)' -o dist/inquest-darwin-$* ./cmd/inquest

dist-linux-%: dist-share
	GOOS=linux GOARCH=$* go build -ldflags '$(stamp)' -o dist/inquest-linux-$* ./cmd/inquest
	for format in deb rpm; do \
		ARCH=$* VERSION=$(VERSION) $(nfpm) package --config deploy/package/nfpm.yaml --packager $$format --target dist || exit; \
	done
