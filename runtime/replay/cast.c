/* The recorded actors, and the program's code for them. */
#include "runtime/replay/cast.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/ref.h"
#include "runtime/replay/values.h"

enum { MOST_STEPS_PRINTED = 16 };

static void print_path(struct text *out, const struct member *member, int steps) {
  if (!member->parent)
    return;
  if (steps > 1)
    print_path(out, member->parent, steps - 1);
  vd__text_add(out, steps > 1 || !member->parent->parent ? "/" : "/…/");
  vd__text_escape(out, member->name, strlen(member->name));
}

static void print_name(struct namer *namer, struct text *out, vd_ref ref) {
  const struct cast *cast = CONTAINER_OF(namer, struct cast, namer);
  const bool is_new = vd_ref_equal(ref, NEWCOMER);
  const struct member *member = cast_find(cast, is_new ? cast->creator : ref);
  if (member)
    print_path(out, member, MOST_STEPS_PRINTED);
  vd__text_add(out, !member ? "(a stopped actor)" : is_new || !member->parent ? "/" : "");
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
  const bool agree = strlen(at) == 1;
  if (!agree && *at)
    vd__text_printf(error, "the trace declares `%.*s` as the program does not",
                    (int)strcspn(at + 1, "({") - (at[1 + strcspn(at + 1, "({")] == '{'), at + 1);
  vd__text_free(&theirs);
  vd__text_free(&ours);
  return agree;
}

static bool link_protocols(struct cast *cast, const struct program *program) {
  cast->generated = calloc(cast->schema->protocol_count + 1, sizeof(const vd_protocol *));
  if (!cast->generated)
    return false;
  for (size_t i = 0; i < cast->schema->protocol_count; i++) {
    cast->generated[i] = vd__program_generated(program, cast->schema->protocols[i]->name);
    if (!vd__table_put_number(&cast->protocols, (uintptr_t)cast->generated[i], i))
      return false;
  }
  return true;
}

static struct member *enrol(struct cast *cast, vd_ref ref, const char *name) {
  const size_t size = strlen(name) + 1;
  struct member *member = calloc(1, sizeof *member + size);
  if (!member || !vd__table_put(&cast->members, ref.id, member)) {
    free(member);
    return NULL;
  }
  member->ref = ref;
  memcpy(member->name, name, size);
  return member;
}

bool vd__cast_open(struct cast *cast, struct text *error) {
  struct program program = {0};
  cast->namer.print = print_name;
  const bool is_linked = vd__program_load(&program, error) == 0 &&
                         declarations_agree(cast->schema, program.unit->schema, error) &&
                         link_protocols(cast, &program) && (cast->host = enrol(cast, REF_HOST, ""));
  vd__program_free(&program);
  if (is_linked)
    cast->host->rest = cast->only ? cast->only : "";
  cast->has_found_only = is_linked && cast->host->rest[strspn(cast->host->rest, "/")] == '\0';
  return is_linked;
}

static const char *rest_below(const char *rest, const char *name) {
  if (!rest)
    return NULL;
  rest += strspn(rest, "/");
  if (!*rest)
    return rest;
  const size_t length = strcspn(rest, "/");
  return strlen(name) == length && memcmp(rest, name, length) == 0
             ? rest + length + strspn(rest + length, "/")
             : NULL;
}

static bool equip(struct cast *cast, struct member *member, const struct event *create) {
  const vd_class *implementation = member->implementation;
  const size_t alignment = MAX(implementation->state_alignment, alignof(max_align_t));
  member->state = aligned_alloc(alignment, align_up(implementation->state_size + 1, alignment));
  if (!member->state)
    return false;
  memset(member->state, 0, implementation->state_size);
  member->lost = vd__values_find_lost(&create->protocol->parameters, create->arguments);
  return member->lost || envelope_duplicate(cast->heap, &implementation->protocol->parameters,
                                            create->arguments, false, &member->birth) == 0;
}

bool vd__cast_add(struct cast *cast, const struct event *create) {
  char digits[sizeof "#18446744073709551615"];
  if (!create->name)
    (void)snprintf(digits, sizeof digits, "#%" PRIu64, create->ordinal);
  struct member *member = enrol(cast, create->to, create->name ? create->name : digits);
  if (!member)
    return false;
  member->protocol = create->protocol;
  member->parent = create->protocol->is_builtin ? cast->host : cast_find(cast, create->from);
  if (create->protocol->is_builtin || create->is_stub || !member->parent)
    return true;
  member->rest = rest_below(member->parent->rest, member->name);
  if (!member->rest || *member->rest)
    return true;
  cast->has_found_only = true;
  member->implementation = vd__class_of(cast->generated[create->protocol->id]);
  return !member->implementation || equip(cast, member, create);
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
  free(member->state);
  free(member);
}

void vd__cast_remove(struct cast *cast, struct member *member) {
  dismiss(cast, vd__table_remove(&cast->members, member->ref.id));
}

void vd__cast_close(struct cast *cast) {
  TABLE_FOR_EACH (entry, &cast->members)
    dismiss(cast, entry->value);
  vd__table_free(&cast->members);
  vd__table_free(&cast->protocols);
  free(cast->generated);
}
