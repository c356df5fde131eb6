/* Runs one of the bugs, or its cure. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bugs.h"

static const struct bug {
  const char *name;
  void (*run)(vd_ctx *host);
} bugs[] = {
    {"use-before-setup", use_before_setup},
    {"write-after-close", write_after_close},
    {"crossed-updates", crossed_updates},
    {"lost-update", lost_update},
    {"overbooking", overbooking},
    {"double-start", double_start},
    {"stale-fill", stale_fill},
    {"late-reply", late_reply},
    {"double-charge", double_charge},
    {"idle-stop", idle_stop},
    {"hasty-stop", hasty_stop},
    {"call-cycle", call_cycle},
    {"hungry-philosophers", hungry_philosophers},
    {NULL, NULL},
};

bool is_fixed;

void must(int status, const char *call) {
  if (status == 0)
    return;
  (void)fprintf(stderr, "%s: %s\n", call, vd_strerror(status));
  abort();
}

int main(int argc, char **argv) {
  is_fixed = argc == 3 && strcmp(argv[2], "fixed") == 0;
  const struct bug *bug = bugs;
  while (bug->name && !(argc == 2 + is_fixed && strcmp(argv[1], bug->name) == 0))
    bug++;
  if (!bug->name) {
    (void)fputs("usage: bugs NAME [fixed]\n", stderr);
    for (bug = bugs; bug->name; bug++)
      puts(bug->name);
    return VD_EXIT_BAD_INPUT;
  }
  vd_ctx *host;
  if (vd_start(NULL, &host) < 0)
    return VD_EXIT_BAD_INPUT;
  bug->run(host);
  return vd_finish(host);
}
