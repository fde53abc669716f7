# Each target installs what it needs, given Go, Node and make.

GOLANGCI_VERSION := v2.15.0
GOLANGCI := .tools/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
NODE_MODULES := web/node_modules/.package-lock.json

.PHONY: serve build site dist test test-go test-browser test-edits lint lint-java format generate conformance fuzz bench screenshot clean

serve: build
	bin/topolens serve $(if $(ADDR),--addr $(ADDR))

build: site
	find cmd/topolens/site/files -type f ! -name .keep -delete
	cp dist/site/* cmd/topolens/site/files/
	go build -trimpath -o bin/topolens ./cmd/topolens

site: $(NODE_MODULES)
	node web/build/site.js

dist: build
	node web/build/dist.js

test: test-go test-browser

test-go:
	go test ./...

test-browser: export PLATFORMS = $(shell go env GOOS)/$(shell go env GOARCH)
test-browser: dist
	cd web && node tests/install-browser.js && npx playwright test

lint: $(GOLANGCI) $(NODE_MODULES)
	$(GOLANGCI) run ./...
	GOOS=js GOARCH=wasm $(GOLANGCI) run ./wasm/...
	GOOS=js GOARCH=wasm $(GOLANGCI) run --build-tags first --tests=false --disable unused,unparam ./wasm/...
	cd conformance/graphviz/dot && $(CURDIR)/$(GOLANGCI) run ./...
	cd web && npx biome ci --error-on-warnings . && npx tsc

format: $(GOLANGCI) $(NODE_MODULES)
	$(GOLANGCI) fmt
	cd web && npx biome check --write .

generate:
	go test ./report/format ./wasm/bridge -run 'RulesPage|PagesTypes' -update

# These three need Java 17 and Maven as well.
conformance:
	conformance/run

test-edits:
	conformance/edits

lint-java:
	cd conformance && mvn -B -q spotless:check compile && mvn -B -q -Pkafka3 compile

fuzz:
	for package in describe input/graphdata/edn input input/link input/recording; do \
	  for target in $$(go test ./$$package -list Fuzz | grep ^Fuzz); do \
	    go test ./$$package -run '^$$' -fuzz "^$$target$$" -fuzzminimizetime 1s -fuzztime $(or $(FUZZTIME),1m) || exit; \
	  done; \
	done

bench: build
	go build -o bin/generate ./testkit/generate
	cd web && node tests/install-browser.js && node bench/run.js

screenshot: build
	cd web && node tests/install-browser.js && node tests/screenshot.js

clean:
	rm -rf bin dist .tools web/node_modules web/test-results conformance/target

$(NODE_MODULES): web/package-lock.json
	cd web && npm ci

$(GOLANGCI):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
