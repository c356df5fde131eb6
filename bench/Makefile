# Builds what ./dev bench times, into $(OUT): our workloads, as a user would against the installed
# library, and those of the peers. The ordinary build needs none of it.
BUILD = ../build
OUT = $(BUILD)/bench/timed
ROOT = $(abspath $(OUT))/root
FLAGS = -O2 -g -Wall -Wextra -Wno-unused-parameter -pthread

.PHONY: all installed vedette erlang caf
all: vedette erlang caf

installed:
	rm -rf $(ROOT)
	meson install -C $(BUILD) --no-rebuild --quiet --destdir $(ROOT)
	sed 's|^prefix=|&$(ROOT)|' $$(find $(ROOT) -name vedette.pc) >$(OUT)/vedette.pc
	ln -sf $$(find $(ROOT) -type f -name vedette) $(OUT)/vedette

vedette: installed
	$(OUT)/vedette gen vedette/workloads.vd -o $(OUT)
	$(CC) $(FLAGS) -I$(OUT) vedette/*.c $(OUT)/workloads.vd.c -o $(OUT)/workloads \
	  $$(pkg-config --cflags --libs $(OUT)/vedette.pc) \
	  -Wl,-rpath,$$(pkg-config --variable=libdir $(OUT)/vedette.pc)

erlang: $(patsubst %.erl,$(OUT)/%.beam,$(wildcard erlang/*.erl)) $(OUT)/erlang/hosts.so

$(OUT)/erlang/%.beam: erlang/%.erl
	mkdir -p $(@D)
	erlc -Werror -o $(@D) $<

$(OUT)/erlang/hosts.so: erlang/hosts.c
	mkdir -p $(@D)
	$(CC) $(FLAGS) -shared -fPIC $< -o $@

caf: $(OUT)/caf/workloads

$(OUT)/caf/workloads: $(patsubst %.cpp,$(OUT)/%.o,$(wildcard caf/*.cpp))
	$(CXX) $(FLAGS) $^ -lcaf_core -o $@

$(OUT)/caf/%.o: caf/%.cpp caf/workload.hpp
	mkdir -p $(@D)
	$(CXX) -std=c++17 $(FLAGS) -g0 -c $< -o $@
