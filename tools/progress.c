/* A progress bar on standard error. It needs nothing of a terminal but the carriage return. */
#include "tools/progress.h"

#include <inttypes.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/macros.h"
#include "vedette/types.h"

enum {
  FIRST_DELAY = VD_MILLISECONDS(300),
  REDRAW_DELAY = VD_MILLISECONDS(100),
  LONGEST_STEP = VD_MILLISECONDS(20), /* a longer one was spent waiting, as for a pager */
  BAR_LENGTH = 30,
  LINE_LIMIT = 80,
};

static struct {
  bool is_active;
  bool shares_with_output; /* standard output is a terminal too */
  uint64_t total;
  const char *things; /* that it counts */
  bool has_bytes;
  instant last_step;
  vd_duration delay; /* how much more work comes before the next drawing */
  int width;         /* of what is on the screen */
} bar;

static bool begin(const char *things, uint64_t total, bool has_bytes) {
  bar.things = things;
  bar.has_bytes = has_bytes;
  bar.is_active = isatty(STDERR_FILENO);
  bar.shares_with_output = isatty(STDOUT_FILENO);
  bar.total = total;
  bar.last_step = real_time();
  bar.delay = FIRST_DELAY;
  return bar.is_active;
}

bool progress_begin(uint64_t total) {
  return begin("events", total, true);
}

bool progress_begin_counting(const char *things, uint64_t total) {
  return begin(things, total == UINT64_MAX ? 0 : total, false);
}

/* How wide a line may be, so that it never wraps. It is 0 for a job in the background. */
static int room(void) {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  if (foreground > 0 && foreground != getpgrp())
    return 0;
  struct winsize size;
  const bool is_known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return (is_known ? MIN(size.ws_col, LINE_LIMIT) : LINE_LIMIT) - 1;
}

static void draw(uint64_t bytes, uint64_t events) {
  char line[LINE_LIMIT];
  if (bar.total > 0) {
    const double share = (double)MIN(bytes, bar.total) / (double)bar.total;
    char filled[BAR_LENGTH + 1] = {0};
    memset(filled, '#', (size_t)(share * BAR_LENGTH));
    snprintf(line, sizeof line, "%3d%% [%-*s] %" PRIu64 " %s", (int)(share * 100), BAR_LENGTH,
             filled, events, bar.things);
  } else if (bar.has_bytes) {
    snprintf(line, sizeof line, "%" PRIu64 " MiB, %" PRIu64 " %s", bytes >> 20, events, bar.things);
  } else {
    snprintf(line, sizeof line, "%" PRIu64 " %s", events, bar.things);
  }
  bar.width = MIN((int)strlen(line), room());
  if (bar.width > 0)
    fprintf(stderr, "\r%.*s", bar.width, line);
}

void progress_advance(uint64_t bytes, uint64_t events) {
  if (!bar.is_active)
    return;
  const instant now = real_time();
  bar.delay -= MIN(now - bar.last_step, LONGEST_STEP);
  bar.last_step = now;
  if (bar.delay > 0)
    return;
  bar.delay = REDRAW_DELAY;
  draw(bytes, events);
}

void progress_count(uint64_t count) {
  progress_advance(count, count);
}

static void erase(void) {
  if (bar.width > 0)
    fprintf(stderr, "\r%*s\r", bar.width, "");
  bar.width = 0;
  bar.delay = FIRST_DELAY;
}

void progress_make_way(FILE *stream) {
  if (stream == stderr || (stream == stdout && bar.shares_with_output))
    erase();
}

void progress_end(void) {
  erase();
  bar.is_active = false;
}
