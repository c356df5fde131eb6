/* The declared events as the options have a log read them. */
#include "tools/logs/catalogue.h"

#include <ctype.h>
#include <stdlib.h>

#include "tools/out_of_memory.h"

static const char *skip_punctuation(const char *text) {
  while (ispunct((unsigned char)*text) || isspace((unsigned char)*text))
    text++;
  return text;
}

bool is_spelled_like(const char *name, const char *label) {
  if (*skip_punctuation(label) == '\0')
    return strcmp(name, label) == 0;
  for (;; name++, label++) {
    name = skip_punctuation(name);
    label = skip_punctuation(label);
    if (tolower((unsigned char)*name) != tolower((unsigned char)*label))
      return false;
    if (*name == '\0')
      return true;
  }
}

/* An option may give a name as the spec or as the log spells it. */
static const struct field *find_field(const struct fields *fields, const char *name) {
  const struct field *field = vd__fields_find(fields, name);
  for (size_t i = 0; !field && i < fields->count; i++)
    if (strcmp(fields->items[i].label, name) == 0)
      field = &fields->items[i];
  return field;
}

static void begin_refusal(struct text *error, const char *option, const char *value) {
  vd__text_printf(error, "vedette: %s ", option);
  vd__text_escape(error, value, strlen(value));
  vd__text_add(error, ": ");
}

static bool choose_only_event(struct catalogue *catalogue, const char *name, struct text *error) {
  const struct unit *unit = catalogue->unit;
  catalogue->only_event = catalogue_find(catalogue, name, strlen(name));
  for (size_t i = 0; i < unit->event_count; i++)
    if (strcmp(unit->events[i].name, name) == 0)
      catalogue->only_event = &catalogue->events[i];
  if (catalogue->only_event)
    return true;
  begin_refusal(error, "--event", name);
  vd__text_add(error, "no such event is declared");
  for (size_t i = 0; i < unit->event_count; i++)
    vd__text_printf(error, "%s`%s`", i == 0 ? ", only " : ", ", unit->events[i].name);
  return false;
}

static bool compare_alike(const struct field *a, const struct field *b) {
  return is_integer(a->type) ? is_integer(b->type) && (a->time_scale > 0) == (b->time_scale > 0)
                             : a->type->kind == b->type->kind;
}

static bool choose_sort_field(struct catalogue *catalogue, const char *name, struct text *error) {
  const char *problem = NULL;
  for (size_t i = 0; !problem && i < catalogue->unit->event_count; i++) {
    struct log_event *event = &catalogue->events[i];
    const struct field *field = find_field(&catalogue->unit->events[i].parameters, name);
    if (!field || !catalogue_reads(catalogue, event->message))
      continue;
    if (field->is_secret)
      problem = "a secret cannot order a log";
    else if (!is_number(field->type) && field->type->kind != TYPE_STRING)
      problem = "only a time, a number or a string can order a log";
    else if (catalogue->sort_field && !compare_alike(catalogue->sort_field, field))
      problem = "the events give this field different types";
    catalogue->sort_field = event->sort_field = field;
  }
  if (!problem && !catalogue->sort_field)
    problem = "no event of the log is declared with such a field";
  if (problem) {
    begin_refusal(error, "--sort-by", name);
    vd__text_add(error, problem);
  }
  return !problem;
}

static void add_event(struct catalogue *catalogue, const struct message *message) {
  struct log_event *event = &catalogue->events[message->id];
  *event = (struct log_event){.message = message, .label_length = strlen(message->label)};
  for (size_t i = 0; i < message->parameters.count; i++)
    event->owns_name_key |= strcmp(message->parameters.items[i].label, catalogue->name_key) == 0;
  catalogue->has_secrets |= message->parameters.has_secret;
  const size_t bucket = catalogue_bucket(message->label, event->label_length);
  event->next = catalogue->buckets[bucket];
  catalogue->buckets[bucket] = event;
}

bool catalogue_open(struct catalogue *catalogue, const struct unit *unit,
                    const struct log_options *options, struct text *error) {
  *catalogue = (struct catalogue){.unit = unit,
                                  .options = *options,
                                  .name_key = options->name_from ? options->name_from : "event"};
  catalogue->events = calloc(unit->event_count + 1, sizeof *catalogue->events);
  if (!catalogue->events)
    return fail_for_memory(error);
  for (size_t i = 0; i < unit->event_count; i++)
    add_event(catalogue, &unit->events[i]);
  if (catalogue->has_secrets && !vd__secret_key_draw(&catalogue->key)) {
    vd__text_add(error, "vedette: the system has no random numbers to hash the secrets with");
    return false;
  }
  return (!options->event || choose_only_event(catalogue, options->event, error)) &&
         (!options->sort_by || choose_sort_field(catalogue, options->sort_by, error));
}

void catalogue_free(struct catalogue *catalogue) {
  free(catalogue->events);
}

bool fail_for_sort_field(const struct catalogue *catalogue, const struct log_event *event,
                         struct batch *batch, struct extent line) {
  return batch_fail(batch, line.start, (size_t)(line.end - line.start),
                    "`%s` is declared without the field `%s`, so --sort-by has no place for it",
                    event->message->name, catalogue->sort_field->name);
}

bool fail_for_other_name(const struct catalogue *catalogue, struct batch *batch,
                         struct extent line) {
  struct text message = {0};
  vd__text_printf(&message, "--event makes this a `%s`, but its ",
                  catalogue->only_event->message->name);
  quote_briefly(&message, catalogue->name_key, strlen(catalogue->name_key));
  vd__text_add(&message, " says otherwise; drop --event, or declare that as a field");
  return batch_fail_with(batch, line.start, (size_t)(line.end - line.start), &message);
}
