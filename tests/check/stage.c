/* Plays events to a checker one at a time. */
#include "stage.h"

#include <string.h>

#include "base/arena.h"
#include "base/table.h"

static const char cast[] = "interface Any { tell(name: Any); ask(name: Any) -> (name: Any) }\n"
                           "actor Server(name: Any) is Any { serve(name: Any) }\n"
                           "actor Session(name: Any) is Any {}\n"
                           "actor Worker(name: Any) is Any {}\n"
                           "actor Client(name: Any) is Any {}\n";

static struct unit *declarations;
static struct unit *unit;
static struct checker *checker;
static struct checker_lane *lane;
static struct arena letters;
static struct table classes;
static struct text found;
static uint64_t event_count;
static uint32_t actor_count;

void begin(const char *specs) {
  struct text error = {0};
  declarations = vd__unit_parse("cast.vd", cast, strlen(cast), NULL, &error);
  cr_assert_not_null(declarations, "%s", vd__text_string(&error));
  unit = vd__unit_parse("specs.vd", specs, strlen(specs), declarations->schema, &error);
  cr_assert_not_null(unit, "%s", vd__text_string(&error));
  checker = vd__checker_create(unit, (struct checker_options){.lane_count = 1});
  lane = vd__checker_lane(checker, 0);
}

uint64_t play(struct event event) {
  event.number = ++event_count;
  vd__check_begin(lane, &event);
  vd__check_end(lane, &event);
  return event.stamp;
}

static const struct protocol *class_named(const char *name) {
  return vd__schema_protocol(unit->schema, name);
}

void create_as(vd_ref child, vd_ref parent, const char *class, const char *label, vd_ref name) {
  (void)vd__table_put_number(&classes, child.id, class_named(class)->id);
  play((struct event){.verb = VERB_CREATE,
                      .from = parent,
                      .to = child,
                      .protocol = class_named(class),
                      .arguments = &name,
                      .name = label});
  done(child);
}

vd_ref create(vd_ref parent, const char *class, const char *label, vd_ref name) {
  const vd_ref child = ref_make(++actor_count, 1);
  create_as(child, parent, class, label, name);
  return child;
}

static struct letter *write_letter(vd_ref from, vd_ref to, const char *message, vd_ref name) {
  struct letter *letter = vd__arena_allocate(&letters, sizeof *letter);
  letter->name = name;
  letter->event = (struct event){.verb = VERB_EMIT,
                                 .from = from,
                                 .to = to,
                                 .arguments = &letter->name,
                                 .passage = &letter->passage};
  const struct message *const *each = unit->schema->messages;
  while (strcmp((*each)->name, message) != 0)
    each++;
  letter->event.message = *each;
  letter->event.mode = letter->event.message->has_results ? SEND_ASK : SEND_PLAIN;
  return letter;
}

struct letter *emit(vd_ref from, vd_ref to, const char *message, vd_ref name) {
  struct letter *letter = write_letter(from, to, message, name);
  play(letter->event);
  return letter;
}

void emit_dead_letter(vd_ref from, vd_ref to, vd_ref name) {
  struct letter *letter = write_letter(from, to, "tell", name);
  letter->event.is_dropped = true;
  play(letter->event);
}

static void play_as(enum verb verb, const struct letter *letter, const vd_ref *result) {
  struct event event = letter->event;
  event.verb = verb;
  event.results = result;
  play(event);
}

void react(struct letter *letter) {
  play_as(VERB_REACT, letter, NULL);
}

void drop(struct letter *letter) {
  play_as(VERB_DROP, letter, NULL);
}

void done(vd_ref actor) {
  const struct protocol *class = unit->schema->protocols[table_find(&classes, actor.id)->number];
  play((struct event){.verb = VERB_DONE, .to = actor, .protocol = class});
}

void stop(vd_ref actor) {
  play((struct event){.verb = VERB_STOP, .to = actor});
}

void answer(vd_ref from, vd_ref to, vd_ref name) {
  struct letter *letter = emit(from, to, "ask", NOBODY);
  react(letter);
  play_as(VERB_REPLY, letter, &name);
  done(to);
  play_as(VERB_RESUME, letter, &name);
  done(from);
}

void tell(vd_ref from, vd_ref to, vd_ref name) {
  react(emit(from, to, "tell", name));
  done(to);
}

static const char *collect(bool in_full) {
  vd__text_clear(&found);
  for (struct finding *finding; (finding = vd__checker_take_finding(lane)); free(finding)) {
    const vd_report *report = &finding->report;
    if (in_full)
      vd__text_add(&found, report->text);
    else
      vd__text_printf(&found, "%s %s %s: %s\n", report->spec ? report->spec : "-", report->kind,
                      finding->blame ? finding->blame : "-", report->message);
  }
  return vd__text_string(&found);
}

const char *findings(void) {
  return collect(false);
}

const char *reports(void) {
  return collect(true);
}

vd_exit_status end(bool is_complete) {
  vd__check_finish(lane, (struct run_end){event_count, is_complete, VD_FOREVER});
  return vd__checker_verdict(checker);
}

void clear_stage(void) {
  vd__checker_free(checker);
  vd__unit_free(unit);
  vd__unit_free(declarations);
  vd__arena_free(&letters);
  vd__table_free(&classes);
  vd__text_free(&found);
}
