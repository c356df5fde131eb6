/* The actor laws A1 to A7 of "Modeling Actor Systems Using Dynamic I/O Automata", for each member
 * of a monitored component. docs/monitoring.md says how each is read; exposure.c has its part. */
#include "monitor/check/lane.h"
#include "monitor/payload.h"

enum { FIRST_SWEEP = 64 };

static bool is_lawful(const struct member *member) {
  return member && member->component->lawful;
}

/* Stopped names are exempt, so they need not be remembered. */
static bool sweep(const struct roster *roster, struct member *member) {
  struct table living = {0};
  bool ok = true;
  TABLE_FOR_EACH (entry, &member->known)
    ok = ok &&
         (!roster_living(roster, (vd_ref){entry->key}) || vd__table_put(&living, entry->key, NULL));
  vd__table_free(&member->known);
  member->known = living;
  member->sweep_at = 2 * living.count;
  return ok;
}

struct lesson {
  struct checker_lane *lane;
  struct member *pupil;
};

static void learn(vd_ref name, const struct protocol *type, void *data) {
  (void)type;
  const struct lesson *lesson = data;
  struct member *pupil = lesson->pupil;
  if (table_find(&pupil->known, name.id))
    return;
  const bool is_crowded = pupil->known.count >= MAX(pupil->sweep_at, FIRST_SWEEP);
  if ((is_crowded && !sweep(&lesson->lane->checker->roster, pupil)) ||
      !vd__table_put(&pupil->known, name.id, NULL))
    give_up_for_memory(lesson->lane);
}

static void learn_all(struct checker_lane *lane, struct member *pupil, const struct fields *fields,
                      const void *payload) {
  if (fields && fields->has_names)
    vd__payload_each_name(fields, payload, learn, &(struct lesson){lane, pupil});
}

static void use(vd_ref name, const struct protocol *type, void *data) {
  (void)type;
  struct checker_lane *lane = data;
  const struct member *user = lane->actor;
  if (LIKELY(table_find(&user->known, name.id)) || vd_ref_equal(name, user->ref) ||
      !vd_ref_is_null(lane->unlearned))
    return;
  if (vd__lane_sight(lane, name).is_alive) {
    lane->unlearned = name;
    lane_add_lock(lane, user->component->lawful->boundary);
  }
}

static void use_all(struct checker_lane *lane, const struct fields *fields, const void *payload) {
  if (fields->has_names)
    vd__payload_each_name(fields, payload, use, lane);
}

/* A1, A3, A4, A6 and A7: an actor uses only itself, its children, and names that it was given or
 * looked up. A restart unlearns none, since its mail and its timers may hold them. */
static void follow_names(struct checker_lane *lane, const struct event *event) {
  const bool is_bound = is_lawful(lane->actor);
  if (event->verb == VERB_CREATE)
    learn_all(lane, lane->target, &event->protocol->parameters, event->arguments);
  if (!is_bound)
    return;
  switch (event->verb) {
  case VERB_CREATE:
    use_all(lane, &event->protocol->parameters, event->arguments);
    learn(event->to, event->protocol, &(struct lesson){lane, lane->actor});
    break;
  case VERB_EMIT:
    use(event->to, event->message->protocol, lane);
    use_all(lane, &event->message->parameters, event->arguments);
    break;
  case VERB_REPLY:
    use_all(lane, &event->message->results, event->results);
    break;
  case VERB_REACT:
    learn_all(lane, lane->actor, &event->message->parameters, event->arguments);
    break;
  case VERB_RESUME:
    learn_all(lane, lane->actor, event_result_fields(event), event->results);
    break;
  case VERB_PUBLISH:
    use(event->to, event->protocol, lane);
    break;
  case VERB_LOOKUP:
    if (!vd_ref_is_null(event->to))
      learn(event->to, event->protocol, &(struct lesson){lane, lane->actor});
    break;
  default:
    break;
  }
}

/* A6: one turn at a time. */
static const struct breach *follow_turn(struct member *member, enum verb verb) {
  static const struct breach overlap = {FAILURE_TURN, "began a turn in the middle of another"};
  const bool was_in_turn = member->is_in_turn;
  member->is_in_turn = verb != VERB_DONE;
  return was_in_turn && verb != VERB_DONE ? &overlap : NULL;
}

/* A2 and A5: whatever is in its interface enters the buffer, in any state. */
static const struct breach *follow_arrival(struct member *member, const struct event *event) {
  static const struct breach foreign = {FAILURE_INTERFACE,
                                        "was sent a message that its class does not take"};
  const struct protocol *wanted = event->message->protocol;
  event->passage->is_buffered = !event->is_dropped;
  member->arrived += !event->is_dropped;
  return member->protocol == wanted || vd__protocol_is(member->protocol, wanted) ? NULL : &foreign;
}

/* A4 and A6: it takes only what is in its buffer, and that once. */
static const struct breach *follow_departure(struct member *member, const struct event *event) {
  static const struct breach absent = {FAILURE_BUFFER,
                                       "took a message that was not in its mailbox"};
  if (!event->passage->is_buffered)
    return &absent;
  event->passage->is_buffered = false;
  member->departed++;
  return NULL;
}

/* A5: nothing leaves the buffer unseen. */
static const struct breach *follow_stop(const struct member *member) {
  static const struct breach lost = {FAILURE_BUFFER,
                                     "stopped with a message neither taken nor dropped"};
  return member->arrived == member->departed ? NULL : &lost;
}

static const struct breach *follow_mailbox(struct member *member, const struct event *event) {
  switch (event->verb) {
  case VERB_EMIT:
    return follow_arrival(member, event);
  case VERB_REACT: {
    const struct breach *overlap = follow_turn(member, event->verb);
    const struct breach *absent = follow_departure(member, event);
    return absent ? absent : overlap;
  }
  case VERB_DROP:
    return follow_departure(member, event);
  case VERB_RESUME:
  case VERB_NOTICE:
  case VERB_RESTART:
  case VERB_DONE:
    return follow_turn(member, event->verb);
  case VERB_STOP:
    return follow_stop(member);
  default:
    return NULL;
  }
}

/* The living member whose mailbox or turns the event is about, or NULL. */
static struct member *receiver(const struct checker_lane *lane) {
  return lane->event->verb == VERB_RESUME ? lane->actor : lane->living_target;
}

void vd__laws_prepare(struct checker_lane *lane) {
  lane->unlearned = (vd_ref){0};
  follow_names(lane, lane->event);
  struct member *member = receiver(lane);
  const struct component *lawful = member ? member->component->lawful : NULL;
  lane->breach = lawful ? follow_mailbox(member, lane->event) : NULL;
  if (lane->breach)
    lane_add_lock(lane, lawful->boundary);
}

void vd__report_law(struct checker_lane *lane, const struct component *component,
                    enum failure_kind kind, enum blame blame, struct text *message) {
  lane_turn_to(lane, component->lawgiver);
  lane->witness.slice = NULL;
  lane->scope = component->boundary;
  vd__add_failure(lane, &(struct failure){.kind = kind,
                                          .blame = blame,
                                          .span = component->lawgiver->span,
                                          .message = vd__text_string(message),
                                          .values = ""});
  vd__text_free(message);
}

static NOINLINE void report_breach(struct checker_lane *lane, const struct member *member,
                                   const struct breach *breach) {
  const struct component *component = member->component->lawful;
  const bool came_from_outside =
      lane->event->verb == VERB_EMIT && component->depth > lane->crossing.shared_depth;
  struct text message = {0};
  vd__member_print_path(&message, member);
  vd__text_printf(&message, " %s", breach->deed);
  vd__report_law(lane, component, breach->kind,
                 came_from_outside ? BLAME_ENVIRONMENT : BLAME_COMPONENT, &message);
}

static NOINLINE void report_unlearned(struct checker_lane *lane) {
  struct text message = {0};
  vd__member_print_path(&message, lane->actor);
  vd__text_add(&message, " used the name of ");
  lane->witness.namer->print(lane->witness.namer, &message, lane->unlearned);
  vd__text_add(&message, ", which it was never given");
  vd__report_law(lane, lane->actor->component->lawful, FAILURE_UNLEARNED, BLAME_COMPONENT,
                 &message);
}

void vd__laws_check(struct checker_lane *lane) {
  vd__exposure_check(lane);
  if (UNLIKELY(!vd_ref_is_null(lane->unlearned)))
    report_unlearned(lane);
  if (UNLIKELY(lane->breach))
    report_breach(lane, receiver(lane), lane->breach);
}

/* A3 and A7. Only a trace can show this, and that is checked on one thread. */
void vd__laws_report_stale_child(struct checker_lane *lane) {
  static const struct breach stale = {FAILURE_FRESH, "created an actor whose name is not fresh"};
  if (is_lawful(lane->actor))
    report_breach(lane, lane->actor, &stale);
}
