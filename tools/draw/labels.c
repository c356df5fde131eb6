/* Words the labels of a spec's picture. */
#include "monitor/lang/compiler.h"
#include "monitor/lang/machine/machine.h"
#include "tools/draw/drawing.h"

enum { SHOWN_STATEMENTS = 24 };

struct listing {
  struct dot_label *label;
  const struct statement *omitted;
  size_t count; /* of the statements so far, shown or not */
};

void label_source(struct dot_label *label, enum dot_tone tone, unsigned depth, const char *prefix,
                  struct span span) {
  struct text line = {0};
  vd__text_add(&line, prefix);
  vd__quote_source(&line, span);
  dot_label_take(label, tone, depth, &line);
}

void label_head(struct dot_label *label, unsigned depth, const char *prefix,
                const struct statement *statement) {
  label_source(label, DOT_CONDITION, depth, prefix,
               span_through(statement->span, statement->value->span));
}

void label_statement(struct dot_label *label, unsigned depth, const struct statement *statement) {
  const bool can_fail = statement->kind == STATEMENT_CHECK || statement->is_take;
  const enum dot_tone tone = can_fail ? DOT_DEMAND : DOT_FAINT;
  struct text line = {0};
  vd__quote_source(&line, statement->span);
  if (statement->reason) {
    vd__text_add(&line, ", ");
    if (line.length + strlen(statement->reason) + 2 * ((size_t)depth + 1) > DOT_LINE_WIDTH) {
      dot_label_take(label, tone, depth, &line);
      depth += 2;
    }
    vd__text_printf(&line, "\"%s\"", statement->reason);
  }
  dot_label_take(label, tone, depth, &line);
}

/* The compiler adds releases, and may make several statements of one. */
static bool is_written(const struct statement *statement) {
  return statement->kind != STATEMENT_RELEASE &&
         !(statement->next && statement->next->kind != STATEMENT_RELEASE &&
           statement->next->span.offset == statement->span.offset);
}

static bool has_room(struct listing *listing) {
  return listing->count++ < SHOWN_STATEMENTS;
}

static void list_block(struct listing *listing, unsigned depth, const struct statement *first);

static void list_compound(struct listing *listing, unsigned depth, const char *prefix,
                          const struct statement *statement) {
  if (has_room(listing))
    label_head(listing->label, depth, prefix, statement);
  if (!statement->body && has_room(listing))
    dot_label_add(listing->label, DOT_FAINT, depth + 1, "{}");
  list_block(listing, depth + 1, statement->body);
  const struct statement *alternative = statement->alternative;
  if (alternative && alternative->kind == STATEMENT_IF && !alternative->next) {
    list_compound(listing, depth, "else ", alternative);
  } else if (alternative) {
    if (has_room(listing))
      dot_label_add(listing->label, DOT_CONDITION, depth, "else");
    list_block(listing, depth + 1, alternative);
  }
}

static void list_block(struct listing *listing, unsigned depth, const struct statement *first) {
  for (const struct statement *statement = first; statement; statement = statement->next) {
    if (statement->kind == STATEMENT_IF || statement->kind == STATEMENT_FOR)
      list_compound(listing, depth, "", statement);
    else if (statement != listing->omitted && is_written(statement) && has_room(listing))
      label_statement(listing->label, depth, statement);
  }
}

static void label_pattern(struct dot_label *label, const struct handler *handler) {
  static const char otherwise[] = "otherwise";
  const struct span span = handler->span;
  const char *text = span.source->bytes + span.offset;
  const bool is_otherwise = !handler->message && strncmp(text, otherwise, strlen(otherwise)) == 0;
  if (is_otherwise)
    dot_label_add(label, DOT_STRONG, 0, otherwise);
  else
    label_source(label, DOT_STRONG, 0, "", span);

  /* The other guards are the pattern's own literals. */
  for (size_t i = 0; i < handler->guards.count; i++)
    if (handler->guards.items[i]->span.offset >= span.offset + span.length)
      label_source(label, DOT_CONDITION, 0, "if ", handler->guards.items[i]->span);
}

void label_handler(struct dot_label *label, const struct drawing *drawing,
                   const struct handler *handler, const struct statement *omitted) {
  label_pattern(label, handler);
  struct listing listing = {.label = label, .omitted = omitted};
  list_block(&listing, 1, drawing->is_brief ? NULL : handler->routine.body);
  if (listing.count > SHOWN_STATEMENTS) {
    struct text line = {0};
    vd__text_printf(&line, "… and %zu more", listing.count - SHOWN_STATEMENTS);
    dot_label_take(label, DOT_FAINT, 1, &line);
  }
}

void label_otherwise(struct dot_label *label, const struct otherwise *otherwise) {
  if (otherwise->kind == OTHERWISE_IGNORE)
    dot_label_add(label, DOT_FAINT, 0, "otherwise ignore");
  else if (otherwise->kind == OTHERWISE_REJECT)
    dot_label_add(label, DOT_DEMAND, 0, "otherwise reject");
}

void label_obligation(struct dot_label *label, const struct obligation *obligation) {
  if (!obligation)
    return;
  struct text line = {0};
  vd__text_add(&line, obligation->state ? "pending" : "eventually empty");
  if (obligation->deadline_span.source) {
    vd__text_add(&line, " within ");
    vd__quote_source(&line, obligation->deadline_span);
  }
  dot_label_take(label, DOT_OWED, obligation->state ? 0 : 1, &line);
}

const struct statement *invariant_at(const struct automaton *automaton, size_t index) {
  if (index < automaton->invariants.count)
    return automaton->invariants.items[index]->body;
  index -= automaton->invariants.count;
  return index < automaton->probe_invariants.count ? automaton->probe_invariants.items[index]->body
                                                   : NULL;
}
