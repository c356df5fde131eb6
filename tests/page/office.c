/* A run for the tests of the page, which is the same every time.
 *   office CLERKS PARCELS [NAME]
 * The parcel in the middle is too heavy, and the one after it is lost. The office is called NAME,
 * and standard input is the label of every parcel. */
#include <stdio.h>
#include <stdlib.h>

#include "office.vd.h"

enum { HEAVY = 99, LOST = 13, BATCH = 2000 };

struct Office {
  Clerk_ref *clerks;
};

struct Clerk {
  int unused;
};

struct Archive {
  int unused;
};

static void dismiss(vd_ctx *cx, Office *self) {
  free(self->clerks);
}

VD_CLASS(Office, .fini = dismiss);
VD_CLASS(Clerk);
VD_CLASS(Archive);

static Archive_ref archive;

static void must(bool holds) {
  if (!holds)
    abort();
}

void Office_init(vd_ctx *cx, Office *self, int64_t clerks) {
  self->clerks = calloc((size_t)clerks, sizeof *self->clerks);
  for (int64_t i = 0; i < clerks; i++)
    must(self->clerks && Clerk_spawn(cx, NULL, Office_self(cx), &self->clerks[i]) == 0);
}

void Office_on_post(vd_ctx *cx, Office *self, int64_t clerk, vd_bytes label, int64_t weight) {
  must(Clerk_send_file(cx, self->clerks[clerk], label, weight) == 0);
}

void Clerk_init(vd_ctx *cx, Clerk *self, Office_ref office) {}

void Clerk_on_file(vd_ctx *cx, Clerk *self, vd_bytes label, int64_t weight) {
  must(weight == LOST || Archive_send_keep(cx, archive, weight) == 0);
}

void Archive_on_keep(vd_ctx *cx, Archive *self, int64_t weight) {}

int main(int argc, char **argv) {
  must(argc >= 3);
  const long clerks = strtol(argv[1], NULL, 10);
  const long parcels = strtol(argv[2], NULL, 10);
  char bytes[4096];
  const vd_bytes label = {bytes, fread(bytes, 1, sizeof bytes, stdin)};
  vd_ctx *cx;
  Office_ref office;
  must(clerks > 0);
  must(vd_start(&(vd_config){.manual = true}, &cx) == 0);
  must(Archive_spawn(cx, "archive", &archive) == 0);
  must(Office_spawn(cx, argc > 3 ? argv[3] : "office", clerks, &office) == 0);
  for (long i = 0; i < parcels; i++) {
    const int64_t weight = i == parcels / 2 ? HEAVY : i == parcels / 2 + 1 ? LOST : 1;
    must(Office_send_post(cx, office, i % clerks, label, weight) == 0);
    must(i % BATCH != 0 || vd_run_until_idle(cx) == 0);
  }
  return vd_finish(cx);
}
