/* Finds a state's edges by trying each handler on the actions that it may take. */
#include "tools/network/process.h"

#include <stdlib.h>

#include "monitor/lang/instance/state.h"

/* An edge, or a handler that took an action and has none. */
struct attempt {
  struct edge edge;
  size_t order;
};

struct survey {
  struct process *process;
  part_value state;
  ARRAY(struct attempt) attempts;
  port_id worded_port;
  struct mishap *mishap; /* for the first failure by that port, or NULL */
};

static struct event event_at(const struct panel *panel, const struct socket *socket) {
  const struct handler *handler = panel->handler;
  return (struct event){.verb = handler->verb,
                        .to = socket->target,
                        .protocol = handler->protocol,
                        .message = handler->message,
                        .arguments = socket->arguments,
                        .results = socket->results,
                        .time = UNTIMED};
}

static struct mishap *mishap_for(const struct survey *survey, port_id port) {
  return survey->mishap && !survey->mishap->kind && port == survey->worded_port ? survey->mishap
                                                                                : NULL;
}

static void note(struct survey *survey, port_id port, sequel target) {
  const struct attempt attempt = {{port, target}, survey->attempts.count};
  survey->process->locals.lacks_memory |= !ARRAY_PUSH(&survey->attempts, attempt);
}

/* The first socket whose pivot is not less. */
static const struct socket *seek(const struct panel *panel, int64_t pivot) {
  size_t low = 0;
  for (size_t high = panel->sockets.count; low < high;) {
    const size_t middle = (low + high) / 2;
    if (panel->sockets.items[middle].pivot < pivot)
      low = middle + 1;
    else
      high = middle;
  }
  return panel->sockets.items + low;
}

static void try_panel(struct survey *survey, const struct panel *panel) {
  struct locals *locals = &survey->process->locals;
  struct instance *instance = locals->states.items[survey->state].instance;
  const struct handler *handler = panel->handler;
  if (instance->slice && handler->state && handler->state != instance->slice->state)
    return;
  union word pivot;
  const bool has_pivot = panel->pivot && vd__instance_peek(instance, handler, panel->pivot, &pivot);
  const struct socket *end = panel->sockets.items + panel->sockets.count;
  for (const struct socket *socket = has_pivot ? seek(panel, pivot.integer) : panel->sockets.items;
       socket < end && (!has_pivot || socket->pivot == pivot.integer); socket++) {
    if (!survey->process->is_wired[socket->port])
      continue;
    const struct event event = event_at(panel, socket);
    bool is_taken = false;
    const sequel target = locals_step(locals, survey->state, handler, &event,
                                      mishap_for(survey, socket->port), &is_taken);
    if (is_taken)
      note(survey, socket->port, target);
  }
}

/* Gives `otherwise` each input that no handler took. */
static void try_otherwise(struct survey *survey) {
  struct process *process = survey->process;
  struct locals *locals = &process->locals;
  if (locals->spec->is_keyed
          ? !has_fallback(locals->spec)
          : locals_state(locals, survey->state)->otherwise.kind == OTHERWISE_UNSAID)
    return;
  bool *is_taken = calloc(process->port_count + 1, sizeof *is_taken);
  locals->lacks_memory |= !is_taken;
  for (size_t i = 0; is_taken && i < survey->attempts.count; i++)
    is_taken[survey->attempts.items[i].edge.label] = true;
  for (size_t i = 0; is_taken && i < process->panels.count; i++) {
    const struct panel *panel = &process->panels.items[i];
    for (size_t j = 0; panel->is_input && j < panel->sockets.count; j++) {
      const port_id port = panel->sockets.items[j].port;
      const struct event event = event_at(panel, &panel->sockets.items[j]);
      if (process->is_wired[port] && !is_taken[port])
        note(survey, port,
             locals_step_otherwise(locals, survey->state, &event, mishap_for(survey, port)));
      is_taken[port] = true;
    }
  }
  free(is_taken);
}

static void take_survey(struct survey *survey) {
  for (size_t i = 0; i < survey->process->panels.count; i++)
    try_panel(survey, &survey->process->panels.items[i]);
  try_otherwise(survey);
}

/* The numbers of states vary from run to run, so the order cannot depend on them. */
static int compare_attempts(const void *left, const void *right) {
  const struct attempt *a = left;
  const struct attempt *b = right;
  if (a->edge.label != b->edge.label)
    return a->edge.label < b->edge.label ? -1 : 1;
  return a->order < b->order ? -1 : 1;
}

static bool is_repeat(const struct edge *edges, size_t count, struct edge edge) {
  for (; count > 0 && edges[count - 1].label == edge.label; count--)
    if (edges[count - 1].target == edge.target)
      return true;
  return false;
}

static struct edges find_edges(struct process *process, part_value state) {
  struct survey survey = {process, .state = state};
  take_survey(&survey);
  if (survey.attempts.count > 1)
    qsort(survey.attempts.items, survey.attempts.count, sizeof(struct attempt), compare_attempts);
  struct edge *edges =
      process->locals.lacks_memory
          ? NULL
          : vd__arena_allocate(&process->arena, survey.attempts.count * sizeof *edges + 1);
  size_t count = 0;
  for (size_t i = 0; edges && i < survey.attempts.count; i++) {
    const struct edge edge = survey.attempts.items[i].edge;
    if (edge.target != NO_STEP && !is_repeat(edges, count, edge))
      edges[count++] = edge;
  }
  free(survey.attempts.items);
  return (struct edges){edges, count};
}

struct edges process_edges(struct process *process, part_value state) {
  struct edges edges = {0};
  uv_mutex_lock(&process->lock);
  while (process->known.count <= state && ARRAY_PUSH(&process->known, edges))
    continue;
  if (state < process->known.count) {
    if (!process->known.items[state].items)
      process->known.items[state] = find_edges(process, state);
    edges = process->known.items[state];
  }
  uv_mutex_unlock(&process->lock);
  return edges;
}

void process_word_failure(struct process *process, part_value state, port_id port,
                          struct mishap *mishap) {
  struct survey survey = {process, state, .worded_port = port, .mishap = mishap};
  take_survey(&survey);
  free(survey.attempts.items);
}

void process_rewind(struct process *process) {
  process->known.count = 0;
  vd__arena_free(&process->arena);
  locals_rewind(&process->locals);
}

void process_close(struct process *process) {
  locals_close(&process->locals);
  free(process->known.items);
  vd__arena_free(&process->arena);
  uv_mutex_destroy(&process->lock);
}
