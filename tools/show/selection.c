/* Decides which events of a trace are shown. */
#include "tools/show/selection.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "tools/out_of_memory.h"

enum { MARK_ACTOR = 1, MARK_COMPONENT = 2 };

static bool refuse(struct text *error, const char *before, const char *given, const char *after) {
  vd__text_printf(error, "vedette: %s`", before);
  vd__text_escape(error, given, strlen(given));
  vd__text_printf(error, "`%s", after);
  return false;
}

bool selection_add_paths(struct selection *selection, const char *const *paths, bool are_components,
                         struct text *error) {
  for (; paths && *paths; paths++) {
    struct path_filter filter = {*paths, strlen(*paths), .is_component = are_components};
    if (filter.path[0] != '/')
      return refuse(error, "", filter.path, " is no path: a path begins with `/`");
    if (filter.length > 1 && filter.path[filter.length - 1] == '/')
      filter.length--;
    if (!ARRAY_PUSH(&selection->paths, filter))
      return fail_for_memory(error);
    selection->wanted_marks |= are_components ? MARK_COMPONENT : MARK_ACTOR;
  }
  return true;
}

/* Returns what follows the number, which is all of `text` if there is none. */
static const char *take_number(const char *text, uint64_t *number) {
  if (!isdigit((unsigned char)*text))
    return text;
  char *end;
  errno = 0;
  *number = strtoull(text, &end, 10);
  return errno == 0 && *number > 0 ? end : text;
}

bool selection_set_range(struct selection *selection, const char *range, struct text *error) {
  const char *rest = take_number(range, &selection->first);
  if (*rest == '-' || strncmp(rest, "..", 2) == 0)
    rest = take_number(rest + (*rest == '-' ? 1 : 2), &selection->last);
  else
    selection->last = selection->first;
  if (*rest || !*range)
    return refuse(error, "--range takes event numbers from 1, as in 7, 10..20, 10.. or ..20, not ",
                  range, "");
  return selection->first <= selection->last ||
         refuse(error, "the range ", range, " ends before it begins");
}

/* `name` is `deposit` or `Account.deposit`. */
static const struct message *message_called(const struct protocol *protocol, const char *name) {
  const size_t length = strlen(protocol->name);
  const bool is_qualified = strncmp(name, protocol->name, length) == 0 && name[length] == '.';
  return vd__protocol_message(protocol, is_qualified ? name + length + 1 : name);
}

static bool select_message(struct selection *selection, const struct schema *schema,
                           const char *name, struct text *error) {
  bool is_declared = false;
  for (size_t i = 0; i < schema->protocol_count; i++) {
    const struct message *message = message_called(schema->protocols[i], name);
    if (message)
      selection->messages[message->id] = is_declared = true;
  }
  return is_declared || refuse(error, "the trace declares no message ", name,
                               "; --declarations lists those that it does");
}

bool selection_begin(struct selection *selection, const struct schema *schema, struct cast *cast,
                     struct text *error) {
  if (selection->message_names && !selection->messages) {
    selection->messages = calloc(schema->message_count + 1, sizeof *selection->messages);
    if (!selection->messages)
      return fail_for_memory(error);
    for (const char *const *name = selection->message_names; *name; name++)
      if (!select_message(selection, schema, *name, error))
        return false;
  }
  return selection_meet(selection, cast_find(cast, REF_HOST), error);
}

/* It compares from the end, so most roles are told apart by one step. */
static bool has_path(const struct role *role, const struct path_filter *filter, struct text *step) {
  if (!role->parent)
    return filter->length == 1;
  size_t left = filter->length;
  for (; role->parent; role = role->parent) {
    vd__text_clear(step);
    role_print_step(step, role);
    if (step->failed || step->length > left ||
        memcmp(filter->path + left - step->length, step->bytes, step->length) != 0)
      return false;
    left -= step->length;
  }
  return left == 0;
}

bool selection_meet(struct selection *selection, struct role *role, struct text *error) {
  if (!role)
    return true;
  if (role->parent)
    role->selection_marks = role->parent->selection_marks & MARK_COMPONENT;
  for (size_t i = 0; i < selection->paths.count; i++) {
    struct path_filter *filter = &selection->paths.items[i];
    if (has_path(role, filter, &selection->path)) {
      filter->is_found = true;
      role->selection_marks |= filter->is_component ? MARK_COMPONENT : MARK_ACTOR;
    }
    if (selection->path.failed)
      return fail_for_memory(error);
  }
  return true;
}

void selection_free(struct selection *selection) {
  free(selection->paths.items);
  free(selection->messages);
  vd__text_free(&selection->path);
}
