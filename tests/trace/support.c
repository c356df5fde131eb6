/* What the tests of traces and of the command share. */
#include "tests/trace/support.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

const struct schema *shop;
static struct unit *shop_unit;
static char directory[] = "/tmp/vedette-test-XXXXXX";

void give_up(const char *condition, const char *file, int line) {
  fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
  abort();
}

void set_up(void) {
  struct text error = {0};
  shop_unit = vd__unit_load(TRACE_TESTS "/shop.vd", NULL, &error);
  fputs(vd__text_string(&error), stderr);
  MUST(shop_unit && mkdtemp(directory) && chdir(directory) == 0);
  shop = shop_unit->schema;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
  (void)status, (void)type, (void)place;
  return remove(path);
}

void tear_down(void) {
  vd__unit_free(shop_unit);
  MUST(nftw(directory, remove_entry, 4, FTW_DEPTH | FTW_PHYS) == 0);
}

const struct message *shop_message(const char *name) {
  size_t id = 0;
  while (strcmp(shop->messages[id]->name, name) != 0)
    MUST(++id < shop->message_count);
  return shop->messages[id];
}

static void print_numbers(struct namer *namer, struct text *out, vd_ref actor) {
  (void)namer;
  vd__text_printf(out, "%u:%u", ref_slot(actor), ref_generation(actor));
}

struct namer numbers = {print_numbers};

uint64_t random_next(uint64_t *state) {
  *state = *state * UINT64_C(6364136223846793005) + 1;
  const uint64_t mixed = (*state ^ *state >> 32) * UINT64_C(0x9E3779B97F4A7C15);
  return mixed ^ mixed >> 29;
}

static void take_notice(const char *reason, void *data) {
  struct notices *notices = data;
  MUST(notices);
  notices->count++;
  snprintf(notices->last, sizeof notices->last, "%s", reason);
}

struct recorder *start_recording(const char *path, size_t lane_count, uint64_t size_limit,
                                 struct notices *notices) {
  const struct recorder_options options = {.path = path,
                                           .size_limit = size_limit,
                                           .schema = shop,
                                           .lane_count = lane_count,
                                           .ended = take_notice,
                                           .data = notices};
  struct text error = {0};
  struct recorder *recorder = vd__recorder_open(&options, &error);
  fputs(vd__text_string(&error), stderr);
  MUST(recorder);
  return recorder;
}

void record_count(struct recorder_lane *lane, int64_t number) {
  struct passage passage = {0};
  struct event event = {.verb = VERB_EMIT,
                        .from = REF_HOST,
                        .to = ref_make(1, 1),
                        .message = shop_message("count"),
                        .arguments = &number,
                        .passage = &passage};
  vd__record(lane, &event);
  event.verb = VERB_REACT;
  vd__record(lane, &event);
  MUST(event.stamp > passage.stamp);
}

bool refuse_fences(void) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_membarrier, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC,
                 &(struct sock_fprog){COUNT_OF(rules), rules}) == 0;
}

struct reading read_trace(const char *path) {
  struct reading reading = {.status = READER_FAILED};
  const int descriptor = open(path, O_RDONLY);
  MUST(descriptor >= 0);
  struct reader *reader = vd__reader_open(descriptor, path, &reading.error);
  struct event event;
  while (reader && (reading.status = vd__reader_next(reader, &event)) == READER_EVENT) {
    if (event.verb == VERB_TICK) {
      MUST(event.number == 0);
      vd__text_printf(&reading.ticks, "%ju:%jd ", (uintmax_t)reading.event_count,
                      (intmax_t)event.time);
      continue;
    }
    MUST(event.number == ++reading.event_count);
    vd__print_event(&reading.lines, &event, &numbers);
    if (event.verb == VERB_CREATE && event.name)
      vd__text_printf(&reading.lines, " named %s", event.name);
    else if (event.verb == VERB_CREATE)
      vd__text_printf(&reading.lines, " numbered %ju", (uintmax_t)event.ordinal);
    vd__text_add(&reading.lines, "\n");
  }
  reading.has_beginning = reader && vd__reader_has_beginning(reader);
  if (reader)
    MUST(vd__reader_next(reader, &event) == reading.status);
  if (reading.status == READER_CUT)
    reading.why_cut = vd__reader_why_cut(reader);
  vd__reader_free(reader);
  close(descriptor);
  return reading;
}

void reading_free(struct reading *reading) {
  vd__text_free(&reading->lines);
  vd__text_free(&reading->ticks);
  vd__text_free(&reading->error);
}

struct text read_file(const char *path) {
  struct text contents = {0};
  FILE *file = fopen(path, "rb");
  MUST(file);
  char chunk[4096];
  for (size_t size; (size = fread(chunk, 1, sizeof chunk, file)) > 0;)
    vd__text_append(&contents, chunk, size);
  fclose(file);
  return contents;
}

void write_file(const char *path, const char *bytes, size_t length) {
  unlink(path); /* some file systems flush a file that is truncated and rewritten */
  FILE *file = fopen(path, "wb");
  MUST(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
}
