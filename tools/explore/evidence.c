/* Confirms a finding in a process of its own, which records it. */
#include "tools/explore/evidence.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "monitor/trace/recorder.h"
#include "tools/explore/shrink.h"
#include "tools/replace.h"
#include "tools/trace_path.h"

/* The program may change its working folder. */
static void give_path(struct board *board, const char *path) {
  char folder[PATH_MAX];
  struct text whole = {0};
  struct text literal = {0};
  if (*path != '/' && getcwd(folder, sizeof folder))
    vd__text_printf(&whole, "%s/", folder);
  vd__text_add(&whole, path);
  vd__recorder_protect(&literal, vd__text_string(&whole));
  COPY_TEXT(board->trace_path, vd__text_string(&literal));
  vd__text_free(&whole);
  vd__text_free(&literal);
}

static bool has_lull(const struct board *board) {
  for (step_number number = 1; number <= board->outcome.finding_step; number++)
    if (board->steps[number].kind == STEP_LULL)
      return true;
  return false;
}

/* Shrinking has left only the causes of a finding, unless it had to wait for all else to end. */
static enum story_scope scope_for(const struct board *board) {
  const struct outcome *outcome = &board->outcome;
  if (outcome->finding == FINDING_STUCK)
    return STORY_OF_WAITING_MAIL;
  if (strcmp(board->wording.kind, "obligation") == 0)
    return STORY_OF_OBLIGATION;
  const bool is_of_event = outcome->finding == FINDING_VIOLATION ||
                           outcome->finding == FINDING_CYCLE ||
                           (is_death(outcome->finding) && outcome->is_in_turn);
  return is_of_event && has_lull(board) ? STORY_OF_LAST_EVENT : STORY_OF_ALL;
}

static bool tell(struct evidence *evidence, struct search *search, const struct board *board) {
  aside_list faults = {0};
  bool has_memory = true;
  for (step_number number = 1; number <= board->outcome.finding_step; number++) {
    const struct step *step = &board->steps[number];
    const struct aside fault = {step->events_before,
                                step->kind == STEP_FAILURE
                                    ? "(injected: an actor fails)"
                                    : "(injected: a timeout or timer goes off early)"};
    has_memory &= !is_fault_step(step->kind) || ARRAY_PUSH(&faults, fault);
  }
  const char *trace = vd__text_string(&evidence->trace);
  const bool is_told = search_need(search, has_memory) &&
                       story_read(&evidence->story, trace, board->outcome.finding_event,
                                  scope_for(board), &faults, &search->error);
  free(faults.items);
  return is_told;
}

/* False if it did not recur. */
static bool record(struct evidence *evidence, struct search *search, struct pool *pool) {
  struct discovery *discovery = search->discovery;
  struct run *run = pool_prepare(pool, &search->error);
  if (!run)
    return false;
  struct board *board = run->board;
  discovery_plan(discovery, &search->settings->rules, board);
  board->plan.is_recorded = true;
  board->plan.fatal_step = board->plan.prefix_length;
  const char *path = vd__text_string(&evidence->trace);
  give_path(board, draft_begin(path, 0));
  pool_start(pool, run);
  if (!pool_await(pool, AWAIT_OLDEST, &search->error) || !discovery_recurs(discovery, board)) {
    draft_discard(0);
    return false;
  }
  return draft_commit_as_new(path, 0, &search->error) &&
         search_need(search, discovery_take(discovery, board, board->outcome.finding_step)) &&
         tell(evidence, search, board);
}

static void set_aside(struct search *search, enum doubt doubt, const char *reason) {
  search->doubt = DOUBT_NONE;
  search_doubt(search, doubt, "%s: %s", reason, search->discovery->wording.message);
  discovery_free(search->discovery);
  search->discovery = NULL;
}

/* A host's own checks may rest on what it took to have happened while it slept. */
static bool set_aside_if_dozy(struct search *search) {
  const struct discovery *discovery = search->discovery;
  if (!discovery->has_dozed || !is_death(discovery->outcome.finding) ||
      discovery->outcome.is_in_turn)
    return false;
  set_aside(search, DOUBT_STALL,
            "a host sleeps or waits by means of its own, and actors run only while hosts are in "
            "vd_ calls, so this may be no fault of theirs");
  return true;
}

static void set_aside_as_fleeting(struct evidence *evidence, struct search *search) {
  const struct discovery *discovery = search->discovery;
  if (discovery->outcome.doubt == DOUBT_BEYOND_CONTROL) {
    set_aside(search, DOUBT_BEYOND_CONTROL, discovery->wording.doubt);
    return;
  }
  COPY_TEXT(evidence->fleeting, discovery->wording.message);
  set_aside(
      search, DOUBT_NONDETERMINISM,
      search->settings->jobs == 1
          ? "the program is not deterministic, since this does not recur under the same schedule"
          : "the program is not deterministic, or its runs disturb one another without --jobs 1, "
            "since this does not recur under the same schedule");
}

void evidence_gather(struct evidence *evidence, struct search *search, const char *trace) {
  const struct search_settings *settings = search->settings;
  if (set_aside_if_dozy(search))
    return;
  const bool recurs = shrink(search);
  if (set_aside_if_dozy(search))
    return;
  if (trace)
    vd__text_add(&evidence->trace, trace);
  else
    trace_path_choose(&evidence->trace, basename(settings->command[0]));
  struct pool *pool = pool_open((struct pool_options){.command = settings->command,
                                                      .size = 1,
                                                      .spec = settings->spec,
                                                      .allowance = settings->allowance,
                                                      .output = &evidence->output});
  if (!search_need(search, pool) || !recurs || !record(evidence, search, pool))
    set_aside_as_fleeting(evidence, search);
  pool_close(pool);
}

void evidence_free(struct evidence *evidence) {
  vd__text_free(&evidence->trace);
  vd__text_free(&evidence->output);
  story_free(&evidence->story);
}
