# One non-recursive build. Each folder's Makemodule.am adds its sources to the
# internal library, and its commands with their pages and tests.

AM_CPPFLAGS = -include config.h -I$(srcdir)/src $(ZLIB_CFLAGS) $(CRYPTO_CFLAGS) $(YAML_CFLAGS) \
	$(PCRE2_CFLAGS) $(JQ_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra
ARFLAGS = cr

# The library is an archive, so a filter links only what it calls.
noinst_LIBRARIES = src/libgate.a
src_libgate_a_SOURCES =
LDADD = src/libgate.a $(ZLIB_LIBS)

bin_PROGRAMS =
check_PROGRAMS =
dist_bin_SCRIPTS =
dist_man_MANS =
bats_tests =
EXTRA_DIST = $(bats_tests) CHANGELOG.md HACKING.md LICENSE README.md SECURITY.md bootstrap \
	.clang-format .clang-tidy \
	debian/changelog debian/control debian/copyright debian/rules debian/source/format
CLEANFILES =

include src/base/Makemodule.am
include src/json/Makemodule.am
include src/stream/Makemodule.am
include src/digest/Makemodule.am
include src/gate/Makemodule.am
include src/sign/Makemodule.am
include src/ledger/Makemodule.am
include src/tree/Makemodule.am
include src/query/Makemodule.am
include src/source/Makemodule.am
include src/events/Makemodule.am
include src/verdict/Makemodule.am
include src/attest/Makemodule.am
include src/audit/Makemodule.am
include src/result/Makemodule.am
include examples/Makemodule.am
include src/schema/Makemodule.am
include src/schema/strings.am
include src/link/Makemodule.am
include src/share/Makemodule.am
include src/examine/Makemodule.am
include src/controls/Makemodule.am
include src/report/Makemodule.am
include share/Makemodule.am
include share/completions/Makemodule.am
include t/Makemodule.am
include t/fuzz/Makemodule.am

# The sh commands look for the filters beside themselves, out of tree too.
all-local: $(dist_bin_SCRIPTS)
	@test . -ef $(srcdir) || for script in $(dist_bin_SCRIPTS); do \
		$(MKDIR_P) bin && cp -fp $(srcdir)/$$script $$script || exit; \
	done

clean-local:
	test . -ef $(srcdir) || rm -f $(dist_bin_SCRIPTS)

# A folder in EXTRA_DIST is copied whole, with whatever Python has left in it.
dist-hook:
	find '$(distdir)' -name __pycache__ -prune -exec rm -rf {} +

installcheck-local:
	PATH='$(DESTDIR)$(bindir)':$$PATH $(srcdir)/examples/agent-gate-replay/replay
