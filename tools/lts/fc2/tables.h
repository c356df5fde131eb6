/* The expressions of FC2, and the tables that they refer to. An expression is read as its text,
 * with no quotes and with each reference replaced. */
#ifndef TOOLS_LTS_FC2_TABLES_H
#define TOOLS_LTS_FC2_TABLES_H

#include "tools/lts/fc2/scanner.h"

struct fc2_term {
  const char *text;
  bool is_tau;     /* the word, and no string */
  bool has_number; /* it was `text > number` */
  struct fc2_token number;
  struct fc2_entry *entry; /* if it is only a reference to that */
};

struct fc2_entry {
  struct fc2_term term;
  label_id label; /* for a reader to keep; at first NO_LABEL */
};

enum fc2_scope { FC2_GLOBAL, FC2_LOCAL };

/* All zeroes but for the scanner has only empty tables. */
struct fc2_tables {
  struct fc2_scanner *scanner;
  enum fc2_scope scope;
  struct table entries[2][FC2_FIELD_COUNT]; /* by their numbers plus 1 */
  struct arena arena;
  struct text spelling;
  size_t kept; /* bytes of text, in entries and in labels */
};

/* Reads any tables, in place of the scope's present ones. */
void fc2_read_tables(struct fc2_tables *tables, enum fc2_scope scope);

/* Reads an expression of that field, up to any `+` or `,` outside parentheses. Its text is valid
 * until the next. */
struct fc2_term fc2_read_term(struct fc2_tables *tables, enum fc2_kind field);

/* Counts text that is kept, which references can make far longer than the file. False after a
 * failure. */
bool fc2_may_keep(struct fc2_tables *tables, struct span place, size_t length);

void fc2_tables_free(struct fc2_tables *tables);

#endif
