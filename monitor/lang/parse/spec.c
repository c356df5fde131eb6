/* Parses a spec: its header, states, handlers and patterns. */
#include "monitor/lang/parse/parser.h"

/* Whether `bracket` opens `(a: Account)` or `(a).`, rather than a list of arguments. */
static bool opens_target(const struct parser *parser, struct token bracket) {
  const struct token third = token_after(parser, token_after(parser, bracket));
  return vd__token_is(third, ":") ||
         (vd__token_is(third, ")") && vd__token_is(token_after(parser, third), "."));
}

static bool is_one_of(struct token token, const char *const *spellings) {
  while (*spellings && !vd__token_is(token, *spellings))
    spellings++;
  return *spellings != NULL;
}

#define IS_ONE_OF(token, ...) is_one_of(token, (const char *const[]){__VA_ARGS__, NULL})

/* Whether `bracket` touches `word`, and holds only what the arguments of a pattern can. */
static bool opens_arguments(const struct parser *parser, struct token word, struct token bracket) {
  struct token token = token_after(parser, bracket);
  while (token.kind == TOKEN_PUNCTUATION ? IS_ONE_OF(token, ",", ";", ".", "-")
                                         : token.kind != TOKEN_END)
    token = token_after(parser, token);
  return are_adjacent(word.span, bracket.span) && vd__token_is(token, ")");
}

/* Whether the word starts a guard or the next member, rather than naming a message. */
static bool leads_phrase(const struct parser *parser, struct token word) {
  const struct token next = token_after(parser, word);
  if (vd__token_is(next, "("))
    return IS_ONE_OF(word, "if", "invariant") && !opens_arguments(parser, word, next);
  if (IS_ONE_OF(next, "{", "->"))
    return vd__token_is(word, "otherwise");
  if (vd__token_is(next, "if"))
    return vd__token_is(word, "on");
  return !next.starts_line &&
         (next.kind != TOKEN_PUNCTUATION || IS_ONE_OF(next, "!", "~", "-", "+", "["));
}

/* Any word may name an event, so the next one is a verb only if a target or a message follows. */
static bool is_verb_next(struct parser *parser, enum verb verb) {
  if (!at(parser, vd__verb_name(verb)))
    return false;
  const struct token next = peek(parser);
  if (vd__token_is(next, "("))
    return opens_target(parser, next);
  if (next.kind != TOKEN_WORD)
    return false;
  if (!next.starts_line && !vd__token_is(next, "if"))
    return true;
  return has_message(verb) && !leads_phrase(parser, next);
}

static enum verb parse_verb(struct parser *parser) {
  static const enum verb verbs[] = {VERB_CREATE,  VERB_EMIT,    VERB_ARRIVE, VERB_REACT,
                                    VERB_REPLY,   VERB_DROP,    VERB_DONE,   VERB_STOP,
                                    VERB_RESTART, VERB_PUBLISH, VERB_LOOKUP};
  for (size_t i = 0; i < COUNT_OF(verbs); i++)
    if (is_verb_next(parser, verbs[i])) {
      vd__advance(parser);
      return verbs[i];
    }
  const struct token next = peek(parser);
  const bool is_used_as_verb =
      next.kind == TOKEN_WORD && !next.starts_line && !vd__token_is(next, "if");
  if (is_used_as_verb || parser->token.kind != TOKEN_WORD)
    vd__reject_token(parser,
                     "`create`, `emit`, `arrive`, `react`, `reply`, `drop`, `done`, `stop`, "
                     "`restart`, `publish` or `lookup`");
  return VERB_LOG;
}

/* Takes `fresh` if a name follows, and returns the span of both. Otherwise it has no source. */
static struct span accept_fresh(struct parser *parser) {
  if (!at(parser, "fresh"))
    return (struct span){0};
  const struct token name = peek(parser);
  if (name.kind != TOKEN_WORD || name.starts_line)
    return (struct span){0};
  return span_through(vd__advance(parser).span, name.span);
}

static struct argument_list parse_arguments(struct parser *parser) {
  struct argument_list arguments = {.span = parser->token.span};
  arguments.is_present = vd__accept(parser, "(");
  if (!arguments.is_present)
    return arguments;
  while (vd__list_continues(parser, arguments.list.count, ")")) {
    const struct span fresh = accept_fresh(parser);
    APPEND(parser->compiler, &arguments.list,
           (struct argument_syntax){vd__parse_sum(parser), fresh});
  }
  arguments.span = span_since(parser, arguments.span);
  return arguments;
}

/* `a`, `a: Account`, or the latter in brackets. */
static void parse_target(struct parser *parser, struct handler_syntax *handler) {
  const bool is_bracketed = vd__accept(parser, "(");
  handler->target = vd__expect_name(parser, "a name for the target");
  if (vd__accept(parser, ":"))
    handler->target_type = vd__expect_name(parser, "the name of an actor or an interface");
  if (is_bracketed)
    vd__expect(parser, ")");
}

void vd__parse_message_pattern(struct parser *parser, struct handler_syntax *handler) {
  const struct token next = peek(parser);
  if (at(parser, "(") || vd__token_is(next, ".") || vd__token_is(next, ":")) {
    parse_target(parser, handler);
    vd__expect(parser, ".");
  }
  handler->message = vd__expect_name(parser, "a message's name");
  handler->arguments = parse_arguments(parser);
  if (at(parser, "->") && vd__token_is(peek(parser), "(")) {
    if (handler->verb != VERB_REPLY)
      vd__reject(parser->compiler, parser->token.span, "only `reply` has results");
    vd__advance(parser);
    handler->results = parse_arguments(parser);
  }
}

static void parse_lifecycle_pattern(struct parser *parser, struct handler_syntax *handler) {
  handler->fresh_target = accept_fresh(parser);
  parse_target(parser, handler);
  if (handler->verb == VERB_CREATE || is_directory_verb(handler->verb))
    handler->arguments = parse_arguments(parser);
}

static void parse_event_pattern(struct parser *parser, struct handler_syntax *handler) {
  handler->message = vd__expect_name(parser, "an event's name");
  handler->arguments = parse_arguments(parser);
}

/* A block, a transition, both or neither. */
static void parse_action(struct parser *parser, statement_syntax_array *body) {
  if (at(parser, "{"))
    vd__parse_block(parser, body);
  if (at(parser, "->"))
    APPEND(parser->compiler, body, vd__parse_transition(parser));
}

void vd__finish_handler(struct parser *parser, struct handler_syntax *handler) {
  handler->span = span_since(parser, handler->span);
  if (vd__accept(parser, "if"))
    handler->guard = vd__parse_value(parser);
  parse_action(parser, &handler->body);
}

static const struct handler_syntax *parse_handler(struct parser *parser) {
  struct handler_syntax *handler =
      NEW(parser->compiler, struct handler_syntax, .span = parser->token.span);
  handler->direction = vd__accept(parser, "!")   ? DIRECTION_OFFER
                       : vd__accept(parser, "?") ? DIRECTION_ACCEPT
                                                 : DIRECTION_UNSAID;
  handler->verb = handler->direction == DIRECTION_UNSAID ? parse_verb(parser) : VERB_LOG;
  if (handler->verb == VERB_LOG)
    parse_event_pattern(parser, handler);
  else if (has_message(handler->verb))
    vd__parse_message_pattern(parser, handler);
  else
    parse_lifecycle_pattern(parser, handler);
  vd__finish_handler(parser, handler);
  return handler;
}

static void parse_otherwise(struct parser *parser, struct behaviour_syntax *behaviour) {
  const struct span keyword = parser->previous;
  if (behaviour->otherwise != OTHERWISE_UNSAID)
    vd__reject(parser->compiler, keyword, "there is already an `otherwise` here");
  if (vd__accept(parser, "ignore")) {
    behaviour->otherwise = OTHERWISE_IGNORE;
  } else if (vd__accept(parser, "reject")) {
    behaviour->otherwise = OTHERWISE_REJECT;
  } else if (at(parser, "{") || at(parser, "->")) {
    behaviour->otherwise = OTHERWISE_RUN;
    parse_action(parser, &behaviour->otherwise_body);
  } else {
    vd__reject_token(parser, "`ignore`, `reject`, a block or `->`");
  }
  behaviour->otherwise_span = span_since(parser, keyword);
}

/* Parses a handler or an `otherwise`, if one is next. */
static bool accept_behaviour(struct parser *parser, struct behaviour_syntax *behaviour) {
  if (vd__accept(parser, "on"))
    APPEND(parser->compiler, &behaviour->handlers, parse_handler(parser));
  else if (vd__accept(parser, "otherwise"))
    parse_otherwise(parser, behaviour);
  else
    return false;
  return true;
}

static const struct node *parse_deadline(struct parser *parser) {
  if (!vd__accept(parser, "within"))
    return NULL;
  const struct node *deadline = vd__parse_expression(parser);
  const struct span next = parser->token.span;
  if (!parser->token.starts_line && vd__time_unit(next.source->bytes + next.offset, next.length))
    vd__reject(parser->compiler, next, "a unit follows its number with no space, as in `5s`");
  return deadline;
}

/* Its marks go before `state` or after its parameters. */
static void parse_marks(struct parser *parser, struct state_syntax *state) {
  do {
    if (vd__accept(parser, "final")) {
      state->is_final = true;
    } else if (vd__accept(parser, "pending")) {
      state->is_pending = true;
      state->deadline = parse_deadline(parser);
    } else {
      return;
    }
  } while (!parser->token.starts_line);
}

static const struct state_syntax *parse_state(struct parser *parser) {
  struct state_syntax *state = NEW_ARRAY(parser->compiler, struct state_syntax, 1);
  parse_marks(parser, state);
  vd__expect(parser, "state");
  state->name = vd__expect_name(parser, "a state's name");
  if (at(parser, "("))
    state->parameters = vd__parse_parameters(parser);
  if (!parser->token.starts_line)
    parse_marks(parser, state);
  if (!at(parser, "{"))
    return state;
  const struct span opening = open_block(parser);
  while (vd__block_continues(parser, opening)) {
    if (!accept_behaviour(parser, &state->behaviour))
      vd__reject_token(parser, "`on` or `otherwise`");
    vd__end_line(parser);
  }
  return state;
}

static struct obligation_syntax parse_obligation(struct parser *parser) {
  struct obligation_syntax obligation = {.span = vd__advance(parser).span};
  vd__expect(parser, "empty");
  obligation.variable = vd__expect_name(parser, "a variable's name");
  obligation.deadline = parse_deadline(parser);
  obligation.span = span_since(parser, obligation.span);
  return obligation;
}

/* `accept A, B` or `reject C` */
static void parse_outcomes(struct parser *parser, struct spec_syntax *spec) {
  const enum run_outcome outcome = at(parser, "accept") ? OUTCOME_ACCEPT : OUTCOME_REJECT;
  if (!spec->is_abstraction)
    vd__reject(parser->compiler, parser->token.span,
               "only an `abstraction` has states that accept or reject");
  vd__advance(parser);
  do
    APPEND(parser->compiler, &spec->states,
           NEW(parser->compiler, struct state_syntax, .outcome = outcome,
               .name = vd__expect_name(parser, "a state's name")));
  while (vd__accept(parser, ","));
}

static void parse_member(struct parser *parser, struct spec_syntax *spec) {
  if (at(parser, "accept") || at(parser, "reject"))
    parse_outcomes(parser, spec);
  else if (at(parser, "var") || at(parser, "let"))
    APPEND(parser->compiler, &spec->variables, vd__parse_definition(parser));
  else if (vd__accept(parser, "function"))
    APPEND(parser->compiler, &spec->functions, vd__parse_function(parser));
  else if (at(parser, "invariant"))
    APPEND(parser->compiler, &spec->invariants, vd__parse_check(parser, FAILURE_INVARIANT));
  else if (at(parser, "eventually"))
    APPEND(parser->compiler, &spec->obligations, parse_obligation(parser));
  else if (at(parser, "state") || at(parser, "final") || at(parser, "pending"))
    APPEND(parser->compiler, &spec->states, parse_state(parser));
  else if (!accept_behaviour(parser, &spec->behaviour))
    vd__reject_token(parser,
                     "`var`, `function`, `on`, `state`, `invariant`, `eventually` or `otherwise`");
}

static enum spec_scope parse_scope(struct parser *parser) {
  if (vd__accept(parser, "inside"))
    return SPEC_INSIDE;
  if (!vd__accept(parser, "for"))
    return SPEC_RUN;
  const struct token next = peek(parser);
  const bool starts_keys =
      vd__token_is(next, "each") && vd__token_is(token_after(parser, next), "(");
  const bool is_component =
      next.kind == TOKEN_WORD && !starts_keys && vd__accept(parser, "component");
  return is_component ? SPEC_COMPONENT : SPEC_CLASS;
}

static struct spec_syntax *parse_heading(struct parser *parser, const char *wanted) {
  struct spec_syntax *spec = NEW(parser->compiler, struct spec_syntax, .scope = SPEC_RUN,
                                 .name = vd__expect_name(parser, wanted));
  if (at(parser, "("))
    spec->parameters = vd__parse_parameters(parser);
  return spec;
}

static const struct spec_syntax *parse_body(struct parser *parser, struct spec_syntax *spec) {
  const struct span opening = open_block(parser);
  while (vd__block_continues(parser, opening)) {
    parse_member(parser, spec);
    vd__end_line(parser);
  }
  return spec;
}

const struct spec_syntax *vd__parse_abstraction(struct parser *parser) {
  struct spec_syntax *spec = parse_heading(parser, "an abstraction's name");
  spec->is_abstraction = true;
  if (vd__accept(parser, "of"))
    spec->subject = vd__expect_name(parser, "a network's name");
  return parse_body(parser, spec);
}

const struct spec_syntax *vd__parse_spec(struct parser *parser) {
  struct spec_syntax *spec = parse_heading(parser, "a spec's name");
  spec->scope = parse_scope(parser);
  if (spec->scope != SPEC_RUN && spec->parameters.count > 0)
    vd__reject(parser->compiler, parser->previous,
               "a spec of an actor has that actor's parameters, and none of its own");
  if (spec->scope != SPEC_RUN)
    spec->subject = vd__expect_name(parser, "an actor's name");
  if (vd__accept(parser, "each")) {
    spec->keys = vd__parse_parameters(parser);
    if (spec->keys.count == 0)
      vd__reject(parser->compiler, parser->previous, "`each` needs a key, as in `each (id: int)`");
  }
  return parse_body(parser, spec);
}
