/* Words a crash, an exit status or a stall. */
#include "tools/explore/ending.h"

#include <inttypes.h>
#include <string.h>
#include <sys/wait.h>

#include "vedette/report.h"

static void describe_status(struct text *out, int status) {
  if (WIFEXITED(status))
    vd__text_printf(out, "exits with %d", WEXITSTATUS(status));
  else if (WTERMSIG(status) == SIGABRT)
    vd__text_add(out, "aborts, as for a failed assertion,");
  else
    vd__text_printf(out, "dies of signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

static void describe_place(struct text *out, const struct board *board) {
  if (board->outcome.is_in_turn)
    vd__text_printf(out, " in a turn of %s", board->wording.turn);
  else
    vd__text_add(out, board->outcome.stage == RUN_FINISHED ? " after vd_finish" : " in a host");
}

static void note_finding(struct board *board, int status) {
  struct outcome *outcome = &board->outcome;
  struct wording *wording = &board->wording;
  struct text message = {0};
  vd__text_add(&message, "the program ");
  describe_status(&message, status);
  describe_place(&message, board);
  outcome->finding = WIFEXITED(status) ? FINDING_EXIT : FINDING_CRASH;
  outcome->finding_step = outcome->step_count;
  outcome->finding_event = outcome->event_count;
  COPY_TEXT(wording->kind, WIFEXITED(status) ? "exit" : "crash");
  COPY_TEXT(wording->message, vd__text_string(&message));
  vd__text_add(&message, "\n");
  COPY_TEXT(wording->text, vd__text_string(&message));
  *wording->spec = *wording->file = '\0';
  vd__text_free(&message);
}

static void note_doubt(struct board *board, enum doubt doubt, const char *reason) {
  board->outcome.doubt = doubt;
  COPY_TEXT(board->wording.doubt, reason);
}

static void note_stall(struct board *board, vd_duration patience) {
  struct text reason = {0};
  vd__text_printf(&reason, "the program stalls for %g s", (double)patience / VD_SECONDS(1));
  if (!board->outcome.awaits_input)
    describe_place(&reason, board);
  if (board->outcome.awaits_input)
    vd__text_add(&reason, ": it waits for input from outside, so give it a client of its own");
  else if (board->outcome.is_in_turn)
    vd__text_add(&reason, ": a handler loops, or waits for another thread");
  else if (board->outcome.stage != RUN_FINISHED)
    vd__text_add(&reason, ": a thread loops, sleeps or waits by means of its own, and actors run "
                          "only while hosts are in vd_ calls");
  note_doubt(board, DOUBT_STALL, vd__text_string(&reason));
  vd__text_free(&reason);
}

static void note_excess(struct board *board, const struct ending *ending) {
  struct text reason = {0};
  if (ending->blow == BLOW_MEMORY)
    vd__text_printf(&reason,
                    "a run takes more than %" PRIu64 " MiB of memory; --max-memory sets the limit",
                    ending->allowance.memory >> 20);
  else
    vd__text_printf(&reason, "a run does not end within %.1f s",
                    (double)ending->allowance.time / VD_SECONDS(1));
  note_doubt(board, DOUBT_EXCESS, vd__text_string(&reason));
  vd__text_free(&reason);
}

/* Programs pass on the verdict of vd_finish, which has been taken into account already. */
static bool is_excused(const struct board *board, int status) {
  const struct outcome *outcome = &board->outcome;
  const unsigned allowed = board->plan.rules.allowed;
  const int code = WEXITSTATUS(status);
  return WIFEXITED(status) &&
         (code == VD_EXIT_PASS || (allowed & 1U << FINDING_EXIT) ||
          (code == VD_EXIT_VIOLATION && outcome->has_violation && outcome->stage == RUN_FINISHED) ||
          (code == VD_EXIT_INCONCLUSIVE && outcome->doubt == DOUBT_UNCHECKED));
}

bool ending_judge(const struct ending *ending, struct board *board, struct text *error) {
  const struct outcome *outcome = &board->outcome;
  const enum blow blow = WIFSIGNALED(ending->wait_status) ? ending->blow : BLOW_NONE;
  if (outcome->stage == RUN_REFUSED) {
    vd__text_add(error, board->wording.text);
    return false;
  }
  if (blow == BLOW_OVERDUE && outcome->finding == FINDING_NONE) {
    note_doubt(board, DOUBT_BUDGET, "no run ended in time; raise --time");
    return true;
  }
  if ((blow == BLOW_MEMORY || blow == BLOW_TIME) && outcome->finding == FINDING_NONE) {
    note_excess(board, ending);
    return true;
  }
  if (outcome->stage == RUN_NOT_BEGUN) {
    vd__text_add(error, blow == BLOW_STALL ? "the program stalls" : "the program ");
    if (blow != BLOW_STALL)
      describe_status(error, ending->wait_status);
    vd__text_add(error, " without starting a runtime that reads its environment");
    return false;
  }
  if (outcome->finding != FINDING_NONE)
    return true;
  if (blow == BLOW_STALL)
    note_stall(board, ending->allowance.patience);
  else if (!is_excused(board, ending->wait_status))
    note_finding(board, ending->wait_status);
  else if (outcome->stage != RUN_FINISHED && outcome->doubt == DOUBT_NONE)
    note_doubt(
        board, DOUBT_BEYOND_CONTROL,
        "the program ends without vd_finish, so what its actors had left to do is not known");
  return true;
}
