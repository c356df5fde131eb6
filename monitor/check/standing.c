/* Copies a checker's members with their instances, and seats them anew. */
#include "monitor/check/standing.h"

#include <stdlib.h>

#include "monitor/check/lane.h"

/* Standings share it for as long as the member does not change. */
struct kept_member {
  vd_ref ref;
  vd_ref parent; /* null for the host */
  const struct protocol *protocol;
  uint32_t exposed_from;
  uint32_t instance_count;
  struct instance *instances[]; /* in the order of nth_instance */
};

struct standing {
  ARRAY(const struct kept_member *) members; /* by slot */
  ARRAY(struct kept_member *) own;           /* those that no earlier standing has */
};

/* The first from `*slot` on, which it moves past; or NULL. */
static struct member *next_seated(const struct checker *checker, uint32_t *slot) {
  while (*slot < roster_slot_limit(&checker->roster)) {
    const struct seat *seat = roster_seat(&checker->roster, ref_make((*slot)++, 0));
    if (seat && seat_member(seat))
      return seat_member(seat);
  }
  return NULL;
}

/* The place of one among all that are about the member, from 0; or NULL past the last. */
static struct instance **nth_instance(const struct member *member, size_t place) {
  const struct component *component = activated_by(member);
  struct scope *const scopes[] = {member->own, component ? component->boundary : NULL,
                                  component ? component->inside : NULL};
  for (size_t i = 0; i < COUNT_OF(scopes); i++) {
    const size_t count = scopes[i] ? scopes[i]->group->count : 0;
    if (place < count)
      return &scopes[i]->instances[place];
    place -= count;
  }
  return NULL;
}

/* NULL if memory ran out. */
static const struct kept_member *keep_member(struct standing *standing,
                                             const struct member *member) {
  uint32_t count = 0;
  while (nth_instance(member, count))
    count++;
  struct kept_member *kept = malloc(sizeof *kept + count * sizeof(struct instance *));
  if (!kept || !ARRAY_PUSH(&standing->own, kept)) {
    free(kept);
    return NULL;
  }
  *kept = (struct kept_member){member->ref, member->parent ? member->parent->ref : (vd_ref){0},
                               member->protocol, .exposed_from = member_exposed_from(member)};
  for (; kept->instance_count < count; kept->instance_count++) {
    const struct instance *instance = *nth_instance(member, kept->instance_count);
    if (!instance || !(kept->instances[kept->instance_count] = vd__instance_copy(instance)))
      return NULL;
  }
  return kept;
}

static bool is_unchanged(const struct kept_member *kept, const struct member *member,
                         struct text *scratch) {
  bool is = kept->exposed_from == member_exposed_from(member);
  for (uint32_t i = 0; is && i < kept->instance_count; i++) {
    const struct instance *instance = *nth_instance(member, i);
    if (!instance)
      return false;
    vd__text_clear(scratch);
    vd__instance_encode(instance, scratch);
    const size_t length = scratch->length;
    vd__instance_encode(kept->instances[i], scratch);
    is = !scratch->failed && scratch->length == 2 * length &&
         memcmp(scratch->bytes, scratch->bytes + length, length) == 0;
  }
  return is;
}

struct standing *vd__standing_save(const struct checker *checker, const struct standing *earlier) {
  struct standing *standing = calloc(1, sizeof *standing);
  struct text scratch = {0};
  size_t next = 0; /* among the earlier members, who are all still there */
  const struct member *member;
  for (uint32_t slot = 0; standing && (member = next_seated(checker, &slot));) {
    const bool is_old = earlier && next < earlier->members.count &&
                        vd_ref_equal(earlier->members.items[next]->ref, member->ref);
    const struct kept_member *kept = is_old ? earlier->members.items[next++] : NULL;
    if (!kept || !is_unchanged(kept, member, &scratch))
      kept = keep_member(standing, member);
    if (!kept || !ARRAY_PUSH(&standing->members, kept)) {
      vd__standing_free(standing);
      standing = NULL;
    }
  }
  vd__text_free(&scratch);
  return standing;
}

void vd__standing_free(struct standing *standing) {
  if (!standing)
    return;
  for (size_t i = 0; i < standing->own.count; i++) {
    for (uint32_t j = 0; j < standing->own.items[i]->instance_count; j++)
      vd__instance_free(standing->own.items[i]->instances[j]);
    free(standing->own.items[i]);
  }
  free(standing->own.items);
  free(standing->members.items);
  free(standing);
}

static void unseat_all(struct checker *checker) {
  struct member *member;
  for (uint32_t slot = 0; (member = next_seated(checker, &slot));) {
    vd__end_instances(&checker->lanes[0], member);
    memset(roster_seat(&checker->roster, member->ref), 0, sizeof(struct seat));
    vd__member_release(member);
  }
  while (checker->lanes[0].first_finding)
    free(vd__checker_take_finding(&checker->lanes[0]));
  checker->lanes[0].scope = NULL;
  checker->lanes[0].level = VD_REPORT_VIOLATION;
}

/* With no name, and no instances yet. NULL if memory ran out. */
static struct member *seat_again(struct checker *checker, const struct kept_member *kept) {
  struct member *parent = kept->protocol ? roster_living(&checker->roster, kept->parent) : NULL;
  struct member *member =
      vd__member_create(parent, &(struct event){.to = kept->ref, .protocol = kept->protocol},
                        parent ? &checker->classes[kept->protocol->id] : &checker->run, false);
  if (!member)
    return NULL;
  member->is_in_turn = false;
  atomic_init(&member->exposed_from, kept->exposed_from);
  vd__seat_fill(roster_seat(&checker->roster, kept->ref), member);
  if (!parent)
    checker->host = member;
  return member;
}

bool vd__standing_restore(struct checker *checker, const struct standing *standing) {
  unseat_all(checker);
  for (size_t i = 0; i < standing->members.count; i++) {
    const struct kept_member *kept = standing->members.items[i];
    const struct member *member = seat_again(checker, kept);
    if (!member)
      return false;
    for (uint32_t j = 0; j < kept->instance_count; j++)
      if (!(*nth_instance(member, j) = vd__instance_copy(kept->instances[j])))
        return false;
  }
  return true;
}

void vd__standing_encode(const struct checker *checker, struct text *out) {
  const struct member *member;
  for (uint32_t slot = 0; (member = next_seated(checker, &slot));) {
    const uint32_t heading[] = {slot, member_exposed_from(member)};
    vd__text_append(out, (const char *)heading, sizeof heading);
    struct instance **place;
    for (size_t i = 0; (place = nth_instance(member, i)); i++) {
      out->failed |= !*place;
      if (*place)
        vd__instance_encode(*place, out);
    }
  }
}

struct passage vd__passage_between(const struct checker *checker, vd_ref sender, vd_ref target) {
  return (struct passage){.shared_depth =
                              shared_depth(roster_living(&checker->roster, sender)->component,
                                           roster_living(&checker->roster, target)->component),
                          .is_buffered = true};
}
