/* Reads values, and lays them out as C would. */
#include "tools/network/lexicon.h"

#include <errno.h>
#include <stdlib.h>

#include "base/ref.h"
#include "monitor/lang/values/collection.h"
#include "tools/lts/action.h"
#include "tools/unquote.h"

static void print_name(struct namer *namer, struct text *out, vd_ref actor) {
  const struct lexicon *lexicon = CONTAINER_OF(namer, struct lexicon, namer);
  const char *name = actor.id == 0 ? "null" : alphabet_spell(&lexicon->names, ref_slot(actor));
  vd__text_escape(out, name, strlen(name));
}

void lexicon_open(struct lexicon *lexicon) {
  *lexicon = (struct lexicon){{print_name}, .heap.arena = &lexicon->arena};
}

void lexicon_close(struct lexicon *lexicon) {
  alphabet_free(&lexicon->names);
  vd__arena_free(&lexicon->arena);
}

static bool got(struct lexicon *lexicon, bool has_memory) {
  lexicon->lacks_memory |= !has_memory;
  return has_memory;
}

union word lexicon_name(struct lexicon *lexicon, vd_bytes name) {
  const label_id number = alphabet_add(&lexicon->names, name.data, name.size);
  return (union word){.bits = got(lexicon, number != NO_LABEL) ? ref_make(number, 1).id : 0};
}

static bool read_number(const struct type *type, const char *text, union word *value) {
  char *end;
  errno = 0;
  if (type->kind == TYPE_FLOAT)
    *value = real_word(strtod(text, &end));
  else
    value->integer = strtoll(text, &end, 10);
  return end > text && *end == '\0' && errno == 0 &&
         (type->kind != TYPE_RANGE || is_in_range(type, value->integer));
}

static bool read_word(const char *const *words, int64_t last, const char *text, union word *value) {
  for (value->integer = 0; value->integer <= last; value->integer++)
    if (strcmp(words[value->integer], text) == 0)
      return true;
  for (value->integer = 0; value->integer <= last; value->integer++)
    if (strcasecmp(words[value->integer], text) == 0)
      return true;
  return false;
}

static vd_bytes without_prefix(vd_bytes text, const char *name) {
  const char *bytes = text.data;
  const size_t length = strlen(name);
  if (text.size < length + 2 || memcmp(bytes, name, length) != 0 || bytes[length] != ':')
    return text;
  const size_t skipped = length + 1 + (bytes[length + 1] == ' ');
  return (vd_bytes){bytes + skipped, text.size - skipped};
}

static bool read_record(struct lexicon *lexicon, const struct type *type, vd_bytes text,
                        union word *value) {
  struct action_parts parts = {0};
  bool is_read =
      got(lexicon, action_split(&parts, text)) && parts.arguments.count == type->fields.count;
  for (size_t i = 0; is_read && i < type->fields.count; i++) {
    const struct field *field = &type->fields.items[i];
    is_read =
        lexicon_read(lexicon, field->type, without_prefix(parts.arguments.items[i], field->name),
                     value + field->first_word);
  }
  free(parts.arguments.items);
  return is_read;
}

/* Its items are taken apart as an action's arguments are. */
static bool read_list(struct lexicon *lexicon, const struct type *type, const char *text,
                      union word *value) {
  const size_t length = strlen(text);
  if (length < 2 || text[0] != '[' || text[length - 1] != ']')
    return false;
  struct text call = {0};
  struct action_parts parts = {0};
  vd__text_printf(&call, "list(%.*s)", (int)(length - 2), text + 1);
  bool is_read =
      got(lexicon,
          !call.failed && action_split(&parts, (vd_bytes){call.bytes, call.length}) &&
              (value->collection = vd__list_create(&lexicon->heap, type, parts.arguments.count)));
  for (uint32_t i = 0; is_read && i < parts.arguments.count; i++)
    is_read = lexicon_read(lexicon, type->element, parts.arguments.items[i],
                           entry_at(value->collection, i));
  free(parts.arguments.items);
  vd__text_free(&call);
  return is_read;
}

bool lexicon_read(struct lexicon *lexicon, const struct type *type, vd_bytes text,
                  union word *value) {
  char *copy = vd__arena_string(&lexicon->arena, text.data, text.size);
  if (!got(lexicon, copy != NULL))
    return false;
  switch (type->kind) {
  case TYPE_INT:
  case TYPE_RANGE:
  case TYPE_FLOAT:
  case TYPE_OPAQUE:
    return read_number(type, copy, value);
  case TYPE_BOOL:
    return read_word((const char *const[]){"false", "true"}, 1, copy, value);
  case TYPE_ENUM:
    return read_word(type->enumerators, type->high, copy, value);
  case TYPE_REFERENCE:
    *value = strcmp(copy, "null") == 0 ? (union word){0} : lexicon_name(lexicon, text);
    return text.size > 0;
  case TYPE_RECORD:
    return read_record(lexicon, type, text, value);
  case TYPE_LIST:
    return read_list(lexicon, type, copy, value);
  default:
    return is_text(type) &&
           got(lexicon, vd__string_create(&lexicon->heap, copy, unquote(copy, text.size), value));
  }
}

static void store_fields(struct lexicon *lexicon, const struct fields *fields,
                         const union word *values, char *payload);

/* The inverse of vd__value_load. */
static void store(struct lexicon *lexicon, const struct type *type, const union word *value,
                  void *payload) {
  if (type->kind == TYPE_RECORD) {
    store_fields(lexicon, &type->fields, value, payload);
  } else if (type->kind == TYPE_LIST) {
    const uint32_t count = entry_count(value->collection);
    char *items = vd__arena_allocate(&lexicon->arena, count * type->element->size + 1);
    for (uint32_t i = 0; got(lexicon, items != NULL) && i < count; i++)
      store(lexicon, type->element, entry_at(value->collection, i),
            items + i * type->element->size);
    *(vd_list *)payload = (vd_list){items, items ? count : 0};
  } else if (is_text(type)) {
    const size_t length = string_length(value->string);
    const char *copy =
        vd__arena_string(&lexicon->arena, length ? value->string->bytes : "", length);
    const vd_bytes bytes = {copy, got(lexicon, copy != NULL) ? length : 0};
    memcpy(payload, &bytes, type->size); /* A `string` is only the pointer. */
  } else if (type->kind == TYPE_BOOL) {
    *(bool *)payload = value->integer != 0;
  } else if (type->kind == TYPE_ENUM) {
    *(int *)payload = (int)value->integer;
  } else {
    memcpy(payload, value, sizeof *value);
  }
}

static void store_fields(struct lexicon *lexicon, const struct fields *fields,
                         const union word *values, char *payload) {
  for (const struct field *field = fields->items; field < fields->items + fields->count; field++)
    store(lexicon, field->type, values + field->first_word, payload + field->offset);
}

const void *lexicon_payload(struct lexicon *lexicon, const struct fields *fields,
                            const union word *values) {
  char *payload = fields->count > 0 ? vd__arena_allocate(&lexicon->arena, fields->size) : NULL;
  if (fields->count > 0 && got(lexicon, payload != NULL))
    store_fields(lexicon, fields, values, payload);
  return payload;
}

void lexicon_print(struct lexicon *lexicon, struct text *out, const struct fields *fields,
                   const union word *values) {
  for (size_t i = 0; i < fields->count; i++) {
    vd__text_add(out, i > 0 ? ", " : "");
    vd__value_print(out, fields->items[i].type, values + fields->items[i].first_word,
                    &lexicon->namer);
  }
}
