# The fuzz targets and an instrumented library, in build/fuzz/. make fuzz runs this with GNU make,
# and sets VPATH, FLAGS, LIBS, SOURCES and TARGETS.

FUZZ_CC = clang
sanitize = -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
out = build/fuzz
library = $(patsubst %.c,$(out)/%.o,$(filter %.c,$(SOURCES)))

targets: $(TARGETS:%=$(out)/%)

$(TARGETS:%=$(out)/%): $(out)/%: $(out)/t/fuzz/%.o $(out)/t/fuzz/fuzz.o $(out)/libgate.a
	@echo '  CCLD     $@'
	@$(FUZZ_CC) $(sanitize) -pthread -o $@ $^ $(LIBS)

$(out)/libgate.a: $(library)
	@rm -f $@ && $(AR) crs $@ $^

$(out)/%.o: %.c
	@echo '  CC       $@'
	@mkdir -p $(@D) && $(FUZZ_CC) $(FLAGS) $(sanitize) -MMD -MP -c -o $@ $<

-include $(library:.o=.d) $(wildcard $(out)/t/fuzz/*.d)
