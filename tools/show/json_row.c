/* Joins the members of an object. jansson writes each value but an integer. */
#include "tools/show/json_row.h"

#include <assert.h>
#include <inttypes.h>

#include "base/random.h"

static void add(struct json_row *row, struct json_cell cell) {
  assert(row->count < COUNT_OF(row->cells));
  row->cells[row->count++] = cell;
}

void json_row_add(struct json_row *row, const char *key, json_t *value) {
  add(row, (struct json_cell){key, CELL_VALUE, .value = value});
}

void json_row_add_repeated(struct json_row *row, const char *key, json_t *value) {
  add(row, (struct json_cell){key, CELL_REPEATED, .value = value});
}

void json_row_add_integer(struct json_row *row, const char *key, int64_t integer) {
  add(row, (struct json_cell){key, CELL_INTEGER, .integer = integer});
}

void json_row_add_row(struct json_row *row, const char *key, const struct json_row *inner) {
  add(row, (struct json_cell){key, CELL_ROW, .row = inner});
}

static int append_piece(const char *bytes, size_t length, void *output) {
  vd__text_append(output, bytes, length);
  return 0;
}

/* jansson gives a line in dozens of pieces, which its own buffer takes most quickly. */
bool json_dump_text(const json_t *value, size_t flags, struct text *output) {
  char line[4096];
  flags |= JSON_COMPACT | JSON_ENCODE_ANY;
  const size_t size = json_dumpb(value, line, sizeof line, flags);
  if (size > sizeof line)
    return json_dump_callback(value, append_piece, output, flags) == 0;
  vd__text_append(output, line, size);
  return size > 0;
}

static bool dump_repeated(json_t *value, size_t flags, struct json_memo *memo,
                          struct text *output) {
  struct json_memo_entry *entry =
      &memo->entries[mix(0, (uintptr_t)value) % COUNT_OF(memo->entries)];
  if (entry->value != value) {
    json_decref(entry->value);
    entry->value = NULL;
    vd__text_clear(&entry->text);
    if (!json_dump_text(value, flags, &entry->text) || entry->text.failed)
      return false;
    entry->value = json_incref(value);
  }
  vd__text_append(output, entry->text.bytes, entry->text.length);
  return true;
}

static bool dump_cell(const struct json_cell *cell, size_t flags, struct json_memo *memo,
                      struct text *output) {
  switch (cell->kind) {
  case CELL_INTEGER:
    vd__text_printf(output, "%" PRId64, cell->integer);
    return true;
  case CELL_VALUE:
    return json_dump_text(cell->value, flags, output);
  case CELL_REPEATED:
    return cell->value && dump_repeated(cell->value, flags, memo, output);
  default:
    return json_row_dump(cell->row, flags, memo, output);
  }
}

bool json_row_dump(const struct json_row *row, size_t flags, struct json_memo *memo,
                   struct text *output) {
  vd__text_add(output, "{");
  for (size_t i = 0; i < row->count; i++) {
    vd__text_add(output, i > 0 ? ",\"" : "\"");
    vd__text_add(output, row->cells[i].key);
    vd__text_add(output, "\":");
    if (!dump_cell(&row->cells[i], flags, memo, output))
      return false;
  }
  vd__text_add(output, "}");
  return true;
}

void json_row_clear(struct json_row *row) {
  for (size_t i = 0; i < row->count; i++)
    if (row->cells[i].kind == CELL_VALUE || row->cells[i].kind == CELL_REPEATED)
      json_decref(row->cells[i].value);
  row->count = 0;
}

void json_memo_free(struct json_memo *memo) {
  for (size_t i = 0; i < COUNT_OF(memo->entries); i++) {
    json_decref(memo->entries[i].value);
    vd__text_free(&memo->entries[i].text);
  }
}
