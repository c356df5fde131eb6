/* Decodes JSON Lines, where one key names each record and fields go by name. */
#include "tools/logs/json_decoder.h"

#include <stdio.h>

#include "tools/logs/json_line.h"
#include "tools/logs/scalar.h"

/* The way from an event's field down to a value, backwards. */
struct path {
  const struct path *outer;
  const char *key; /* NULL for an item of a list */
  size_t index;
};

static void print_path(struct text *out, const struct path *path) {
  if (path->outer)
    print_path(out, path->outer);
  if (!path->key) {
    vd__text_printf(out, "[%zu]", path->index);
    return;
  }
  vd__text_add(out, path->outer ? "." : "");
  vd__text_escape(out, path->key, strlen(path->key));
}

static struct text begin_error(const struct target *target, const struct path *path) {
  struct text message = {0};
  vd__text_add(&message, "the field `");
  print_path(&message, path);
  vd__text_printf(&message, "` of `%s` ", target->event->message->name);
  return message;
}

static bool fail(const struct json_line *line, const struct target *target, const struct path *path,
                 const char *problem) {
  struct text message = begin_error(target, path);
  vd__text_add(&message, problem);
  return json_line_fail(line, target->field->label, &message);
}

static bool fail_for_misfit(const struct json_line *line, const struct target *target,
                            const struct path *path, const json_t *value, enum misfit misfit) {
  static const char *const kinds[] = {
      [JSON_OBJECT] = "an object", [JSON_ARRAY] = "an array", [JSON_TRUE] = "true",
      [JSON_FALSE] = "false",      [JSON_NULL] = "null",
  };
  struct text message = begin_error(target, path);
  vd__text_add(&message, "is ");
  if (line->batch->has_secrets && (json_is_string(value) || json_is_number(value)))
    vd__text_add(&message, WITHHELD);
  else if (json_is_string(value))
    quote_briefly(&message, json_string_value(value), json_string_length(value));
  else if (json_is_integer(value))
    vd__text_printf(&message, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
  else if (json_is_real(value))
    vd__text_printf(&message, "%.15g", json_real_value(value));
  else
    vd__text_add(&message, kinds[json_typeof(value)]);
  misfit_explain(&message, target, misfit);
  if (json_is_real(value) && is_text(target->type))
    vd__text_add(&message, "; such a number has many spellings, so quote it or declare a `float`");
  return json_line_fail(line, target->field->label, &message);
}

static bool decode_value(const struct json_line *line, const struct target *target,
                         const struct path *path, json_t *value);

static bool decode_member(const struct json_line *line, const struct target *target,
                          const struct path *path, json_t *object) {
  json_t *value = json_object_get(object, path->key);
  if (!value)
    return fail(line, target, path, "is missing");
  if (json_line_repeats(line, object, path->key))
    return fail(line, target, path, "is given twice; keep one");
  return decode_value(line, target, path, value);
}

static bool decode_record(const struct json_line *line, const struct target *target,
                          const struct path *path, json_t *object) {
  struct target part = *target;
  for (size_t i = 0; i < target->type->fields.count; i++) {
    const struct field *field = &target->type->fields.items[i];
    part.type = field->type;
    part.value = (char *)target->value + field->offset;
    if (!decode_member(line, &part, &(struct path){path, field->name, 0}, object))
      return false;
  }
  return true;
}

static bool decode_list(const struct json_line *line, const struct target *target,
                        const struct path *path, const json_t *array) {
  struct target item = *target;
  item.type = target->type->element;
  const size_t count = json_array_size(array);
  char *items = vd__arena_allocate(&line->batch->values, count * item.type->size);
  if (!items)
    return batch_fail_for_memory(line->batch);
  *(vd_list *)target->value = (vd_list){items, count};
  for (size_t i = 0; i < count; i++) {
    item.value = items + i * item.type->size;
    if (!decode_value(line, &item, &(struct path){path, NULL, i}, json_array_get(array, i)))
      return false;
  }
  return true;
}

/* An integer and a boolean have one spelling each, so they can stand for it. */
static bool decode_text(const struct json_line *line, const struct target *target,
                        const struct path *path, const json_t *value) {
  char digits[sizeof "-9223372036854775808"];
  const char *text = json_string_value(value);
  if (json_is_integer(value)) {
    snprintf(digits, sizeof digits, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    text = digits;
  } else if (json_is_boolean(value)) {
    text = json_is_true(value) ? "true" : "false";
  }
  const size_t length = json_is_string(value) ? json_string_length(value) : strlen(text);
  if (target->type->kind != TYPE_BYTES && strlen(text) < length)
    return fail(line, target, path, "has \\u0000 in it, which only `bytes` can hold");
  if (is_text(target->type) && !(text = vd__arena_string(&line->batch->values, text, length)))
    return batch_fail_for_memory(line->batch);
  const enum misfit misfit = scalar_from_text(target, text, length);
  return misfit == FITS || fail_for_misfit(line, target, path, value, misfit);
}

/* A huge integer reads as its digits do. Any other such number is only a `float`. */
static bool decode_stand_in(const struct json_line *line, const struct target *target,
                            const struct path *path, const char *written) {
  if (!*written)
    return fail(line, target, path, "has half of a surrogate pair in it, which is no character");
  const size_t length = strlen(written);
  const char *text = vd__arena_string(&line->batch->values, written, length);
  if (!text)
    return batch_fail_for_memory(line->batch);
  const bool is_readable =
      target->type->kind == TYPE_FLOAT || strspn(text, "-0123456789") == length;
  const enum misfit misfit = is_readable ? scalar_from_text(target, text, length) : MISFIT_FORM;
  if (misfit == FITS)
    return true;
  struct text message = begin_error(target, path);
  vd__text_printf(&message, "is %.60s", line->batch->has_secrets ? WITHHELD : text);
  misfit_explain(&message, target, misfit);
  return json_line_fail(line, target->field->label, &message);
}

static bool decode_value(const struct json_line *line, const struct target *target,
                         const struct path *path, json_t *value) {
  if (UNLIKELY(line->is_mended) && json_line_unmend(value))
    return decode_stand_in(line, target, path, json_line_unmend(value));
  if (json_is_string(value) || json_is_boolean(value) ||
      (json_is_integer(value) && is_text(target->type)))
    return decode_text(line, target, path, value);
  if (json_is_object(value) && target->type->kind == TYPE_RECORD)
    return decode_record(line, target, path, value);
  if (json_is_array(value) && target->type->kind == TYPE_LIST)
    return decode_list(line, target, path, value);
  enum misfit misfit = MISFIT_FORM;
  if (json_is_integer(value))
    misfit = scalar_from_integer(target, json_integer_value(value));
  else if (json_is_real(value))
    misfit = scalar_from_real(target, json_real_value(value));
  return misfit == FITS || fail_for_misfit(line, target, path, value, misfit);
}

static bool decode_event(const struct catalogue *catalogue, const struct log_event *event,
                         const struct json_line *line, uint64_t number) {
  struct target target = {
      .catalogue = catalogue,
      .event = event,
      .record = catalogue_begin_record(catalogue, event, line->batch, line->line, number),
  };
  if (!target.record)
    return false;
  for (size_t i = 0; i < event->message->parameters.count; i++) {
    target_aim(&target, &event->message->parameters.items[i]);
    if (!decode_member(line, &target, &(struct path){.key = target.field->label}, line->object))
      return false;
  }
  if (!catalogue_seal(catalogue, target.record, line->batch))
    return false;
  batch_keep_record(line->batch, target.record);
  return true;
}

static bool decode_object(const struct catalogue *catalogue, const struct json_line *line,
                          uint64_t number) {
  const json_t *value = json_object_get(line->object, catalogue->name_key);
  if (UNLIKELY(line->is_mended) && json_line_unmend(value))
    value = NULL;
  char digits[sizeof "-9223372036854775808"] = "";
  if (json_is_integer(value))
    snprintf(digits, sizeof digits, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
  const char *name = json_is_string(value) ? json_string_value(value) : digits;
  const size_t length = json_is_string(value) ? json_string_length(value) : strlen(digits);
  const struct log_event *event = catalogue_find(catalogue, name, length);

  const struct log_event *only_event = catalogue->only_event;
  if (only_event && length > 0 && event != only_event && !only_event->owns_name_key)
    return fail_for_other_name(catalogue, line->batch, line->line);
  if (json_line_repeats(line, line->object, catalogue->name_key)) {
    struct text message = {0};
    vd__text_add(&message, "the key `");
    vd__text_escape(&message, catalogue->name_key, strlen(catalogue->name_key));
    vd__text_add(&message, "` is given twice; keep one");
    return json_line_fail(line, catalogue->name_key, &message);
  }
  if (only_event || event)
    return decode_event(catalogue, only_event ? only_event : event, line, number);
  name = vd__arena_string(&line->batch->values, name, length);
  return name ? batch_skip(line->batch, name, number) : batch_fail_for_memory(line->batch);
}

static void decode(struct decoder *decoder, struct batch *batch) {
  const struct catalogue *catalogue =
      CONTAINER_OF(decoder, struct json_decoder, decoder)->catalogue;
  struct json_line line = {.batch = batch};
  uint64_t number = batch->first_line;
  for (const char *next = batch->text.items;
       next < batch_end(batch) && batch_line(batch, next, &line.line);
       next = line.line.end + 1, number++) {
    if (is_blank_or_comment(line.line))
      continue;
    if (!json_line_parse(&line))
      return;
    const bool is_decoded = decode_object(catalogue, &line, number);
    json_decref(line.object);
    if (!is_decoded)
      return;
  }
}

static bool is_independent(struct decoder *decoder, const struct batch *batch) {
  (void)decoder;
  (void)batch;
  return true;
}

void json_decoder_open(struct json_decoder *json, const struct catalogue *catalogue) {
  json_object_seed(0); /* before two threads can race to do it */
  *json = (struct json_decoder){{.is_independent = is_independent, .decode = decode}, catalogue};
}
