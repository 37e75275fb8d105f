# make acceptance [TERRAFORM=1.9.8]   build, fetch one Terraform and run the scenarios on it
# make test                           run the tests
# make matrix [SHARD=1/4]             run the scenarios on every engine below
#
# ARGS goes to `tfcorner run`, as in `make matrix ARGS='--filter upstream --protocol both'`.

# The matrix. This is the only list of it: the workflows call the targets below.
TERRAFORM_MATRIX := 1.3.9 1.5.7 1.7.5 1.8.5 1.9.8 1.10.3 1.11.2 1.13.5 1.14.9 1.15.5
TOFU_MATRIX := 1.9.1 1.11.5

TERRAFORM ?= $(lastword $(TERRAFORM_MATRIX))
ENGINES ?= $(addprefix terraform@,$(TERRAFORM_MATRIX)) $(addprefix tofu@,$(TOFU_MATRIX))
SCENARIOS ?= scenarios
CARGO ?= cargo
CARGO_TARGET_DIR ?= target
REPORTS ?= $(CARGO_TARGET_DIR)/reports
MARKDOWN ?= $(REPORTS)/$@.md

ifneq ($(shell command -v micromamba 2>/dev/null),)
export TFCORNER_SOURCE ?= conda-forge
endif

# Programs to keep are built in the release profile. The targets that only run scenarios use a quick one, without the
# bundled suite, so that editing a scenario compiles nothing. PROFILE sets both.
BUILD_PROFILE := $(or $(PROFILE),release)
RUN_PROFILE := $(or $(PROFILE),quick)
directory = $(CARGO_TARGET_DIR)/$(if $(filter dev,$(1)),debug,$(1))
BIN := $(call directory,$(BUILD_PROFILE))
TFCORNER := "$(call directory,$(RUN_PROFILE))/tfcorner"
engines = $(foreach engine,$(1),-e '$(engine)')

.PHONY: acceptance runner build test matrix summary newest hunt engines matrix-list matrix-ends upstream-docs test-sabotage \
	test-install-git test-install-packages test-browser lint lint-workflows bench dist install rust-version source-digest

acceptance: runner
	$(TFCORNER) run $(SCENARIOS) -e 'terraform@$(TERRAFORM)' $(ARGS)

runner:
	$(CARGO) build --locked --profile $(RUN_PROFILE) $(if $(PROFILE),,-p tfcorner --bin tfcorner --no-default-features)

build:
	$(CARGO) build --locked --profile $(BUILD_PROFILE)

test:
	$(CARGO) test --locked --workspace

matrix: runner
	$(TFCORNER) run $(SCENARIOS) $(call engines,$(ENGINES)) $(if $(SHARD),\
		--shard $(SHARD) --json "$(REPORTS)/shard-$(subst /,-of-,$(SHARD)).json",\
		--json "$(REPORTS)/matrix.json" --html "$(REPORTS)/matrix.html") $(ARGS)

# Merges the shards in REPORTS. It fails if one is missing, or if a case did.
summary: runner
	$(TFCORNER) report "$(REPORTS)"/shard-*.json --json "$(REPORTS)/matrix.json" --html "$(REPORTS)/matrix.html" \
		--junit "$(REPORTS)/matrix.xml" --markdown "$(MARKDOWN)"

# The newest release and pre-release of each product. Only the official source has pre-releases.
newest: runner
	$(TFCORNER) run $(SCENARIOS) $(call engines,terraform@latest terraform@prerelease tofu@latest tofu@prerelease) \
		--html "$(REPORTS)/newest.html" --markdown "$(MARKDOWN)" $(ARGS)

# Fails if it finds a bug that no scenario shows.
hunt: runner
	$(TFCORNER) hunt $(call engines,$(ENGINES)) --known scenarios/upstream --out "$(REPORTS)/hunt-$$(date +%s)" $(ARGS)

engines: runner
	$(TFCORNER) engines install $(call engines,$(ENGINES))

matrix-list:
	@echo $(ENGINES)

# The oldest and newest Terraform, and the newest OpenTofu.
matrix-ends:
	@echo $(addprefix terraform@,$(firstword $(TERRAFORM_MATRIX)) $(lastword $(TERRAFORM_MATRIX))) tofu@$(lastword $(TOFU_MATRIX))

upstream-docs: runner
	$(TFCORNER) run scenarios/upstream $(call engines,$(ENGINES)) --json "$(REPORTS)/upstream.json"
	$(TFCORNER) report "$(REPORTS)/upstream.json" --bugs docs/upstream.md

# The sweeps for false passes, on every engine. `make test` runs them on three.
test-sabotage:
	TFCORNER_ENGINES='$(ENGINES)' $(CARGO) test --locked --workspace --test sweeps

# Each installs into a scratch directory, in $$dir, and runs the bundled suite from there.
scratch = dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT
cargo_install = $(CARGO) install --profile $(BUILD_PROFILE) --target-dir "$(abspath $(CARGO_TARGET_DIR))" --root "$$dir"
run_installed = cd "$$dir" && test -x bin/terraform-provider-corner && bin/tfcorner run -e 'terraform@$(TERRAFORM)' $(ARGS)

# From the last commit.
test-install-git:
	$(scratch) && $(cargo_install) --locked --git "file://$(CURDIR)" && $(run_installed)

# From the packages alone, each standing in for its entry in the registry.
test-install-packages:
	$(CARGO) package --locked --workspace --no-verify
	$(scratch) && for package in "$(CARGO_TARGET_DIR)"/package/*.crate; do tar -xzf "$$package" -C "$$dir"; done \
		&& $(cargo_install) --path "$$dir"/tfcorner-[0-9]* $(foreach part,exec hcl judge model proto provider scenarios,\
			--config "patch.crates-io.tfcorner-$(part).path='$$(echo "$$dir"/tfcorner-$(part)-*)'") \
		&& $(run_installed)

# Checks the pages' scripts, and tries the pages. Needs `npm`, and `chromium` on PATH or another Chromium in CHROMIUM.
test-browser: runner
	cd runner/tests/browser && npm ci --no-audit --no-fund && npm run lint \
		&& TFCORNER="$(abspath $(call directory,$(RUN_PROFILE)))/tfcorner" npm test

lint:
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets -- -D warnings

# Needs `actionlint` and `shellcheck` on PATH.
lint-workflows:
	actionlint
	shellcheck .github/actions/run/install.sh

bench:
	$(CARGO) bench --locked -p tfcorner --bench speed -- $(ARGS)

# An archive of both binaries for this machine, and its checksum. TAG, if given, must name this version.
dist: DIST = tfcorner-$(shell rustc -vV | sed -n 's/^host: //p').tar.gz
dist: build
	$(if $(TAG),test "$$("$(BIN)/tfcorner" --version)" = "tfcorner $(TAG:v%=%)")
	mkdir -p "$(CARGO_TARGET_DIR)/dist"
	tar -czf "$(CARGO_TARGET_DIR)/dist/$(DIST)" -C "$(abspath $(BIN))" tfcorner terraform-provider-corner \
		-C "$(CURDIR)" README.md LICENSE-MIT LICENSE-APACHE
	cd "$(CARGO_TARGET_DIR)/dist" && shasum -a 256 $(DIST) > $(DIST).sha256

PREFIX ?= $(HOME)/.cargo
install:
	$(CARGO) install --locked --profile $(BUILD_PROFILE) --path runner --root "$(PREFIX)"

rust-version:
	@sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml

# Changes whenever the binaries would. The composite action keys its cache by it.
source-digest:
	@find Cargo.toml Cargo.lock proto provider runner scenarios -name node_modules -prune -o -type f -exec shasum -a 256 {} + \
		| LC_ALL=C sort | shasum -a 256 | cut -d ' ' -f 1
