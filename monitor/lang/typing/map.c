/* Checks possibility maps, each in the scope of the spec whose state it builds. */
#include "monitor/lang/clause.h"
#include "monitor/lang/instance/possibility.h"
#include "monitor/lang/typing/typing.h"

static const struct spec *find_spec(struct compiler *compiler, const struct unit *unit,
                                    struct name name) {
  struct suggestion suggestion = {.word = name.symbol->text};
  for (const struct spec *spec = unit->specs; spec < unit->specs + unit->spec_count; spec++) {
    if (spec->name != name.symbol->text) {
      vd__consider(&suggestion, spec->name);
      continue;
    }
    vd__check_imported(compiler, spec->name, spec->span, name.span);
    if (spec->is_keyed)
      vd__reject(compiler, name.span,
                 "`%s` has `each`, which a map cannot follow: keep its keys in a `map` variable",
                 spec->name);
    return spec;
  }
  vd__reject(compiler, name.span, "there is no spec of a class or a component named `%s`%s",
             suggestion.word, vd__did_you_mean(compiler, &suggestion));
}

static const struct state *find_state(struct compiler *compiler, const struct spec *spec,
                                      struct name name) {
  struct suggestion suggestion = {.word = name.symbol->text};
  for (size_t i = 0; i < spec->automaton->states.count; i++) {
    const struct state *state = &spec->automaton->states.items[i];
    if (state->name == name.symbol->text && state->is_final)
      vd__reject(compiler, name.span, "a `final` state is left at once, so no part is ever in it");
    if (state->name == name.symbol->text)
      return state;
    if (state->name)
      vd__consider(&suggestion, state->name);
  }
  vd__reject(compiler, name.span, "`%s` has no state `%s`%s", spec->name, suggestion.word,
             vd__did_you_mean(compiler, &suggestion));
}

/* It takes the place of any with its name. */
static void add_fact(struct compiler *compiler, fact_array *facts, struct fact fact) {
  for (size_t i = 0; i < facts->count; i++)
    if (strcmp(facts->items[i].name, fact.name) == 0) {
      facts->items[i] = fact;
      return;
    }
  APPEND(compiler, facts, fact);
}

static fact_array list_facts(struct compiler *compiler, const struct clause *clause) {
  const struct spec *part = clause->part;
  const variable_array *variables = &part->automaton->variables;
  const struct type *state = clause->state ? clause->state->parameters : NULL;
  fact_array facts = {0};
  add_fact(compiler, &facts, (struct fact){FACT_EXPOSED, "exposed", .type = &vd__bool_type});
  for (size_t i = 0; i < part->parameters.count; i++) {
    const struct field *field = &part->parameters.items[i];
    add_fact(compiler, &facts,
             (struct fact){FACT_PARAMETER, field->name, field->type, .from = field->offset});
  }
  add_fact(compiler, &facts,
           (struct fact){FACT_SELF, "self", .type = vd__reference_type(compiler, part->subject)});
  for (size_t i = 0; i < variables->count; i++) {
    const struct variable *variable = variables->items[i];
    if (variable->name)
      add_fact(compiler, &facts,
               (struct fact){FACT_SLICE, variable->name, variable->type,
                             .from = variable->address.offset});
  }
  for (size_t i = 0; state && i < state->fields.count; i++) {
    const struct field *field = &state->fields.items[i];
    add_fact(compiler, &facts,
             (struct fact){FACT_SLICE, field->name, field->type, .from = field->first_word});
  }
  return facts;
}

/* A map's `default` may be a variable of the part, which the clause then needs a copy of. */
static const struct type *carry_over(struct typing *typing, struct clause *clause,
                                     const struct type *type) {
  if (type->kind != TYPE_MAP)
    return type;
  struct type *map = vd__compiler_copy(typing->compiler, type, sizeof *type);
  map->element = carry_over(typing, clause, type->element);
  const struct expression *fallback = type->fallback;
  if (fallback && fallback->kind == EXPRESSION_VARIABLE) {
    const struct variable *copy =
        vd__new_variable(typing, fallback->span, AREA_FRAME, fallback->type);
    APPEND(typing->compiler, &clause->facts,
           (struct fact){FACT_SLICE, NULL, copy->type, fallback->address.offset,
                         copy->address.offset});
    map->fallback = vd__read_variable(typing, copy, fallback->span);
  }
  return map;
}

/* Brings into scope the record of the facts. */
static void name_part(struct typing *typing, struct clause *clause, struct name name) {
  struct compiler *compiler = typing->compiler;
  const fact_array facts = list_facts(compiler, clause);
  struct field *fields = NEW_ARRAY(compiler, struct field, facts.count);
  for (size_t i = 0; i < facts.count; i++)
    fields[i] = (struct field){facts.items[i].name,
                               .type = carry_over(typing, clause, facts.items[i].type)};
  struct type *type = vd__struct_type(compiler, name.span, TYPE_RECORD, fields, facts.count);
  type->name = clause->part->name;
  struct variable *record = vd__new_variable(typing, name.span, AREA_FRAME, type);
  for (size_t i = 0; i < facts.count; i++) {
    facts.items[i].word = record->address.offset + fields[i].first_word;
    APPEND(compiler, &clause->facts, facts.items[i]);
  }
  vd__bring_into_scope(typing, name, record, "a part, which a map only reads");
}

static void check_part(struct typing *typing, const struct unit *unit,
                       const struct clause_syntax *syntax, struct clause *clause) {
  struct compiler *compiler = typing->compiler;
  clause->part = find_spec(compiler, unit, syntax->spec);
  if (clause->part->scope != SPEC_CLASS && clause->part->scope != SPEC_COMPONENT)
    vd__reject(compiler, syntax->spec.span,
               "`%s` is not `for` a class or a component, so it describes no part",
               clause->part->name);
  if (syntax->state.symbol)
    clause->state = find_state(compiler, clause->part, syntax->state);
  name_part(typing, clause, syntax->name);
}

static const struct clause *check_clause(struct typing *typing, const struct unit *unit,
                                         const struct clause_syntax *syntax) {
  struct clause *clause =
      NEW(typing->compiler, struct clause, .handler.span = syntax->handler.span);
  typing->routine = &clause->handler.routine;
  if (syntax->spec.symbol)
    check_part(typing, unit, syntax, clause);
  else
    vd__check_pattern(typing, &syntax->handler, &clause->handler);
  vd__check_consequence(typing, &syntax->handler, &clause->handler);
  vd__leave_scope(typing->compiler, typing->spec_scope);
  vd__specialise_handler(&clause->handler);
  return clause;
}

void vd__check_map(struct compiler *compiler, struct unit *unit, const struct map_syntax *syntax) {
  const struct name name = syntax->whole;
  const struct spec *whole = find_spec(compiler, unit, name);
  if (whole->scope != SPEC_COMPONENT)
    vd__reject(compiler, name.span,
               "a map gives the state of a component's spec, and `%s` is not `for component`",
               whole->name);
  if (vd__map_of(unit, whole))
    vd__reject(compiler, name.span, "there is already a map for `%s`", whole->name);
  struct possibility_map *map =
      NEW(compiler, struct possibility_map, whole, .next = unit->maps, .span = name.span);

  /* Its patterns see what is sent within the component. */
  struct spec inside = *whole;
  inside.scope = SPEC_INSIDE;
  struct typing typing = vd__reopen_spec(name.symbol, &inside);
  for (size_t i = 0; i < syntax->clauses.count; i++)
    APPEND(compiler, &map->clauses, check_clause(&typing, unit, syntax->clauses.items[i]));
  vd__close_spec(&typing);
  unit->maps = map;
}
