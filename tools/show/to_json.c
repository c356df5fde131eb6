/* Turns events into JSON without loss. */
#include "tools/show/to_json.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "monitor/kinds.h"
#include "monitor/payload.h"
#include "tools/input/vocabulary.h"
#include "tools/out_of_memory.h"
#include "tools/view/words.h"

struct conversion {
  struct json_writer *writer;
  const struct cast *cast;
};

static bool is_exact(int64_t integer) {
  return integer >= -LARGEST_EXACT && integer <= LARGEST_EXACT;
}

json_t *integer_to_json(int64_t integer) {
  return is_exact(integer) ? json_integer(integer) : json_sprintf("%" PRId64, integer);
}

static bool reads_back(double number, int precision) {
  char digits[32];
  snprintf(digits, sizeof digits, "%.*g", precision, number);
  return strtod(digits, NULL) == number;
}

static uint64_t bits_of(double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}

static json_t *nan_to_json(double number) {
  if (bits_of(fabs(number)) != bits_of(NAN))
    return json_sprintf("0x%" PRIx64, bits_of(number));
  return json_string(signbit(number) ? "-NaN" : "NaN");
}

static json_t *float_to_json(struct json_writer *writer, double number) {
  if (isinf(number))
    return json_string(number > 0 ? "Infinity" : "-Infinity");
  if (isnan(number))
    return nan_to_json(number);
  if (!reads_back(number, DBL_DIG))
    writer->precision = DBL_DECIMAL_DIG;
  return json_real(number);
}

static json_t *text_to_json(vd_list text) {
  const unsigned char *bytes = text.count > 0 ? text.items : "";
  json_t *string = json_stringn((const char *)bytes, text.count);
  char *hex = string ? NULL : malloc(2 * text.count + 1);
  if (!hex)
    return string;
  for (size_t i = 0; i < 2 * text.count; i++)
    hex[i] = "0123456789abcdef"[i % 2 ? bytes[i / 2] % 16 : bytes[i / 2] / 16];
  json_t *object = json_pack("{s:s%}", "hex", hex, 2 * text.count);
  free(hex);
  return object;
}

static json_t *string_to_json(const char *string) {
  return text_to_json((vd_list){string, strlen(string)});
}

static json_t *take_path(struct json_writer *writer) {
  json_t *path = writer->path.failed ? NULL : json_stringn(writer->path.bytes, writer->path.length);
  vd__text_clear(&writer->path);
  return path;
}

json_t *role_to_json(struct json_writer *writer, const struct role *role) {
  role_print_path(&writer->path, role);
  return take_path(writer);
}

/* An actor that the cast has forgotten has another path. */
static const struct spelling *spell(struct json_writer *writer, const struct cast *cast,
                                    vd_ref actor) {
  struct spelling *spelling = &writer->actors[ref_slot(actor) % COUNT_OF(writer->actors)];
  const struct role *role = cast_find(cast, actor);
  const uint64_t serial = role ? role->serial : UINT64_MAX;
  if (spelling->json && vd_ref_equal(spelling->actor, actor) && spelling->serial == serial)
    return spelling;
  char id[sizeof "4294967295.4294967295"];
  snprintf(id, sizeof id, "%" PRIu32 ".%" PRIu32, ref_slot(actor), ref_generation(actor));
  cast_print_path(cast, &writer->path, actor);
  json_decref(spelling->json);
  *spelling = (struct spelling){actor, serial, json_object(), take_path(writer), json_string(id)};
  json_add(&spelling->json, "path", spelling->path);
  json_add(&spelling->json, "id", spelling->id);
  if (!spelling->json)
    *spelling = (struct spelling){0};
  return spelling;
}

json_t *path_to_json(struct json_writer *writer, const struct cast *cast, vd_ref actor) {
  return vd_ref_is_null(actor) ? json_null() : json_incref(spell(writer, cast, actor)->path);
}

static json_t *id_to_json(const struct conversion *conversion, vd_ref actor) {
  return vd_ref_is_null(actor)
             ? json_null()
             : json_incref(spell(conversion->writer, conversion->cast, actor)->id);
}

static json_t *reference_to_json(const struct conversion *conversion, vd_ref actor) {
  return vd_ref_is_null(actor)
             ? json_null()
             : json_incref(spell(conversion->writer, conversion->cast, actor)->json);
}

json_t *name_to_json(struct json_writer *writer, const char *name) {
  json_t *json = table_get(&writer->names, (uintptr_t)name);
  if (json)
    return json_incref(json);
  json = json_string(name);
  return json && vd__table_put(&writer->names, (uintptr_t)name, json) ? json_incref(json) : json;
}

static json_t *opaque_to_json(const void *pointer) {
  return pointer ? json_sprintf("0x%" PRIxPTR, (uintptr_t)pointer) : json_null();
}

static json_t *enum_to_json(const struct type *type, int number) {
  return number >= 0 && number <= type->high ? json_string(type->enumerators[number])
                                             : json_integer(number);
}

static json_t *secret_to_json(const struct type *type, const void *value) {
  return json_pack("{s:o}", "secret",
                   is_integer(type) ? json_sprintf("%016" PRIx64, *(const uint64_t *)value)
                                    : text_to_json(value_contents(type, value)));
}

static json_t *value_to_json(const struct conversion *conversion, const struct type *type,
                             const void *value);

static json_t *fields_to_json(const struct conversion *conversion, const struct fields *fields,
                              const void *payload) {
  json_t *object = json_object();
  for (size_t i = 0; i < fields->count; i++) {
    const struct field *field = &fields->items[i];
    json_add(&object, field->name,
             value_to_json(conversion, field->type, field_value(field, payload)));
  }
  return object;
}

static json_t *list_to_json(const struct conversion *conversion, const struct type *type,
                            vd_list list) {
  json_t *array = json_array();
  for (size_t i = 0; i < list.count; i++)
    array = json_extend(array, value_to_json(conversion, type->element, list_item(type, list, i)));
  return array;
}

static json_t *value_to_json(const struct conversion *conversion, const struct type *type,
                             const void *value) {
  if (type->is_secret)
    return secret_to_json(type, value);
  switch (type->kind) {
  case TYPE_INT:
  case TYPE_RANGE:
    return integer_to_json(*(const int64_t *)value);
  case TYPE_BOOL:
    return json_boolean(*(const bool *)value);
  case TYPE_FLOAT:
    return float_to_json(conversion->writer, *(const double *)value);
  case TYPE_OPAQUE:
    return opaque_to_json(*(void *const *)value);
  case TYPE_ENUM:
    return enum_to_json(type, *(const int *)value);
  case TYPE_REFERENCE:
    return reference_to_json(conversion, *(const vd_ref *)value);
  case TYPE_RECORD:
    return fields_to_json(conversion, &type->fields, value);
  case TYPE_LIST:
    return list_to_json(conversion, type, value_contents(type, value));
  default:
    return text_to_json(value_contents(type, value));
  }
}

static void add_integer(struct json_row *row, const char *key, int64_t integer) {
  if (is_exact(integer))
    json_row_add_integer(row, key, integer);
  else
    json_row_add(row, key, integer_to_json(integer));
}

static void add_subject(struct json_row *row, struct json_writer *writer,
                        const struct event *event) {
  if (has_message(event->verb)) {
    json_row_add_repeated(row, "class", name_to_json(writer, event->message->protocol->name));
    json_row_add_repeated(row, "message", name_to_json(writer, event->message->name));
    json_row_add_repeated(row, "mode", name_to_json(writer, mode_words[event->mode]));
  } else if (has_class(event->verb)) {
    json_row_add_repeated(row, "class", name_to_json(writer, event->protocol->name));
  }
}

static void add_payloads(struct json_row *row, const struct conversion *conversion,
                         const struct event *event) {
  const struct fields *arguments = event_argument_fields(event);
  const struct fields *results = event_result_fields(event);
  if (arguments && !is_directory_verb(event->verb))
    json_row_add(row, "arguments", fields_to_json(conversion, arguments, event->arguments));
  if (results)
    json_row_add(row, event->verb == VERB_DONE ? "probes" : "results",
                 fields_to_json(conversion, results, event->results));
}

static void add_details(struct json_row *row, const struct event *event) {
  if (event->name)
    json_row_add(row, event->verb == VERB_NOTICE ? "reason" : "name", string_to_json(event->name));
  else if (event->verb == VERB_CREATE)
    add_integer(row, "ordinal", (int64_t)event->ordinal);
  if (event->is_stub)
    json_row_add(row, "stub", json_true());
  if (event->is_held)
    json_row_add(row, "held", json_true());
  if (event->verb == VERB_DROP)
    json_row_add(row, "reason", json_string(drop_words[event->reason]));
  else if (event->verb == VERB_RESUME)
    json_row_add(row, "status", json_string(vd_error_name(event->status)));
  else if (event->verb == VERB_NOTICE)
    json_row_add(row, "kind", json_string(notice_words[event->status]));
}

static void add_ids(struct json_row *row, const struct conversion *conversion,
                    const struct event *event) {
  if (has_origin(event->verb))
    json_row_add_repeated(row, "from_id", id_to_json(conversion, event->from));
  json_row_add_repeated(row, "to_id", id_to_json(conversion, event->to));
  if (event->passage)
    add_integer(row, "message_id", (int64_t)event->passage->stamp);
  else if (event->verb == VERB_RESUME && event->origin != 0)
    add_integer(row, "message_id", (int64_t)event->origin);
}

void event_to_row(struct json_writer *writer, const struct showing *showing,
                  const struct event *event, struct json_row *row) {
  row->count = 0;
  if (event->verb == VERB_TICK) {
    json_row_add_repeated(row, "verb", name_to_json(writer, "tick"));
    add_integer(row, "time", event->time);
    json_row_add_integer(row, "after", (int64_t)showing->events_before_tick);
    return;
  }
  const struct conversion conversion = {writer, showing->cast};
  json_row_add_integer(row, "event", (int64_t)event->number);
  json_row_add_repeated(row, "verb", name_to_json(writer, vd__verb_name(event->verb)));
  if (has_origin(event->verb))
    json_row_add_repeated(row, "from", path_to_json(writer, showing->cast, event->from));
  json_row_add_repeated(row, "to", path_to_json(writer, showing->cast, event->to));
  add_subject(row, writer, event);
  add_payloads(row, &conversion, event);
  add_details(row, event);
  add_ids(row, &conversion, event);
}

json_t *summary_to_json(const struct showing *showing, uint64_t event_count) {
  const char *why_cut = showing->why_cut;
  const bool has_beginning = vd__reader_has_beginning(showing->reader);
  return json_pack("{s:s, s:I, s:s*, s:o*}", "verdict",
                   verdict_name(why_cut || !has_beginning ? VD_EXIT_INCONCLUSIVE : VD_EXIT_PASS),
                   "events", (json_int_t)event_count, "cut", why_cut, "lacks_beginning",
                   has_beginning ? NULL : json_true());
}

/* Gives the flags for the value that follows. */
static size_t begin_line(struct json_writer *writer, const char *before) {
  const size_t precision = (size_t)MAX(writer->precision, DBL_DIG);
  writer->precision = 0;
  vd__text_add(&writer->output, before);
  return JSON_OUTPUT_FLAGS | (writer->is_embedding ? (size_t)JSON_EMBED : 0) |
         JSON_REAL_PRECISION(precision);
}

static bool end_line(struct json_writer *writer, const struct showing *showing, bool is_made,
                     const char *after) {
  vd__text_add(&writer->output, after);
  return is_made ? showing_write(showing, &writer->output) : fail_for_memory(showing->error);
}

bool json_write(struct json_writer *writer, const struct showing *showing, const char *before,
                json_t *value, const char *after) {
  const bool is_made = json_dump_text(value, begin_line(writer, before), &writer->output);
  json_decref(value);
  return end_line(writer, showing, is_made, after);
}

bool json_write_row(struct json_writer *writer, const struct showing *showing, const char *before,
                    struct json_row *row, const char *after) {
  const bool is_made =
      json_row_dump(row, begin_line(writer, before), &writer->memo, &writer->output);
  json_row_clear(row);
  return end_line(writer, showing, is_made, after);
}

void json_writer_free(struct json_writer *writer) {
  TABLE_FOR_EACH (entry, &writer->names)
    json_decref(entry->value);
  vd__table_free(&writer->names);
  json_memo_free(&writer->memo);
  for (size_t i = 0; i < COUNT_OF(writer->actors); i++)
    json_decref(writer->actors[i].json);
  vd__text_free(&writer->output);
  vd__text_free(&writer->path);
}
