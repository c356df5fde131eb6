/* Parses a possibility map. */
#include "monitor/lang/parse/parser.h"

static void parse_part(struct parser *parser, struct clause_syntax *clause) {
  clause->name = vd__expect_name(parser, "a name for the part, or `waiting`");
  vd__expect(parser, ":");
  clause->spec = vd__expect_name(parser, "the name of the part's spec");
  if (vd__accept(parser, "in"))
    clause->state = vd__expect_name(parser, "a state's name");
}

static const struct clause_syntax *parse_clause(struct parser *parser) {
  struct clause_syntax *clause = NEW_ARRAY(parser->compiler, struct clause_syntax, 1);
  struct handler_syntax *handler = &clause->handler;
  vd__expect(parser, "from");
  const bool is_waiting = !vd__token_is(peek(parser), ":") && vd__accept(parser, "waiting");
  handler->verb = VERB_REACT;
  handler->span = parser->token.span;
  if (is_waiting)
    vd__parse_message_pattern(parser, handler);
  else
    parse_part(parser, clause);
  vd__finish_handler(parser, handler);
  return clause;
}

const struct map_syntax *vd__parse_map(struct parser *parser) {
  struct map_syntax *map = NEW(parser->compiler, struct map_syntax,
                               .whole = vd__expect_name(parser, "the name of a component's spec"));
  const struct span opening = open_block(parser);
  while (vd__block_continues(parser, opening)) {
    APPEND(parser->compiler, &map->clauses, parse_clause(parser));
    vd__end_line(parser);
  }
  return map;
}
