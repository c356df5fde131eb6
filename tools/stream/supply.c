/* Hands a merge the files of a download, while they grow. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/interruption.h"
#include "tools/stream/download.h"

enum { POLL_MILLISECONDS = 20, TRIM_STEP = 16 << 20 };

struct loan {
  int descriptor;
  size_t run;
};

/* A read_function is given nothing but a descriptor. */
static struct stream_supply {
  struct supply supply;
  struct download download;
  size_t offered; /* how many runs have been given or passed over */
  ARRAY(struct loan) loans;
  struct text name;
  struct text doubt;
} the;

static void lock(void) {
  uv_mutex_lock(&the.download.mutex);
}

/* Only this thread may print. */
static void unlock_and_tell(void) {
  char *notices = vd__text_release(&the.download.notices);
  uv_mutex_unlock(&the.download.mutex);
  for (char *rest = notices, *line; notices && (line = strtok_r(rest, "\n", &rest));)
    the.download.reading.tell(line);
  free(notices);
}

static void await_change(void) {
  (void)uv_cond_timedwait(&the.download.changed, &the.download.mutex,
                          VD_MILLISECONDS(POLL_MILLISECONDS));
  unlock_and_tell();
  lock();
}

static enum supply_status lend(size_t index, struct supplied_trace *trace, struct text *error) {
  const struct run *run = &the.download.runs.list.items[index];
  vd__text_clear(&the.name);
  vd__text_printf(&the.name, "%s/%s", vd__text_string(&the.download.tap.stream.name),
                  run->name.digits);
  *trace = (struct supplied_trace){.descriptor = -1, .name = vd__text_string(&the.name)};
  errno = ENOMEM;
  if (ARRAY_RESERVE(&the.loans, 1))
    trace->descriptor = fcntl(run->descriptor, F_DUPFD_CLOEXEC, 0);
  if (trace->descriptor < 0) {
    vd__text_printf(error, "vedette: cannot read %s: %s\n", trace->name, strerror(errno));
    return SUPPLY_FAILED;
  }
  the.loans.items[the.loans.count++] = (struct loan){trace->descriptor, index};
  return SUPPLY_TRACE;
}

static enum supply_status next_locked(struct supplied_trace *trace, struct text *error) {
  const struct download *download = &the.download;
  if (download->failure.length > 0) {
    vd__text_printf(error, "vedette: %s\n", vd__text_string(&download->failure));
    return SUPPLY_FAILED;
  }
  if (was_interrupted() && !download->reading.keeps_parts)
    return SUPPLY_OVER;
  const bool is_over = download->is_over || was_interrupted();
  for (; the.offered < download->runs.list.count; the.offered++) {
    const struct run *run = &download->runs.list.items[the.offered];
    if (run->has_declarations)
      return lend(the.offered++, trace, error);
    if (!run->is_over && !is_over)
      break;
  }
  return is_over ? SUPPLY_OVER : SUPPLY_LATER;
}

static enum supply_status next(struct supply *supply, struct supplied_trace *trace,
                               struct text *error) {
  (void)supply;
  lock();
  const enum supply_status status = next_locked(trace, error);
  unlock_and_tell();
  return status;
}

/* A number that was closed and used again belongs to the later loan. */
static bool is_ready_locked(int descriptor) {
  size_t i = the.loans.count - 1;
  while (the.loans.items[i].descriptor != descriptor)
    i--;
  const struct run *run = &the.download.runs.list.items[the.loans.items[i].run];
  return run->is_over || the.download.is_over || was_interrupted() ||
         (uint64_t)lseek(descriptor, 0, SEEK_CUR) < run->size;
}

static bool is_ready(int descriptor) {
  lock();
  const bool answer = is_ready_locked(descriptor);
  unlock_and_tell();
  return answer;
}

/* A follower may run for months, so what it has read gives its room back. */
static void trim(int descriptor, size_t last_read) {
  const off_t end = lseek(descriptor, 0, SEEK_CUR);
  if (end % TRIM_STEP < (off_t)last_read)
    (void)fallocate(descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, end);
}

static ssize_t read_growing(int descriptor, void *bytes, size_t size) {
  lock();
  while (!is_ready_locked(descriptor))
    await_change();
  unlock_and_tell();
  const ssize_t got = was_interrupted() ? 0 : read(descriptor, bytes, size);
  if (got > 0)
    trim(descriptor, (size_t)got);
  return got;
}

static const char *doubt(struct supply *supply) {
  (void)supply;
  if (was_interrupted())
    return "the check was interrupted";
  vd__text_clear(&the.doubt);
  lock();
  const struct runs *runs = &the.download.runs;
  size_t gaps = 0;
  for (size_t i = 0; i < runs->list.count; i++)
    if (run_has_gap(&runs->list.items[i]) && gaps++ == 0)
      run_explain_gap(&runs->list.items[i], &the.doubt);
  const bool is_empty = the.loans.count == 0;
  unlock_and_tell();
  if (gaps > 1)
    vd__text_printf(&the.doubt, "; %zu runs have gaps", gaps);
  return gaps > 0 ? vd__text_string(&the.doubt) : is_empty ? "the stream holds no run" : NULL;
}

struct supply *stream_supply_open(const struct stream_reading *reading, struct text *error) {
  the = (struct stream_supply){
      .supply = {.next = next,
                 .read = reading->follows ? read_growing : read_until_interrupted,
                 .is_ready = reading->follows ? is_ready : NULL,
                 .doubt = doubt},
      .download.reading = *reading};
  if (!download_start(&the.download, error))
    return NULL;
  lock();
  while (!the.download.has_caught_up && !the.download.is_over && !was_interrupted())
    await_change();
  the.download.must_stop = was_interrupted();
  const bool has_failed = the.download.failure.length > 0;
  vd__text_add(error, vd__text_string(&the.download.failure));
  unlock_and_tell();
  if (!has_failed)
    return &the.supply;
  stream_supply_close(&the.supply);
  return NULL;
}

void stream_supply_close(struct supply *supply) {
  (void)supply;
  download_stop(&the.download);
  free(the.loans.items);
  vd__text_free(&the.name);
  vd__text_free(&the.doubt);
}
