/* Does the part of checking an event that depends on the event alone. */
#include "monitor/lang/instance/groundwork.h"

#include "monitor/payload.h"

struct groundwork *vd__lay_groundwork(const struct event *event, char **room) {
  const struct fields *fields = &event->message->parameters;
  struct string *end = (struct string *)*room + fields->size / sizeof(union word);
  for (const struct field *field = fields->items; field < fields->items + fields->count; field++) {
    struct string *string = end - 1 - field->offset / sizeof(union word);
    if (field->type->kind == TYPE_STRING &&
        !vd__string_lend(field_value(field, event->arguments), string))
      string->length = 0;
  }
  struct groundwork *groundwork = (struct groundwork *)end;
  vd__note_take(&groundwork->note, event);
  *room = (char *)groundwork + note_size(&groundwork->note);
  return groundwork;
}
