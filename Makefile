# `make` builds build/muster, and `make help` lists the other targets.
# BUILD names another folder, for a build with other flags.
BUILD ?= build
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
VERSION := $(shell sed -n 's/^.define MUSTER_VERSION "\(.*\)"/\1/p' interp/muster.h)
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla $(WERROR)
INCLUDES := -I. -I$(BUILD) -D_XOPEN_SOURCE=700
LIBXML_INCLUDES := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags libxml-2.0))
# The command and the shared library are made from the same objects.
COMPILE = $(CC) -std=c11 $(INCLUDES) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -fPIC -fno-semantic-interposition -pthread -MMD -MP

LIBRARY_LIBS := -lgmp -lutf8proc -ljansson -lcsv -lcmark-gfm -lyaml -lxml2
COMMAND_LIBS := $(LIBRARY_LIBS) -lsqlite3 -ledit

sources = $(sort $(wildcard $(1:=/*.c) $(1:=/*/*.c) $(1:=/*/*/*.c)))
LIBRARY_SOURCES := $(call sources,lang $(filter-out interp/store interp/cli interp/web interp/muster.h,$(wildcard interp/*)))
COMMAND_SOURCES := $(call sources,interp/store interp/cli)
SUPPORT_SOURCES := $(call sources,tests/support)
BUNDLED := $(sort $(wildcard rulesets/*.rules)) $(sort $(wildcard stdlib/*.rules))
GRAMMAR := $(patsubst %.y,$(BUILD)/%.c,$(wildcard lang/syntax/*.y)) $(patsubst %.l,$(BUILD)/%.c,$(wildcard lang/syntax/*.l))
GENERATED := $(GRAMMAR) $(BUILD)/bundled.c

LIBRARY_OBJECTS := $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o) $(GENERATED:.c=.o)
COMMAND_OBJECTS := $(COMMAND_SOURCES:%.c=$(BUILD)/%.o)
SUPPORT_OBJECTS := $(SUPPORT_SOURCES:%.c=$(BUILD)/%.o)
SUITES := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))

.PHONY: all help library web site suites test quick test-web instrumented sanitize tsan fuzz fuzzers bench clean \
	lint lint-format lint-tidy lint-layers lint-scripts lint-web install uninstall dist deb
.SUFFIXES:
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/muster ## the command line

help: ## this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' Makefile

# ---- The command line ----

$(BUILD)/muster: $(COMMAND_OBJECTS) $(BUILD)/core.a
	$(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $^ $(COMMAND_LIBS) -lm

$(BUILD)/core.a: $(LIBRARY_OBJECTS)
$(BUILD)/support.a: $(SUPPORT_OBJECTS)
$(BUILD)/core.a $(BUILD)/support.a:
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/interp/import/formats/html_parser.o: COMPILE += $(LIBXML_INCLUDES)
$(BUILD)/%.o: %.c | $(GRAMMAR)
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

$(GENERATED:.c=.o): %.o: %.c | $(GRAMMAR)
	$(COMPILE) -c -o $@ $<

$(BUILD)/%.c: %.y
	@mkdir -p $(@D)
	bison -Wall -Werror --header=$(@:.c=.h) -o $@ $<

# In a Latin-1 locale, a caseless scanner would take the bytes of UTF-8 for letters with another case.
$(BUILD)/%.c: %.l
	@mkdir -p $(@D)
	LC_ALL=C flex --header-file=$(@:.c=.h) -o $@ $<

$(BUILD)/bundled.c: scripts/embed $(BUNDLED)
	@mkdir -p $(@D)
	scripts/embed $(BUNDLED) > $@

# ---- The library, which exports only muster_ names ----

SONAME := libmuster.so.$(firstword $(subst ., ,$(VERSION)))

library: $(BUILD)/libmuster.a $(BUILD)/libmuster.so ## libmuster, static and shared

$(BUILD)/libmuster.o: $(LIBRARY_OBJECTS)
	@$(LD) -r -o $@ $^
	objcopy --wildcard --keep-global-symbol='muster_*' $@

$(BUILD)/libmuster.a: $(BUILD)/libmuster.o
	$(AR) rcs $@ $<

$(BUILD)/libmuster.so: $(BUILD)/libmuster.o
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -pthread -Wl,-soname,$(SONAME) -Wl,-z,defs -o $@ $< $(LIBRARY_LIBS) -lm

# ---- The page ----

SOURCES := build/sources
WASM_CC ?= clang
WASM_INCLUDES := -Iinterp/web/include \
	$(addprefix -isystem $(SOURCES)/,gmp/mini-gmp utf8proc libcsv jansson/src jansson/android cmark-gfm/src libyaml/include \
		libxml2/include sqlite3/amalgamation)
WASM := $(WASM_CC) --target=wasm32-wasi -O2 -mbulk-memory -msign-ext -mnontrapping-fptoint -ftls-model=local-exec
WASM_OBJECTS := $(patsubst %.c,$(BUILD)/wasm/%.o,$(LIBRARY_SOURCES) $(GENERATED) $(call sources,interp/store interp/web/bridge))
BORROWED := gmp/mini-gmp/mini-gmp gmp/mini-gmp/mini-mpq utf8proc/utf8proc libcsv/libcsv sqlite3/amalgamation/sqlite3 \
	$(addprefix jansson/src/,dump error hashtable hashtable_seed load memory pack_unpack strbuffer strconv utf value) \
	$(addprefix cmark-gfm/src/,blocks buffer cmark cmark_ctype footnotes houdini_html_u inlines iterator linked_list map \
		node references scanners utf8) \
	$(addprefix libyaml/src/,api loader parser reader scanner) \
	$(addprefix libxml2/,HTMLparser HTMLtree SAX2 buf chvalid dict encoding entities error globals hash list parser \
		parserInternals threads tree uri valid xmlIO xmlmemory xmlstring)
BORROWED_OBJECTS := $(BORROWED:%=$(BUILD)/wasm/%.o)
web_files = $(sort $(shell find $(1) -name node_modules -prune -o -type f -name '$(2)' -print))
PAGE_SOURCES := $(call web_files,interp/web,*) $(wildcard examples/battles/*.csv)
WEB_FILES := $(call web_files,interp/web tests/web,*.ts)
NODE_MODULES := interp/web/node_modules/.package-lock.json
NODE_BIN := interp/web/node_modules/.bin

web: $(BUILD)/muster.html ## the page, as one file

$(SOURCES)/fetched: scripts/fetch-sources
	scripts/fetch-sources $(@D)
	@touch $@

$(WASM_OBJECTS): $(BUILD)/wasm/%.o: %.c | $(GRAMMAR) $(SOURCES)/fetched
	@mkdir -p $(@D)
	$(WASM) -std=c11 $(INCLUDES) $(WASM_INCLUDES) $(WARNINGS) -MMD -MP -c -o $@ $<

# Debian 12's mini-mpq.c uses a macro that only mini-gmp.c defines.
$(BUILD)/wasm/gmp/mini-gmp/mini-mpq.o: WASM += '-DGMP_LIMB_MAX=(~(mp_limb_t)0)'
# A game's database is only ever in memory, on one thread, and size matters more than speed.
$(BUILD)/wasm/sqlite3/amalgamation/sqlite3.o: WASM += -Os -DSQLITE_OS_OTHER=1 -DSQLITE_THREADSAFE=0 -DSQLITE_TEMP_STORE=3 \
	-DSQLITE_DEFAULT_MEMSTATUS=0 $(addprefix -DSQLITE_OMIT_,DATETIME_FUNCS DEPRECATED JSON LOAD_EXTENSION SHARED_CACHE WAL)
# The page must be small, and little of its time is spent in these.
COMPACT := libxml2 libyaml cmark-gfm $(addprefix lang/,analysis compile format syntax) \
	$(addprefix interp/,api design game import report)
$(foreach folder,$(COMPACT),$(BUILD)/wasm/$(folder)/%.o): WASM += -Oz
$(BORROWED_OBJECTS): $(BUILD)/wasm/%.o: $(SOURCES)/fetched
	@mkdir -p $(@D)
	$(WASM) $(WASM_INCLUDES) -w -DNDEBUG -DHAVE_CONFIG_H -c -o $@ $(SOURCES)/$*.c

# The stack comes first in memory, so that overflowing it traps and corrupts nothing.
# Without -O0, clang hands the result to any wasm-opt that it finds, and Debian's refuses it.
$(BUILD)/muster.wasm: $(WASM_OBJECTS) $(BORROWED_OBJECTS)
	@$(WASM) -O0 -mexec-model=reactor -Wl,--stack-first,-z,stack-size=8388608,--max-memory=2147483648,--strip-all -o $@ $^

$(NODE_MODULES): interp/web/package-lock.json
	cd interp/web && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

$(BUILD)/tools/%.cjs: %.ts $(NODE_MODULES) $(WEB_FILES)
	@$(NODE_BIN)/esbuild $< --bundle --platform=node --packages=external --log-level=warning --outfile=$@

NODE := NODE_PATH=interp/web/node_modules BUILD=$(BUILD) node

$(BUILD)/muster.html: $(BUILD)/tools/interp/web/build.cjs $(BUILD)/muster.wasm $(PAGE_SOURCES)
	$(NODE) $< $(BUILD)/muster.wasm $(SOURCES) $@

site: web $(BUILD)/site/service-worker.js ## the page as a folder for a web host, from which a phone installs it

$(BUILD)/site/service-worker.js: $(BUILD)/tools/interp/web/site/build.cjs $(BUILD)/muster.html
	@rm -rf $(@D)
	$(NODE) $^ $(@D)

# ---- Tests and benchmarks ----

BROWSER_TESTS := $(patsubst %.ts,$(BUILD)/tools/%.cjs,$(wildcard tests/web/*$(ONLY)*.test.ts))
RUN_NATIVE := BUILD=$(BUILD) tests/run
# A browser often waits for its next frame, so three of them fill two cores.
RUN_BROWSER := $(NODE) --test --test-concurrency=$$(($$(nproc) * 3 / 2)) --test-reporter=tap $(BROWSER_TESTS)
RUN_INSTALL := BUILD=$(BUILD) python3 -m unittest discover -s tests/install

suites: $(SUITES)

# Every suite is linked again after any change, and lld does that in a fraction of the time.
$(SUITES): %: %.o $(BUILD)/support.a $(BUILD)/core.a
	$(CC) $(CFLAGS) -fuse-ld=lld $(LDFLAGS) -pthread -o $@ $^ -lcunit $(LIBRARY_LIBS) -lm

# libcsv is linked in, so that its allocations fail too.
$(filter %memory_test,$(SUITES)): LIBRARY_LIBS := -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free \
	-l:libcsv.a $(LIBRARY_LIBS)

test: all suites library site $(BROWSER_TESTS) ## every test: native, browser and install
	@scripts/tally '$(RUN_NATIVE)' '$(RUN_BROWSER)' '$(RUN_INSTALL)'

quick: all suites ## rebuilds, and runs the native tests: those that need no browser; ONLY=WORD narrows them
	$(RUN_NATIVE) $(ONLY)

test-web: all site $(BROWSER_TESTS) ## the browser tests; ONLY=WORD narrows them
	@scripts/tally '$(RUN_BROWSER)'

FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*_fuzzer.c))
FUZZ_SECONDS ?= 600

fuzzers: $(FUZZERS)

$(FUZZERS): %: %.o $(BUILD)/tests/fuzz/probe.o $(BUILD)/tests/fuzz/mutate.o $(BUILD)/tests/support/verify.o $(BUILD)/core.a
	$(CC) $(CFLAGS) -fuse-ld=lld $(LDFLAGS) -fsanitize=fuzzer -pthread -o $@ $^ $(LIBRARY_LIBS) -lm

# One build by clang serves the sanitizers, the count of lines reached, and the fuzzers.
INSTRUMENTS := -fsanitize=address,undefined -fno-sanitize-recover=all -fprofile-instr-generate -fcoverage-mapping \
	-fsanitize-coverage=inline-8bit-counters,pc-table
# Its frames are several times as large, and the deepest rules that are allowed need the room.
WITH_INSTRUMENTS := ulimit -s 32768 && BUILD=$(BUILD)/asan

instrumented:
	$(MAKE) all suites fuzzers BUILD=$(BUILD)/asan CC=clang CPPFLAGS=-DARENA_BLOCK_FOR_EACH LDFLAGS=-no-pie \
		CFLAGS='-O1 -gline-tables-only $(INSTRUMENTS)'

sanitize: instrumented ## the native tests under AddressSanitizer and UBSan, which must reach 90% of the lines
	$(WITH_INSTRUMENTS) scripts/check-coverage 90 tests/run

fuzz: instrumented ## each way in, under libFuzzer for FUZZ_SECONDS (600); with 0, a short pass from a fixed seed
	$(WITH_INSTRUMENTS) tests/fuzz/run $(FUZZ_SECONDS) $(ONLY)

tsan: ## the tests of simulation, which has threads, under ThreadSanitizer
	$(MAKE) quick BUILD=$(BUILD)/tsan CC=clang CFLAGS='-O1 -gline-tables-only -fsanitize=thread' ONLY=sim

bench: all web $(BUILD)/tools/tests/web/bench.cjs ## each speed beside its peer, then the page's response to a touch
	$(NODE) $(BUILD)/tools/tests/web/bench.cjs
	BUILD=$(BUILD) tests/bench/run

# ---- Linters ----

C_FILES := $(shell find lang interp tests examples -name node_modules -prune -o -name '*.[ch]' -print | sort)
scripts_in = $(shell grep -rIlE --exclude-dir=node_modules '^.!/.*\b($(1))$$' .ci scripts tests packaging)
PYTHON_FILES = $(sort $(call scripts_in,python3) $(shell find scripts tests -name '*.py'))

lint: lint-format lint-layers lint-scripts lint-web lint-tidy ## every linter and type checker

lint-format:
	@clang-format --dry-run -Werror $(C_FILES)

lint-layers:
	scripts/check-layers

lint-scripts:
	shellcheck $(call scripts_in,sh|bash) packaging/muster.bash
	@flake8 $(PYTHON_FILES)
	@$(foreach folder,$(sort $(dir $(PYTHON_FILES))),MYPYPATH=$(folder):tests/cli:tests mypy --no-error-summary --scripts-are-modules \
		$(foreach file,$(PYTHON_FILES),$(if $(filter $(folder),$(dir $(file))),$(file))) &&) true

lint-web: $(NODE_MODULES)
	$(NODE_BIN)/tsc -p interp/web
	@$(NODE_BIN)/eslint -c interp/web/eslint.config.js $(WEB_FILES)
	@$(NODE_BIN)/prettier --log-level warn --config interp/web/package.json --check $(WEB_FILES) interp/web/style/*.css

# The analyser takes seconds for each file, so a file that has passed is left until it or a header changes.
# Huge pages save it a sixth of that.
TIDIED := $(patsubst %.c,$(BUILD)/tidy/%.passed,$(filter %.c,$(C_FILES)))
TIDY_FLAGS := -std=c11 $(INCLUDES) $(LIBXML_INCLUDES) -Iinterp

lint-tidy: $(TIDIED)

$(BUILD)/tidy/%.passed: %.c .clang-tidy | $(GRAMMAR)
	@mkdir -p $(@D)
	GLIBC_TUNABLES=glibc.malloc.hugetlb=1 clang-tidy --quiet $< -- $(TIDY_FLAGS) -fno-caret-diagnostics
	@$(CC) $(TIDY_FLAGS) -MM -MP -MT $@ -o $(@:.passed=.d) $<
	@touch $@

# ---- Installing and packaging ----

# The page is installed if it is built or can be, so that installing the rest never needs Node.
PAGE ?= $(if $(wildcard $(BUILD)/muster.html)$(shell scripts/setup --check web >/dev/null 2>&1 && echo y),yes,no)
# libxml2 names the libraries that it uses in turn, but not the C++ library that one of them, ICU, needs.
STATIC_LIBS = $(filter-out -lxml2,$(LIBRARY_LIBS)) $(shell pkg-config --static --libs libxml-2.0) -lstdc++ -lm -pthread
ABOUT_BUILD = VERSION=$(VERSION) BUILD=$(BUILD) STATIC_LIBS='$(STATIC_LIBS)'
INSTALL_FILES = $(ABOUT_BUILD) DESTDIR='$(DESTDIR)' PREFIX='$(PREFIX)' LIBDIR='$(LIBDIR)' scripts/install

$(BUILD)/muster.1: scripts/make-manual packaging/muster.1.in $(BUILD)/muster
	scripts/make-manual $(BUILD)/muster > $@

install: all library $(BUILD)/muster.1 ## into PREFIX (/usr/local), under DESTDIR; with PAGE=no, all but the page
	@if [ $(PAGE) = yes ]; then $(MAKE) --no-print-directory web && $(INSTALL_FILES) --page; else $(INSTALL_FILES); fi

uninstall: ## removes what install put there
	@$(INSTALL_FILES) --remove

dist: ## the committed sources, as build/muster-VERSION.tar.gz
	@mkdir -p $(BUILD)
	git archive --prefix=muster-$(VERSION)/ -o $(BUILD)/muster-$(VERSION).tar.gz HEAD

deb: all library web $(BUILD)/muster.1 ## a Debian package in build/
	$(ABOUT_BUILD) scripts/make-deb

clean: ## removes the build folder
	rm -rf $(BUILD)

-include $(patsubst %.o,%.d,$(LIBRARY_OBJECTS) $(COMMAND_OBJECTS) $(SUPPORT_OBJECTS) $(WASM_OBJECTS))
-include $(SUITES:=.d) $(TIDIED:.passed=.d) $(wildcard $(BUILD)/tests/fuzz/*.d)
