#!/bin/sh
# The library exports only vd_ symbols, and a program that does not import io.vd may use its names,
# even with all of the static library linked in.
# shellcheck source=tests/gen/helpers.sh
. "$(dirname "$0")/helpers.sh"

# AddressSanitizer adds a marker of its own for each global.
foreign() {
  nm --defined-only --extern-only "$@" | awk 'NF == 3 && $3 !~ /^(vd_|__odr_asan)/'
}
[ -z "$(foreign -D "$LIBRARY_DIR/libvedette.so")" ] || fail "exported: $(foreign -D "$LIBRARY_DIR/libvedette.so")"
[ -z "$(foreign "$LIBRARY_DIR/libvedette.a")" ] || fail "global: $(foreign "$LIBRARY_DIR/libvedette.a")"

cat >own.vd <<'END'
actor File { read(size: int) -> (twice: int) }
spec Positive for File { on react read(size) { require size > 0 } }
END
cat >main.c <<'END'
#include "own.vd.h"
struct File {};
VD_CLASS(File);
void File_on_read(vd_ctx *cx, File *self, int64_t size, File_read_promise promise) {
  File_reply_read(cx, promise, 2 * size);
}
int main(void) {
  vd_ctx *cx;
  File_ref file;
  File_read_result out;
  return vd_start(NULL, &cx) || File_spawn(cx, "file", &file) ||
         File_wait_read(cx, file, 21, VD_SECONDS(20), &out) || out.twice != 42 || vd_finish(cx);
}
END
"$VEDETTE" gen own.vd
build main.c own.vd.c
VEDETTE_SPEC=own.vd ./program
build_static main.c own.vd.c
VEDETTE_SPEC=own.vd VEDETTE_TRACE=run.vdt ./program

echo 'import "vedette/io.vd"' >other.vd
mismatch='is the builtin actor of vedette/io.vd here, but an ordinary actor in the program'
expect_failure "$mismatch" env VEDETTE_SPEC=other.vd ./program
expect_failure "$mismatch" "$VEDETTE" check other.vd run.vdt
