#!/bin/sh
# "vedette/io.vd" needs no file, and only it declares builtin actors.
# shellcheck source=tests/gen/helpers.sh
. "$(dirname "$0")/helpers.sh"

mkdir deep
printf 'import "vedette/io.vd"\nactor Part is Acceptor {}\n' >deep/part.vd
cat >top.vd <<END
import "vedette/io.vd"
import "deep/part.vd"
import "vedette/io.vd"
import "$INCLUDE_DIR/vedette/io.vd"
actor Top(socket: Socket) is Reader {}
END
"$VEDETTE" lint top.vd
"$VEDETTE" lint "$INCLUDE_DIR/vedette/io.vd"
"$VEDETTE" gen top.vd --depfile top.d
printf 'top.vd.h top.vd.c: deep/part.vd top.vd\ndeep/part.vd:\n' | diff - top.d

# The program refers to the library's tables, and has neither them nor the handlers.
compile -c top.vd.c
nm top.vd.o >symbols
grep -q 'U vd_io_Socket_vd_class' symbols || fail "Socket is not registered"
! grep -v ' U ' symbols | grep 'Socket\|Reader' || fail "the program defines the library's tables"
! grep 'Socket_on_\|Socket_init\|Socket_vd_handle' top.vd.h || fail "the header has handlers"

try() {
  printf '#include "top.vd.h"\n%s\n' "$1" >try.c
  compile -c try.c
}
try 'int f(vd_ctx *cx, Socket_ref *ref) { return Socket_create(cx, ref); }'
try 'typedef int File;'
expect_failure Socket_spawn try 'int f(vd_ctx *cx) { return Socket_spawn(cx, "name", NULL); }'
expect_failure Socket try 'struct Socket { int n; }; VD_CLASS(Socket);'

# refused TEXT LINE...: a file of those lines gets TEXT.
refused() {
  wanted=$1
  shift
  printf '%s\n' "$@" >bad.vd
  expect_refusal "$wanted" bad.vd
}
refused 'bad.vd:1:1: error: only the library declares' 'builtin actor Mine {}'
refused 'did you mean "vedette/io.vd"?' 'import "vedette/typo.vd"'
refused 'did you mean "vedette/io.vd"?' 'import "io.vd"'
refused 'is already declared at vedette/io.vd:' 'import "vedette/io.vd"' 'actor File {}'
refused 'vedette/io.vd:' 'import "vedette/io.vd"' 'record Socket_ref { n: int }'
grep -q 'builtin actor Socket' output || fail "the library's line is not shown: $(cat output)"

printf 'actor builtin { builtin(builtin: builtin) }\n' >word.vd
"$VEDETTE" gen word.vd

# A copy under another name is the library's file too.
cp "$INCLUDE_DIR/vedette/io.vd" copy.vd
"$VEDETTE" gen copy.vd
compile -c copy.vd.c

# A program's own file at that path is still its own, but a stale copy of the library's is not.
mkdir vedette
printf 'actor Mine {}\n' >vedette/io.vd
printf 'import "vedette/io.vd"\nactor User(mine: Mine) {}\n' >own.vd
"$VEDETTE" gen own.vd --depfile own.d
grep -q vedette/io.vd own.d || fail "the program's own file is not in the depfile"
sed 's/Socket/Stale/g' "$INCLUDE_DIR/vedette/io.vd" >vedette/io.vd
"$VEDETTE" lint top.vd
