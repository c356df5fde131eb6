/* Loads specs from text and feeds them events written as text. */
#include "tests/lang/support.h"

#include "monitor/lang/ir.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

enum { FIRST_STALE = 100, LONGEST_LIST = 64 };

/* Each test is a process of its own. */
static struct arena memory;
static ARRAY(struct unit *) units;
static ARRAY(struct run *) runs;

__attribute__((destructor)) static void free_everything(void) {
  for (size_t i = 0; i < runs.count; i++) {
    vd__instance_free(runs.items[i]->instance);
    vd__text_free(&runs.items[i]->log);
  }
  for (size_t i = 0; i < units.count; i++)
    vd__unit_free(units.items[i]);
  free(runs.items);
  free(units.items);
  vd__arena_free(&memory);
}

static char *keep(struct text *text) {
  char *kept = vd__arena_string(&memory, text->bytes, text->length);
  vd__text_free(text);
  return kept;
}

const char *format(const char *pattern, ...) {
  struct text text = {0};
  va_list arguments;
  va_start(arguments, pattern);
  vd__text_vprintf(&text, pattern, arguments);
  va_end(arguments);
  return keep(&text);
}

const char *repeat(const char *piece, size_t count) {
  struct text text = {0};
  for (size_t i = 0; i < count; i++)
    vd__text_add(&text, piece);
  return keep(&text);
}

const char *numbered(const char *pattern, size_t count) {
  struct text text = {0};
  for (size_t i = 0; i < count; i++)
    vd__text_printf(&text, pattern, i);
  return keep(&text);
}

const struct unit *load_for(const struct schema *program, const char *text) {
  struct text error = {0};
  struct unit *unit = vd__unit_parse("t.vd", text, strlen(text), program, &error);
  cr_assert(unit, "%s", vd__text_string(&error));
  cr_assert(ARRAY_PUSH(&units, unit));
  return unit;
}

const struct unit *load(const char *text) {
  return load_for(NULL, text);
}

const char *error_for(const struct schema *program, const char *text) {
  struct text error = {0};
  vd__unit_free(vd__unit_parse("t.vd", text, strlen(text), program, &error));
  const char *whole = keep(&error);
  const char *cause = strstr(whole, " error: ");
  if (!cause)
    return whole;
  const char *place = whole + strlen("t.vd:");
  cause += strlen(" error:");
  return format("%.*s%.*s", (int)strcspn(place, " "), place, (int)strcspn(cause, "\n"), cause);
}

const char *error_of(const char *text) {
  return error_for(NULL, text);
}

static const char *next_word(char **rest) {
  const char *word = strtok_r(NULL, " ", rest);
  cr_assert(word, "the event lacks a value");
  return word;
}

static void parse_value(const struct type *type, char **rest, char *value);

static void parse_fields(const struct fields *fields, char **rest, char *payload) {
  for (size_t i = 0; i < fields->count; i++)
    parse_value(fields->items[i].type, rest, payload + fields->items[i].offset);
}

static vd_list parse_list(const struct type *element, char **rest) {
  char *items = vd__arena_allocate(&memory, LONGEST_LIST * element->size);
  size_t count = 0;
  for (; **rest != ']'; count++)
    parse_value(element, rest, items + count * element->size);
  next_word(rest);
  return (vd_list){items, count};
}

static void parse_value(const struct type *type, char **rest, char *value) {
  if (type->kind == TYPE_RECORD) {
    parse_fields(&type->fields, rest, value);
    return;
  }
  const char *word = next_word(rest);
  const bool is_empty = strcmp(word, "-") == 0;
  switch (type->kind) {
  case TYPE_LIST:
    *(vd_list *)value = parse_list(type->element, rest);
    break;
  case TYPE_STRING:
    *(const char **)value = is_empty ? NULL : word;
    break;
  case TYPE_BYTES:
  case TYPE_BUFFER:
    *(vd_bytes *)value = is_empty ? (vd_bytes){0} : (vd_bytes){word, strlen(word)};
    break;
  case TYPE_FLOAT:
    *(double *)value = strtod(word, NULL);
    break;
  case TYPE_BOOL:
    *(bool *)value = strcmp(word, "true") == 0;
    break;
  case TYPE_ENUM:
    *(int *)value = (int)strtol(word, NULL, 10);
    break;
  default:
    *(int64_t *)value = strtoll(word, NULL, 10);
  }
}

static const void *parse_payload(const struct fields *fields, char **rest) {
  char *payload = vd__arena_allocate(&memory, fields->size);
  parse_fields(fields, rest, payload);
  return payload;
}

struct event parse_event(const struct schema *schema, const char *line, enum verb *verb) {
  char *rest;
  const char *verb_name = strtok_r(vd__arena_string(&memory, line, strlen(line)), " ", &rest);
  for (*verb = 0; strcmp(vd__verb_name(*verb), verb_name) != 0;)
    ++*verb;
  struct event event = {.verb = *verb == VERB_ARRIVE ? VERB_EMIT : *verb};
  event.to.id = strtoull(next_word(&rest), NULL, 10);
  char *message = strtok_r(NULL, " ", &rest);
  const char *class_name = strsep(&message, ".");
  const bool is_gone = class_name[0] == '?';
  const struct protocol *protocol = vd__schema_protocol(schema, class_name + is_gone);
  cr_assert(protocol, "no protocol in `%s`", line);
  event.protocol = is_gone ? NULL : protocol;
  event.message = message ? vd__protocol_message(protocol, message) : NULL;
  if (event.message || *verb == VERB_CREATE)
    event.arguments =
        parse_payload(event.message ? &event.message->parameters : &protocol->parameters, &rest);
  if (*verb == VERB_DONE)
    event.results = parse_payload(&protocol->probes, &rest);
  if (*verb == VERB_REPLY && strtok_r(NULL, " ", &rest))
    event.results = parse_payload(&event.message->results, &rest);
  return event;
}

static void print_name(struct namer *namer, struct text *out, vd_ref actor) {
  (void)namer;
  vd__text_printf(out, "/%" PRIu64, actor.id);
}

static void log_failure(struct witness *witness, const struct failure *failure) {
#define KIND_NAME(constant, name) name,
  static const char *const kinds[] = {FAILURE_KINDS(KIND_NAME)};
  struct run *run = CONTAINER_OF(witness, struct run, witness);
  run->last = *failure;
  vd__text_printf(&run->log, "%s%s: %s", run->log.length > 0 ? "\n" : "", kinds[failure->kind],
                  failure->message);
  if (*failure->values)
    vd__text_printf(&run->log, " | %s", failure->values);
  if (failure->since)
    vd__text_printf(&run->log, " (since %" PRIu64 ")", failure->since->number);
}

static const char *why_stale(struct witness *witness, vd_ref name) {
  (void)witness;
  return name.id >= FIRST_STALE ? "was exposed before" : NULL;
}

static bool never_fold(struct witness *witness, enum failure_kind kind, struct span span) {
  (void)witness;
  (void)kind;
  (void)span;
  return false;
}

static void ignore_due(struct witness *witness, instant due) {
  (void)witness;
  (void)due;
}

static struct run *new_run(const struct unit *unit) {
  static struct namer namer = {print_name};
  struct run *run = vd__arena_allocate(&memory, sizeof *run);
  *run = (struct run){
      .witness = {&namer, log_failure, never_fold, why_stale, ignore_due, .now = UNTIMED},
      .unit = unit,
      .spec = &unit->specs[unit->spec_count - 1]};
  run->witness.tally = vd__arena_allocate(
      &memory, sizeof(struct tally) + run->spec->automaton->handlers.count * sizeof(uint64_t));
  cr_assert(ARRAY_PUSH(&runs, run));
  return run;
}

struct run *start(const char *text, const char *creation) {
  struct run *run = new_run(load(text));
  enum verb verb;
  const struct event event =
      creation ? parse_event(run->unit->schema, creation, &verb) : (struct event){0};
  run->instance = vd__instance_create(run->spec, creation ? &event : NULL, NULL, &run->witness);
  cr_assert(run->instance);
  return run;
}

const char *failures(struct run *run) {
  return keep(&run->log);
}

const char *feed(struct run *run, const char *events) {
  char *rest = vd__arena_string(&memory, events, strlen(events));
  for (const char *line; (line = strsep(&rest, ";"));) {
    enum verb verb;
    struct event event = parse_event(run->unit->schema, line, &verb);
    event.number = ++run->event_count;
    if (run->spec->verbs >> verb & 1)
      cr_assert(vd__instance_step(run->instance, verb, &event, &run->witness));
  }
  return failures(run);
}

const char *obligations(struct run *run) {
  vd__instance_report_obligations(run->instance, &run->witness);
  return failures(run);
}

struct run *copy_run(const struct run *run) {
  struct run *copy = new_run(run->unit);
  copy->event_count = run->event_count;
  copy->instance = vd__instance_copy(run->instance);
  cr_assert(copy->instance);
  return copy;
}

bool same_state(const struct run *a, const struct run *b) {
  struct text first = {0};
  struct text second = {0};
  vd__instance_encode(a->instance, &first);
  vd__instance_encode(b->instance, &second);
  const size_t length = first.length;
  const bool is_same_length = second.length == length;
  const char *first_bytes = keep(&first);
  const char *second_bytes = keep(&second);
  return is_same_length && memcmp(first_bytes, second_bytes, length) == 0;
}

static const char *with_body(const char *members, const char *body) {
  return format("enum Color { Red, Green, Blue }; enum Wine { Red, White }\n"
                "record Point { x: int, y: int }; record Named { name: string, tags: list<int> }\n"
                "const Max = 3; actor A { go() }\n"
                "spec S for A { %s\n on react go() { %s\n } }",
                members, body);
}

const char *run_body(const char *members, const char *body) {
  return feed(start(with_body(members, body), "create 1 A"), "react 1 A.go");
}

const char *body_error(const char *members, const char *body) {
  const char *error = error_of(with_body(members, body));
  return *error ? strchr(error, ' ') + 1 : error;
}
