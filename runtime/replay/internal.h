/* What the replay's own files share. */
#ifndef RUNTIME_REPLAY_INTERNAL_H
#define RUNTIME_REPLAY_INTERNAL_H

#include <setjmp.h>

#include "runtime/cues.h"
#include "runtime/replay/board.h"
#include "runtime/replay/script.h"

struct open_call {
  const struct message *message;
  vd_continuation continuation;
  struct envelope *results; /* the callee's own, if they need to be and it is replayed; or NULL */
};

/* The lock guards all of it. A host holds that throughout a call, and so through the turns that it
 * runs. It is recursive, since a hosted handler may use its host's context. */
struct replay {
  struct actor stand_in; /* for the running actor, in the guest's context */
  struct runtime *runtime;
  uv_mutex_t lock;
  uv_cond_t moved; /* it may be another host's turn */

  struct table letters;    /* from an emit's stamp to the sender's own payload, if that is needed */
  struct table calls;      /* from an emit's stamp to a struct open_call */
  const struct line *turn; /* the line that began the running turn, or NULL */
  jmp_buf *abandonment;    /* of a turn in which the trace is cut */

  struct board *board;
  struct board own_board; /* if the command has given none */
  const char *folder;     /* or NULL */
  bool has_debugger;
  int descriptor;
  struct text trace_error;

  struct cast cast;
  struct script script;
};

/* session.c */

/* Ends the process, with a line that says why. */
_Noreturn void vd__replay_end(struct replay *replay, enum replay_outcome outcome,
                              const char *format, ...) PRINTF_LIKE(3, 4);

/* For a script that has no more lines. Returns only if the trace is fit for the program. */
void vd__replay_review_script(struct replay *replay);

/* The same, but only if the recorded run was complete and the hosts are there to see it end. */
void vd__replay_end_script(struct replay *replay);

/* Whether more than one of the trace's threads attached under `name`. It reads the whole trace. */
bool vd__replay_has_namesakes(struct replay *replay, const char *name);

/* A descriptor, or -1 if there is no folder or no such file. */
int vd__replay_open_in_folder(const struct replay *replay, const char *name, int flags);

/* debugger.c */

void vd__replay_trap(void);

/* Stops in the debugger. `symbol` names the function that is about to run, or else `code` is that
 * function, or both are NULL. */
void vd__replay_pause(struct replay *replay, const struct line *line, const char *symbol,
                      vd_any_function *code);

/* divergence.c */

/* `recorded` is NULL for the end of the run. */
_Noreturn void vd__replay_diverge(struct replay *replay, const struct line *recorded,
                                  struct event *happened);

/* The same where what happened is only a sentence. */
_Noreturn void vd__replay_object(struct replay *replay, const struct line *recorded,
                                 const char *happened);

/* For a line that needs the value of `lost`. */
_Noreturn void vd__replay_lack(struct replay *replay, const struct line *line,
                               const struct field *lost);

/* turns.c */

enum reach {
  UP_TO_HOSTED_TURNS,
  PAST_A_SEND, /* the same, and past one of a host's that is still to be made, up to its taking */
  THROUGH_HOSTED_TURNS,
};

/* Plays lines up to one that a host must, and returns that, or NULL at the end. */
struct line *vd__replay_advance(struct replay *replay, enum reach reach);

/* The same as a host's call returns. A cut does not end the replay until the next call. */
void vd__replay_run_ahead(struct replay *replay);

/* Inside a long turn: plays the turns that overlapped with it so far, whose lines are piling up. */
void vd__replay_interlude(struct replay *replay);

/* Ends the call that a resume is of. Its results are NULL unless it succeeded. */
struct open_call vd__replay_close_call(struct replay *replay, const struct line *resume);

/* match.c: a call is vd__replay_enter, any number of vd__replay_match, and vd__replay_leave. */

struct replay *vd__replay_enter(const vd_ctx *cx);

/* Spends and returns the caller's next line, which is `happened` or the cue that says that it
 * failed. It lasts until the next match or the leaving. `happened` gets its `from`, if it has none.
 */
const struct line *vd__replay_match(const vd_ctx *cx, struct event *happened);

void vd__replay_leave(const vd_ctx *cx);

static inline void replay_need_memory(struct replay *replay, bool has_memory) {
  if (UNLIKELY(!has_memory))
    vd__replay_end(replay, REPLAY_BLOCKED, "the replay ran out of memory");
}

/* Tells the command how long the recorded run took over the step that comes next. */
static inline void replay_allow(struct replay *replay, vd_duration pause) {
  /* Relaxed: see struct board. */
  atomic_store_explicit(&replay->board->pause, pause, memory_order_relaxed);
}

/* Tells the command that the replay has spent `line`. In a turn, it first reads on to the next, to
 * see how long the code took to get there. */
static inline void replay_note_step(struct replay *replay, const struct line *line) {
  struct board *board = replay->board;
  if (replay->turn && line->strand->opening == replay->turn)
    board->is_cut = !script_next_of(&replay->script, line->strand);
  /* Relaxed, both: see struct board. */
  const uint64_t steps = atomic_load_explicit(&board->steps, memory_order_relaxed);
  atomic_store_explicit(&board->steps, steps + 1, memory_order_relaxed);
  replay_allow(replay, replay->script.time - line->time);
}

#endif
