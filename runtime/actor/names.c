/* Hierarchical names. */
#include "runtime/actor/names.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <xxhash.h>

#include "runtime/cues.h"
#include "runtime/observe.h"

static uint64_t hash_of(const char *text) {
  return XXH3_64bits(text, strlen(text)) | 1;
}

bool vd__name_is_valid(const char *text) {
  const size_t length = strnlen(text, LONGEST_NAME + 1);
  return length > 0 && length <= LONGEST_NAME && text[0] != '#' && !strchr(text, '/');
}

struct actor_name *vd__name_create(const char *text) {
  const size_t size = strlen(text) + 1;
  struct actor_name *name = malloc(sizeof *name + size);
  if (name) {
    *name = (struct actor_name){.hash = hash_of(text)};
    memcpy(name->text, text, size);
  }
  return name;
}

/* Only the latest of a name can still hold it. */
static struct actor_name *find_in_chain(struct actor_name *name, const char *text) {
  while (name && strcmp(name->text, text) != 0)
    name = name->next;
  const uint64_t status = name ? actor_status(name->owner) : 0;
  return (status & STATUS_ALIVE) && !(status & STATUS_STOPPING) ? name : NULL;
}

struct actor_name *vd__name_find(const struct table *names, const char *text) {
  return find_in_chain(table_get(names, hash_of(text)), text);
}

int vd__name_claim(struct table *names, struct actor_name *name, struct actor *owner) {
  name->owner = owner;
  name->next = table_get(names, name->hash);
  if (find_in_chain(name->next, name->text))
    return VD_EEXIST;
  if (!vd__table_put(names, name->hash, name))
    return VD_ENOMEM;
  if (name->next)
    name->next->previous = name;
  return 0;
}

void vd__name_release(struct table *names, const struct actor_name *name) {
  if (name->next)
    name->next->previous = name->previous;
  if (name->previous)
    name->previous->next = name->next;
  else if (name->next)
    table_find(names, name->hash)->value = name->next;
  else
    (void)vd__table_remove(names, name->hash);
}

struct step {
  const char *text;
  size_t length;
  char digits[sizeof "#18446744073709551615"];
};

static void spell_step(const struct actor *actor, struct step *step) {
  if (!actor->is_named)
    (void)snprintf(step->digits, sizeof step->digits, "#%" PRIu64, actor->ordinal);
  step->text = actor->is_named ? actor->name->text : step->digits;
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

int vd__path(vd_ctx *cx, vd_ref actor, char *buffer, size_t size) {
  if (context_is_forked(cx))
    return VD_EFORKED;
  if (!directory_find(&cx->runtime->directory, actor) || (!buffer && size > 0))
    return VD_EINVAL;
  /* The gate keeps the actor alive, and with it all its ancestors. */
  struct actor *found = lock_living(cx->runtime, actor);
  if (!found)
    return observe_absence(cx, actor);
  const size_t length = write_path(found, NULL, buffer, size);
  spin_unlock(&found->gate);
  return length > INT_MAX ? VD_ERANGE : (int)length;
}

int vd_path(vd_ctx *cx, vd_ref actor, char *buffer, size_t size) {
  struct event cue = CUE(CUE_PATH, .to = actor);
  if (begin_call(cx) == ANSWER_RECORDED) {
    char *path;
    const int length = (int)vd__replay_text(cx, &cue, &path);
    if (path && buffer)
      (void)snprintf(buffer, size, "%s", path);
    free(path);
    return length;
  }
  cue.value = vd__path(cx, actor, buffer, size);
  cue.name = cue.value >= 0 && size > 0 ? buffer : NULL;
  if (context_writes_cues(cx))
    vd__write_cue(cx, &cue);
  return (int)cue.value;
}

void vd__path_print(const struct runtime *runtime, struct text *out, vd_ref ref) {
  enum { MOST_STEPS = 16 };
  char path[MOST_STEPS * (1 + LONGEST_NAME) + 1] = "(a stopped actor)";
  struct actor *actor = lock_living(runtime, ref);
  if (actor) {
    const struct actor *top = actor;
    for (int i = 0; i < MOST_STEPS && top->parent; i++)
      top = top->parent;
    vd__text_add(out, top->parent ? "/…" : "");
    (void)write_path(actor, top, path, sizeof path);
    spin_unlock(&actor->gate);
  }
  vd__text_escape(out, path, strlen(path));
}
