/* Takes the values of an export out of untrusted JSON. */
#include "tools/input/from_json.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "base/ref.h"
#include "monitor/kinds.h"
#include "tools/input/vocabulary.h"

bool extraction_fail(struct extraction *from, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vd__text_vprintf(&from->problem, format, arguments);
  va_end(arguments);
  return false;
}

static void *allocate(struct extraction *from, size_t size) {
  void *memory = vd__arena_allocate(&from->values, MAX(size, 1));
  if (!memory)
    extraction_fail(from, "out of memory");
  return memory;
}

/* "" unless it is a string with no NUL. */
static const char *word_of(const json_t *json) {
  const char *word = json_string_value(json);
  return word && strlen(word) == json_string_length(json) ? word : "";
}

/* Returns what follows the digits, or NULL if there are none or too many. */
static const char *scan_digits(const char *text, int base, uint64_t most, uint64_t *number) {
  if (!isxdigit((unsigned char)*text))
    return NULL;
  char *end;
  errno = 0;
  *number = strtoull(text, &end, base);
  return errno == 0 && end > text && *number <= most ? end : NULL;
}

/* A function named read_ returns false if the JSON is not of its form. */

static bool read_integer(const json_t *json, int64_t *integer) {
  const double real = json_real_value(json); /* jq writes a round number as 1e+15 */
  const bool is_exact = json_is_real(json) && fabs(real) <= LARGEST_EXACT && real == trunc(real);
  *integer = is_exact ? (int64_t)real : json_integer_value(json);
  if (is_exact || json_is_integer(json))
    return true;
  const char *word = word_of(json);
  const bool is_negative = *word == '-';
  uint64_t size = 0;
  const char *rest = scan_digits(word + is_negative, 10, (uint64_t)INT64_MAX + is_negative, &size);
  *integer = (int64_t)(is_negative ? 0 - size : size);
  return rest && !*rest;
}

static bool read_bits(const json_t *json, uint64_t most, uint64_t *bits) {
  const char *word = word_of(json);
  const char *rest = strncmp(word, "0x", 2) == 0 ? scan_digits(word + 2, 16, most, bits) : NULL;
  return rest && !*rest;
}

static bool read_float(const json_t *json, double *number) {
  const char *word = word_of(json);
  uint64_t bits;
  const double sign = *word == '-' ? -1 : 1;
  word += *word == '-';
  if (strcmp(word, "NaN") == 0)
    *number = copysign(NAN, sign);
  else if (strcmp(word, "Infinity") == 0)
    *number = copysign(INFINITY, sign);
  else if (read_bits(json, UINT64_MAX, &bits))
    memcpy(number, &bits, sizeof bits);
  else
    *number = json_number_value(json);
  return json_is_number(json) || !isfinite(*number);
}

static bool read_opaque(const json_t *json, void *value) {
  uint64_t address = 0;
  const bool is_read = json_is_null(json) || read_bits(json, UINTPTR_MAX, &address);
  memcpy(value, &(uintptr_t){address}, sizeof(void *));
  return is_read;
}

static bool read_id(const json_t *json, vd_ref *actor) {
  uint64_t slot = 0;
  uint64_t generation = 0;
  const char *rest = scan_digits(word_of(json), 10, UINT32_MAX, &slot);
  rest = rest && *rest == '.' ? scan_digits(rest + 1, 10, UINT32_MAX, &generation) : NULL;
  *actor = ref_make((uint32_t)slot, (uint32_t)generation);
  return json_is_null(json) || (rest && !*rest);
}

/* Only a probe can hold a number that is no enumerator. */
static bool read_enum(const struct extraction *from, const struct type *type, const json_t *json,
                      int *number) {
  for (*number = 0; *number <= type->high; ++*number)
    if (strcmp(word_of(json), type->enumerators[*number]) == 0)
      return true;
  *number = (int)json_integer_value(json);
  return json_is_integer(json) && *number == json_integer_value(json) &&
         strcmp(from->key, "probes") == 0;
}

static int hex_value(char digit) {
  return isdigit((unsigned char)digit) ? digit - '0' : tolower((unsigned char)digit) - 'a' + 10;
}

/* A zero byte follows the text. */
static bool read_text(struct extraction *from, const json_t *json, vd_bytes *text) {
  *text = (vd_bytes){json_string_value(json), json_string_length(json)};
  if (json_is_string(json))
    return true;
  const json_t *hex = json_object_get(json, "hex");
  const char *digits = json_string_value(hex);
  const size_t length = json_string_length(hex);
  if (!digits || length % 2 != 0 || strspn(digits, "0123456789abcdefABCDEF") != length)
    return false;
  unsigned char *bytes = allocate(from, length / 2 + 1);
  for (size_t i = 0; bytes && i < length; i += 2)
    bytes[i / 2] = (unsigned char)(16 * hex_value(digits[i]) + hex_value(digits[i + 1]));
  *text = (vd_bytes){bytes, length / 2};
  return bytes != NULL;
}

static bool read_string(struct extraction *from, const json_t *json, const char **string) {
  vd_bytes text;
  const bool is_read = read_text(from, json, &text);
  *string = text.data;
  return is_read && strlen(*string) == text.size;
}

/* Serves for a vd_buffer too, which has the same shape. */
static bool read_bytes(struct extraction *from, const json_t *json, void *value) {
  vd_bytes text;
  const bool is_read = read_text(from, json, &text);
  memcpy(value, &text, sizeof text);
  return is_read;
}

static bool read_secret(struct extraction *from, const struct type *type, const json_t *json,
                        void *value) {
  const json_t *hash = json_object_get(json, "secret");
  if (!is_integer(type))
    return (type->kind == TYPE_STRING ? read_string(from, hash, value)
                                      : read_bytes(from, hash, value));
  const char *rest = scan_digits(word_of(hash), 16, UINT64_MAX, value);
  return rest && !*rest;
}

static bool read_value(struct extraction *from, const struct type *type, const json_t *json,
                       void *value);

/* Of nested fields that do not fit, the innermost is named. */
static bool read_field(struct extraction *from, const struct field *field, const json_t *object,
                       char *payload) {
  const json_t *json = json_object_get(object, field->name);
  if (!json)
    return extraction_fail(from, "the field `%s` is missing", field->name);
  if (read_value(from, field->type, json, payload + field->offset))
    return true;
  if (from->problem.length == 0) {
    extraction_fail(from, "the field `%s` does not hold a value of its type, ", field->name);
    vd__type_print(&from->problem, field->type);
  }
  return false;
}

static bool read_fields(struct extraction *from, const struct fields *fields, const json_t *json,
                        char *payload) {
  if (!json_is_object(json))
    return false;
  for (size_t i = 0; i < fields->count; i++)
    if (!read_field(from, &fields->items[i], json, payload))
      return false;
  return json_object_size(json) == fields->count ||
         extraction_fail(from, "there is a field here that is not declared");
}

static bool read_list(struct extraction *from, const struct type *element, const json_t *json,
                      vd_list *list) {
  const size_t count = json_array_size(json);
  char *items = json_is_array(json) ? allocate(from, count * element->size) : NULL;
  for (size_t i = 0; items && i < count; i++)
    if (!read_value(from, element, json_array_get(json, i), items + i * element->size))
      return false;
  *list = (vd_list){items, count};
  return items != NULL;
}

static bool read_value(struct extraction *from, const struct type *type, const json_t *json,
                       void *value) {
  if (type->is_secret)
    return read_secret(from, type, json, value);
  switch (type->kind) {
  case TYPE_INT:
  case TYPE_RANGE:
    return read_integer(json, value);
  case TYPE_BOOL:
    *(bool *)value = json_is_true(json);
    return json_is_boolean(json);
  case TYPE_FLOAT:
    return read_float(json, value);
  case TYPE_OPAQUE:
    return read_opaque(json, value);
  case TYPE_ENUM:
    return read_enum(from, type, json, value);
  case TYPE_REFERENCE:
    return read_id(json_is_null(json) ? json : json_object_get(json, "id"), value);
  case TYPE_RECORD:
    return read_fields(from, &type->fields, json, value);
  case TYPE_LIST:
    return read_list(from, type->element, json, value);
  case TYPE_STRING:
    return read_string(from, json, value);
  default:
    return read_bytes(from, json, value);
  }
}

/* NULL, which no read_ function accepts, if it is missing. */
static const json_t *member(struct extraction *from, const char *key) {
  const json_t *json = json_object_get(from->object, key);
  from->key = json ? key : NULL;
  if (!json)
    extraction_fail(from, "the key `%s` is missing", key);
  return json;
}

static bool should_be(struct extraction *from, const char *form) {
  if (from->problem.length == 0)
    extraction_fail(from, "`%s` should be %s", from->key, form);
  return false;
}

bool take_integer(struct extraction *from, const char *key, int64_t *integer) {
  return read_integer(member(from, key), integer) || should_be(from, "a whole number");
}

bool take_count(struct extraction *from, const char *key, uint64_t *count) {
  int64_t integer;
  const bool is_read = read_integer(member(from, key), &integer);
  *count = (uint64_t)integer;
  return (is_read && integer >= 0) || should_be(from, "a whole number, and not negative");
}

bool take_flag(struct extraction *from, const char *key, bool *flag) {
  const json_t *json = has_member(from, key) ? member(from, key) : json_false();
  *flag = json_is_true(json);
  return json_is_boolean(json) || should_be(from, "true or false");
}

bool take_string(struct extraction *from, const char *key, const char **string) {
  return read_string(from, member(from, key), string) || should_be(from, "a string with no NUL");
}

bool take_id(struct extraction *from, const char *key, vd_ref *actor) {
  return read_id(member(from, key), actor) || should_be(from, "an actor's id, such as \"3.1\"");
}

bool take_word(struct extraction *from, const char *key, const char *const *words,
               unsigned *index) {
  const json_t *json = member(from, key);
  if (!json)
    return false;
  for (*index = 0; words[*index]; ++*index)
    if (strcmp(word_of(json), words[*index]) == 0)
      return true;
  should_be(from, "one of");
  for (size_t i = 0; words[i]; i++)
    vd__text_printf(&from->problem, "%s \"%s\"", i > 0 ? "," : "", words[i]);
  return false;
}

bool take_payload(struct extraction *from, const char *key, const struct fields *fields,
                  const void **payload) {
  const json_t *json = member(from, key);
  char *memory = json ? allocate(from, fields->size) : NULL;
  *payload = fields->count > 0 ? memory : NULL;
  return (memory && read_fields(from, fields, json, memory)) || should_be(from, "an object");
}
