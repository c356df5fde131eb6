/* Turns a story into records or actors' events, and the checker's findings into an outcome. */
#include "drive.h"

#include <stdlib.h>
#include <string.h>

#include "base/ref.h"
#include "monitor/check/checker.h"
#include "monitor/lang/ir.h"

enum { LONGEST_WORD = 32 };

struct drive {
  const struct model *model;
  const struct unit *unit;
  struct checker_lane *lane;
  struct outcome *outcome;
  size_t step;
};

/* A message's struct, and the strings that it points to. */
struct payload {
  int64_t numbers[NUMBER_FIELDS];
  const char *strings[FIELD_COUNT - NUMBER_FIELDS];
  union {
    int64_t time;
    vd_ref child;
  };
  char bytes[FIELD_COUNT - NUMBER_FIELDS][LONGEST_WORD];
};

static vd_ref actor_ref(size_t actor) {
  return ref_make((uint32_t)actor + 1, 1);
}

static void collect(struct drive *drive) {
  for (struct finding *finding; (finding = vd__checker_take_finding(drive->lane)); free(finding)) {
    struct remark remark = {
        .step = drive->step,
        .event = finding->event,
        .kind = finding->report.kind,
        .is_violation = finding->report.level == VD_REPORT_VIOLATION,
        .blames_environment = finding->blame && strcmp(finding->blame, "environment") == 0,
        .line = finding->report.line,
        .since = finding->since,
        .key = finding->key,
        .history_count = MIN(finding->history_count, MOST_HISTORY),
    };
    for (size_t actor = 0; actor < ACTOR_COUNT; actor++)
      if (vd_ref_equal(finding->subject, actor_ref(actor)))
        remark.subject = actor + 1;
    for (size_t i = 0; i < remark.history_count; i++)
      remark.history[i] = finding->history[i].number;
    add_remark(drive->outcome, &remark);
  }
}

static void play(struct drive *drive, struct event event, enum verb verb, uint64_t number) {
  event.verb = verb;
  event.number = number;
  vd__check_begin(drive->lane, &event);
  vd__check_end(drive->lane, &event);
}

static struct event about_actor(const struct drive *drive, size_t actor) {
  const char *name = actor < ACTOR_COUNT ? "Node" : "Other";
  size_t index = 0;
  while (strcmp(drive->unit->schema->protocols[index]->name, name) != 0)
    index++;
  return (struct event){.from = REF_HOST,
                        .to = actor_ref(actor),
                        .protocol = drive->unit->schema->protocols[index],
                        .ordinal = actor + 1};
}

static size_t child_actor(size_t child) {
  return OUTSIDER + 1 + child;
}

static void create_actors(struct drive *drive) {
  uint64_t number = 0;
  for (size_t actor = 0; actor <= OUTSIDER; actor++) {
    const size_t first = child_actor(actor * CHILD_COUNT);
    const size_t end = actor == OUTSIDER ? first : first + CHILD_COUNT;
    play(drive, about_actor(drive, actor), VERB_CREATE, ++number);
    for (size_t child = first; child < end; child++) {
      struct event creation = about_actor(drive, child);
      creation.from = actor_ref(actor);
      play(drive, creation, VERB_CREATE, ++number);
      play(drive, about_actor(drive, child), VERB_DONE, ++number);
    }
    play(drive, about_actor(drive, actor), VERB_DONE, ++number);
  }
}

static void fill(struct payload *payload, const struct happening *happening) {
  for (size_t i = 0; i < NUMBER_FIELDS; i++)
    payload->numbers[i] = happening->fields[i].number;
  for (size_t i = 0; i < COUNT_OF(payload->strings); i++) {
    const char *word = words[happening->fields[NUMBER_FIELDS + i].word];
    payload->strings[i] = memcpy(payload->bytes[i], word, strlen(word) + 1);
  }
  payload->time = happening->time;
}

/* Each payload overwrites the last, which shows if the checker keeps what it has only borrowed. */
static void play_message(struct drive *drive, const struct happening *happening) {
  static struct payload payload;
  fill(&payload, happening);
  if (drive->model->setting == SETTING_LOG) {
    vd__check_record(drive->lane,
                     &(struct event){.verb = VERB_LOG,
                                     .message = &drive->unit->events[happening->message],
                                     .arguments = &payload,
                                     .number = happening->number,
                                     .time = happening->has_time ? happening->time : UNTIMED});
    return;
  }
  struct passage passage = {0};
  struct event letter = {.from = REF_HOST,
                         .to = actor_ref(happening->actor),
                         .message = drive->unit->schema->messages[happening->message],
                         .arguments = &payload,
                         .passage = &passage};
  if (is_emitted(drive->model, happening->message)) {
    payload.child = actor_ref(child_actor(happening->child));
    letter.from = letter.to;
    letter.to = actor_ref(OUTSIDER);
    play(drive, letter, VERB_EMIT, happening->number);
    return;
  }
  play(drive, letter, VERB_EMIT, happening->number - 1);
  play(drive, letter, VERB_REACT, happening->number);
  play(drive, about_actor(drive, happening->actor), VERB_DONE, happening->number + 1);
}

static void play_story(struct drive *drive, const struct story *story) {
  if (drive->model->setting != SETTING_LOG)
    create_actors(drive);
  for (; drive->step < story->count; drive->step++) {
    const struct happening *happening = &story->happenings[drive->step];
    if (happening->kind == HAPPENING_TICK)
      vd__check_tick(drive->lane, happening->time, happening->number);
    else if (happening->kind == HAPPENING_STOP)
      play(drive, about_actor(drive, happening->actor), VERB_STOP, happening->number);
    else
      play_message(drive, happening);
    collect(drive);
  }
  vd__check_finish(drive->lane,
                   (struct run_end){story->last_number, story->is_complete, VD_FOREVER});
  collect(drive);
}

static void add_tally(struct outcome *outcome, const struct checker *checker,
                      const struct spec *spec) {
  const struct tally *tally = vd__checker_tally(checker, 0);
  add_totals(outcome, vd__checker_verdict(checker), tally->instances, tally->events,
             tally->violations, tally->doubts);
  for (size_t i = 0; i < spec->automaton->handlers.count; i++) {
    const struct handler *handler = spec->automaton->handlers.items[i];
    add_runs(outcome, handler->span.line, tally->runs[i]);
  }
}

void run_checker(const struct model *model, const struct text *spec, const struct story *story,
                 struct outcome *outcome) {
  struct text error = {0};
  struct unit *unit = vd__unit_parse("random.vd", spec->bytes, spec->length, NULL, &error);
  const struct checker_options options = {.lane_count = 1, .is_log = model->setting == SETTING_LOG};
  struct checker *checker = unit ? vd__checker_create(unit, options) : NULL;
  if (checker) {
    play_story(&(struct drive){model, unit, vd__checker_lane(checker, 0), outcome, 0}, story);
    add_tally(outcome, checker, &unit->specs[0]);
  } else {
    add_line(outcome, "no checker: %s", vd__text_string(&error));
  }
  vd__checker_free(checker);
  vd__unit_free(unit);
  vd__text_free(&error);
}
