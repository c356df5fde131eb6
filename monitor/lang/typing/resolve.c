/* Turns the syntax of types into types. */
#include "monitor/lang/typing/resolve.h"

#include <inttypes.h>
#include <string.h>

#include "monitor/lang/typing/typing.h"

static const struct collection_keyword {
  const char *word;
  enum type_kind kind;
  const char *example;
} collection_keywords[] = {
    {"list", TYPE_LIST, "list<int>"},    {"set", TYPE_SET, "set<int>"},
    {"bag", TYPE_BAG, "bag<int>"},       {"map", TYPE_MAP, "map<string, int>"},
    {"queue", TYPE_QUEUE, "queue<int>"},
};

static const struct collection_keyword *find_collection_keyword(const char *word) {
  for (size_t i = 0; i < COUNT_OF(collection_keywords); i++)
    if (strcmp(word, collection_keywords[i].word) == 0)
      return &collection_keywords[i];
  return NULL;
}

bool vd__is_type_keyword(const char *word) {
  return vd__builtin_type(word) || find_collection_keyword(word) || strcmp(word, "time") == 0 ||
         strcmp(word, "secret") == 0;
}

const char *vd__describe_declaration(enum declaration_kind kind) {
  static const char *const phrases[] = {
      [DECLARATION_CONST] = "a constant", [DECLARATION_ENUM] = "an enum",
      [DECLARATION_RECORD] = "a record",  [DECLARATION_INTERFACE] = "an interface",
      [DECLARATION_ACTOR] = "an actor",   [DECLARATION_FUNCTION] = "a function",
  };
  return phrases[kind];
}

static const struct type *resolve_range(struct compiler *compiler,
                                        const struct type_syntax *syntax) {
  const int64_t low = vd__constant_integer(compiler, syntax->low);
  const int64_t high = vd__constant_integer(compiler, syntax->high);
  if (low > high)
    vd__reject(compiler, syntax->span, "the range %" PRId64 "..%" PRId64 " is empty", low, high);
  return vd__range_type(compiler, low, high);
}

static const struct type *resolve_tuple(struct compiler *compiler, const struct type_syntax *syntax,
                                        enum type_use use) {
  const size_t count = syntax->arguments.count;
  if (count == 1)
    return vd__resolve_type(compiler, syntax->arguments.items[0], use);
  if (use != USE_IN_SPEC)
    vd__reject(compiler, syntax->span, "only a spec can have a tuple: use a record here");
  struct field *fields = NEW_ARRAY(compiler, struct field, count);
  for (size_t i = 0; i < count; i++)
    fields[i].type = vd__resolve_type(compiler, syntax->arguments.items[i], use);
  return vd__struct_type(compiler, syntax->span, TYPE_TUPLE, fields, count);
}

static const struct type *resolve_collection(struct compiler *compiler,
                                             const struct type_syntax *syntax,
                                             const struct collection_keyword *keyword,
                                             enum type_use use) {
  const bool is_map = keyword->kind == TYPE_MAP;
  if (use != USE_IN_SPEC && keyword->kind != TYPE_LIST)
    vd__reject(compiler, syntax->span, "only a spec can have a %s: use a list here", keyword->word);
  if (syntax->arguments.count != (is_map ? 2 : 1))
    vd__reject(compiler, syntax->span, "`%s` takes %s, as in `%s`", keyword->word,
               is_map ? "two types" : "one type", keyword->example);
  const struct type *first = vd__resolve_type(compiler, syntax->arguments.items[0],
                                              use == USE_IN_EVENT ? USE_IN_PAYLOAD : use);
  if (!is_map)
    return vd__collection_type(compiler, syntax->span, keyword->kind, NULL, first);
  return vd__collection_type(compiler, syntax->span, TYPE_MAP, first,
                             vd__resolve_type(compiler, syntax->arguments.items[1], use));
}

static _Noreturn void reject_unknown_type(struct compiler *compiler, struct name name) {
  struct suggestion suggestion = vd__suggestion_for(name.symbol->text);
  vd__consider_symbols(&suggestion, compiler, MEANS_ENUM | MEANS_RECORD | MEANS_PROTOCOL);
  vd__consider_builtin_types(&suggestion);
  vd__consider(&suggestion, "time");
  for (size_t i = 0; i < COUNT_OF(collection_keywords); i++)
    vd__consider(&suggestion, collection_keywords[i].word);
  vd__reject(compiler, name.span, "there is no type named `%s`%s", suggestion.word,
             vd__did_you_mean(compiler, &suggestion));
}

static const struct type *resolve_name(struct compiler *compiler, struct name name) {
  const char *word = name.symbol->text;
  struct declaration *declaration = name.symbol->declaration;
  const struct type *builtin = vd__builtin_type(word);
  if (builtin)
    return builtin;
  if (!declaration)
    reject_unknown_type(compiler, name);
  if (!declares_type(declaration))
    vd__reject(compiler, name.span, "`%s` is %s, not a type", word,
               vd__describe_declaration(declaration->kind));
  vd__check_reach(compiler, declaration, name.span);
  if (declaration->is_being_resolved)
    vd__reject(compiler, name.span, "the record `%s` contains itself", word);
  return vd__declared_type(compiler, declaration);
}

/* How far each unit of a `time` moves the clock: 1 for ticks, and 0 for any other type. */
static vd_duration resolve_time_scale(struct compiler *compiler, const struct type_syntax *syntax) {
  if (!is_named(syntax->name, "time"))
    return 0;
  if (syntax->arguments.count == 0)
    return 1;
  const struct type_syntax *unit = syntax->arguments.items[0];
  const bool is_one_word =
      syntax->arguments.count == 1 && unit->name.symbol && unit->arguments.count == 0;
  const vd_duration scale =
      is_one_word ? vd__time_unit(unit->name.symbol->text, unit->name.span.length) : 0;
  if (scale == 0)
    vd__reject(compiler, syntax->span,
               "a time's unit is ns, us, ms, s, min or h, as in `time<ms>`%s",
               is_one_word ? vd__suggest_time_unit(compiler, unit->name.symbol->text,
                                                   unit->name.span.length)
                           : "");
  return scale;
}

static const struct type *make_secret(struct compiler *compiler, struct span span,
                                      const struct type *type) {
  if (is_integer(type) || is_text(type))
    return vd__secret_type(compiler, type);
  vd__reject(compiler, span, "only an integer, a string, bytes or a buffer can be `secret`%s",
             is_collection(type) ? ": mark the items, as in `list<secret string>`"
             : is_struct(type)   ? ": mark its fields"
                                 : "");
}

const struct type *vd__resolve_type(struct compiler *compiler, const struct type_syntax *syntax,
                                    enum type_use use) {
  if (resolve_time_scale(compiler, syntax) > 0) {
    if (syntax->is_secret)
      vd__reject(compiler, syntax->span, "a `time` sets a log's clock, so it cannot be `secret`");
    if (use == USE_IN_PAYLOAD)
      vd__reject(compiler, syntax->span,
                 "a `time` sets a log's clock, so only an `event` has one, as a field of its own: "
                 "use `int` here");
    return &vd__int_type;
  }
  const struct symbol *symbol = syntax->name.symbol;
  const struct collection_keyword *keyword = symbol ? find_collection_keyword(symbol->text) : NULL;
  const struct type *type;
  vd__descend(compiler, syntax->span);
  if (keyword)
    type = resolve_collection(compiler, syntax, keyword, use);
  else if (!symbol)
    type = syntax->low ? resolve_range(compiler, syntax) : resolve_tuple(compiler, syntax, use);
  else
    type = resolve_name(compiler, syntax->name);
  if (symbol && !keyword && syntax->arguments.count > 0)
    vd__reject(compiler, syntax->span, "`%s` takes no types in `<>`", symbol->text);
  ascend(compiler);
  return syntax->is_secret ? make_secret(compiler, syntax->span, type) : type;
}

struct type *vd__resolve_fields(struct compiler *compiler, struct span span,
                                const field_syntax_array *syntax, enum type_use use) {
  begin_group(compiler);
  for (size_t i = 0; i < syntax->count; i++)
    vd__claim(compiler, syntax->items[i].name, "a field");
  struct field *fields = NEW_ARRAY(compiler, struct field, syntax->count);
  for (size_t i = 0; i < syntax->count; i++) {
    const struct field_syntax *field = &syntax->items[i];
    fields[i] = (struct field){.name = field->name.symbol->text,
                               .type = vd__resolve_type(compiler, field->type, use),
                               .span = field->name.span};
    if (use == USE_IN_EVENT) {
      fields[i].label = field->label ? field->label : fields[i].name;
      fields[i].time_scale = resolve_time_scale(compiler, field->type);
    }
  }
  return vd__struct_type(compiler, span, TYPE_RECORD, fields, syntax->count);
}

struct message vd__resolve_message(struct compiler *compiler, const struct message_syntax *syntax) {
  const struct span span = syntax->name.span;
  struct message message = {
      .name = syntax->name.symbol->text, .has_results = syntax->has_results, .span = span};
  message.parameters =
      vd__resolve_fields(compiler, span, &syntax->parameters, USE_IN_PAYLOAD)->fields;
  message.results = vd__resolve_fields(compiler, span, &syntax->results, USE_IN_PAYLOAD)->fields;
  return message;
}

static struct type *resolve_enum(struct compiler *compiler, const struct declaration *enumeration) {
  const size_t count = enumeration->names.count;
  if (count == 0 || count > LIMIT_ENUMERATORS)
    vd__reject(compiler, enumeration->name.span, "an enum has from 1 to %d enumerators",
               LIMIT_ENUMERATORS);
  const char **enumerators = NEW_ARRAY(compiler, const char *, count);
  begin_group(compiler);
  for (size_t i = 0; i < count; i++) {
    vd__claim(compiler, enumeration->names.items[i], "an enumerator");
    enumerators[i] = enumeration->names.items[i].symbol->text;
  }
  return NEW(compiler, struct type, .kind = TYPE_ENUM, .size = sizeof(int),
             .alignment = _Alignof(int), .span = enumeration->name.span, .high = (int64_t)count - 1,
             .enumerators = enumerators, .width = 1, .is_plain = true);
}

static struct type *resolve_record(struct compiler *compiler, struct declaration *record) {
  if (record->fields.count == 0)
    vd__reject(compiler, record->name.span, "a record needs at least one field");
  record->is_being_resolved = true;
  struct type *type =
      vd__resolve_fields(compiler, record->name.span, &record->fields, USE_IN_PAYLOAD);
  record->is_being_resolved = false;
  return type;
}

const struct type *vd__declared_type(struct compiler *compiler, struct declaration *declaration) {
  if (declaration->type)
    return declaration->type;
  struct type *type = declaration->kind == DECLARATION_ENUM ? resolve_enum(compiler, declaration)
                                                            : resolve_record(compiler, declaration);
  type->name = declaration->name.symbol->text;
  declaration->type = type;
  APPEND(compiler, &compiler->types, type);
  return type;
}

const struct protocol *vd__resolve_protocol(struct compiler *compiler, struct name name) {
  const struct declaration *declaration = name.symbol->declaration;
  if (!declaration)
    vd__reject(compiler, name.span, "there is no actor or interface named `%s`%s",
               name.symbol->text, vd__suggest_symbol(compiler, name.symbol->text, MEANS_PROTOCOL));
  if (declaration->kind != DECLARATION_ACTOR && declaration->kind != DECLARATION_INTERFACE)
    vd__reject(compiler, name.span, "`%s` is %s, not an actor or an interface", name.symbol->text,
               vd__describe_declaration(declaration->kind));
  vd__check_reach(compiler, declaration, name.span);
  return declaration->type->protocol;
}
