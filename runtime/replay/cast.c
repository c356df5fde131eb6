/* The recorded actors, and the program's code for them. */
#include "runtime/replay/cast.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/ref.h"
#include "runtime/replay/values.h"

enum { MOST_STEPS_PRINTED = 16 };

typedef char step_buffer[sizeof "#18446744073709551615"];

static const char *step_of(const struct member *member, step_buffer buffer) {
  if (member->ordinal == 0)
    return member->name;
  (void)snprintf(buffer, sizeof(step_buffer), "#%" PRIu64, member->ordinal);
  return buffer;
}

static void print_path(const struct cast *cast, struct text *out, const struct member *member,
                       int steps) {
  if (member == cast->host)
    return;
  const struct member *parent = cast_find(cast, member->parent);
  const bool goes_on = parent && steps > 1;
  if (goes_on)
    print_path(cast, out, parent, steps - 1);
  vd__text_add(out, goes_on || parent == cast->host ? "/" : "/…/");
  step_buffer buffer;
  const char *step = step_of(member, buffer);
  vd__text_escape(out, step, strlen(step));
}

static void print_name(struct namer *namer, struct text *out, vd_ref ref) {
  const struct cast *cast = CONTAINER_OF(namer, struct cast, namer);
  const bool is_new = vd_ref_equal(ref, NEWCOMER);
  const struct member *member = cast_find(cast, is_new ? cast->creator : ref);
  if (member)
    print_path(cast, out, member, MOST_STEPS_PRINTED);
  vd__text_add(out, !member ? "(a stopped actor)" : is_new || member == cast->host ? "/" : "");
  if (is_new)
    vd__text_escape(out, cast->newcomer, strlen(cast->newcomer));
}

/* The order of declarations follows that of linking, so they are compared one by one. */
static bool declarations_agree(const struct schema *recorded, const struct schema *own,
                               struct text *error) {
  struct text theirs = {0};
  struct text ours = {0};
  vd__text_add(&theirs, "\n");
  vd__text_add(&ours, "\n");
  vd__schema_print(&theirs, recorded, NULL);
  vd__schema_print(&ours, own, NULL);
  const char *at = vd__text_string(&theirs);
  for (const char *end; (end = strstr(at, "\n}")); at = end + 2)
    if (!memmem(vd__text_string(&ours), ours.length, at, (size_t)(end + 2 - at)))
      break;
  const bool has_memory = !theirs.failed && !ours.failed;
  const bool agree = has_memory && strlen(at) == 1;
  if (has_memory && !agree)
    vd__text_printf(error,
                    "the trace is not of this program: it declares `%.*s` as the program does not",
                    (int)strcspn(at + 1, "({") - (at[1 + strcspn(at + 1, "({")] == '{'), at + 1);
  vd__text_free(&theirs);
  vd__text_free(&ours);
  return agree;
}

static bool link_protocols(struct cast *cast, const struct program *program) {
  cast->roles = calloc(cast->schema->protocol_count + 1, sizeof *cast->roles);
  if (!cast->roles)
    return false;
  for (size_t i = 0; i < cast->schema->protocol_count; i++) {
    const vd_protocol *generated = vd__program_generated(program, cast->schema->protocols[i]->name);
    cast->roles[i] = (struct role){generated, vd__class_of(generated)};
    if (!vd__table_put_number(&cast->protocols, (uintptr_t)generated, i))
      return false;
  }
  return true;
}

/* A state follows its member in one block, so that a turn misses the cache less. */
static struct member *enrol(struct cast *cast, vd_ref ref, const char *name,
                            const vd_class *implementation) {
  const size_t header = sizeof(struct member) + strlen(name) + 1;
  const size_t alignment = implementation ? implementation->state_alignment : 1;
  const size_t size = header + (implementation ? alignment + implementation->state_size : 0);
  struct member *member = heap_allocate(cast->heap, size);
  if (!member || !vd__table_put(&cast->members, ref.id, member))
    return NULL;
  *member = (struct member){.ref = ref, .grains = size_class_of(size)};
  char *end = stpcpy(member->name, name) + 1;
  member->state = end + -(uintptr_t)end % alignment;
  if (implementation)
    memset(member->state, 0, implementation->state_size);
  return member;
}

bool vd__cast_open(struct cast *cast, struct text *error) {
  struct program program = {0};
  cast->namer.print = print_name;
  const bool is_linked = vd__program_load(&program, error) == 0 &&
                         declarations_agree(cast->schema, program.unit->schema, error) &&
                         link_protocols(cast, &program) &&
                         (cast->host = enrol(cast, REF_HOST, "", NULL));
  vd__program_free(&program);
  if (is_linked)
    cast->host->rest = cast->only ? cast->only : "";
  cast->has_found_only = is_linked && cast->host->rest[strspn(cast->host->rest, "/")] == '\0';
  return is_linked;
}

static const char *rest_below(const char *rest, const struct member *member) {
  rest += strspn(rest, "/");
  if (!*rest)
    return rest;
  step_buffer buffer;
  const char *name = step_of(member, buffer);
  const size_t length = strcspn(rest, "/");
  return strlen(name) == length && memcmp(rest, name, length) == 0
             ? rest + length + strspn(rest + length, "/")
             : NULL;
}

bool vd__cast_add(struct cast *cast, const struct event *create) {
  const struct protocol *protocol = create->protocol;
  const struct member *parent =
      creates_for_host(create) ? cast->host : cast_find(cast, create->from);
  const bool can_play = parent && parent->rest && !protocol->is_builtin && !create->is_stub;
  const vd_class *implementation = can_play ? cast->roles[protocol->id].implementation : NULL;
  struct member *member = enrol(cast, create->to, create->name ? create->name : "", implementation);
  if (!member)
    return false;
  member->parent = creates_for_host(create) ? REF_HOST : create->from;
  member->is_envoy = creates_envoy(create);
  cast->has_envoys |= member->is_envoy;
  member->protocol = protocol;
  member->ordinal = create->ordinal;
  member->rest = can_play ? rest_below(parent->rest, member) : NULL;
  if (!member->rest || *member->rest)
    return true;
  if (!implementation) {
    cast->absentee = protocol;
    return true;
  }
  cast->has_found_only = true;
  member->implementation = implementation;
  member->lost = vd__values_find_lost(&protocol->parameters, create->arguments);
  return member->lost ||
         envelope_duplicate(cast->heap, NO_LABEL, &implementation->protocol->parameters,
                            create->arguments, &member->birth) == 0;
}

static void free_timer(struct cast *cast, struct kept_timer *timer) {
  if (timer)
    envelope_destroy(cast->heap, &timer->letter->message->arguments, timer->letter);
  free(timer);
}

void vd__member_end_timer(struct cast *cast, struct member *member, uint64_t id) {
  free_timer(cast, vd__table_remove(&member->timers, id));
}

void vd__member_end_timers(struct cast *cast, struct member *member) {
  TABLE_FOR_EACH (entry, &member->timers)
    free_timer(cast, entry->value);
  vd__table_free(&member->timers);
}

static void dismiss(struct cast *cast, struct member *member) {
  if (member->birth)
    envelope_destroy(cast->heap, &member->implementation->protocol->parameters, member->birth);
  vd__member_end_timers(cast, member);
  vd__table_free(&member->jobs);
  heap_free(cast->heap, member, member->grains);
}

void vd__cast_remove(struct cast *cast, struct member *member) {
  dismiss(cast, vd__table_remove(&cast->members, member->ref.id));
}

void vd__cast_close(struct cast *cast) {
  TABLE_FOR_EACH (entry, &cast->members)
    dismiss(cast, entry->value);
  vd__table_free(&cast->members);
  vd__table_free(&cast->protocols);
  free(cast->roles);
}
