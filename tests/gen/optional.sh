#!/bin/sh
# The functions for timers, lookup and unit tests yield their names to all other declarations.
# shellcheck source=tests/gen/helpers.sh
. "$(dirname "$0")/helpers.sh"

cat >base.vd <<'END'
interface Source { get(n: int) }
actor X is Source {
  m(n: int) -> (n: int)
  m_arguments(n: int)
  send_m(n: int)
}
END
cat >top.vd <<'END'
import "base.vd"
record X_stub { n: int }
record Source_get_arguments { word: string }
enum X_after { m }
actor X_lookup {}

record timer { n: int }
record stub { n: int }
enum host { Here }
actor delay { period(timer: timer, stub: stub) -> (timer: timer, stub: stub, host: host) }
END
cat >use.c <<'END'
#include "top.vd.h"
X_stub record = {1};
X_after enumerator = X_after_m;
int use(vd_ctx *cx, X_ref x, delay_ref d, timer t, stub s) {
  X_get_arguments got;
  X_m_arguments m;
  return X_took_get(cx, x, &got) + X_took_m(cx, x, &m) + (int)(got.n + m.n) +
         X_send_m_arguments(cx, x, 1) + X_every_m(cx, x, 1, VD_SECONDS(1), NULL) +
         delay_every_period(cx, d, t, s, VD_SECONDS(1), NULL) +
         delay_answer_period(cx, d, t, s, host_Here);
}
END
"$VEDETTE" gen top.vd
compile -Wshadow -c use.c top.vd.c
for name in X_stub X_lookup X_after_m X_send_m_arguments Source_get_arguments; do
  grep -q "$name is left out" top.vd.h || fail "nothing says that $name is left out"
done
! grep 'X_took_send_m\|Source_took_get' top.vd.h || fail "a function outlived its struct"
