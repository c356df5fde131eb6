/* The first pass: constants, classes and their members. Bodies are skipped. */
#include "tools/rebeca/builder.h"

/* Up to the token that ends what it is in, or a `,` or `;` outside brackets. */
static void skip_balanced(struct builder *builder, bool stops_at_separator) {
  const struct span opening = builder->parser.previous;
  for (size_t depth = 0;; vd__advance(&builder->parser)) {
    const struct token token = builder->parser.token;
    if (token.kind == TOKEN_END)
      REJECT(builder, opening, "this is never closed");
    const int first =
        token.kind == TOKEN_PUNCTUATION ? token.span.source->bytes[token.span.offset] : ' ';
    if (depth == 0 && strchr(stops_at_separator ? ")},;" : "}", first))
      return;
    depth += strchr(stops_at_separator ? "({" : "{", first) != NULL;
    depth -= strchr(stops_at_separator ? ")}" : "}", first) != NULL;
  }
}

void skip_annotations(struct builder *builder) {
  while (takes(builder, "@")) {
    refuse_extension(builder, vd__expect_name(&builder->parser, "an annotation").span);
    if (!takes(builder, "("))
      continue;
    for (size_t count = 0; list_goes_on(builder, count, ")"); count++)
      skip_balanced(builder, true);
  }
}

struct draft *add_class(struct builder *builder, struct name name) {
  struct compiler *compiler = &builder->compiler;
  struct draft *class = NEW_ARRAY(compiler, struct draft, 1);
  class->class.type = vd__actor_type;
  class->class.type.name = name.symbol->text;
  class->class.type.span = name.span;
  APPEND(compiler, &builder->classes, class);
  APPEND(compiler, &builder->model->classes, &class->class);
  class->class.number = (uint32_t)builder->classes.count;
  if (builder->classes.count > LIMIT_REBECS)
    REJECT(builder, name.span, "a model has at most %d classes", LIMIT_REBECS);
  if (!vd__table_put(&builder->drafts, (uintptr_t)name.symbol, class))
    vd__reject_out_of_memory(compiler);
  return class;
}

static _Noreturn void reject_class(struct builder *builder, const char *name, struct span span) {
  struct suggestion suggestion = {.word = name};
  for (size_t i = 0; i < builder->classes.count; i++)
    if (builder->classes.items[i]->is_declared)
      vd__consider(&suggestion, builder->classes.items[i]->class.type.name);
  consider_primitives(&suggestion);
  REJECT(builder, span, "there is no class or type named `%s`%s", name,
         vd__did_you_mean(&builder->compiler, &suggestion));
}

struct draft *class_named(struct builder *builder, struct name name) {
  struct draft *class = table_get(&builder->drafts, (uintptr_t)name.symbol);
  if (!class && builder->has_declared)
    reject_class(builder, name.symbol->text, name.span);
  return class ? class : add_class(builder, name);
}

static struct draft *parse_class_name(struct builder *builder) {
  return class_named(builder, vd__expect_name(&builder->parser, "a class"));
}

/* The text after the `=` of -D NAME=VALUE, or NULL. The last one counts. */
static const char *definition_of(const struct builder *builder, const char *name) {
  const char *value = NULL;
  for (const char *const *each = builder->request.definitions; each && *each; each++)
    if (strncmp(*each, name, strlen(name)) == 0 && (*each)[strlen(name)] == '=')
      value = *each + strlen(name) + 1;
  return value;
}

static struct operand parse_definition(struct builder *builder, const char *text,
                                       const struct type *type) {
  struct compiler *compiler = &builder->compiler;
  const struct parser original = builder->parser;
  const struct source *source = NEW(compiler, struct source, .name = "-D", .length = strlen(text),
                                    .bytes = vd__compiler_copy(compiler, text, strlen(text) + 1));
  parse_from(builder, (struct span){.source = source, .line = 1});
  const struct operand value = parse_constant(builder, type);
  if (builder->parser.token.kind != TOKEN_END)
    vd__reject_token(&builder->parser, "the end of the value");
  builder->parser = original;
  return value;
}

static void parse_constants(struct builder *builder) {
  skip_annotations(builder);
  const struct type *item = parse_value_type(builder);
  do {
    const struct name name = vd__expect_name(&builder->parser, "the constant's name");
    const struct type *type = parse_dimensions(builder, item);
    const char *definition = definition_of(builder, name.symbol->text);
    if (!definition && !sees(builder, "="))
      REJECT(builder, name.span, "this has no value; give it one here, or with -D %s=VALUE",
             name.symbol->text);
    struct operand value =
        takes(builder, "=") ? parse_constant(builder, type) : (struct operand){0};
    if (definition)
      value = parse_definition(builder, definition, type);
    if (meaning_of(builder, name.symbol))
      REJECT(builder, name.span, "there is already a constant named `%s`", name.symbol->text);
    bind_name(builder, name, value);
  } while (takes(builder, ","));
  demands(builder, ";");
}

/* The only names in scope are the constants'. */
static _Noreturn void reject_definition(struct builder *builder, const char *name) {
  struct compiler *compiler = &builder->compiler;
  const char *advice = suggest_name(builder, name);
  vd__text_escape(&compiler->scratch, name, strlen(name));
  REJECT(builder, (struct span){0}, "-D: the model has no `env` constant named `%s`%s",
         vd__keep_scratch(compiler), advice);
}

static void check_definitions(struct builder *builder) {
  for (const char *const *each = builder->request.definitions; each && *each; each++) {
    const size_t length = strcspn(*each, "=");
    if (length == 0 || (*each)[length] != '=') {
      vd__text_quote(&builder->compiler.scratch, *each, strlen(*each));
      REJECT(builder, (struct span){0}, "-D takes NAME=VALUE for an `env` constant, and not %s",
             vd__keep_scratch(&builder->compiler));
    }
    const struct symbol *name = vd__intern(&builder->compiler, *each, length);
    if (builder->request.is_used)
      builder->request.is_used[each - builder->request.definitions] =
          meaning_of(builder, name) != NULL;
    else if (!meaning_of(builder, name))
      reject_definition(builder, name->text);
  }
}

static void parse_member_line(struct builder *builder, struct draft *class, bool is_known) {
  skip_annotations(builder);
  const struct type *item = parse_value_type(builder);
  do {
    struct member member = {vd__expect_name(&builder->parser, "a variable's name"),
                            parse_dimensions(builder, item), .is_known = is_known};
    if (is_known && member.type->kind != TYPE_REFERENCE)
      REJECT(builder, member.name.span, "a known rebec has a class as its type, and not `%s`",
             spell_type(builder, member.type));
    if (!is_known && takes(builder, "=")) {
      member.initialiser = builder->parser.previous;
      skip_balanced(builder, true);
    }
    APPEND(&builder->compiler, &class->members, member);
  } while (takes(builder, ","));
  demands(builder, ";");
}

static void parse_members(struct builder *builder, struct draft *class, bool are_known) {
  for (const struct span opening = open_block(&builder->parser);
       vd__block_continues(&builder->parser, opening);)
    parse_member_line(builder, class, are_known);
}

static parameter_array parse_parameters(struct builder *builder) {
  parameter_array parameters = {0};
  demands(builder, "(");
  begin_group(&builder->compiler);
  while (list_goes_on(builder, parameters.count, ")")) {
    const struct type *item = parse_value_type(builder);
    const struct name name = vd__expect_name(&builder->parser, "a parameter's name");
    vd__claim(&builder->compiler, name, "a parameter");
    APPEND(&builder->compiler, &parameters,
           (struct parameter){name, parse_dimensions(builder, item)});
  }
  return parameters;
}

static void parse_method(struct builder *builder, struct draft *class) {
  struct method *method = NEW(&builder->compiler, struct method, .owner = class);
  (void)takes(builder, "abstract");
  if (takes(builder, "msgsrv")) {
    method->kind = METHOD_SERVER;
  } else if (sees(builder, class->class.type.name) && vd__token_is(peek(&builder->parser), "(")) {
    method->kind = METHOD_CONSTRUCTOR;
  } else {
    method->kind = METHOD_LOCAL;
    method->result = parse_type(builder);
  }
  method->name = vd__expect_name(&builder->parser, "a method's name");
  method->parameters = parse_parameters(builder);
  if (class->class.is_interface || sees(builder, ";")) {
    demands(builder, ";");
  } else {
    method->body = builder->parser.previous;
    demands(builder, "{");
    skip_balanced(builder, false);
    demands(builder, "}");
  }
  APPEND(&builder->compiler, &class->methods, method);
}

static void parse_interfaces(struct builder *builder, struct draft *class) {
  do
    APPEND(&builder->compiler, &class->interfaces, parse_class_name(builder));
  while (takes(builder, ","));
}

static void parse_capacity(struct builder *builder, struct draft *class) {
  if (!takes(builder, "("))
    vd__reject_token(&builder->parser, "the length of its queue, as in `(3)`");
  const struct operand capacity = parse_constant(builder, &int_type);
  const int64_t count = capacity.value->constant->integer;
  if (count < 0 || count > LIMIT_QUEUE)
    REJECT(builder, capacity.span, "a queue holds from 0 to %d messages", LIMIT_QUEUE);
  class->class.capacity = (uint32_t)count;
  demands(builder, ")");
}

static struct draft *begin_class(struct builder *builder) {
  const struct name name = vd__expect_name(&builder->parser, "the class's name");
  struct draft *class = class_named(builder, name);
  if (class->is_declared)
    REJECT(builder, name.span, "there is already a class named `%s`", name.symbol->text);
  class->is_declared = true;
  class->class.type.span = name.span;
  return class;
}

static void parse_class_body(struct builder *builder, struct draft *class) {
  for (const struct span opening = open_block(&builder->parser);
       vd__block_continues(&builder->parser, opening);) {
    skip_annotations(builder);
    const bool is_class = !class->class.is_interface;
    if (is_class && (takes(builder, "knownrebecs") || takes(builder, "knownobjects")))
      parse_members(builder, class, true);
    else if (is_class && takes(builder, "statevars"))
      parse_members(builder, class, false);
    else
      parse_method(builder, class);
  }
}

static void parse_interface(struct builder *builder) {
  struct draft *class = begin_class(builder);
  class->class.is_interface = class->class.is_abstract = true;
  if (takes(builder, "extends"))
    parse_interfaces(builder, class);
  parse_class_body(builder, class);
}

static void parse_class(struct builder *builder) {
  const bool is_abstract = takes(builder, "abstract");
  if (!takes(builder, "reactiveclass") && !takes(builder, "activeclass")) {
    refuse_extension(builder, builder->parser.token.span);
    vd__reject_token(&builder->parser, "`reactiveclass`, `interface`, `env` or `main`");
  }
  struct draft *class = begin_class(builder);
  class->class.is_abstract = is_abstract;
  if (takes(builder, "extends")) {
    class->parent = parse_class_name(builder);
    class->class.parent = &class->parent->class;
  }
  if (takes(builder, "implements"))
    parse_interfaces(builder, class);
  if (!is_abstract || sees(builder, "("))
    parse_capacity(builder, class);
  parse_class_body(builder, class);
}

static void skip_main(struct builder *builder) {
  if (builder->main.source)
    REJECT(builder, builder->parser.previous, "the model has a `main` already");
  builder->main = open_block(&builder->parser);
  skip_balanced(builder, false);
  demands(builder, "}");
}

void declare_all(struct builder *builder) {
  while (builder->parser.token.kind != TOKEN_END) {
    skip_annotations(builder);
    if (takes(builder, "env"))
      parse_constants(builder);
    else if (takes(builder, "interface"))
      parse_interface(builder);
    else if (takes(builder, "main") || takes(builder, "rebecs"))
      skip_main(builder);
    else if (!takes(builder, ";"))
      parse_class(builder);
  }
  builder->has_declared = true;
  for (size_t i = 0; i < builder->classes.count; i++) {
    const struct draft *class = builder->classes.items[i];
    if (!class->is_declared)
      reject_class(builder, class->class.type.name, class->class.type.span);
  }
  if (!builder->main.source && !builder->model->is_open)
    REJECT(builder, builder->parser.previous, "the model has no `main`");
  check_definitions(builder);
}
