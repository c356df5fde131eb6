/* Actors and components as the checker knows them. */
#include "monitor/check/member.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Of a deeper path, only the end is shown. */
enum { MOST_STEPS_SHOWN = 64 };

struct member *vd__member_create(struct member *parent, const struct event *creation) {
  const size_t length = creation->name ? strlen(creation->name) : 0;
  struct member *member = malloc(sizeof *member + length + 1);
  if (!member)
    return NULL;
  *member = (struct member){
      .ref = creation->to,
      .protocol = creation->protocol,
      .component = parent ? parent->component : NULL,
      .exposed_from = parent ? parent->component->depth + 1 : 0,
      .verbs = parent ? parent->component->verbs : 0,
      .is_in_turn = true,
      .holds = 1,
      .parent = parent,
      .ordinal = creation->name ? 0 : creation->ordinal,
  };
  memcpy(member->name, creation->name ? creation->name : "", length + 1);
  if (parent)
    vd__member_hold(parent);
  return member;
}

bool vd__member_activate(struct member *member, const struct spec *lawgiver, struct scope *boundary,
                         struct scope *inside) {
  struct component *parent = member->component;
  struct component *component = malloc(sizeof *component);
  if (!component) {
    vd__scope_free(boundary);
    vd__scope_free(inside);
    return false;
  }
  *component = (struct component){
      .parent = parent,
      .watched_inside = parent ? parent->watched_inside : NULL,
      .activator = member,
      .depth = parent ? parent->depth + 1 : 0,
      .lawgiver = lawgiver,
      .lawful = parent ? parent->lawful : NULL,
      .boundary = boundary,
      .inside = inside,
  };
  if (inside)
    component->watched_inside = component;
  if (lawgiver)
    component->lawful = component;
  /* The laws need no more of a `done` than the checker gives every one. */
  component->verbs =
      (parent ? parent->verbs | ~verb_bit(VERB_DONE) : 0) | (inside ? inside->verbs : 0);
  member->verbs |= component->verbs;
  member->component = component;
  return true;
}

void vd__member_hold(struct member *member) {
  /* Relaxed: the caller already has it in hand. */
  atomic_fetch_add_explicit(&member->holds, 1, memory_order_relaxed);
}

void vd__member_release(struct member *member) {
  /* Acquire and release: pairs with the other releases, so that the last comes after every use. */
  while (member && atomic_fetch_sub_explicit(&member->holds, 1, memory_order_acq_rel) == 1) {
    struct member *parent = member->parent;
    struct component *component = member->component ? activated_by(member) : NULL;
    if (component) {
      vd__scope_free(component->boundary);
      vd__scope_free(component->inside);
      free(component);
    }
    vd__scope_free(member->own);
    vd__table_free(&member->known);
    free(member);
    member = parent;
  }
}

void vd__member_print_path(struct text *out, const struct member *member) {
  const struct member *steps[MOST_STEPS_SHOWN];
  size_t count = 0;
  for (; member->parent && count < MOST_STEPS_SHOWN; member = member->parent)
    steps[count++] = member;
  if (member->parent || count == 0)
    vd__text_add(out, count == 0 ? "/" : "/…");
  while (count-- > 0) {
    vd__text_add(out, "/");
    if (steps[count]->ordinal)
      vd__text_printf(out, "#%" PRIu64, steps[count]->ordinal);
    else
      vd__text_escape(out, steps[count]->name, strlen(steps[count]->name));
  }
}
