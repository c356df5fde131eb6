/* Parses a network: its members, its vectors, and what it hides and renames. */
#include "monitor/lang/parse/parser.h"

/* Takes a word that goes on with the line. */
static bool accept_sequel(struct parser *parser, const char *word) {
  return !parser->token.starts_line && vd__accept(parser, word);
}

/* Takes a word that starts a line of its own kind, and is no member's name. */
static bool accept_keyword(struct parser *parser, const char *word) {
  return at(parser, word) && peek(parser).kind == TOKEN_WORD && vd__accept(parser, word);
}

static struct term_syntax parse_term(struct parser *parser, const char *wanted) {
  struct term_syntax term = {.name = vd__expect_name(parser, wanted)};
  term.has_arguments = accept_sequel(parser, "(");
  if (term.has_arguments)
    term.arguments = vd__parse_items(parser, ")");
  term.span = span_since(parser, term.name.span);
  return term;
}

static struct family_syntax parse_family(struct parser *parser) {
  struct family_syntax family = {0};
  while (accept_sequel(parser, "for") || (family.binders.count > 0 && vd__accept(parser, ","))) {
    APPEND(parser->compiler, &family.binders, vd__parse_binder(parser));
    vd__expect_in(parser);
    APPEND(parser->compiler, &family.domains, vd__parse_expression(parser));
  }
  if (accept_sequel(parser, "if"))
    family.condition = vd__parse_value(parser);
  return family;
}

static void parse_relabellings(struct parser *parser, bool is_renaming,
                               relabelling_syntax_array *relabellings) {
  do {
    struct relabelling_syntax relabelling = {.from = parse_term(parser, "an action")};
    if (is_renaming) {
      vd__expect(parser, "->");
      relabelling.to = parse_term(parser, "an event");
    }
    APPEND(parser->compiler, relabellings, relabelling);
  } while (vd__accept(parser, ","));
}

/* A `for` at the end of the line is for all of it. */
static void parse_own_relabellings(struct parser *parser, bool is_renaming,
                                   relabelling_syntax_array *relabellings) {
  const size_t first = relabellings->count;
  parse_relabellings(parser, is_renaming, relabellings);
  const struct family_syntax family = parse_family(parser);
  for (size_t i = first; i < relabellings->count; i++)
    relabellings->items[i].family = family;
}

static struct member_syntax parse_member(struct parser *parser) {
  struct member_syntax member = {0};
  if (vd__token_is(peek(parser), "=")) {
    member.alias = vd__expect_name(parser, "a name for the member");
    vd__advance(parser);
  }
  member.call = parse_term(parser, "a spec, a network, `sync`, `hide` or `rename`");
  for (bool is_renaming;
       (is_renaming = accept_sequel(parser, "rename")) || accept_sequel(parser, "hide");)
    parse_relabellings(parser, is_renaming, &member.relabellings);
  member.family = parse_family(parser);
  return member;
}

static struct role_syntax parse_role(struct parser *parser) {
  struct role_syntax role = {.member = parse_term(parser, "a member")};
  if (!vd__accept(parser, "."))
    vd__reject_token(parser, "`.` and the member's action");
  role.action = parse_term(parser, "an action");
  role.family = parse_family(parser);
  return role;
}

static struct vector_syntax parse_vector(struct parser *parser) {
  struct vector_syntax vector = {.result = parse_term(parser, "an action")};
  if (at(parser, "."))
    vd__reject(
        parser->compiler, vector.result.span,
        "a vector starts with the action that it makes, as in `sync go { A.start; B.start }`");
  vector.family = parse_family(parser);
  if (!at(parser, "{"))
    return vector;
  const struct span opening = open_block(parser);
  while (vd__block_continues(parser, opening)) {
    APPEND(parser->compiler, &vector.roles, parse_role(parser));
    if (!vd__accept(parser, ","))
      vd__end_line(parser);
  }
  if (vector.roles.count == 0)
    vd__reject(parser->compiler, opening, "a vector needs at least one member's action");
  return vector;
}

static void parse_line(struct parser *parser, struct network_syntax *network) {
  if (accept_keyword(parser, "hide")) {
    parse_own_relabellings(parser, false, &network->relabellings);
  } else if (accept_keyword(parser, "rename")) {
    parse_own_relabellings(parser, true, &network->relabellings);
  } else if (accept_keyword(parser, "sync")) {
    do
      APPEND(parser->compiler, &network->vectors, parse_vector(parser));
    while (vd__accept(parser, ","));
  } else {
    APPEND(parser->compiler, &network->members, parse_member(parser));
  }
}

const struct network_syntax *vd__parse_network(struct parser *parser) {
  struct network_syntax *network = NEW(parser->compiler, struct network_syntax,
                                       .name = vd__expect_name(parser, "a network's name"));
  if (at(parser, "("))
    network->parameters = vd__parse_parameters(parser);
  const struct span opening = open_block(parser);
  while (vd__block_continues(parser, opening)) {
    parse_line(parser, network);
    if (!vd__accept(parser, ","))
      vd__end_line(parser);
  }
  return network;
}
