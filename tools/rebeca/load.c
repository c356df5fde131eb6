/* Loads a model and its properties. */
#include <stdio.h>
#include <stdlib.h>

#include "monitor/lang/file.h"
#include "tools/rebeca/builder.h"

void parse_from(struct builder *builder, struct span previous) {
  builder->parser = vd__parser_after(&builder->compiler, previous);
}

void warn_at(struct builder *builder, struct span span, const char *message) {
  struct text *text = &builder->compiler.scratch;
  if (table_find(&builder->warnings, span.offset + 1))
    return;
  if (!vd__table_put_number(&builder->warnings, span.offset + 1, 0))
    vd__reject_out_of_memory(&builder->compiler);
  vd__span_locate(text, span);
  vd__text_printf(text, ": warning: %s\n", message);
  vd__span_excerpt(text, span);
  (void)fputs(vd__keep_scratch(&builder->compiler), stderr);
}

static _Noreturn void refuse(struct builder *builder, struct span span, const char *dialect) {
  REJECT(builder, span, "this is %s Rebeca, and only Core Rebeca is supported", dialect);
}

void refuse_extension(struct builder *builder, struct span word) {
  static const struct {
    const char *word;
    const char *dialect;
  } extensions[] = {
      {"delay", "Timed"},
      {"now", "Timed"},
      {"currentMessageArrival", "Timed"},
      {"currentMessageDeadline", "Timed"},
      {"currentMessageWaitingTime", "Timed"},
      {"TCTL", "Timed"},
      {"pAlt", "Probabilistic"},
      {"physicalclass", "Hybrid"},
      {"softwareclass", "Hybrid"},
      {"featurevar", "Featured"},
      {"feature", "Featured"},
  };
  for (size_t i = 0; i < COUNT_OF(extensions); i++)
    if (vd__token_is((struct token){.span = word}, extensions[i].word))
      refuse(builder, word, extensions[i].dialect);
}

/* Looks through all tokens first, so that a model of another dialect is told so, whatever else in
 * it would be an error. Probabilistic models are often timed too. */
static void survey(struct builder *builder, struct span start) {
  struct span timed = {0};
  struct token last[3] = {{.span = start}, {.span = start}, {.span = start}};
  int depth = 0;
  for (struct token token; (token = vd__lex(&builder->compiler, last[0].span)).kind != TOKEN_END;) {
    depth += vd__token_is(token, "{") - vd__token_is(token, "}");
    if (depth == 0 && token.kind == TOKEN_WORD &&
        (last[1].span.length == 0 || vd__token_is(last[1], ";") || vd__token_is(last[1], "}")))
      refuse_extension(builder, last[0].span);
    if (!timed.source && vd__token_is(last[0], "@") &&
        (vd__token_is(token, "priority") || vd__token_is(token, "globalPriority")))
      timed = token.span;
    if (vd__token_is(token, ":") && vd__token_is(last[1], "(") && vd__token_is(last[2], "?"))
      refuse(builder, last[0].span, "Probabilistic");
    if (!timed.source && vd__token_is(token, "(") && vd__token_is(last[1], ")") &&
        (vd__token_is(last[0], "after") || vd__token_is(last[0], "deadline")))
      timed = last[0].span;
    if (!builder->model->first_new.source && token.kind == TOKEN_WORD &&
        vd__token_is(last[0], "new"))
      builder->model->first_new = last[0].span;
    last[2] = last[1];
    last[1] = last[0];
    last[0] = token;
  }
  if (timed.source)
    refuse(builder, timed, "Timed");
}

static struct span open_file(struct compiler *compiler, const char *path) {
  compiler->path = path;
  const struct source source = vd__read_source(compiler, (struct span){0}, path);
  return (struct span){.source = vd__compiler_copy(compiler, &source, sizeof source), .line = 1};
}

static void compile(struct compiler *compiler, void *product) {
  struct builder *builder = CONTAINER_OF(compiler, struct builder, compiler);
  const struct model_request *request = &builder->request;
  struct model *model = builder->model = product;
  builder->string_type =
      NEW(compiler, struct type, TYPE_ENUM, .name = "String", .width = 1, .is_plain = true);
  APPEND(compiler, &builder->strings, "\"\"");
  const struct span start = open_file(compiler, request->path);
  model->source = start.source;
  model->is_open = request->is_open;
  survey(builder, start);
  parse_from(builder, start);
  declare_all(builder);
  model->leaves_compute_open = request->is_open && !defines_compute(builder);
  compile_classes(builder);
  if (request->property_path) {
    parse_from(builder, open_file(compiler, request->property_path));
    parse_properties(builder);
  }
  if (request->is_open)
    add_foreign_string(builder);
  builder->string_type->enumerators = builder->strings.items;
  builder->string_type->high = (int64_t)builder->strings.count - 1;
}

struct model *model_load(struct model_request request, struct text *error) {
  struct builder builder = {
      .compiler = {.dialect = DIALECT_JAVA, .error = error, .path = request.path},
      .request = request};
  struct model *model = vd__compile(&builder.compiler, sizeof *model, compile);
  vd__table_free(&builder.meanings);
  vd__table_free(&builder.drafts);
  vd__table_free(&builder.warnings);
  return model;
}

void model_free(struct model *model) {
  vd__product_free(model);
}
