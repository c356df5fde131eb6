#!/bin/sh
# Whatever probes return, the trace can be read, and gives the reports that the live run gave.
# shellcheck source=tests/gen/helpers.sh
. "$(dirname "$0")/helpers.sh"

cat >lamp.vd <<'END'
enum Color { Red, Green }
actor Lamp {
  probe color: Color
  probe tints: list<Color>
  probe level: 0..3
  probe label: string
  probe words: list<string>
}
spec Sane for Lamp {
  var last: 0..3
  invariant self.color == Red || self.color == Green
  invariant size(self.tints) == 0 || self.label != "" || !("on" in self.words)
  on done { last = self.level }
}
END

cat >main.c <<'END'
#include "lamp.vd.h"
struct Lamp {};
VD_CLASS(Lamp);
static const Color tints[] = {Color_Green, (Color)-1};
static const char *const words[] = {"on", NULL};
Color Lamp_probe_color(const Lamp *self) { return (Color)1000000; }
vd_list_Color Lamp_probe_tints(const Lamp *self) { return (vd_list_Color){tints, 2}; }
int64_t Lamp_probe_level(const Lamp *self) { return 9; }
const char *Lamp_probe_label(const Lamp *self) { return NULL; }
vd_list_string Lamp_probe_words(const Lamp *self) { return (vd_list_string){words, 2}; }
int main(void) {
  vd_ctx *cx;
  return vd_start(NULL, &cx) || Lamp_spawn(cx, "lamp", NULL) ? 2 : vd_finish(cx);
}
END

"$VEDETTE" gen lamp.vd
build main.c lamp.vd.c
expect_failure 'self.color = Color(1000000)' env VEDETTE_SPEC=lamp.vd VEDETTE_TRACE=run.vdt ./program
grep -E 'violation of|values:' output >live
expect_failure '3 violations' "$VEDETTE" check lamp.vd run.vdt
grep -E 'violation of|values:' output | diff live - || fail "the reports differ"
grep -qF '(range)' live || fail "a level of 9 was stored in 0..3"

"$VEDETTE" show run.vdt >shown
grep -qF 'tints: [Green, Color(-1)], level: 9, label: "", words: ["on", ""])' shown ||
  fail "not shown as returned: $(cat shown)"
