#!/bin/sh
# A program with imports builds from the importing file alone, and from every file together, even
# when two of them have the same base name.
# shellcheck source=tests/gen/helpers.sh
. "$(dirname "$0")/helpers.sh"

mkdir left right
cat >base.vd <<'END'
record Pair { word: string; numbers: list<int> }
interface Sized { size(pair: Pair) -> (size: int) }
END
printf 'import "../base.vd"\nactor Left is Sized {}\n' >left/part.vd
printf 'import "../base.vd"\nactor Right { take(words: list<string>) }\n' >right/part.vd
printf 'const LEFT = 1\n' >left/empty.vd
printf 'const RIGHT = 2\n' >right/empty.vd
cat >top.vd <<'END'
import "left/part.vd"
import "right/part.vd"
import "left/empty.vd"
import "right/empty.vd"
actor Top(left: Left, right: Right) { take(words: list<string>) }
END
printf 'actor Other { take(words: list<string>, numbers: list<int>) }\n' >other.vd

cat >main.c <<'END'
#include <string.h>
#include "top.vd.h"
struct Left {};
VD_CLASS(Left);
struct Top {};
VD_CLASS(Top);
void Top_init(vd_ctx *cx, Top *self, Left_ref left, Right_ref right) {}
void Top_on_take(vd_ctx *cx, Top *self, vd_list_string words) {}
void Left_on_size(vd_ctx *cx, Left *self, Pair pair, Sized_size_promise promise) {
  Sized_reply_size(cx, promise, (int64_t)(strlen(pair.word) + pair.numbers.count));
}
int main(void) {
  vd_ctx *cx;
  Left_ref left;
  Sized_size_result out;
  const Pair pair = {"four", {(int64_t[]){1, 2}, 2}};
  return vd_start(NULL, &cx) || Left_spawn(cx, NULL, &left) ||
         Sized_wait_size(cx, Left_as_Sized(left), pair, VD_SECONDS(20), &out) || out.size != 6 ||
         vd_finish(cx);
}
END

"$VEDETTE" gen top.vd -o alone --depfile top.d
build -Ialone main.c alone/top.vd.c
VEDETTE_SPEC=top.vd ./program
for file in base.vd left/part.vd right/empty.vd top.vd; do
  head -n 1 top.d | grep -q "^alone/top.vd.h alone/top.vd.c:.*$file" || fail "no $file in the depfile"
done

for file in *.vd left/*.vd right/*.vd; do
  "$VEDETTE" gen "$file" -o "all/$(dirname "$file")"
done
build -Iall -include all/right/part.vd.h -include all/left/part.vd.h -include all/other.vd.h \
  main.c all/*.c all/*/*.c
VEDETTE_SPEC=top.vd ./program

printf 'import "top.vd"\nimport "other.vd"\nspec Quiet for Left {}\n' >wider.vd
VEDETTE_SPEC=wider.vd VEDETTE_TRACE=run.vdt ./program
"$VEDETTE" check wider.vd run.vdt
echo 'spec Absent for Other {}' >>wider.vd
expect_failure 'used at wider.vd:4:17' env VEDETTE_SPEC=wider.vd ./program
expect_failure 'used at wider.vd:4:17' "$VEDETTE" check wider.vd run.vdt
[ "$status" -eq 2 ] || fail "exit status $status for a spec of an absent actor"

printf 'import "needy.vd"\nrecord Given { n: int }\n' >giver.vd
printf 'actor Needy { take(all: list<Given>) }\n' >needy.vd
expect_refusal needy.vd:1: giver.vd
expect_failure needy.vd:1: "$VEDETTE" lint giver.vd
