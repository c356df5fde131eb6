/* Puts pieces together. A writer sends them in order, so one that comes early shows a gap. */
#include "tools/stream/runs.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "monitor/trace/format.h"
#include "tools/descriptor.h"

/* NULL, with errno, on failure. */
static struct run *find_or_add(struct runs *runs, const struct piece *piece) {
  for (size_t i = runs->list.count; i-- > 0;)
    if (strcmp(runs->list.items[i].name.digits, piece->run.digits) == 0)
      return &runs->list.items[i];
  if (!ARRAY_RESERVE(&runs->list, 1)) {
    errno = ENOMEM;
    return NULL;
  }
  struct run *run = &runs->list.items[runs->list.count];
  *run = (struct run){.name = piece->run, .descriptor = -1};
  if (piece->offset == 0 && (run->descriptor = open_nameless_file()) < 0)
    return NULL;
  runs->list.count++;
  runs->open_count++;
  return run;
}

/* Returns 0 or an errno. */
static int append(struct run *run, const struct piece *piece) {
  const uint64_t end = piece->offset + piece->size;
  if (end <= run->size)
    return 0;
  if (!write_all_at(run->descriptor, piece->bytes + (run->size - piece->offset), end - run->size,
                    run->size))
    return errno;
  run->size = end;
  return 0;
}

static bool holds_first_frame(const struct run *run) {
  struct frame_header header;
  return pread(run->descriptor, &header, sizeof header, sizeof(struct preamble)) == sizeof header &&
         run->size >= sizeof(struct preamble) + sizeof header + le32toh(header.body_size);
}

void runs_end(struct runs *runs, struct run *run) {
  run->is_over = true;
  runs->open_count--;
}

const struct run *runs_take(struct runs *runs, const struct piece *piece, int *error) {
  struct run *run = find_or_add(runs, piece);
  *error = run ? 0 : errno;
  if (!run || run->is_over)
    return NULL;
  run->heard_at = real_time();
  if (piece->offset > run->size) {
    run->resumption = piece->offset;
    runs_end(runs, run);
    return run;
  }
  if (piece->size == 0)
    runs_end(runs, run);
  *error = append(run, piece);
  run->has_declarations = run->has_declarations || holds_first_frame(run);
  return NULL;
}

void run_explain_gap(const struct run *run, struct text *out) {
  if (!run->has_declarations)
    vd__text_printf(out, "the beginning of run %s is missing, so none of it is read",
                    run->name.digits);
  else
    vd__text_printf(out, "the stream lacks bytes %" PRIu64 " to %" PRIu64 " of run %s", run->size,
                    run->resumption - 1, run->name.digits);
}

void runs_free(struct runs *runs) {
  for (size_t i = 0; i < runs->list.count; i++)
    if (runs->list.items[i].descriptor >= 0)
      close(runs->list.items[i].descriptor);
  free(runs->list.items);
}
