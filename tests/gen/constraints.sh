#!/bin/sh
# A constraint in an interface needs a predicate in each class, and puts the message off.
# shellcheck source=tests/gen/helpers.sh
. "$(dirname "$0")/helpers.sh"

cat >door.vd <<'END'
interface Way { pass() constrained }
actor Door is Way { open() }
END

cat >main.c <<'END'
#include "door.vd.h"
struct Door { bool is_open; };
VD_CLASS(Door);
static bool passed_while_open;
void Door_on_open(vd_ctx *cx, Door *self) { self->is_open = true; }
void Door_on_pass(vd_ctx *cx, Door *self) { passed_while_open = self->is_open; }
#ifndef FORGETFUL
bool Door_pass_disabled(const Door *self) { return !self->is_open; }
#endif
int main(void) {
  vd_ctx *cx;
  Door_ref door;
  return vd_start(NULL, &cx) || Door_spawn(cx, NULL, &door) ||
         Way_send_pass(cx, Door_as_Way(door)) || Door_send_open(cx, door) || vd_finish(cx) ||
         !passed_while_open;
}
END

"$VEDETTE" gen door.vd
expect_failure Door_pass_disabled build -DFORGETFUL main.c door.vd.c
build main.c door.vd.c
VEDETTE_SPEC=door.vd ./program
