/* The start and the end of a replay. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/size.h"
#include "runtime/replay/internal.h"

static const char *variable(const char *name) {
  const char *value = secure_getenv(name);
  return value && *value ? value : NULL;
}

/* One that ignores its environment can have been recorded only by its own choice. */
bool vd__replay_is_wanted(const vd_config *config) {
  return (!config->ignore_environment || config->trace) && variable(REPLAY_VARIABLE);
}

static void set_outcome(struct board *board, enum replay_outcome outcome) {
  /* Relaxed: see struct board. */
  atomic_store_explicit(&board->outcome, outcome, memory_order_relaxed);
}

void vd__replay_end(struct replay *replay, enum replay_outcome outcome, const char *format, ...) {
  struct board *board = replay->board;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(board->message, sizeof board->message, format, arguments);
  va_end(arguments);
  set_outcome(board, outcome);
  (void)fflush(stdout);
  if (!replay->folder || replay->has_debugger)
    fprintf(stderr, "vedette: %s\n", board->message);
  if (replay->has_debugger && outcome == REPLAY_DIVERGED)
    vd__replay_trap();
  /* The program is in mid-run, so its own handlers for exit are not to be trusted. */
  _exit((int)replay_exit_status(outcome));
}

void vd__replay_review_script(struct replay *replay) {
  const struct script *script = &replay->script;
  replay_need_memory(replay, !script->is_out_of_memory);
  /* Relaxed: see struct board. */
  atomic_store_explicit(&replay->board->events, script->position, memory_order_relaxed);
  if (script->status == READER_FAILED)
    vd__replay_end(replay, REPLAY_REFUSED, "%.*s", (int)replay->trace_error.length - 1,
                   vd__text_string(&replay->trace_error));
  if (script->is_impossible)
    vd__replay_end(replay, REPLAY_REFUSED,
                   "the trace is damaged: no run could get past event %" PRIu64 " as it does",
                   script->position);
  if (replay->cast.absentee)
    vd__replay_end(replay, REPLAY_REFUSED,
                   "the trace is not of this program: it has no class for %s",
                   replay->cast.absentee->name);
  if (!replay->cast.has_found_only) {
    struct text path = {0};
    vd__text_escape(&path, replay->cast.only, strlen(replay->cast.only));
    vd__replay_end(replay, REPLAY_REFUSED, "no actor of the program's in the trace has the path %s",
                   vd__text_string(&path));
  }
}

void vd__replay_end_script(struct replay *replay) {
  const struct script *script = &replay->script;
  vd__replay_review_script(replay);
  if (script->status == READER_CUT)
    vd__replay_end(replay, REPLAY_CUT,
                   "the replay stops after event %" PRIu64 ", where the trace is cut: %s",
                   script->position, vd__reader_why_cut(script->reader));
  if (replay->cast.only)
    vd__replay_end(replay, REPLAY_COMPLETE, "the replay is complete");
}

bool vd__replay_has_namesakes(struct replay *replay, const char *name) {
  replay_allow(replay, VD_FOREVER);
  const char *path = variable(REPLAY_VARIABLE);
  const int descriptor = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (descriptor < 0)
    return false;
  struct text error = {0};
  struct reader *reader =
      vd__reader_open_with(descriptor, path, (struct reader_options){.wants_cues = true}, &error);
  int count = 0;
  for (struct event event; reader && count < 2 && vd__reader_next(reader, &event) == READER_EVENT;)
    count += event.verb == VERB_CUE && event.cue == CUE_ATTACH && event.name &&
             strcmp(event.name, name) == 0;
  vd__reader_free(reader);
  vd__text_free(&error);
  (void)close(descriptor);
  return count > 1;
}

int vd__replay_open_in_folder(const struct replay *replay, const char *name, int flags) {
  char path[PATH_MAX];
  if (!replay->folder)
    return -1;
  (void)snprintf(path, sizeof path, "%s/%s", replay->folder, name);
  return open(path, flags | O_CLOEXEC);
}

/* False if a runtime that is still there has it. A debugger may run the program more than once. */
static bool claim_board(struct replay *replay) {
  const int descriptor = vd__replay_open_in_folder(replay, BOARD_FILE, O_RDWR);
  struct board *board =
      mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (descriptor >= 0)
    (void)close(descriptor);
  if (board == MAP_FAILED) {
    replay->folder = NULL;
    board = &replay->own_board;
  }
  replay->board = board;
  if (board->process != 0 && kill(board->process, 0) == 0)
    return false;
  board->process = getpid();
  board->turn = board->turns = 0;
  set_outcome(board, REPLAY_UNDER_WAY);
  return true;
}

static void open_trace(struct replay *replay) {
  const char *path = variable(REPLAY_VARIABLE);
  struct text *error = &replay->trace_error;
  struct script *script = &replay->script;
  replay->descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (replay->descriptor < 0) {
    const char *cause = strerror(errno);
    vd__text_quote(error, path, strlen(path));
    vd__replay_end(replay, REPLAY_REFUSED, "cannot open %s: %s", vd__text_string(error), cause);
  }
  script->reader = vd__reader_open_with(replay->descriptor, path,
                                        (struct reader_options){.wants_cues = true}, error);
  if (!script->reader)
    vd__replay_end(replay, REPLAY_REFUSED, "%.*s", (int)error->length - 1, vd__text_string(error));
  if (!vd__reader_has_beginning(script->reader))
    vd__replay_end(replay, REPLAY_BLOCKED,
                   "the trace lacks its beginning, so it cannot be replayed");
  if (!vd__reader_has_cues(script->reader))
    vd__replay_end(
        replay, REPLAY_REFUSED,
        "the trace is of an earlier format, which lacks what a replay needs; record the run again");
  replay->cast.schema = vd__reader_declarations(script->reader)->schema;
  if (!vd__cast_open(&replay->cast, error)) {
    replay_need_memory(replay, error->length > 0);
    vd__replay_end(replay, REPLAY_REFUSED, "%s", vd__text_string(error));
  }
  while (script->host_lane == 0 && script->position == 0 && vd__script_read(script))
    continue;
  if (script->host_lane == 0 && (script->status == READER_CUT || script->status == READER_FAILED))
    vd__replay_end_script(replay);
  if (script->host_lane == 0)
    vd__replay_end(replay, REPLAY_REFUSED, "the trace was not recorded from a program");
}

static void read_options(struct replay *replay) {
  const char *until = variable(REPLAY_UNTIL_VARIABLE);
  replay->has_debugger = until != NULL;
  if (until && !vd__count_parse(until, &replay->script.goal))
    vd__replay_end(replay, REPLAY_REFUSED, REPLAY_UNTIL_VARIABLE " must be the number of an event");
  replay->cast.only = variable(REPLAY_ONLY_VARIABLE);
  replay->script.keeps_drops = replay->runtime->dead_letter && !replay->cast.only;
}

int vd__replay_start(struct runtime *runtime) {
  struct replay *replay = aligned_alloc(alignof(struct replay), sizeof *replay);
  if (!replay)
    return VD_ENOMEM;
  memset(replay, 0, sizeof *replay);
  if (uv_mutex_init_recursive(&replay->lock) != 0 || uv_cond_init(&replay->moved) != 0) {
    free(replay);
    return VD_ESYSTEM;
  }
  runtime->replay = replay;
  replay->runtime = runtime;
  replay->descriptor = -1;
  replay->folder = variable(REPLAY_FOLDER_VARIABLE);
  replay->cast.heap = &guest_of(runtime)->heap;
  replay->script.cast = &replay->cast;
  if (!claim_board(replay))
    return VD_ETRACE;
  read_options(replay);
  open_trace(replay);
  guest_of(runtime)->actor = &replay->stand_in;
  guest_of(runtime)->control = first_host_of(runtime)->control = CONTROL_REPLAYED;
  return 0;
}

void vd__replay_free(struct replay *replay) {
  if (replay->descriptor >= 0) {
    if (replay->script.status == READER_CUT)
      vd__replay_end_script(replay);
    set_outcome(replay->board, REPLAY_COMPLETE);
    (void)close(replay->descriptor);
  }
  vd__cast_close(&replay->cast);
  vd__script_free(&replay->script);
  vd__table_free(&replay->letters);
  vd__table_free(&replay->calls);
  vd__text_free(&replay->trace_error);
  if (replay->folder)
    (void)munmap(replay->board, sizeof *replay->board);
  uv_cond_destroy(&replay->moved);
  uv_mutex_destroy(&replay->lock);
  free(replay);
}
