/* Finds cycles of held calls, and fails one call of each.
 *
 * The search copies the published waits that it can reach, and works out which calls can never end.
 * The copy was made piece by piece, so before a call is doomed it is confirmed under the cycle
 * lock: if nothing in it has changed since, all of it was true at once. */
#include "runtime/actor/cycle.h"

#include "runtime/actor/names.h"
#include "runtime/actor/timeouts.h"

/* With more held calls than this, looking after every reply would take quadratic time. */
enum { MOST_CALLS_TO_CHECK_AT_ONCE = 64 };

struct wait {
  struct call *call; /* valid while its caller's publication stands */
  const vd_message *message;
  enum call_phase phase;
  vd_ref callee;
  size_t callee_index;
  bool is_blocked;
};

struct waiting_actor {
  vd_ref ref;
  uint64_t publication;
  size_t first_wait;
  size_t wait_count; /* 0 if it has not published */
  size_t blocked_count;
  struct wait *followed; /* by the walk that finds a cycle */
};

struct graph {
  const struct directory *directory;
  ARRAY(struct waiting_actor) actors;
  ARRAY(struct wait) waits;
  struct table places; /* from a reference to its index in `actors` */
};

/* Locks the gate of `ref` and returns it, if it is alive and has published. */
static struct actor *lock_published(const struct directory *directory, vd_ref ref) {
  struct actor *actor = directory_find(directory, ref);
  spin_lock(&actor->gate);
  if (status_is_of(actor_status(actor), ref) && waits_are_published(actor))
    return actor;
  spin_unlock(&actor->gate);
  return NULL;
}

static bool copy_waits(struct graph *graph, struct waiting_actor *copy) {
  struct actor *actor = lock_published(graph->directory, copy->ref);
  if (!actor)
    return true;
  const struct agenda *agenda = actor->agenda;
  const bool has_room = ARRAY_RESERVE(&graph->waits, agenda->held_count);
  copy->publication = agenda->publication;
  copy->first_wait = graph->waits.count;
  for (struct link *link = agenda->held_calls.first; has_room && link; link = link->next) {
    struct call *call = CONTAINER_OF(link, struct call, link);
    const enum call_phase phase = call_phase(call);
    const bool is_open = phase == CALL_QUEUED || phase == CALL_STARTED;
    graph->waits.items[graph->waits.count++] = (struct wait){
        .call = call,
        .message = call->envelope.message,
        .phase = phase,
        .callee = call->callee,
        .is_blocked = is_open,
    };
    copy->wait_count++;
    copy->blocked_count += is_open;
  }
  spin_unlock(&actor->gate);
  return has_room;
}

static bool find_or_add(struct graph *graph, vd_ref ref, size_t *index) {
  const struct table_entry *known = table_find(&graph->places, ref.id);
  *index = known ? known->number : graph->actors.count;
  return known || (vd__table_put_number(&graph->places, ref.id, *index) &&
                   ARRAY_PUSH(&graph->actors, (struct waiting_actor){.ref = ref}));
}

/* Copies breadth first from `start`, which becomes actor 0. False if memory ran out. */
static bool copy_graph(struct graph *graph, vd_ref start) {
  size_t index;
  bool ok = find_or_add(graph, start, &index);
  for (size_t i = 0, next_wait = 0; ok && i < graph->actors.count; i++) {
    ok = copy_waits(graph, &graph->actors.items[i]);
    for (; ok && next_wait < graph->waits.count; next_wait++) {
      struct wait *wait = &graph->waits.items[next_wait];
      ok = find_or_add(graph, wait->callee, &wait->callee_index);
    }
  }
  return ok;
}

/* A stored promise can be answered by any continuation of the callee. Everything else has to wait
 * until the callee's whole hold is over. */
static bool can_end(const struct wait *wait, const struct waiting_actor *callee) {
  const bool is_promised = wait->phase == CALL_STARTED && wait->message->has_results;
  return callee->blocked_count == 0 || (is_promised && callee->blocked_count < callee->wait_count);
}

/* Leaves blocked only the calls that can never end. Going backwards settles a chain in one pass. */
static void unblock(struct graph *graph) {
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = graph->actors.count; i-- > 0;) {
      struct waiting_actor *actor = &graph->actors.items[i];
      for (size_t j = 0; j < actor->wait_count; j++) {
        struct wait *wait = &graph->waits.items[actor->first_wait + j];
        if (wait->is_blocked && can_end(wait, &graph->actors.items[wait->callee_index])) {
          wait->is_blocked = false;
          actor->blocked_count--;
          changed = true;
        }
      }
    }
  }
}

static bool still_stands(const struct graph *graph, const struct waiting_actor *copy) {
  struct actor *actor = lock_published(graph->directory, copy->ref);
  if (!actor)
    return false;
  bool stands = actor->agenda->publication == copy->publication;
  for (size_t i = 0; stands && i < copy->wait_count; i++) {
    const struct wait *wait = &graph->waits.items[copy->first_wait + i];
    stands = !wait->is_blocked || call_phase(wait->call) == wait->phase;
  }
  spin_unlock(&actor->gate);
  return stands;
}

static bool is_confirmed(const struct graph *graph) {
  for (size_t i = 0; i < graph->actors.count; i++)
    if (graph->actors.items[i].blocked_count > 0 && !still_stands(graph, &graph->actors.items[i]))
      return false;
  return true;
}

static struct waiting_actor *next_in_cycle(const struct graph *graph,
                                           const struct waiting_actor *actor) {
  return &graph->actors.items[actor->followed->callee_index];
}

/* Follows blocked calls round a cycle, to an actor whose call has not started. There is one, since
 * the last call of a cycle to be made found its callee already held. */
static const struct waiting_actor *find_victim(const struct graph *graph) {
  struct waiting_actor *actor = &graph->actors.items[0];
  for (; !actor->followed; actor = next_in_cycle(graph, actor)) {
    actor->followed = &graph->waits.items[actor->first_wait];
    while (!actor->followed->is_blocked)
      actor->followed++;
  }
  while (actor->followed->phase != CALL_QUEUED)
    actor = next_in_cycle(graph, actor);
  return actor;
}

static void describe(vd_ctx *cx, struct text *out, const struct graph *graph,
                     const struct waiting_actor *victim) {
  vd__text_add(out, "call cycle: ");
  vd__path_print(cx->runtime, out, victim->ref);
  const struct waiting_actor *actor = victim;
  do {
    vd__text_add(out, " -> ");
    vd__path_print(cx->runtime, out, actor->followed->callee);
    vd__text_printf(out, ".%s", actor->followed->message->name);
    actor = next_in_cycle(graph, actor);
  } while (actor != victim);
  vd__text_add(out, "; the first of these calls fails with VD_ECYCLE");
}

static bool doom(const struct graph *graph, const struct waiting_actor *victim) {
  struct actor *actor = lock_published(graph->directory, victim->ref);
  if (!actor)
    return false;
  const bool is_doomed = actor->agenda->publication == victim->publication &&
                         call_try_advance(victim->followed->call, CALL_QUEUED, CALL_DOOMED);
  spin_unlock(&actor->gate);
  return is_doomed;
}

static void confirm_and_break(vd_ctx *cx, const struct graph *graph) {
  struct runtime *runtime = cx->runtime;
  struct text message = {0};
  uv_mutex_lock(&runtime->cycle_lock);
  const struct waiting_actor *victim = is_confirmed(graph) ? find_victim(graph) : NULL;
  if (victim && runtime->reporter)
    describe(cx, &message, graph, victim);
  const bool is_doomed = victim && doom(graph, victim);
  uv_mutex_unlock(&runtime->cycle_lock);
  if (is_doomed && runtime->reporter)
    vd__report_line(runtime->reporter, VD_REPORT_NOTICE, "cycle", vd__text_string(&message));
  if (is_doomed)
    context_raise(cx, victim->ref, SIGNAL_ALARM);
  vd__text_free(&message);
}

static bool any_callee_has_published(const vd_ctx *cx) {
  LIST_FOR_EACH (struct call, call, &cx->actor->agenda->held_calls, link) {
    if (waits_are_published(directory_find(&cx->runtime->directory, call->callee)))
      return true;
  }
  return false;
}

void vd__cycles_break(vd_ctx *cx) {
  for (bool is_blocked = any_callee_has_published(cx); is_blocked;) {
    struct graph graph = {.directory = &cx->runtime->directory};
    const bool is_copied = copy_graph(&graph, actor_ref(cx->actor));
    if (is_copied)
      unblock(&graph);
    else
      vd__timeouts_ring_soon(cx);
    const struct waiting_actor *self = is_copied ? graph.actors.items : NULL;
    is_blocked = self && self->blocked_count > 0;
    if (is_blocked)
      confirm_and_break(cx, &graph);
    free(graph.actors.items);
    free(graph.waits.items);
    vd__table_free(&graph.places);
  }
}

static void search_soon(vd_ctx *cx) {
  struct runtime *runtime = cx->runtime;
  if (cx->actor->agenda->held_count <= MOST_CALLS_TO_CHECK_AT_ONCE || runtime->searches_at_once) {
    vd__cycles_break(cx);
    return;
  }
  /* Relaxed: the scheduler's lock orders it before vd__cycles_stop_deferring. */
  atomic_store_explicit(&runtime->has_deferred_search, true, memory_order_relaxed);
  vd__timeouts_ring_soon(cx);
}

bool vd__cycles_stop_deferring(struct runtime *runtime) {
  runtime->searches_at_once = true;
  /* Relaxed: see search_soon. */
  return atomic_load_explicit(&runtime->has_deferred_search, memory_order_relaxed);
}

void vd__waits_publish(vd_ctx *cx) {
  const struct agenda *agenda = cx->actor->agenda;
  /* Sequentially consistent: pairs with waits_are_published, and releases the list of calls. */
  atomic_store_explicit(&cx->actor->waits_are_published, true, memory_order_seq_cst);
  if (agenda->held_caller_count > 1 ||
      waits_are_published(
          directory_slot(&cx->runtime->directory, (uint32_t)agenda->held_caller_slots)))
    search_soon(cx);
}

void vd__waits_note_caller(vd_ctx *cx, const struct actor *caller) {
  if (!waits_are_published(cx->actor))
    vd__waits_publish(cx);
  else if (waits_are_published(caller))
    search_soon(cx);
}

void vd__waits_withhold(struct actor *actor) {
  spin_lock(&actor->gate);
  /* Relaxed: whoever acts on it reads it under the gate. */
  atomic_store_explicit(&actor->waits_are_published, false, memory_order_relaxed);
  actor->agenda->publication++;
  spin_unlock(&actor->gate);
}
