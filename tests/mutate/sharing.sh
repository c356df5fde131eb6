#!/bin/sh
# A field that is aliased shows what its sender writes there afterwards, and never garbage, however
# the program is compiled.
# shellcheck source=tests/mutate/helpers.sh
. "$(dirname "$0")/helpers.sh"

check() {
  mutate 0 --operator CRT --schedules 8 --spec sharing.vd -- ./program
  for way in stack heap state timed result host; do
    because "^$(place sharing.c "rewrite $way") CRT killed" Unchanged
  done
  for field in page.text raw numbers words; do
    because "CRT killed: alias $field instead of copying it" Unchanged
  done
  for way in return free realloc unmap stop forward move; do
    says "^$(place sharing.c $way) CRT survived"
  done
}

prepare sharing
check
[ -z "$SANITIZE" ] || exit 0

# A program that takes the address of `free` changes what the loader gives out for it.
printf '#include <stdlib.h>\nvoid *address(void) { return (void *)free; }\n' >address.c
build -O2 -fno-pic -no-pie sharing.c sharing.vd.c address.c
check
build_static -O2 -Wl,-z,now,-z,relro sharing.c sharing.vd.c
check

# With no loader, nothing tells of a free.
# shellcheck disable=SC2046 # several words
compile -static sharing.c sharing.vd.c "$LIBRARY_DIR/libvedette.a" -o program \
  $(pkg-config --libs libxxhash libzstd) -luv_a -lm 2>/dev/null || exit 0
mutate 0 --operator CRT --schedules 8 --spec sharing.vd -- ./program
because "^$(place sharing.c 'rewrite state') CRT killed" Unchanged
because 'CRT killed: alias numbers' Unchanged
omits "^$(place sharing.c free) "
