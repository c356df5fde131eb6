/* Spells expressions out. An entry can only refer to those before it, so none is circular. */
#include "tools/lts/fc2/tables.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_TERM = 1 << 16, SPARE_MEBIBYTES = 16 };

static void add_string(struct text *out, struct fc2_token string) {
  const char *end = fc2_text(string) + string.span.length - 1;
  for (const char *at = fc2_text(string) + 1; at < end; at++) {
    at += at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
    vd__text_append(out, at, 1);
  }
}

static struct fc2_term read_reference(struct fc2_tables *tables, enum fc2_kind field) {
  struct fc2_scanner *scanner = tables->scanner;
  const enum fc2_scope scope = fc2_accept_mark(scanner, '@') ? FC2_GLOBAL : tables->scope;
  (void)fc2_accept_mark(scanner, '#');
  const struct fc2_token number = fc2_expect_number(scanner, "the number of an entry");
  struct fc2_entry *entry = table_get(&tables->entries[scope][field], number.number + 1);
  if (entry)
    return entry->term;
  if (field == FC2_BEHAV)
    fc2_fail(scanner, number.span, "the %s table of behaviours has no entry %" PRIu32,
             scope == FC2_GLOBAL ? "global" : "net's", number.number);
  return (struct fc2_term){.text = ""};
}

static bool is_at_piece(const struct fc2_scanner *scanner, size_t nesting) {
  const enum fc2_kind kind = scanner->token.kind;
  return kind == FC2_MARK ? nesting > 0 || !strchr("+,:", *fc2_text(scanner->token))
                          : kind == FC2_WORD || kind == FC2_NUMBER || kind == FC2_STRING;
}

static void read_piece(struct fc2_tables *tables, enum fc2_kind field, struct fc2_term *term) {
  struct fc2_scanner *scanner = tables->scanner;
  struct text *spelling = &tables->spelling;
  const bool is_first = spelling->length == 0;
  if (scanner->token.kind == FC2_NUMBER || fc2_is_at_mark(scanner, '@') ||
      fc2_is_at_mark(scanner, '#')) {
    *term = read_reference(tables, field);
    term->is_tau &= is_first;
    term->entry = is_first ? term->entry : NULL;
    vd__text_add(spelling, term->text);
    return;
  }
  const struct fc2_token token = fc2_advance(scanner);
  if (field != FC2_BEHAV && *fc2_text(token) == '>' && scanner->token.kind == FC2_NUMBER) {
    *term = (struct fc2_term){.has_number = true, .number = fc2_advance(scanner)};
    return;
  }
  const bool is_tau =
      token.span.length == strlen("tau") && strncmp(fc2_text(token), "tau", strlen("tau")) == 0;
  *term = (struct fc2_term){.is_tau = is_tau && is_first};
  if (token.kind == FC2_STRING)
    add_string(spelling, token);
  else if (field == FC2_BEHAV && token.kind == FC2_WORD && !is_tau)
    fc2_fail(scanner, token.span,
             "expected a keyword or a string: declared operators are not supported");
  else
    vd__text_append(spelling, fc2_text(token), token.span.length);
}

struct fc2_term fc2_read_term(struct fc2_tables *tables, enum fc2_kind field) {
  struct fc2_scanner *scanner = tables->scanner;
  const struct span start = scanner->token.span;
  struct fc2_term term = {0};
  size_t nesting = 0;
  vd__text_clear(&tables->spelling);
  if (!is_at_piece(scanner, nesting))
    fc2_fail(scanner, start, "expected an expression");
  while (is_at_piece(scanner, nesting)) {
    nesting += fc2_is_at_mark(scanner, '(');
    if (fc2_is_at_mark(scanner, ')') && nesting-- == 0)
      fc2_fail(scanner, scanner->token.span, "this closes no `(`");
    read_piece(tables, field, &term);
    if (tables->spelling.length > LONGEST_TERM)
      fc2_fail(scanner, start, "an expression may have at most %d bytes", LONGEST_TERM);
  }
  if (nesting > 0)
    fc2_fail(scanner, scanner->token.span, "expected `)`");
  (void)fc2_needs(scanner, effort_got_memory(scanner->effort, !tables->spelling.failed));
  term.text = vd__text_string(&tables->spelling);
  return term;
}

bool fc2_may_keep(struct fc2_tables *tables, struct span place, size_t length) {
  tables->kept += length;
  return tables->kept <= 4 * tables->scanner->source.length + (SPARE_MEBIBYTES << 20) ||
         fc2_fail(tables->scanner, place,
                  "written out, the expressions may be only %d MiB more than four times the file",
                  SPARE_MEBIBYTES);
}

static void read_entry(struct fc2_tables *tables, enum fc2_kind field) {
  struct fc2_scanner *scanner = tables->scanner;
  struct table *entries = &tables->entries[tables->scope][field];
  const struct fc2_token number = fc2_expect_number(scanner, "the number of an entry");
  if (table_find(entries, number.number + 1))
    fc2_fail(scanner, number.span, "the table already has this entry");
  struct fc2_term term = fc2_read_term(tables, field);
  while (field != FC2_BEHAV && (fc2_accept_mark(scanner, ',') || fc2_accept_mark(scanner, '+')))
    term = fc2_read_term(tables, field);
  if (!fc2_may_keep(tables, number.span, strlen(term.text)))
    return;
  term.text = vd__arena_string(&tables->arena, term.text, strlen(term.text));
  struct fc2_entry *kept = vd__arena_allocate(&tables->arena, sizeof *kept);
  const bool is_kept = term.text && kept && vd__table_put(entries, number.number + 1, kept);
  term.entry = kept;
  if (is_kept)
    *kept = (struct fc2_entry){term, NO_LABEL};
  (void)fc2_needs(scanner, effort_got_memory(scanner->effort, is_kept));
}

static void free_scope(struct fc2_tables *tables, enum fc2_scope scope) {
  for (size_t i = 0; i < FC2_FIELD_COUNT; i++)
    vd__table_free(&tables->entries[scope][i]);
}

void fc2_read_tables(struct fc2_tables *tables, enum fc2_scope scope) {
  struct fc2_scanner *scanner = tables->scanner;
  tables->scope = scope;
  free_scope(tables, scope);
  while (scanner->token.kind >= FC2_STRUCTS && scanner->token.kind <= FC2_HOOKS) {
    const enum fc2_kind field = fc2_advance(scanner).kind - FC2_STRUCTS;
    (void)fc2_expect_number(scanner, "the size of the table");
    while (fc2_accept_mark(scanner, ':'))
      read_entry(tables, field);
  }
}

void fc2_tables_free(struct fc2_tables *tables) {
  free_scope(tables, FC2_GLOBAL);
  free_scope(tables, FC2_LOCAL);
  vd__arena_free(&tables->arena);
  vd__text_free(&tables->spelling);
}
