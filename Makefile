# `make` builds build/bin/vole. `make demo` and `make test` each work alone on a fresh Debian 12.
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
NINJA = ninja -C build -j $(JOBS)

.PHONY: all demo test lint sanitize random explore fuzz bench install packages clean

all: configure-build
	$(NINJA) vole

demo: configure-demo
	$(NINJA) vole
	build/bin/vole build -target=pico -o build/touch.uf2 ./examples/touch
	@echo "A simulated Pico. The sensor on pin 28 is touched at 100, 200 and 300 ms; the LED is pin 25."
	@build/bin/vole run -target=pico build/touch.uf2 -for=400ms -watch=25 \
	  -drive=28=1@100ms,28=0@150ms,28=1@200ms,28=0@250ms,28=1@300ms,28=0@350ms

test: configure-test
	$(NINJA)
	VOLE_VERIFY=1 ctest --test-dir build --output-on-failure --no-tests=error -j $(JOBS)

lint: configure-lint
	$(NINJA) vole
	tools/lint

# The unit tests, under ASan and UBSan. LLVM's headers poison the memory of its arenas, which its library, being
# built without ASan, would never unpoison.
sanitize: configure-test
	cmake -G Ninja -B build/sanitized -DVOLE_SANITIZE=ON -DVOLE_FUZZ=OFF
	ln -sfn ../../../share/vole/go build/sanitized/share/vole/go
	ninja -C build/sanitized -j $(JOBS) unit-tests
	VOLE_VERIFY=1 ASAN_OPTIONS=allow_user_poisoning=0 UBSAN_OPTIONS=print_stacktrace=1 \
	  ctest --test-dir build/sanitized -R '^unit\.' --output-on-failure --no-tests=error -j $(JOBS)

# Random programs, compared with Go's own compiler.
SEED ?= 0
PROGRAMS ?= 2000
random: configure-test
	$(NINJA) random
	build/bin/vole-random -seed=$(SEED) -programs=$(PROGRAMS) -jobs=$(JOBS)

# The kernel and the collector, cut into at each instruction.
explore: configure-test
	$(NINJA) explore
	build/bin/vole-explore -seed=$(SEED) -jobs=$(JOBS)

# Each fuzzer in turn, under the sanitizers.
FUZZERS ?= $(basename $(notdir $(wildcard tests/fuzz/*.cpp)))
FUZZ_SECONDS ?= 600
fuzz: configure-test
	$(NINJA) vole
	cmake -G Ninja -B build/fuzzers -DVOLE_FUZZ=ON
	ninja -C build/fuzzers -j $(JOBS) fuzzers
	for name in $(FUZZERS); do \
	  VOLE=$$PWD/build/bin/vole tests/fuzz/run build/fuzzers $$name -max_total_time=$(FUZZ_SECONDS) || exit 1; \
	done

bench: configure-build
	$(NINJA) bench
	build/bin/vole-bench
	bench/kernel/run

install: all
	cmake --install build --prefix $(DESTDIR)$(PREFIX)

# A .deb and a tarball, in build/packages.
packages: all
	cpack --config build/CPackConfig.cmake -B build/packages

clean:
	rm -rf build

configure-%:
	@tools/install-dependencies $*
	@test -f build/build.ninja || cmake -G Ninja -B build
