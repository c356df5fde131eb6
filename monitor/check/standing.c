/* Copies a checker's members with their instances, and seats them anew. */
#include "monitor/check/standing.h"

#include <stdlib.h>

#include "monitor/check/lane.h"

struct kept_member {
  vd_ref ref;
  vd_ref parent; /* null for the host */
  const struct protocol *protocol;
  uint32_t exposed_from;
};

struct standing {
  ARRAY(struct kept_member) members;  /* by slot */
  ARRAY(struct instance *) instances; /* theirs, in the order of nth_instance */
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

static bool keep_member(struct standing *standing, const struct member *member) {
  const struct kept_member kept = {member->ref, member->parent ? member->parent->ref : (vd_ref){0},
                                   member->protocol, member_exposed_from(member)};
  struct instance **place;
  for (size_t i = 0; (place = nth_instance(member, i)); i++) {
    struct instance *copy = *place ? vd__instance_copy(*place) : NULL;
    if (!copy || !ARRAY_PUSH(&standing->instances, copy)) {
      vd__instance_free(copy);
      return false;
    }
  }
  return ARRAY_PUSH(&standing->members, kept);
}

struct standing *vd__standing_save(const struct checker *checker) {
  struct standing *standing = calloc(1, sizeof *standing);
  const struct member *member;
  for (uint32_t slot = 0; standing && (member = next_seated(checker, &slot));) {
    if (!keep_member(standing, member)) {
      vd__standing_free(standing);
      return NULL;
    }
  }
  return standing;
}

void vd__standing_free(struct standing *standing) {
  if (!standing)
    return;
  for (size_t i = 0; i < standing->instances.count; i++)
    vd__instance_free(standing->instances.items[i]);
  free(standing->instances.items);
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
  struct instance *const *original = standing->instances.items;
  unseat_all(checker);
  for (size_t i = 0; i < standing->members.count; i++) {
    const struct member *member = seat_again(checker, &standing->members.items[i]);
    if (!member)
      return false;
    struct instance **place;
    for (size_t j = 0; (place = nth_instance(member, j)); j++)
      if (!(*place = vd__instance_copy(*original++)))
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
