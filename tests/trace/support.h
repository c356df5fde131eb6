/* What the tests of traces and of the command share: a program, a run of it, and files. Each of
 * these aborts on a failure that is not the one under test. */
#ifndef TESTS_TRACE_SUPPORT_H
#define TESTS_TRACE_SUPPORT_H

#include "base/ref.h"
#include "monitor/print.h"
#include "monitor/trace/reader.h"
#include "monitor/trace/recorder.h"

#define MUST(condition) ((condition) ? (void)0 : give_up(#condition, __FILE__, __LINE__))
_Noreturn void give_up(const char *condition, const char *file, int line);

/* The declarations in shop.vd, from set_up until tear_down. */
extern const struct schema *shop;

/* Also moves into a new directory, which tear_down removes. */
void set_up(void);
void tear_down(void);

const struct message *shop_message(const char *name);

/* Prints a reference as `slot:generation`. */
extern struct namer numbers;

/* The next of a sequence that depends only on the first `*state`. */
uint64_t random_next(uint64_t *state);

/* What a recorder's `ended` callback was told. */
struct notices {
  unsigned count;
  char last[256];
};

/* A recorder of the shop. `notices` may be NULL. */
struct recorder *start_recording(const char *path, size_t lane_count, uint64_t size_limit,
                                 struct notices *notices);

/* Records a `count` that the host sends and an actor takes, which is two events. */
void record_count(struct recorder_lane *lane, int64_t number);

/* Has the system refuse this process the heavy fence from here on, as a sandbox may. False if it
 * cannot. */
bool refuse_fences(void);

/* Records a short and lawful run over two lanes and several rounds, with every type. */
void record_story(const char *path);

/* The same, with a tick at the start of each round, 1.5 s after the last. */
void record_timed_story(const char *path);
enum { STORY_LENGTH = 28 };

/* Another, with a restart, a published name, a stub and notices. */
void record_service_story(const char *path);

/* All that a reader made of a file. */
struct reading {
  enum reader_status status;
  uint64_t event_count;
  const char *why_cut;
  bool has_beginning;
  struct text lines; /* one for each event */
  struct text ticks; /* for each, `events before it:nanoseconds ` */
  struct text error;
};

struct reading read_trace(const char *path);
void reading_free(struct reading *reading);

struct text read_file(const char *path);
void write_file(const char *path, const char *bytes, size_t length);

#endif
