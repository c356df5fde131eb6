/* Hierarchical names. */
#include "runtime/actor/names.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <xxhash.h>

int vd__name_create(const char *text, struct actor_name **created) {
  const size_t length = strnlen(text, LONGEST_NAME + 1);
  if (length == 0 || length > LONGEST_NAME || text[0] == '#' || strchr(text, '/'))
    return VD_EINVAL;
  struct actor_name *name = malloc(sizeof *name + length + 1);
  if (!name)
    return VD_ENOMEM;
  *name = (struct actor_name){.hash = XXH3_64bits(text, length) | 1};
  memcpy(name->text, text, length + 1);
  *created = name;
  return 0;
}

int vd__name_claim(struct family *family, struct actor_name *name, const struct actor *owner) {
  name->owner = owner;
  name->next = table_get(&family->names, name->hash);
  for (const struct actor_name *other = name->next; other; other = other->next) {
    if (strcmp(other->text, name->text) != 0)
      continue;
    /* Only the latest of a name can still hold it. */
    const uint64_t status = actor_status(other->owner);
    if ((status & STATUS_ALIVE) && !(status & STATUS_STOPPING))
      return VD_EEXIST;
    break;
  }
  if (!vd__table_put(&family->names, name->hash, name))
    return VD_ENOMEM;
  if (name->next)
    name->next->previous = name;
  return 0;
}

void vd__name_release(struct family *family, const struct actor_name *name) {
  if (name->next)
    name->next->previous = name->previous;
  if (name->previous)
    name->previous->next = name->next;
  else if (name->next)
    table_find(&family->names, name->hash)->value = name->next;
  else
    (void)vd__table_remove(&family->names, name->hash);
}

struct step {
  const char *text;
  size_t length;
  char digits[sizeof "#18446744073709551615"];
};

static void spell_step(const struct actor *actor, struct step *step) {
  if (!actor->name)
    (void)snprintf(step->digits, sizeof step->digits, "#%" PRIu64, actor->ordinal);
  step->text = actor->name ? actor->name->text : step->digits;
  step->length = strlen(step->text);
}

/* Writes what fits of the path below `top`, from its end backwards, and returns its whole length.
 */
static size_t write_path(const struct actor *actor, const struct actor *top, char *buffer,
                         size_t size) {
  struct step step;
  size_t length = 0;
  for (const struct actor *at = actor; at != top && at->parent; at = at->parent) {
    spell_step(at, &step);
    length += 1 + step.length;
  }
  if (size == 0)
    return length;
  const size_t kept = MIN(length, size - 1);
  buffer[kept] = '\0';
  size_t end = length;
  for (const struct actor *at = actor; at != top && at->parent; at = at->parent) {
    spell_step(at, &step);
    end -= 1 + step.length;
    if (end < kept) {
      buffer[end] = '/';
      memcpy(buffer + end + 1, step.text, MIN(step.length, kept - end - 1));
    }
  }
  return length;
}

int vd_path(vd_ctx *cx, vd_ref actor, char *buffer, size_t size) {
  struct actor *found = directory_find(&cx->runtime->directory, actor);
  if (!found || (!buffer && size > 0))
    return VD_EINVAL;
  /* The gate keeps the actor alive, and with it all its ancestors. */
  spin_lock(&found->gate);
  const size_t length =
      status_is_of(actor_status(found), actor) ? write_path(found, NULL, buffer, size) : 0;
  spin_unlock(&found->gate);
  if (length > INT_MAX)
    return VD_ERANGE;
  return length > 0 ? (int)length : VD_EDEAD;
}

void vd__path_print(vd_ctx *cx, struct text *out, vd_ref ref) {
  enum { MOST_STEPS = 16 };
  char path[MOST_STEPS * (1 + LONGEST_NAME) + 1] = "(a stopped actor)";
  struct actor *actor = directory_find(&cx->runtime->directory, ref);
  spin_lock(&actor->gate);
  if (status_is_of(actor_status(actor), ref)) {
    const struct actor *top = actor;
    for (int i = 0; i < MOST_STEPS && top->parent; i++)
      top = top->parent;
    vd__text_add(out, top->parent ? "/…" : "");
    (void)write_path(actor, top, path, sizeof path);
  }
  spin_unlock(&actor->gate);
  vd__text_escape(out, path, strlen(path));
}
