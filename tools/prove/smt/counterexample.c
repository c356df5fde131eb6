/* Words a condition that fails, with the values of one case that Z3 has found. */
#include <errno.h>
#include <stdlib.h>

#include "monitor/lang/typing/types.h"
#include "tools/prove/smt/inquiry.h"

enum { SHOWN_ITEMS = 8, SHOWN_READINGS = 12, SMALL_NUMBER = 9, DECIMAL = 10 };

typedef ARRAY(const char *) string_array;

struct teller {
  struct inquiry *inquiry;
  struct theory *theory;
  const struct turn *turn;
  struct text *out;
  string_array strangers; /* the values of the references so far, by their numbers in the story */
  string_array children;
};

/* Its place from 1, which is the last if it is new. */
static size_t number_among(struct smt *smt, string_array *strings, const char *string) {
  for (size_t i = 0; i < strings->count; i++)
    if (strcmp(strings->items[i], string) == 0)
      return i + 1;
  SMT_PUSH(smt, strings, string);
  return strings->count;
}

static bool is_new_among(struct smt *smt, string_array *strings, const char *string) {
  const size_t count = strings->count;
  return number_among(smt, strings, string) > count;
}

static bool is_true(const struct teller *teller, term truth) {
  const char *value = truth == NO ? NULL : value_in_answer(teller->inquiry, truth);
  return value && strcmp(value, "true") == 0;
}

/* 0 if it is not known. */
static int64_t number_of(const struct teller *teller, term number) {
  return strtoll(value_in_answer(teller->inquiry, number) ?: "0", NULL, DECIMAL);
}

static void note_integer(const struct teller *teller, const char *digits) {
  struct induction *induction = teller->inquiry->induction;
  errno = 0;
  const int64_t number = strtoll(digits, NULL, DECIMAL);
  bool is_new = errno == 0;
  for (size_t i = 0; i < induction->values.count; i++)
    is_new &= induction->values.items[i] != number;
  smt_need(&teller->theory->smt, !is_new || ARRAY_PUSH(&induction->values, number));
}

static void print_reference(struct teller *teller, const char *value) {
  struct smt *smt = &teller->theory->smt;
  if (strcmp(value, "0") == 0 || strcmp(value, "1") == 0)
    vd__text_add(teller->out, value[0] == '0' ? "null" : "self");
  else if (value[0] == '-')
    vd__text_printf(teller->out, "child%zu", number_among(smt, &teller->children, value));
  else
    vd__text_printf(teller->out, "actor%zu", number_among(smt, &teller->strangers, value));
}

/* One that the model and the specs never spell is shown by its number. */
static void print_literal(const struct teller *teller, const char *value, bool is_string) {
  const uint64_t number = strtoull(value, NULL, DECIMAL);
  const char *literal =
      number < teller->theory->literals.count ? teller->theory->literals.items[number] : NULL;
  if (literal && (literal[0] == '"') == is_string)
    vd__text_add(teller->out, literal);
  else
    vd__text_printf(teller->out, "%s#%s", is_string ? "string" : "float", value);
}

static void print_scalar(struct teller *teller, const struct type *type, term word) {
  const char *value = value_in_answer(teller->inquiry, word);
  const int64_t number = strtoll(value ?: "0", NULL, DECIMAL);
  if (value && type->kind == TYPE_REFERENCE)
    print_reference(teller, value);
  else if (value && (type->kind == TYPE_FLOAT || is_text(type) || is_model_string(type)))
    print_literal(teller, value, type->kind != TYPE_FLOAT);
  else if (value && type->kind == TYPE_ENUM && is_in_range(type, number))
    vd__text_add(teller->out, type->enumerators[number]);
  else
    vd__text_add(teller->out, value ?: "?");
  if (value && is_integer(type))
    note_integer(teller, value);
}

static void print_value(struct teller *teller, const struct type *type, symbolic value);

static void print_fields(struct teller *teller, const struct fields *fields, symbolic value) {
  vd__text_add(teller->out, "(");
  for (size_t i = 0; i < fields->count; i++) {
    vd__text_printf(teller->out, "%s%s%s", i > 0 ? ", " : "", fields->items[i].name ?: "",
                    fields->items[i].name ? ": " : "");
    print_value(teller, fields->items[i].type, value->parts[i]);
  }
  vd__text_add(teller->out, ")");
}

/* Returns how many it has shown, as does the next. */
static int64_t print_items(struct teller *teller, const struct type *type, symbolic sequence,
                           int64_t size) {
  struct theory *theory = teller->theory;
  for (int64_t i = 0; i < MIN(size, SHOWN_ITEMS); i++) {
    vd__text_add(teller->out, i > 0 ? ", " : "");
    print_value(teller, item_type(type),
                part_at(theory, sequence, PART_ITEMS, scalar(theory, smt_number(&theory->smt, i))));
  }
  return MIN(size, SHOWN_ITEMS);
}

static const char *identity_of(const struct teller *teller, symbolic key) {
  term_array words = {0};
  const char *identity = "";
  flatten(teller->theory, key, &words);
  for (size_t i = 0; i < words.count; i++)
    identity = smt_printf(&teller->theory->smt, "%s %s", identity,
                          value_in_answer(teller->inquiry, words.items[i]) ?: "?");
  return identity;
}

/* Only the keys that the turn looks up are known. */
static int64_t print_members(struct teller *teller, const struct type *type, symbolic collection,
                             int64_t size) {
  struct theory *theory = teller->theory;
  string_array seen = {0};
  int64_t shown = 0;
  for (size_t i = 0; i < teller->turn->keys.count && shown < MIN(size, SHOWN_ITEMS); i++) {
    const struct exhibit *key = &teller->turn->keys.items[i];
    if (!vd__types_relate(key->type, member_type(type), TYPES_COMPARE) ||
        !is_new_among(&theory->smt, &seen, identity_of(teller, key->value)))
      continue;
    for (int64_t copies =
             number_of(teller, part_at(theory, collection, PART_COPIES, key->value)->term);
         copies > 0 && shown < SHOWN_ITEMS; copies--) {
      vd__text_add(teller->out, shown++ > 0 ? ", " : "");
      print_value(teller, key->type, key->value);
      vd__text_add(teller->out, type->key ? ": " : "");
      if (type->key)
        print_value(teller, type->element, part_at(theory, collection, PART_VALUES, key->value));
    }
  }
  return shown;
}

static void print_value(struct teller *teller, const struct type *type, symbolic value) {
  if (is_struct(type)) {
    print_fields(teller, &type->fields, value);
  } else if (value->count == 0) {
    print_scalar(teller, type, value->term);
  } else {
    const int64_t size = number_of(teller, value->term);
    vd__text_add(teller->out, is_indexed(type) ? "[" : "{");
    const int64_t shown =
        (is_indexed(type) ? print_items : print_members)(teller, type, value, size);
    if (shown < size)
      vd__text_printf(teller->out, "%s%lld %s", shown > 0 ? ", " : "", (long long)(size - shown),
                      shown > 0 ? "more" : "of any value");
    vd__text_add(teller->out, is_indexed(type) ? "]" : "}");
  }
}

static void print_exhibit(struct teller *teller, const struct exhibit *exhibit) {
  vd__text_printf(teller->out, "%s%s", exhibit->name, exhibit->is_state ? "" : " = ");
  if (exhibit->value)
    print_value(teller, exhibit->type, exhibit->value);
}

static void print_event(struct teller *teller, const struct symbolic_event *event) {
  vd__text_printf(teller->out, "%s ", vd__verb_name(event->verb));
  print_scalar(teller, &vd__actor_type, event->target);
  if (event->message)
    vd__text_printf(teller->out, ".%s", event->message->name);
  else if (event->verb == VERB_CREATE)
    vd__text_printf(teller->out, " = %s", event->class->type.name);
  else if (event->fields->count > 0)
    vd__text_add(teller->out, " ");
  if (event->verb != VERB_DONE || event->fields->count > 0)
    print_fields(teller, event->fields, event->payload);
  if (event->verb == VERB_REACT) {
    vd__text_add(teller->out, " from ");
    print_scalar(teller, &vd__actor_type, teller->turn->sender);
  }
}

static void end_step(const struct teller *teller) {
  smt_need(&teller->theory->smt, story_add(&teller->inquiry->induction->story, teller->out));
}

static void tell_state(struct teller *teller) {
  const struct turn *turn = teller->turn;
  print_event(teller, teller->theory->turns.items[0]->events.items);
  vd__text_add(teller->out, ", and then a state that the invariant allows");
  for (size_t i = 0; i < turn->before.count; i++) {
    if (!is_true(teller, turn->before.items[i].is_there))
      continue;
    vd__text_add(teller->out, "\n");
    print_exhibit(teller, &turn->before.items[i]);
  }
  end_step(teller);
}

/* The first event is worded twice, so that its arguments are the first of the values. */
static void tell_story(struct teller *teller, size_t event_count) {
  const struct turn *turn = teller->turn;
  if (turn->events.count > 0)
    print_event(teller, turn->events.items);
  vd__text_clear(teller->out);
  teller->strangers.count = teller->children.count = 0;
  if (!turn->is_birth)
    tell_state(teller);
  for (size_t i = 0; i < MIN(MAX(event_count, 1), turn->events.count); i++) {
    if (!is_true(teller, turn->events.items[i].guard))
      continue;
    print_event(teller, &turn->events.items[i]);
    end_step(teller);
  }
}

static void tell_readings(struct teller *teller, const exhibit_array *readings) {
  string_array names = {0};
  for (size_t i = 0; i < readings->count && names.count < SHOWN_READINGS; i++) {
    if (!is_true(teller, readings->items[i].is_there) ||
        !is_new_among(&teller->theory->smt, &names, readings->items[i].name))
      continue;
    vd__text_add(teller->out, names.count > 1 ? ", " : "");
    print_exhibit(teller, &readings->items[i]);
  }
}

static term has_small_parts(struct smt *smt, const struct fields *fields, symbolic payload) {
  term has = YES;
  for (size_t i = 0; i < fields->count; i++) {
    const struct type *type = fields->items[i].type;
    has = smt_and(smt, has,
                  is_integer(type) ? smt_within(smt, payload->parts[i]->term,
                                                (struct extent){-SMALL_NUMBER, SMALL_NUMBER})
                                   : has_small_parts(smt, &type->fields, payload->parts[i]));
  }
  return has;
}

static term has_small_arguments(struct smt *smt, const struct turn *turn) {
  const struct symbolic_event *first = turn->events.items;
  return first ? has_small_parts(smt, first->fields, first->payload) : YES;
}

/* Prefers a case that a short run can reach, and that is easy to read. */
static void choose_case(struct inquiry *inquiry, const struct turn *turn, term question) {
  struct theory *theory = &inquiry->theory;
  struct smt *smt = &theory->smt;
  const term wishes[] = {theory->is_given_no_null,
                         turn->is_as_born,
                         smt_not(smt, turn->wraps),
                         turn->sender ? smt_less(smt, theory->self, turn->sender) : YES,
                         has_small_arguments(smt, turn),
                         has_small_arguments(smt, theory->turns.items[0])};
  for (size_t i = 0; i < COUNT_OF(wishes); i++) {
    const term narrower = smt_and(smt, question, wishes[i]);
    if (narrower != question && ask_briefly(inquiry, narrower) == ANSWER_SOMETIMES)
      question = narrower;
  }
  (void)ask(inquiry, question);
}

static bool is_quoted(const struct condition *condition) {
  return !condition->fact && strcmp(condition->kind, failure_name(FAILURE_UNEXPECTED)) != 0;
}

void print_condition(struct text *out, const struct condition *condition) {
  if (!condition->kind) {
    vd__text_add(out, "the loop or the recursion ends");
  } else if (is_quoted(condition)) {
    vd__quote_source(out, condition->span);
  } else {
    vd__text_printf(out, condition->fact ? "%s" : "it is never so that %s", condition->reason);
  }
}

void word_failure(struct inquiry *inquiry, const struct turn *turn,
                  const struct condition *condition) {
  struct theory *theory = &inquiry->theory;
  struct mishap *mishap = &inquiry->induction->mishap;
  struct teller teller = {inquiry, theory, turn, .out = &inquiry->words};
  choose_case(inquiry, turn, smt_and(&theory->smt, condition->premise, condition->fails));
  *mishap = (struct mishap){condition->kind, condition->span,
                            .spec = condition->spec ? condition->spec->name : NULL};
  if (is_quoted(condition)) {
    vd__quote_source(&mishap->message, condition->span);
    vd__text_add(&mishap->message, condition->reason ? " failed: " : " failed");
  }
  vd__text_printf(&mishap->message, "%s, %s", condition->reason ?: "", turn->title);
  tell_story(&teller, condition->event_count);
  teller.out = &mishap->values;
  tell_readings(&teller, &condition->readings);
  inquiry->induction->outcome = INDUCTION_FAILED;
}
