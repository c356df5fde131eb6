/* Hierarchical names. */
#include "runtime/actor/names.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <xxhash.h>

int vd__name_create(const char *text, struct name **created) {
  const size_t length = strnlen(text, LONGEST_NAME + 1);
  if (length == 0 || length > LONGEST_NAME || text[0] == '#' || strchr(text, '/'))
    return VD_EINVAL;
  struct name *name = malloc(sizeof *name + length + 1);
  if (!name)
    return VD_ENOMEM;
  *name = (struct name){.hash = XXH3_64bits(text, length) | 1};
  memcpy(name->text, text, length + 1);
  *created = name;
  return 0;
}

int vd__name_claim(struct family *family, struct name *name, const struct actor *owner) {
  name->owner = owner;
  name->next = table_get(&family->names, name->hash);
  for (const struct name *other = name->next; other; other = other->next) {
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

void vd__name_release(struct family *family, const struct name *name) {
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

/* Writes the part of the path that fits, from its end backwards, and returns its whole length. */
static size_t write_path(const struct actor *actor, char *buffer, size_t size) {
  struct step step;
  size_t length = 0;
  for (const struct actor *at = actor; at->parent; at = at->parent) {
    spell_step(at, &step);
    length += 1 + step.length;
  }
  if (size == 0)
    return length;
  const size_t kept = MIN(length, size - 1);
  buffer[kept] = '\0';
  size_t end = length;
  for (const struct actor *at = actor; at->parent; at = at->parent) {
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
      status_is_of(actor_status(found), actor) ? write_path(found, buffer, size) : 0;
  spin_unlock(&found->gate);
  if (length > INT_MAX)
    return VD_ERANGE;
  return length > 0 ? (int)length : VD_EDEAD;
}

void vd__path_print(vd_ctx *cx, struct text *out, vd_ref ref) {
  char path[1024];
  const int length = vd_path(cx, ref, path, sizeof path);
  if (length < 0) {
    vd__text_add(out, "(a stopped actor)");
    return;
  }
  vd__text_escape(out, path, strlen(path));
  if ((size_t)length >= sizeof path)
    vd__text_add(out, "…");
}

vd_ref vd_self(const vd_ctx *cx) {
  return context_is_host(cx) ? (vd_ref){0} : actor_ref(cx->actor);
}
