/* A program whose mutants hang, crash and fail in every way. An argument makes it fail itself. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "trouble.vd.h"

struct Cell {};
VD_CLASS(Cell);

void Cell_on_spin(vd_ctx *cx, Cell *self, int64_t rounds) {
  for (volatile bool is_stuck = rounds > 0; is_stuck;)
    continue;
}

void Cell_on_echo(vd_ctx *cx, Cell *self, int64_t rounds) {
  if (rounds != 0)
    Cell_send_echo(cx, Cell_self(cx), rounds - 1); /* echo */
}

void Cell_on_store(vd_ctx *cx, Cell *self, int64_t index) {
  assert(index >= 0);
}

void Cell_on_get(vd_ctx *cx, Cell *self, Cell_get_promise promise) {
  Cell_reply_get(cx, promise, 0);
}

bool Cell_take_disabled(const Cell *self, int64_t n) {
  return n > 0;
}

void Cell_on_take(vd_ctx *cx, Cell *self, int64_t n) {}

void Cell_on_unused(vd_ctx *cx, Cell *self, int64_t n) {
  Cell_send_store(cx, Cell_self(cx), n); /* unused */
}

int main(int argc, char **argv) {
  const char *fault = argc > 1 ? argv[1] : "";
  vd_ctx *cx;
  Cell_ref cell;
  Cell_get_result got = {0};
  if (vd_start(NULL, &cx) || Cell_spawn(cx, "cell", &cell))
    return 2;
  Cell_send_spin(cx, cell, 0);
  Cell_send_echo(cx, cell, strcmp(fault, "endless") == 0 ? -1 : 1); /* begin */
  Cell_send_store(cx, cell, strcmp(fault, "large") == 0 ? 5 : 0);   /* store */
  Cell_send_take(cx, cell, 0), Cell_send_take(cx, cell, -1);        /* twice */
  Cell_wait_get(cx, cell, VD_FOREVER, &got);
  return vd_finish(cx) || got.value != 0;
}
