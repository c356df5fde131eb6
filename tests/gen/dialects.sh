#!/bin/sh
# Generated code is clean as ISO C11 and C++20, under each compiler that is installed, and after the
# standard headers have defined their macros.
# shellcheck source=tests/gen/helpers.sh
. "$(dirname "$0")/helpers.sh"

"$VEDETTE" gen "$fixtures/payloads.vd"
"$VEDETTE" gen "$fixtures/awkward.vd"

cat >payloads.c <<'END'
#include "payloads.vd.h"
#include "payloads.vd.h"
struct Mirror { int n; };
struct Relay { int n; };
struct Gate { int n; };
static void close_gate(vd_ctx *cx, Gate *self) { (void)cx, (void)self; }
VD_CLASS(Mirror);
VD_CLASS(Relay, .capacity = 10);
VD_CLASS(Gate, .fini = close_gate, .capacity = 10);
END

cat >awkward.c <<'END'
#include <errno.h>
#include <stdio.h>
#ifndef __cplusplus
#include <complex.h>
#endif
#include "awkward.vd.h"
struct Awkward { int n; };
VD_CLASS(Awkward);
int64_t ours(Awkward_ours_result r) { return r.result + r.cx + r.promise + *r.timeout; }
#ifdef __cplusplus
int64_t keywords(Keywords_delete_result r, Shape s) { return r.class_ + s.Point_.int___; }
#else
int64_t keywords(Keywords_delete_result r, Shape s) { return r.class + s.Point.int___; }
#endif
END

strictly() {
  "$@" -pedantic -Wall -Wextra -Wshadow -Wconversion -Wcast-qual -Werror -I"$INCLUDE_DIR" -O2 -c
}

for compiler in gcc clang; do
  command -v $compiler >/dev/null || continue
  strictly $compiler -std=c11 payloads.c payloads.vd.c awkward.c awkward.vd.c
  strictly $compiler -std=gnu17 awkward.c
done
for compiler in g++ clang++; do
  command -v $compiler >/dev/null || continue
  strictly $compiler -std=c++20 -x c++ payloads.c awkward.c
  $compiler -std=c++20 -x c++ -I"$INCLUDE_DIR" -c payloads.vd.c
done
[ -f awkward.o ] || exit 77
