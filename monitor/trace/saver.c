/* Writes a flight recorder's snapshots to numbered files. */
#include "monitor/trace/saver.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/thread.h"

/* After so many saves for one cause, each waits twice as long as the last: 28 fit in a year. */
enum { FREE_SAVES = 3, MOST_DOUBLINGS = 30 };
#define FIRST_PAUSE VD_SECONDS(1)

struct ration {
  unsigned count;
  instant next;
};

struct order {
  struct link link;
  struct snapshot *snapshot;
  unsigned causes;
  enum ending ending;
};

struct saver {
  struct recorder_options options; /* but for the path */
  uv_thread_t thread;

  /* The thread's. */
  struct text pattern; /* absolute, since the program may change its directory */
  size_t stem_length;  /* of all but its extension */
  uint64_t last_number;
  uint64_t written;

  pthread_mutex_t mutex; /* guards the rest */
  pthread_cond_t changed;
  struct ration rations[SAVE_CAUSE_COUNT];
  struct list orders;
  uint64_t queued;
  uint64_t finished;
  bool has_failed; /* the last time */
  bool is_closing;
};

static void tell(const struct saver *saver, struct text *line) {
  saver->options.saved(vd__text_string(line), saver->options.data);
  vd__text_free(line);
}

/* Creates the first file of the series that does not exist. */
static bool open_next(struct saver *saver, const struct snapshot *snapshot, struct output *output,
                      struct text *error) {
  const char *pattern = saver->pattern.bytes;
  const uint64_t limit = saver->options.size_limit;
  struct text numbered = {0};
  bool is_open;
  do {
    vd__text_clear(error);
    vd__text_clear(&numbered);
    vd__text_printf(&numbered, "%.*s-%" PRIu64 "%s", (int)saver->stem_length, pattern,
                    ++saver->last_number, pattern + saver->stem_length);
    is_open =
        vd__output_open_as(output, numbered.failed ? "" : numbered.bytes,
                           limit ? MAX(limit - saver->written, 1) : 0, saver->options.schema,
                           snapshot->horizon ? FRAME_LATE_DECLARATIONS : FRAME_DECLARATIONS, error);
  } while (!is_open && output->write_error == EEXIST);
  vd__text_free(&numbered);
  return is_open;
}

static void describe_success(const struct order *order, const struct output *output,
                             struct text *line) {
  static const char *const phrases[] = {[SAVE_FOR_VIOLATION] = "a violation",
                                        [SAVE_FOR_FAILURE] = "a failure",
                                        [SAVE_FOR_REQUEST] = "a request"};
  vd__text_add(line, "saved the trace ");
  vd__text_quote(line, vd__text_string(&output->path), output->path.length);
  const char *joint = " after ";
  for (unsigned cause = 0; cause < SAVE_CAUSE_COUNT; cause++) {
    if (order->causes >> cause & 1) {
      vd__text_printf(line, "%s%s", joint, phrases[cause]);
      joint = " and ";
    }
  }
}

/* The end of a trace is what it is saved for, so a file is kept whole or not at all. */
static bool save(struct saver *saver, const struct order *order, struct text *line) {
  struct output output;
  if (!open_next(saver, order->snapshot, &output, line))
    return false;
  vd__snapshot_write(order->snapshot, &output);
  output.marker = order->ending;
  vd__output_end(&output);
  const bool is_whole = output.ending == ENDING_COMPLETE;
  if (is_whole) {
    saver->written += output.size;
    describe_success(order, &output, line);
  } else {
    unlink(vd__text_string(&output.path));
    vd__output_explain(&output, "cannot save the trace ", line);
  }
  vd__output_free(&output);
  return is_whole;
}

static void run(void *data) {
  struct saver *saver = data;
  pthread_mutex_lock(&saver->mutex);
  while (saver->orders.first || !saver->is_closing) {
    if (!saver->orders.first) {
      pthread_cond_wait(&saver->changed, &saver->mutex);
      continue;
    }
    struct order *order = CONTAINER_OF(saver->orders.first, struct order, link);
    list_remove(&saver->orders, &order->link);
    pthread_mutex_unlock(&saver->mutex);
    struct text line = {0};
    const bool is_saved = save(saver, order, &line);
    vd__snapshot_free(order->snapshot);
    free(order);
    tell(saver, &line);
    pthread_mutex_lock(&saver->mutex);
    saver->has_failed = !is_saved;
    saver->finished++;
    pthread_cond_broadcast(&saver->changed);
  }
  pthread_mutex_unlock(&saver->mutex);
}

/* False, with errno set, if the working directory is needed and has no name. */
static bool make_pattern(struct saver *saver, const char *path) {
  struct text *pattern = &saver->pattern;
  if (path[0] != '/') {
    char *directory = getcwd(NULL, 0);
    if (!directory)
      return false;
    vd__recorder_protect(pattern, directory);
    vd__text_add(pattern, directory[1] ? "/" : "");
    free(directory);
  }
  vd__text_add(pattern, path);
  errno = ENOMEM;
  if (pattern->failed)
    return false;
  const char *name = strrchr(pattern->bytes, '/') + 1;
  const char *dot = strrchr(name, '.');
  saver->stem_length = dot && dot > name ? (size_t)(dot - pattern->bytes) : pattern->length;
  return true;
}

/* So that a mistake shows at the start, and not when the trace is needed. It sets errno. */
static bool can_create_files(const struct saver *saver) {
  struct text path = {0};
  vd__output_expand(&path, saver->pattern.bytes);
  errno = ENOMEM;
  if (!path.failed)
    strrchr(path.bytes, '/')[1] = '\0';
  const bool can = !path.failed && faccessat(AT_FDCWD, path.bytes, W_OK | X_OK, AT_EACCESS) == 0;
  const int error = errno;
  vd__text_free(&path);
  errno = error;
  return can;
}

static void saver_free(struct saver *saver) {
  pthread_cond_destroy(&saver->changed);
  pthread_mutex_destroy(&saver->mutex);
  vd__text_free(&saver->pattern);
  free(saver);
}

struct saver *vd__saver_open(const struct recorder_options *options, struct text *error) {
  struct saver *saver = malloc(sizeof *saver);
  int status = ENOMEM;
  if (saver) {
    *saver = (struct saver){.options = *options,
                            .mutex = PTHREAD_MUTEX_INITIALIZER,
                            .changed = PTHREAD_COND_INITIALIZER};
    status = make_pattern(saver, options->path) && can_create_files(saver)
                 ? -thread_start_masked(&saver->thread, run, saver)
                 : errno;
    if (status == 0)
      return saver;
    saver_free(saver);
  }
  char buffer[128];
  vd__text_add(error, "cannot create the trace ");
  vd__text_quote(error, options->path, strlen(options->path));
  vd__text_printf(error, ": %s", strerror_r(status, buffer, sizeof buffer));
  return NULL;
}

bool vd__saver_admit(struct saver *saver, enum save_cause cause) {
  struct ration *ration = &saver->rations[cause];
  const instant now = real_time();
  pthread_mutex_lock(&saver->mutex);
  const bool is_admitted = now >= ration->next;
  if (is_admitted && ++ration->count >= FREE_SAVES)
    ration->next = now + (FIRST_PAUSE << MIN(ration->count - FREE_SAVES, MOST_DOUBLINGS));
  pthread_mutex_unlock(&saver->mutex);
  return is_admitted;
}

void vd__saver_queue(struct saver *saver, struct snapshot *snapshot, unsigned causes,
                     enum ending ending) {
  struct order *order = snapshot ? malloc(sizeof *order) : NULL;
  pthread_mutex_lock(&saver->mutex);
  if (order) {
    *order = (struct order){.snapshot = snapshot, .causes = causes, .ending = ending};
    list_append(&saver->orders, &order->link);
    saver->queued++;
    pthread_cond_broadcast(&saver->changed);
  } else {
    saver->has_failed = true;
  }
  pthread_mutex_unlock(&saver->mutex);
  if (order)
    return;
  if (snapshot)
    vd__snapshot_free(snapshot);
  saver->options.saved("cannot save the trace: out of memory", saver->options.data);
}

bool vd__saver_drain(struct saver *saver) {
  pthread_mutex_lock(&saver->mutex);
  for (const uint64_t awaited = saver->queued; saver->finished < awaited;)
    pthread_cond_wait(&saver->changed, &saver->mutex);
  const bool is_saved = !saver->has_failed;
  pthread_mutex_unlock(&saver->mutex);
  return is_saved;
}

void vd__saver_close(struct saver *saver) {
  if (!saver)
    return;
  pthread_mutex_lock(&saver->mutex);
  saver->is_closing = true;
  pthread_cond_broadcast(&saver->changed);
  pthread_mutex_unlock(&saver->mutex);
  uv_thread_join(&saver->thread);
  saver_free(saver);
}
