/* Parses a file: its imports, constants, types, interfaces, actors and events. */
#include <string.h>

#include "monitor/lang/parse/parser.h"

static bool at_range(struct parser *parser) {
  static const char *const continuations[] = {"..", "+", "-", "*", "/", "%"};
  if (parser->token.kind != TOKEN_WORD)
    return parser->token.kind == TOKEN_INTEGER || at(parser, "-");
  const struct token next = peek(parser);
  for (size_t i = 0; i < COUNT_OF(continuations); i++)
    if (vd__token_is(next, continuations[i]))
      return true;
  return false;
}

/* Leaves only the first character of `>>` or `>=` in the token, since that closes a type. */
static void split_angle_bracket(struct parser *parser) {
  struct span *span = &parser->token.span;
  if (span->source->bytes[span->offset] == '>')
    span->length = 1;
}

static void parse_type_arguments(struct parser *parser, struct type_syntax *type,
                                 const char *closer) {
  do {
    APPEND(parser->compiler, &type->arguments, vd__parse_type(parser));
    split_angle_bracket(parser);
  } while (vd__list_continues(parser, type->arguments.count, closer));
}

const struct type_syntax *vd__parse_type(struct parser *parser) {
  struct type_syntax *type = NEW(parser->compiler, struct type_syntax, .span = parser->token.span);
  vd__descend(parser->compiler, type->span);
  type->is_secret = vd__accept(parser, "secret");
  if (at_range(parser)) {
    type->low = vd__parse_sum(parser);
    vd__expect(parser, "..");
    type->high = vd__parse_sum(parser);
  } else if (vd__accept(parser, "(")) {
    parse_type_arguments(parser, type, ")");
  } else {
    type->name = vd__expect_name(parser, "a type");
    if (vd__accept(parser, "<"))
      parse_type_arguments(parser, type, ">");
  }
  ascend(parser->compiler);
  type->span = span_since(parser, type->span);
  return type;
}

static struct field_syntax parse_field(struct parser *parser) {
  const struct name name = vd__expect_name(parser, "a field, as in `name: type`");
  vd__expect(parser, ":");
  return (struct field_syntax){.name = name, .type = vd__parse_type(parser)};
}

static field_syntax_array parse_fields(struct parser *parser, const char *opener,
                                       const char *closer) {
  field_syntax_array fields = {0};
  vd__expect(parser, opener);
  while (vd__list_continues(parser, fields.count, closer))
    APPEND(parser->compiler, &fields, parse_field(parser));
  return fields;
}

field_syntax_array vd__parse_parameters(struct parser *parser) {
  return parse_fields(parser, "(", ")");
}

/* Takes `keyword`, unless it is the name of the next message. */
static bool accept_keyword(struct parser *parser, const char *keyword) {
  return at(parser, keyword) && !vd__token_is(peek(parser), "(") && vd__accept(parser, keyword);
}

static struct message_syntax parse_message(struct parser *parser) {
  struct message_syntax message = {.name = vd__expect_name(parser, "a message")};
  message.parameters = vd__parse_parameters(parser);
  message.has_results = vd__accept(parser, "->");
  if (message.has_results)
    message.results = vd__parse_parameters(parser);
  if (accept_keyword(parser, "constrained")) {
    message.constraint = accept_keyword(parser, "in") ? VD_CONSTRAINED_IN_ORDER : VD_CONSTRAINED;
    if (message.constraint == VD_CONSTRAINED_IN_ORDER)
      vd__expect(parser, "order");
  }
  return message;
}

static void parse_protocol_body(struct parser *parser, struct declaration *protocol) {
  const struct span opening = open_block(parser);
  while (vd__block_continues(parser, opening)) {
    if (accept_keyword(parser, "probe"))
      APPEND(parser->compiler, &protocol->probes, parse_field(parser));
    else
      APPEND(parser->compiler, &protocol->messages, parse_message(parser));
    if (!vd__accept(parser, ","))
      vd__end_line(parser);
  }
}

static void parse_interface(struct parser *parser, struct declaration *interface) {
  parse_protocol_body(parser, interface);
  if (interface->probes.count > 0)
    vd__reject(parser->compiler, interface->probes.items[0].name.span,
               "an interface has no state to probe: declare the probe in an actor");
}

static void parse_actor(struct parser *parser, struct declaration *actor) {
  if (at(parser, "("))
    actor->fields = vd__parse_parameters(parser);
  if (vd__accept(parser, "is")) {
    do
      APPEND(parser->compiler, &actor->names, vd__expect_name(parser, "an interface's name"));
    while (vd__accept(parser, ",") && !at(parser, "{"));
  }
  if (at(parser, "{"))
    parse_protocol_body(parser, actor);
}

static void parse_const(struct parser *parser, struct declaration *constant) {
  vd__expect(parser, "=");
  constant->value = vd__parse_expression(parser);
}

static void parse_enum(struct parser *parser, struct declaration *enumeration) {
  vd__expect(parser, "{");
  while (vd__list_continues(parser, enumeration->names.count, "}"))
    APPEND(parser->compiler, &enumeration->names, vd__expect_name(parser, "an enumerator"));
}

static void parse_record(struct parser *parser, struct declaration *record) {
  record->fields = parse_fields(parser, "{", "}");
}

static struct declaration *parse_declaration(struct parser *parser) {
  static const struct {
    const char *keyword;
    void (*parse)(struct parser *parser, struct declaration *declaration);
  } forms[] = {
      [DECLARATION_CONST] = {"const", parse_const},
      [DECLARATION_ENUM] = {"enum", parse_enum},
      [DECLARATION_RECORD] = {"record", parse_record},
      [DECLARATION_INTERFACE] = {"interface", parse_interface},
      [DECLARATION_ACTOR] = {"actor", parse_actor},
  };
  for (enum declaration_kind kind = 0; kind < COUNT_OF(forms); kind++) {
    if (!forms[kind].keyword || !vd__accept(parser, forms[kind].keyword))
      continue;
    struct declaration *declaration = NEW(parser->compiler, struct declaration, .kind = kind,
                                          .name = vd__expect_name(parser, "a name"));
    forms[kind].parse(parser, declaration);
    return declaration;
  }
  vd__reject_token(parser, "`actor`, `interface`, `event`, `record`, `enum`, `const`, `function`, "
                           "`import`, `spec`, `map`, `network`, `property` or `abstraction`");
}

/* A spec of a model may repeat the model's own interface, as `show --declarations` prints it. */
static struct declaration *parse_builtin(struct parser *parser, bool is_allowed) {
  const struct span keyword = vd__advance(parser).span;
  const struct schema *program = parser->compiler->program;
  const bool is_interface = at(parser, "interface");
  if (!is_allowed && is_interface && !(program && vd__schema_is_of_model(program)))
    vd__reject(parser->compiler, keyword,
               "only a model has a `builtin` interface: remove the word");
  if (!is_allowed && !is_interface)
    vd__reject(parser->compiler, keyword,
               "only the library declares `builtin` actors: remove the word, or for the library's "
               "own, write `import \"" LIBRARY_FILE_NAME "\"`");
  if (!is_interface && !at(parser, "actor"))
    vd__reject_token(parser, "`actor` or `interface`");
  struct declaration *protocol = parse_declaration(parser);
  protocol->is_builtin = true;
  return protocol;
}

/* `what` is a noun, such as "a file's name". */
static const char *parse_quoted(struct parser *parser, const char *what) {
  if (parser->token.kind != TOKEN_STRING) {
    vd__text_printf(&parser->compiler->scratch, "%s in quotes", what);
    vd__reject_token(parser, vd__keep_scratch(parser->compiler));
  }
  const struct token token = vd__advance(parser);
  const char *text = token.literal.string.data;
  if (*text == '\0' || strlen(text) != token.literal.string.size)
    vd__reject(parser->compiler, token.span, "this is not %s", what);
  return text;
}

static const char *accept_label(struct parser *parser) {
  const bool has_label = !parser->token.starts_line && vd__accept(parser, "as");
  return has_label ? parse_quoted(parser, "a log's spelling of the name") : NULL;
}

static const struct event_syntax *parse_event(struct parser *parser) {
  struct event_syntax *event = NEW(parser->compiler, struct event_syntax,
                                   .name = vd__expect_name(parser, "an event's name"));
  const bool has_fields = vd__accept(parser, "(");
  while (has_fields && vd__list_continues(parser, event->fields.count, ")")) {
    struct field_syntax field = parse_field(parser);
    field.label = accept_label(parser);
    APPEND(parser->compiler, &event->fields, field);
  }
  event->label = accept_label(parser);
  return event;
}

static struct import_syntax parse_import(struct parser *parser) {
  const struct span span = parser->token.span;
  return (struct import_syntax){parse_quoted(parser, "a file's name"), span};
}

struct file_syntax vd__parse_file(struct compiler *compiler, const struct source *source,
                                  bool allows_builtins) {
  struct parser parser = vd__parser_after(compiler, (struct span){.source = source, .line = 1});
  struct file_syntax file = {0};
  struct contents *contents = &file.contents;
  while (parser.token.kind != TOKEN_END) {
    if (vd__accept(&parser, ";"))
      continue;
    if (vd__accept(&parser, "import"))
      APPEND(compiler, &file.imports, parse_import(&parser));
    else if (vd__accept(&parser, "event"))
      APPEND(compiler, &contents->events, parse_event(&parser));
    else if (vd__accept(&parser, "function"))
      APPEND(compiler, &contents->declarations, vd__parse_function(&parser));
    else if (vd__accept(&parser, "spec"))
      APPEND(compiler, &contents->specs, vd__parse_spec(&parser));
    else if (vd__accept(&parser, "abstraction"))
      APPEND(compiler, &contents->specs, vd__parse_abstraction(&parser));
    else if (vd__accept(&parser, "map"))
      APPEND(compiler, &contents->maps, vd__parse_map(&parser));
    else if (vd__accept(&parser, "network"))
      APPEND(compiler, &contents->networks, vd__parse_network(&parser));
    else if (vd__accept(&parser, "property"))
      APPEND(compiler, &contents->properties, vd__parse_property(&parser));
    else if (vd__token_is(parser.token, "builtin"))
      APPEND(compiler, &contents->declarations, parse_builtin(&parser, allows_builtins));
    else
      APPEND(compiler, &contents->declarations, parse_declaration(&parser));
    vd__end_line(&parser);
  }
  return file;
}

const struct node *vd__parse_lone_expression(struct compiler *compiler, struct span start) {
  struct parser parser = vd__parser_after(compiler, start);
  const struct node *node = vd__parse_expression(&parser);
  if (parser.token.kind != TOKEN_END)
    vd__reject_token(&parser, "the end of the value");
  return node;
}
