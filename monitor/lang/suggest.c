/* Finds, among the words that would have been right, the one that was probably meant. */
#include "monitor/lang/suggest.h"

#include "monitor/lang/parse/syntax.h"

/* Case costs nothing. */
enum { COST_OF_SWAP = 1, COST_OF_EDIT = 2, TOO_FAR = 100 };

static const char *translate(const char *word) {
  static const char *const words[][2] = {
      {"None", "null"},      {"nil", "null"},        {"nullptr", "null"},  {"this", "self"},
      {"all", "forall"},     {"any", "exists"},      {"len", "size"},      {"length", "size"},
      {"count", "size"},     {"strlen", "size"},     {"sizeof", "size"},   {"strstr", "contains"},
      {"front", "first"},    {"head", "first"},      {"back", "last"},     {"assert", "require"},
      {"del", "delete"},     {"foreach", "for"},     {"def", "function"},  {"fn", "function"},
      {"fun", "function"},   {"func", "function"},   {"struct", "record"}, {"class", "actor"},
      {"include", "import"}, {"const", "let"},       {"str", "string"},    {"char", "string"},
      {"double", "float"},   {"long", "int"},        {"integer", "int"},   {"int64", "int"},
      {"int64_t", "int"},    {"size_t", "int"},      {"boolean", "bool"},  {"dict", "map"},
      {"array", "list"},     {"vector", "list"},     {"deque", "queue"},   {"multiset", "bag"},
      {"timestamp", "time"}, {"nsec", "ns"},         {"usec", "us"},       {"msec", "ms"},
      {"millis", "ms"},      {"milliseconds", "ms"}, {"sec", "s"},         {"secs", "s"},
      {"second", "s"},       {"seconds", "s"},       {"minute", "min"},    {"minutes", "min"},
      {"hr", "h"},           {"hour", "h"},          {"hours", "h"},
  };
  for (size_t i = 0; i < COUNT_OF(words); i++)
    if (strcmp(word, words[i][0]) == 0)
      return words[i][1];
  return NULL;
}

struct suggestion vd__suggestion_for(const char *word) {
  return (struct suggestion){.word = word, .translation = translate(word)};
}

static bool same_letter(char a, char b) {
  return a == b || ((a ^ b) == 0x20 && (a | 0x20) >= 'a' && (a | 0x20) <= 'z');
}

/* The cost of the edits between two words, or at least TOO_FAR if that is over the budget. It
 * branches only where they differ, so a small budget keeps it linear in their length. */
static unsigned distance(const char *a, const char *b, unsigned budget) {
  for (; *a && same_letter(*a, *b); a++)
    b++;
  if (!*a && !*b)
    return 0;
  unsigned least = TOO_FAR;
  if (budget >= COST_OF_SWAP && *a && *b && same_letter(a[0], b[1]) && same_letter(a[1], b[0]))
    least = COST_OF_SWAP + distance(a + 2, b + 2, budget - COST_OF_SWAP);
  enum { SKIP_A = 1, SKIP_B = 2 };
  for (unsigned skip = SKIP_A; skip <= (SKIP_A | SKIP_B) && budget >= COST_OF_EDIT; skip++) {
    const char *rest_of_a = a + (skip & SKIP_A && *a);
    const char *rest_of_b = b + (skip & SKIP_B && *b);
    const unsigned cost = COST_OF_EDIT + distance(rest_of_a, rest_of_b, budget - COST_OF_EDIT);
    least = MIN(least, cost);
  }
  return least;
}

/* Any short word is an edit or two from many others. */
static unsigned budget_for(size_t length) {
  return length < 3 ? COST_OF_SWAP : length < 6 ? COST_OF_EDIT : 2 * COST_OF_EDIT;
}

void vd__consider(struct suggestion *suggestion, const char *candidate) {
  const char *word = suggestion->word;
  const bool is_translation =
      suggestion->translation && strcmp(candidate, suggestion->translation) == 0;
  const unsigned cost =
      is_translation ? COST_OF_SWAP
                     : distance(word, candidate, budget_for(MAX(strlen(word), strlen(candidate))));
  if (cost >= TOO_FAR || strcmp(word, candidate) == 0)
    return;
  if (!suggestion->best || cost < suggestion->distance ||
      (cost == suggestion->distance && strcmp(candidate, suggestion->best) < 0)) {
    suggestion->best = candidate;
    suggestion->distance = cost;
  }
}

void vd__consider_fields(struct suggestion *suggestion, const struct fields *fields) {
  for (size_t i = 0; i < fields->count; i++)
    if (fields->items[i].name)
      vd__consider(suggestion, fields->items[i].name);
}

void vd__consider_enumerators(struct suggestion *suggestion, const struct type *type) {
  for (int64_t i = 0; type && type->kind == TYPE_ENUM && i <= type->high; i++)
    vd__consider(suggestion, type->enumerators[i]);
}

void vd__consider_messages(struct suggestion *suggestion, const struct protocol *protocol) {
  for (size_t i = 0; i < protocol->handled_count; i++)
    vd__consider(suggestion, protocol->handled[i].message->name);
}

static unsigned meanings_of(const struct symbol *symbol) {
  static const enum meaning declared[] = {
      [DECLARATION_CONST] = MEANS_CONSTANT, [DECLARATION_FUNCTION] = MEANS_FUNCTION,
      [DECLARATION_ENUM] = MEANS_ENUM,      [DECLARATION_RECORD] = MEANS_RECORD,
      [DECLARATION_ACTOR] = MEANS_PROTOCOL, [DECLARATION_INTERFACE] = MEANS_PROTOCOL,
  };
  return (symbol->declaration ? declared[symbol->declaration->kind] : 0) |
         (symbol->scoped ? MEANS_VARIABLE : 0) | (symbol->spec_function ? MEANS_FUNCTION : 0) |
         (symbol->enums.first ? MEANS_ENUMERATOR : 0) |
         (symbol->protocols.first ? MEANS_MESSAGE : 0) | (symbol->event ? MEANS_EVENT : 0) |
         (symbol->state ? MEANS_STATE : 0) | (symbol->spec || symbol->network ? MEANS_PROCESS : 0);
}

void vd__consider_symbols(struct suggestion *suggestion, const struct compiler *compiler,
                          unsigned meanings) {
  TABLE_FOR_EACH (entry, &compiler->symbols) {
    for (const struct symbol *symbol = entry->value; symbol; symbol = symbol->next)
      if (meanings_of(symbol) & meanings)
        vd__consider(suggestion, symbol->text);
  }
}

const char *vd__did_you_mean(struct compiler *compiler, const struct suggestion *suggestion) {
  if (!suggestion->best)
    return "";
  vd__text_printf(&compiler->scratch, ": did you mean `%s`?", suggestion->best);
  return vd__keep_scratch(compiler);
}

const char *vd__suggest_symbol(struct compiler *compiler, const char *word, unsigned meanings) {
  struct suggestion suggestion = vd__suggestion_for(word);
  vd__consider_symbols(&suggestion, compiler, meanings);
  return vd__did_you_mean(compiler, &suggestion);
}

const char *vd__suggest_field(struct compiler *compiler, const char *word,
                              const struct fields *fields) {
  struct suggestion suggestion = vd__suggestion_for(word);
  vd__consider_fields(&suggestion, fields);
  return vd__did_you_mean(compiler, &suggestion);
}
