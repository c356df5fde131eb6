/* What the two kinds of picture of a spec share: chiefly the wording of labels, which quote the
 * spec's own text. */
#ifndef TOOLS_DRAW_DRAWING_H
#define TOOLS_DRAW_DRAWING_H

#include "monitor/lang/ir.h"
#include "tools/draw/dot.h"

struct drawing {
  struct dot *dot;
  const struct automaton *automaton;
  bool is_brief;
};

void draw_states(const struct drawing *drawing);
void draw_flow(const struct drawing *drawing);

/* Adds `prefix` and the source text, as one line. */
void label_source(struct dot_label *label, enum dot_tone tone, unsigned depth, const char *prefix,
                  struct span span);

/* Adds a handler's pattern, its guard and, unless the drawing is brief, its statements but for
 * `omitted`, which may be NULL. */
void label_handler(struct dot_label *label, const struct drawing *drawing,
                   const struct handler *handler, const struct statement *omitted);

/* Adds `otherwise ignore` or `otherwise reject`, if it is one of those. */
void label_otherwise(struct dot_label *label, const struct otherwise *otherwise);

/* Adds the head of an `if` or a `for`, after `prefix`. */
void label_head(struct dot_label *label, unsigned depth, const char *prefix,
                const struct statement *statement);

/* Adds an invariant, or any other statement with no block. */
void label_statement(struct dot_label *label, unsigned depth, const struct statement *statement);

/* Adds `pending` or `eventually empty`, with any deadline. NULL adds nothing. */
void label_obligation(struct dot_label *label, const struct obligation *obligation);

/* Whether a statement of the automaton's `start` declares a variable that the spec names. */
static inline bool declares_variable(const struct statement *statement) {
  return statement->kind == STATEMENT_ASSIGN && statement->variable->name;
}

/* Those with probes follow the others. NULL past the last. */
const struct statement *invariant_at(const struct automaton *automaton, size_t index);

#endif
