/* Invents the outline of a spec, and a trace for it. */
#include "invent.h"

static const struct sort number_set = {SET, "set<int>", &number_sort, NULL, 0, false};
static const struct sort number_bag = {BAG, "bag<int>", &number_sort, NULL, 0, false};
static const struct sort number_queue = {QUEUE, "queue<int>", &number_sort, NULL, 0, false};
static const struct sort number_map = {MAP, "map<int, int>", &number_sort, &number_sort, 0, false};
static const struct sort word_set = {SET, "set<string>", &word_sort, NULL, 0, false};

static const struct sort *const store_sorts[] = {
    &number_sort,
    &number_sort,
    &range_sort,
    &word_sort,
    &(const struct sort){QUEUE, "list<int>", &number_sort, NULL, 0, true},
    &number_set,
    &number_bag,
    &number_queue,
    &number_map,
    &word_set,
    &(const struct sort){SET, "set<(int, string)>", &pair_sort, NULL, 0, false},
    &(const struct sort){BAG, "bag<(int, string)>", &pair_sort, NULL, 0, false},
    &(const struct sort){BAG, "bag<string>", &word_sort, NULL, 0, false},
    &(const struct sort){QUEUE, "queue<string>", &word_sort, NULL, 0, false},
    &(const struct sort){MAP, "map<string, int>", &word_sort, &number_sort, 2, false},
    &(const struct sort){MAP, "map<(int, string), string>", &pair_sort, &word_sort, 0, false},
    &(const struct sort){MAP, "map<int, set<int>>", &number_sort, &number_set, 0, false},
    &(const struct sort){MAP, "map<int, set<string>>", &number_sort, &word_set, 0, false},
    &(const struct sort){MAP, "map<int, bag<int>>", &number_sort, &number_bag, 0, false},
    &(const struct sort){MAP, "map<string, queue<int>>", &word_sort, &number_queue, 0, false},
    &(const struct sort){MAP, "map<string, map<int, int>>", &word_sort, &number_map, 0, false},
};

static int64_t invent_deadline(struct inventor *inventor) {
  return one_in(inventor, 3) ? NO_DEADLINE : 1 + (int64_t)below(inventor, 12);
}

static void invent_parts(struct inventor *inventor) {
  struct model *model = inventor->model;
  model->part_count = one_in(inventor, 3) ? 0 : 1 + below(inventor, MOST_PARTS);
  size_t strings_left = FIELD_COUNT - NUMBER_FIELDS;
  for (size_t i = 0; i < model->part_count; i++) {
    const bool is_string = strings_left > 0 && one_in(inventor, 2);
    strings_left -= is_string;
    model->parts[i] = declare(inventor, "key", is_string ? &word_sort : &number_sort);
  }
}

/* Sorts often repeat, so that there is something to copy and to compare. */
static void invent_store(struct inventor *inventor) {
  struct model *model = inventor->model;
  const struct sort *sort = store_sorts[below(inventor, COUNT_OF(store_sorts))];
  if (model->store_count > 0 && one_in(inventor, 3)) {
    sort = model->stores[model->store_count - 1].slot->sort;
    sort = sort->mapped && one_in(inventor, 2) ? sort->mapped : sort;
  }
  struct store *store = &model->stores[model->store_count++];
  if (sort->shape != MAP && sort != &range_sort && one_in(inventor, sort->key ? 5 : 2)) {
    store->first = invent_safe_term(inventor, sort, 1);
    store->first = store->first ? store->first : invent_constant(inventor, sort);
  }
  struct slot *slot = declare(inventor, "store", sort);
  slot->is_mutable = true;
  store->slot = slot;
  store->must_empty = sort->key && one_in(inventor, 2);
  store->deadline = invent_deadline(inventor);
}

static void invent_function(struct inventor *inventor, struct formula *function) {
  function->left = declare(inventor, "argument", &number_sort);
  function->right = declare(inventor, "argument", &number_sort);
  function->body = invent_safe_term(inventor, &number_sort, 2);
  inventor->scope_count -= 2;
}

/* Most patterns keep a part in the same field, so that their events meet in one instance. */
static void place_part(struct inventor *inventor, struct rule *rule, const struct slot *part) {
  size_t field = one_in(inventor, 5) ? below(inventor, FIELD_COUNT) : 0;
  while (field_sort(field) != part->sort || rule->positions[field].slot)
    field = (field + 1) % FIELD_COUNT;
  rule->positions[field] = (struct position){.slot = part, .is_key = true};
}

static void invent_rule(struct inventor *inventor, struct rule *rule) {
  const struct model *model = inventor->model;
  const size_t outer = inventor->scope_count;
  const bool is_whole = !one_in(inventor, 3);
  rule->message = below(inventor, MESSAGE_COUNT);
  rule->is_for_nodes = model->setting == SETTING_RUN && one_in(inventor, 3);
  rule->wants_fresh = is_emitted(model, rule->message) && one_in(inventor, 3);
  for (size_t i = 0; i < model->part_count; i++)
    if (is_whole || one_in(inventor, 2))
      place_part(inventor, rule, model->parts[i]);
  for (size_t i = 0; i < FIELD_COUNT; i++) {
    struct position *position = &rule->positions[i];
    if (position->slot)
      continue;
    if (one_in(inventor, 20))
      position->literal = invent_constant(inventor, field_sort(i));
    else if (!one_in(inventor, 3))
      position->slot = declare(inventor, "field", field_sort(i));
  }
  if (one_in(inventor, 3))
    rule->guard = invent_term(inventor, &truth_sort, 1);
  rule->body = invent_body(inventor);
  inventor->scope_count = outer;
}

static void invent_section(struct inventor *inventor, struct section *section, size_t rule_count) {
  const size_t outer = inventor->scope_count;
  if (section->parameter)
    inventor->scope[inventor->scope_count++] = section->parameter;
  section->rule_count = rule_count;
  for (size_t i = 0; i < rule_count; i++)
    invent_rule(inventor, &section->rules[i]);
  if (one_in(inventor, 3))
    section->otherwise = RESORT_IGNORE + below(inventor, 3);
  if (section->otherwise == RESORT_RUN)
    section->last_resort.body = invent_body(inventor);
  inventor->scope_count = outer;
}

static void outline_state(struct inventor *inventor, struct section *state, bool is_first) {
  state->is_final = !is_first && one_in(inventor, 5);
  state->is_pending = !state->is_final && one_in(inventor, is_first ? 10 : 2);
  state->deadline = invent_deadline(inventor);
  if (!is_first && !state->is_final && one_in(inventor, 2)) {
    const struct sort *sort = one_in(inventor, 2) ? &word_sort : &number_sort;
    state->parameter = declare(inventor, "parameter", sort);
    inventor->scope_count--;
  }
}

/* Without a pattern that can create an instance, a spec does next to nothing. */
static void complete_key(struct inventor *inventor, struct rule *rule) {
  for (;;) {
    size_t parts = 0;
    for (size_t i = 0; i < FIELD_COUNT; i++)
      parts += rule->positions[i].is_key;
    if (parts == inventor->model->part_count)
      return;
    *rule = (struct rule){0};
    invent_rule(inventor, rule);
  }
}

struct model *invent_model(struct inventor *inventor, enum setting setting) {
  struct model *model = MAKE(struct model, .setting = setting);
  inventor->model = model;
  invent_parts(inventor);
  for (size_t left = below(inventor, 5); left > 0; left--)
    invent_store(inventor);
  invent_function(inventor, &model->blend);
  while (model->store_count > 0 && one_in(inventor, 5))
    model->invariants = MAKE(struct action, .term = invent_term(inventor, &truth_sort, 2),
                             .next = model->invariants);
  model->state_count = one_in(inventor, 3) ? 0 : 1 + below(inventor, 4);
  for (size_t i = 0; i < model->state_count; i++)
    outline_state(inventor, &model->states[i], i == 0);
  for (size_t i = 0; i < model->state_count; i++)
    if (!model->states[i].is_final)
      invent_section(inventor, &model->states[i], 1 + below(inventor, 3));
  invent_section(inventor, &model->common,
                 model->state_count > 0 ? below(inventor, 3) : 2 + below(inventor, 4));
  if (!one_in(inventor, 4))
    complete_key(inventor, model->state_count > 0 ? model->states[0].rules : model->common.rules);
  return model;
}

static void invent_fields(struct inventor *inventor, struct happening *happening, size_t variety) {
  static const int64_t extremes[] = {INT64_MAX, INT64_MIN, INT64_MAX / 2 + 1, -1, INT64_C(1) << 32};
  happening->message = below(inventor, MESSAGE_COUNT);
  for (size_t i = 0; i < FIELD_COUNT; i++) {
    if (i >= NUMBER_FIELDS)
      happening->fields[i].word = below(inventor, MIN(variety, WORD_COUNT));
    else if (one_in(inventor, 25))
      happening->fields[i].number = extremes[below(inventor, COUNT_OF(extremes))];
    else
      happening->fields[i].number = (int64_t)below(inventor, variety);
  }
}

static void invent_log(struct inventor *inventor, struct story *story, size_t variety) {
  const bool has_clock = !one_in(inventor, 12);
  int64_t time = (int64_t)below(inventor, 30) - 10;
  for (size_t i = 0; i < story->count; i++) {
    struct happening *record = &story->happenings[i];
    story->last_number += 1 + one_in(inventor, 10);
    record->number = story->last_number;
    invent_fields(inventor, record, variety);
    record->message = has_clock ? record->message : TIMED_MESSAGES;
    record->has_time = record->message < TIMED_MESSAGES;
    time += (int64_t)below(inventor, 4);
    record->time = one_in(inventor, 8) ? time - (int64_t)below(inventor, 20) : time;
  }
}

/* Each message has room for three events, since a react lies between an emit and a done. */
static void invent_run(struct inventor *inventor, struct story *story, size_t variety) {
  const bool has_clock = !one_in(inventor, 12);
  size_t living = ACTOR_COUNT;
  int64_t time = 0;
  story->last_number = OPENING_EVENTS;
  for (size_t i = 0; i < story->count; i++) {
    struct happening *happening = &story->happenings[i];
    if (has_clock && one_in(inventor, 4)) {
      time += (int64_t)below(inventor, 8);
      *happening =
          (struct happening){.kind = HAPPENING_TICK, .number = story->last_number, .time = time};
    } else if (living > 1 && one_in(inventor, story->count)) {
      *happening = (struct happening){
          .kind = HAPPENING_STOP, .number = ++story->last_number, .actor = --living};
    } else {
      story->last_number += 3;
      happening->number = story->last_number - 1;
      happening->actor = below(inventor, living);
      if (inventor->model->setting == SETTING_RUN && one_in(inventor, 4))
        happening->actor = OUTSIDER;
      happening->child = below(inventor, (size_t)ACTOR_COUNT * CHILD_COUNT);
      invent_fields(inventor, happening, variety);
    }
  }
}

struct story invent_story(struct inventor *inventor, size_t longest) {
  static const size_t varieties[] = {2, 2, 3, 4, 6, 40};
  struct story story = {.count = 1 + below(inventor, longest)};
  story.happenings = allocate(story.count * sizeof *story.happenings);
  story.is_complete = !one_in(inventor, 4);
  const size_t variety = varieties[below(inventor, COUNT_OF(varieties))];
  if (inventor->model->setting == SETTING_LOG)
    invent_log(inventor, &story, variety);
  else
    invent_run(inventor, &story, variety);
  return story;
}
