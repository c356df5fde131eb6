/* Stands in for the functions of classes, to change receives and constraints. */
#include "runtime/actor/letter.h"
#include "runtime/mutate/internal.h"

struct handler_sites {
  const vd_site *receive; /* NULL unless it is intercepted, as is the next */
  const vd_site *constraint;
};

struct interception {
  vd_class *implementation;
  vd_class original;
  struct handler_sites handlers[];
};

static struct table interceptions; /* from a class */
static struct runtime *mutated;    /* since a constraint is given no context */

static const struct interception *interception_of(const vd_ctx *cx) {
  return table_get(&interceptions, (uintptr_t)cx->actor->implementation);
}

static struct block block_of(const vd_layout *layout, const void *payload) {
  struct payload_extent extent = {0};
  (void)vd__payload_measure(layout, payload, &extent);
  return (struct block){payload, payload_size(layout, extent.pieces)};
}

static void handle(vd_ctx *cx, void *self, uint32_t handler, const void *arguments,
                   vd_promise promise) {
  const struct interception *interception = interception_of(cx);
  const vd_site *site = interception->handlers[handler].receive;
  const vd_layout *layout = &activity_message(&cx->activity)->arguments;
  const struct block lent = block_of(layout, arguments);
  if (site && vd__site_visit(cx, site)) {
    vd__mutation_note_applied();
    vd__payload_free_buffers(layout, arguments);
  } else {
    interception->original.handle(cx, self, handler, arguments, promise);
  }
  vd__aliases_release(lent);
}

static bool disabled(const void *self, uint32_t handler, const void *arguments) {
  const vd_ctx *cx = mutated->inbox.is_running ? guest_of(mutated) : &mutated->contexts[0];
  const struct interception *interception = interception_of(cx);
  const vd_site *site = interception->handlers[handler].constraint;
  const struct mutation *mutation = site ? vd__site_visit(cx, site) : NULL;
  void *shifted = mutation && mutation->change == CHANGE_VALUE
                      ? vd__payload_mutate(cx, mutation, &site->message->arguments, arguments)
                      : NULL;
  const enum change change = mutation ? mutation->change : CHANGE_NOTHING;
  if (shifted || change == CHANGE_REMOVAL || change == CHANGE_NEGATION)
    vd__mutation_note_applied();
  if (change == CHANGE_REMOVAL)
    return false;
  const bool answer = interception->original.disabled(self, handler, shifted ? shifted : arguments);
  free(shifted);
  return change == CHANGE_NEGATION ? !answer : answer;
}

/* These three, like `handle`, say when the memory that the runtime has lent is taken back. */

static void init(vd_ctx *cx, void *self, const void *parameters) {
  const vd_class *original = &interception_of(cx)->original;
  const struct block lent = block_of(&original->protocol->parameters, parameters);
  original->init(cx, self, parameters);
  vd__aliases_release(lent);
}

static void stopped(vd_ctx *cx, void *self, const vd_notice *notice) {
  interception_of(cx)->original.stopped(cx, self, notice);
  vd__aliases_release(
      (struct block){notice->reason, notice->reason ? strlen(notice->reason) + 1 : 0});
}

static void fini(vd_ctx *cx, void *self) {
  const vd_class *original = &interception_of(cx)->original;
  if (original->fini)
    original->fini(cx, self);
  vd__aliases_release((struct block){self, original->state_size});
}

static struct interception *intercept(const vd_ctx *host, vd_class *implementation) {
  struct interception *interception = table_get(&interceptions, (uintptr_t)implementation);
  if (interception)
    return interception;
  const size_t count = observed_protocol(host, implementation->protocol)->handled_count;
  interception = vd__mutation_allocate(sizeof *interception + count * sizeof(struct handler_sites));
  if (!vd__table_put(&interceptions, (uintptr_t)implementation, interception))
    vd__mutation_run_out();
  interception->implementation = implementation;
  interception->original = *implementation;
  implementation->handle = handle;
  return interception;
}

void vd__handlers_intercept(const vd_ctx *host, const vd_site *site) {
  vd_class *implementation = vd__class_of(site->protocol);
  struct interception *interception = intercept(host, implementation);
  uint32_t handler;
  if (!find_handler(site->protocol, site->message, &handler))
    return;
  if (site->kind == VD_SITE_RECEIVE) {
    interception->handlers[handler].receive = site;
  } else {
    interception->handlers[handler].constraint = site;
    implementation->disabled = disabled;
    mutated = host->runtime;
  }
}

void vd__handlers_report_releases(const vd_ctx *host) {
  const struct program *program = program_of(host->runtime);
  for (size_t i = 0; i < program->unit->schema->protocol_count; i++) {
    vd_class *implementation = vd__class_of(program->generated[i]);
    if (!implementation || implementation->builtin)
      continue;
    intercept(host, implementation);
    implementation->init = implementation->init ? init : NULL;
    implementation->stopped = implementation->stopped ? stopped : NULL;
    implementation->fini = fini;
  }
}

bool vd__mutation_abandon(void) {
  TABLE_FOR_EACH (entry, &interceptions) {
    const struct interception *interception = entry->value;
    *interception->implementation = interception->original;
  }
  return interceptions.count > 0;
}
