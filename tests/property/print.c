/* Writes a model as .vd text, with one statement on each line, and a story as a listing. */
#include <inttypes.h>

#include "model.h"

struct page {
  struct text *out;
  const struct model *model;
  unsigned line;
  int depth;
};

void print_datum(struct text *out, const struct sort *sort, struct datum datum) {
  switch (sort->shape) {
  case NUMBER:
    vd__text_printf(out, "%" PRId64, datum.number);
    return;
  case WORD:
    vd__text_printf(out, "\"%s\"", words[datum.word]);
    return;
  case TRUTH:
    vd__text_add(out, datum.number ? "true" : "false");
    return;
  case PAIR:
    vd__text_printf(out, "(%" PRId64 ", \"%s\")", datum.number, words[datum.word]);
    return;
  default:
    vd__text_add(out, "{");
    for (size_t i = 0; i < datum.count; i++) {
      vd__text_add(out, i > 0 ? ", " : "");
      print_datum(out, sort->key, datum.items[i].key);
    }
    vd__text_add(out, "}");
  }
}

static void print_slot(struct text *out, const struct slot *slot) {
  vd__text_printf(out, "%s%zu", slot->role, slot->index);
}

static void print_declaration(struct text *out, const struct slot *slot) {
  print_slot(out, slot);
  vd__text_printf(out, ": %s", slot->sort->text);
}

void print_key(struct text *out, const struct model *model, const struct datum *slots) {
  for (size_t i = 0; i < model->part_count; i++) {
    vd__text_add(out, i > 0 ? ", " : "");
    print_slot(out, model->parts[i]);
    vd__text_add(out, " = ");
    print_datum(out, model->parts[i]->sort, slots[model->parts[i]->index]);
  }
}

static void print_term(struct text *out, const struct term *term);

/* In `form`, L and R stand for the terms and N for the slot's name. */
static void print_form(struct text *out, const char *form, const struct term *left,
                       const struct term *right, const struct slot *slot) {
  for (; *form; form++) {
    if (*form == 'L' || *form == 'R')
      print_term(out, *form == 'L' ? left : right);
    else if (*form == 'N' && slot)
      print_slot(out, slot);
    else
      vd__text_append(out, form, 1);
  }
}

static void print_term(struct text *out, const struct term *term) {
  static const char *const forms[TERM_KINDS] = {
      [TERM_SLOT] = "N",
      [TERM_PAIR] = "(L, R)",
      [TERM_ADD] = "(L + R)",
      [TERM_SUBTRACT] = "(L - R)",
      [TERM_MULTIPLY] = "(L * R)",
      [TERM_DIVIDE] = "(L / R)",
      [TERM_REMAINDER] = "(L % R)",
      [TERM_MINIMUM] = "min(L, R)",
      [TERM_MAXIMUM] = "max(L, R)",
      [TERM_CALL] = "blend(L, R)",
      [TERM_EQUAL] = "(L == R)",
      [TERM_UNEQUAL] = "(L != R)",
      [TERM_LESS] = "(L < R)",
      [TERM_AND] = "(L && R)",
      [TERM_OR] = "(L || R)",
      [TERM_IN] = "(L in R)",
      [TERM_INTERSECTION] = "(L & R)",
      [TERM_UNION] = "(L | R)",
      [TERM_DIFFERENCE] = "(L - R)",
      [TERM_NOT] = "!L",
      [TERM_SIZE] = "size(L)",
      [TERM_LOOKUP] = "L[R]",
      [TERM_COPIES] = "L[R]",
      [TERM_INDEX] = "L[R]",
      [TERM_LEAST] = "min(L)",
      [TERM_GREATEST] = "max(L)",
      [TERM_ABSOLUTE] = "abs(L)",
      [TERM_FIRST] = "L.first",
      [TERM_LAST] = "L.last",
      [TERM_FORALL] = "(forall N in L: R)",
      [TERM_EXISTS] = "(exists N in L: R)",
      [TERM_SUM] = "(sum N in L: R)",
  };
  if (!term)
    return;
  if (term->kind == TERM_CONSTANT)
    print_datum(out, term->sort, term->constant);
  else
    print_form(out, forms[term->kind], term->left, term->right, term->slot);
}

/* Returns the new line's number. */
static unsigned begin_line(struct page *page, const char *start) {
  vd__text_printf(page->out, "%s%*s%s", page->line > 0 ? "\n" : "", 2 * page->depth, "", start);
  return ++page->line;
}

static void print_block(struct page *page, struct action *actions);

static void print_action(struct page *page, struct action *action) {
  static const char *const forms[ACTION_KINDS] = {
      [ACTION_ASSIGN] = "L = R",
      [ACTION_INCREASE] = "L += R",
      [ACTION_ADD] = "L += R",
      [ACTION_ADD_ALL] = "L += R",
      [ACTION_REMOVE] = "L -= R",
      [ACTION_REMOVE_ALL] = "L -= R",
      [ACTION_TAKE] = "take L[R]",
      [ACTION_DELETE] = "delete L[R]",
      [ACTION_TAKE_FIRST] = "take L.first",
      [ACTION_DELETE_FIRST] = "delete L.first",
      [ACTION_REQUIRE] = "require R",
      [ACTION_ASSUME] = "assume R",
      [ACTION_IF] = "if R",
      [ACTION_FOR] = "for N in R",
  };
  const char *form = forms[action->kind];
  action->line = begin_line(page, "");
  if (action->kind == ACTION_GO) {
    vd__text_printf(page->out, "-> State%zu", action->state);
    form = action->term ? "(R)" : "";
  } else if (action->kind == ACTION_LET) {
    vd__text_add(page->out, action->slot->is_mutable ? "var " : "let ");
    form = action->slot->sort == &number_sort ? "N: int = R" : "N = R";
  }
  print_form(page->out, form, action->place, action->term, action->slot);
  if (action->body)
    print_block(page, action->body);
  if (action->alternative) {
    vd__text_add(page->out, " else");
    print_block(page, action->alternative);
  }
}

static void print_block(struct page *page, struct action *actions) {
  vd__text_add(page->out, " {");
  page->depth++;
  for (; actions; actions = actions->next)
    print_action(page, actions);
  page->depth--;
  begin_line(page, "}");
}

static bool is_timed(const struct model *model, size_t message) {
  return model->setting == SETTING_LOG && message < TIMED_MESSAGES;
}

static void print_rule(struct page *page, struct rule *rule) {
  struct text *out = page->out;
  const bool is_emit = is_emitted(page->model, rule->message);
  rule->line = begin_line(page, "on ");
  if (page->model->setting != SETTING_LOG)
    vd__text_add(out, is_emit ? "emit receiver." : "react ");
  if (rule->is_for_nodes)
    vd__text_add(out, "(receiver: Node).");
  vd__text_add(out, message_names[rule->message]);
  for (size_t i = 0; i < FIELD_COUNT; i++) {
    const struct position *position = &rule->positions[i];
    vd__text_add(out, i > 0 ? ", " : "(");
    const char *form = position->literal ? "L" : "_";
    print_form(out, position->slot ? "N" : form, position->literal, NULL, position->slot);
  }
  if (is_emit || is_timed(page->model, rule->message))
    vd__text_add(out, rule->wants_fresh ? ", fresh child" : ", _");
  vd__text_add(out, ")");
  if (rule->guard)
    print_form(out, " if L", rule->guard, NULL, NULL);
  print_block(page, rule->body);
}

static void print_section(struct page *page, struct section *section) {
  static const char *const forms[] = {[RESORT_IGNORE] = "otherwise ignore",
                                      [RESORT_REJECT] = "otherwise reject",
                                      [RESORT_RUN] = "otherwise"};
  for (size_t i = 0; i < section->rule_count; i++)
    print_rule(page, &section->rules[i]);
  if (section->otherwise != RESORT_UNSAID)
    section->last_resort.line = begin_line(page, forms[section->otherwise]);
  if (section->otherwise == RESORT_RUN)
    print_block(page, section->last_resort.body);
}

static void print_deadline(struct page *page, int64_t deadline) {
  if (deadline != NO_DEADLINE)
    vd__text_printf(page->out, " within %" PRId64 "%s", deadline,
                    page->model->setting == SETTING_LOG ? "" : "ns");
}

static void print_state(struct page *page, struct section *state, size_t index) {
  state->line = begin_line(page, "state ");
  vd__text_printf(page->out, "State%zu", index);
  if (state->parameter) {
    vd__text_add(page->out, "(");
    print_declaration(page->out, state->parameter);
    vd__text_add(page->out, ")");
  }
  if (state->is_final) {
    vd__text_add(page->out, " final");
    return;
  }
  if (state->is_pending) {
    vd__text_add(page->out, " pending");
    print_deadline(page, state->deadline);
  }
  vd__text_add(page->out, " {");
  page->depth++;
  print_section(page, state);
  page->depth--;
  begin_line(page, "}");
}

static void print_store(struct page *page, struct store *store) {
  begin_line(page, "var ");
  print_declaration(page->out, store->slot);
  if (store->slot->sort->fallback)
    vd__text_printf(page->out, " default %" PRId64, store->slot->sort->fallback);
  if (store->first)
    print_form(page->out, " = L", store->first, NULL, NULL);
  if (store->must_empty) {
    store->line = begin_line(page, "eventually empty ");
    print_slot(page->out, store->slot);
    print_deadline(page, store->deadline);
  }
}

static void print_messages(struct page *page) {
  const bool is_log = page->model->setting == SETTING_LOG;
  if (!is_log)
    begin_line(page, "interface Compass {");
  for (size_t i = 0; i < MESSAGE_COUNT; i++) {
    begin_line(page, is_log ? "event " : "  ");
    vd__text_printf(page->out, "%s(a: int, b: int, c: int, d: string, e: string%s%s)",
                    message_names[i], is_timed(page->model, i) ? ", at: time" : "",
                    is_emitted(page->model, i) ? ", child: Other" : "");
  }
  if (is_log)
    return;
  begin_line(page, "}");
  begin_line(page, "actor Node is Compass {}");
  begin_line(page, "actor Other is Compass {}");
}

void print_model(struct text *out, struct model *model) {
  struct page page = {.out = out, .model = model};
  print_messages(&page);
  model->line =
      begin_line(&page, model->setting == SETTING_CLASS ? "spec Random for Node" : "spec Random");
  for (size_t i = 0; i < model->part_count; i++) {
    vd__text_add(out, i > 0 ? ", " : " each (");
    print_declaration(out, model->parts[i]);
  }
  vd__text_add(out, model->part_count > 0 ? ") {" : " {");
  page.depth++;
  for (size_t i = 0; i < model->store_count; i++)
    print_store(&page, &model->stores[i]);
  begin_line(&page, "function blend(");
  print_declaration(out, model->blend.left);
  vd__text_add(out, ", ");
  print_declaration(out, model->blend.right);
  print_form(out, ") -> int = L", model->blend.body, NULL, NULL);
  for (struct action *invariant = model->invariants; invariant; invariant = invariant->next) {
    invariant->line = begin_line(&page, "invariant ");
    print_term(out, invariant->term);
  }
  print_section(&page, &model->common);
  for (size_t i = 0; i < model->state_count; i++)
    print_state(&page, &model->states[i], i);
  model->last_line = page.line;
  vd__text_add(out, "\n}\n");
}

void print_story(struct text *out, const struct model *model, const struct story *story) {
  for (size_t i = 0; i < story->count; i++) {
    const struct happening *happening = &story->happenings[i];
    if (happening->kind == HAPPENING_TICK) {
      vd__text_printf(out, "      tick %" PRId64 "\n", happening->time);
      continue;
    }
    vd__text_printf(out, "%4" PRIu64 "  actor %zu: ", happening->number, happening->actor);
    if (happening->kind == HAPPENING_STOP) {
      vd__text_add(out, "stop\n");
      continue;
    }
    vd__text_add(out, message_names[happening->message]);
    for (size_t field = 0; field < FIELD_COUNT; field++) {
      vd__text_add(out, ",");
      print_datum(out, field_sort(field), happening->fields[field]);
    }
    if (is_emitted(model, happening->message))
      vd__text_printf(out, ",child %zu of actor %zu", happening->child % CHILD_COUNT,
                      happening->child / CHILD_COUNT);
    if (happening->has_time)
      vd__text_printf(out, ",%" PRId64, happening->time);
    vd__text_add(out, "\n");
  }
  vd__text_add(out, story->is_complete ? "      complete\n" : "      cut\n");
}
