/* Declares the events of logs, and works out what their clock counts. */
#include "monitor/lang/typing/declare.h"

/* A log is text, so it cannot point at anything. */
static bool can_be_logged(const struct type *type) {
  return !holds_names(type) && !holds_buffer(type) && !holds_opaque(type);
}

static void join_clock(struct compiler *compiler, const struct field *field,
                       const struct type_syntax *syntax) {
  const enum clock_kind kind =
      syntax->arguments.count > 0 ? CLOCK_KIND_NANOSECONDS : CLOCK_KIND_TICKS;
  if (compiler->clock == CLOCK_KIND_NONE)
    compiler->time_scale = field->time_scale;
  else if (compiler->clock != kind)
    vd__reject(compiler, syntax->span,
               "a log has one clock, so either every `time` has a unit or none has");
  else if (compiler->time_scale != field->time_scale)
    compiler->time_scale = 0;
  compiler->clock = kind;
}

/* Within one group, no two names may have the same spelling in a log. */
static void claim_label(struct compiler *compiler, const char *label, struct span span) {
  struct symbol *symbol = symbol_for(compiler, label);
  if (symbol->group == compiler->group) {
    vd__text_quote(&compiler->scratch, label, strlen(label));
    vd__reject(compiler, span, "an earlier name is also spelled %s in the log",
               vd__keep_scratch(compiler));
  }
  symbol->group = compiler->group;
}

static struct fields resolve_event_fields(struct compiler *compiler,
                                          const struct event_syntax *syntax) {
  const struct fields fields =
      vd__resolve_fields(compiler, syntax->name.span, &syntax->fields, USE_IN_EVENT)->fields;
  begin_group(compiler);
  for (size_t i = 0; i < fields.count; i++) {
    const struct field *field = &fields.items[i];
    const struct type_syntax *type = syntax->fields.items[i].type;
    claim_label(compiler, field->label, field->span);
    if (!can_be_logged(field->type))
      vd__reject(compiler, type->span,
                 "a log holds no references, buffers or pointers: use a `string` or an `int`");
    if (field->time_scale > 0)
      join_clock(compiler, field, type);
  }
  return fields;
}

void vd__declare_events(struct compiler *compiler, struct unit *unit) {
  const size_t count = compiler->contents.events.count;
  struct message *events = NEW_ARRAY(compiler, struct message, count);
  for (size_t i = 0; i < count; i++) {
    const struct event_syntax *syntax = compiler->contents.events.items[i];
    struct symbol *symbol = syntax->name.symbol;
    if (symbol->event) {
      vd__span_locate(&compiler->scratch, symbol->event->span);
      vd__reject(compiler, syntax->name.span, "the event `%s` is already declared at %s",
                 symbol->text, vd__keep_scratch(compiler));
    }
    events[i] = (struct message){.name = symbol->text,
                                 .label = syntax->label ? syntax->label : symbol->text,
                                 .id = (uint32_t)i,
                                 .parameters = resolve_event_fields(compiler, syntax),
                                 .span = syntax->name.span};
    symbol->event = &events[i];
  }
  begin_group(compiler);
  for (size_t i = 0; i < count; i++)
    claim_label(compiler, events[i].label, events[i].span);
  unit->events = events;
  unit->event_count = count;
  unit->clock = compiler->clock;
}
