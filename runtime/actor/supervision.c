/* Failure, and the policies that answer it. */
#include "runtime/actor/supervision.h"

#include <xxhash.h>

#include "base/sized.h"
#include "runtime/actor/agenda.h"
#include "runtime/actor/ending.h"
#include "runtime/actor/names.h"
#include "runtime/actor/ties.h"
#include "runtime/actor/turn.h"
#include "runtime/cues.h"
#include "runtime/observe.h"

enum { USUAL_RESTARTS = 10, RETRY_PERIOD = VD_MILLISECONDS(10) };
#define USUAL_PERIOD VD_SECONDS(10)
#define USUAL_MAX_BACKOFF VD_SECONDS(30)

/* The failures so far, of one child or of all that restart together. */
struct record {
  uint32_t restarts; /* in the period */
  instant period_end;
  vd_duration backoff; /* the last */
  instant restart_due;
};

/* The children of one call of vd_supervise. Their parent's gate guards this and their charges. */
struct group {
  vd_policy policy;
  struct list members;
  bool is_current; /* so it lasts without members */
  struct record record;
};

struct charge {
  struct link link;
  struct group *group;
  struct actor *child;
  struct envelope *birth; /* to copy for each init; NULL if the policy never restarts */
  struct record record;
};

static struct charge *charge_of(const struct actor *actor) {
  return actor->agenda ? actor->agenda->charge : NULL;
}

static struct record *record_of(const vd_ctx *cx, struct charge *charge) {
  if (!charge->group->policy.one_for_all)
    return &charge->record;
  runtime_touch(cx->runtime, ASPECT_FAMILY, actor_ref(charge->child->parent), ACCESS_WRITE);
  return &charge->group->record;
}

static void free_if_unused(struct group *group) {
  if (!group->is_current && !group->members.first)
    free(group);
}

/* With the gate held. */
static void replace_group(struct ties *ties, struct group *group) {
  if (ties->group) {
    ties->group->is_current = false;
    free_if_unused(ties->group);
  }
  ties->group = group;
}

static bool is_valid(const vd_policy *policy, bool has_parent) {
  const bool escalates = policy->on_failure == VD_ESCALATE || policy->past_limit == VD_ESCALATE;
  return policy->on_failure <= VD_ESCALATE &&
         (policy->past_limit == VD_STOP || policy->past_limit == VD_ESCALATE) &&
         (has_parent || !escalates) && policy->period >= 0 && policy->backoff >= 0 &&
         policy->max_backoff >= 0;
}

static vd_policy with_defaults(vd_policy policy) {
  policy.max_restarts = policy.max_restarts ? policy.max_restarts : USUAL_RESTARTS;
  policy.period = policy.period ? policy.period : USUAL_PERIOD;
  policy.max_backoff =
      MAX(policy.max_backoff ? policy.max_backoff : USUAL_MAX_BACKOFF, policy.backoff);
  return policy;
}

static int supervise(vd_ctx *cx, const vd_policy *policy) {
  if (context_is_forked(cx))
    return VD_EFORKED;
  if (cx->actor->stage != STAGE_RUNNING)
    return VD_ECANCELED;
  if (policy && !is_valid(policy, !context_is_host(cx)))
    return VD_EINVAL;
  struct group *group = policy ? malloc(sizeof *group) : NULL;
  if (group)
    *group = (struct group){.policy = with_defaults(*policy), .is_current = true};
  spin_lock(&cx->actor->gate);
  const bool has_memory = (group || !policy) && ties_of(cx, cx->actor);
  if (has_memory)
    replace_group(cx->actor->ties, group);
  else
    free(group);
  spin_unlock(&cx->actor->gate);
  return has_memory ? 0 : VD_ENOMEM;
}

/* Member by member, since it has padding. */
static uint64_t digest(const vd_policy *policy) {
  if (!policy)
    return 0;
  const int64_t members[] = {policy->on_failure, policy->one_for_all, policy->max_restarts,
                             policy->period,     policy->past_limit,  policy->backoff,
                             policy->max_backoff};
  return (uint32_t)XXH3_64bits(members, sizeof members);
}

_Static_assert(sizeof(vd_policy) == offsetof(vd_policy, max_backoff) + sizeof(vd_duration),
               "a later field would lie in the padding of this version, unseen");

int vd_supervise_sized(vd_ctx *cx, const vd_policy *given, size_t size) {
  vd_policy copy;
  if (given && !copy_sized(&copy, sizeof copy, given, size))
    return VD_ECONFIG;
  const vd_policy *policy = given ? &copy : NULL;
  return (int)CUED(cx, supervise(cx, policy), CUE_SUPERVISE, .argument = digest(policy));
}

void vd__supervision_end(vd_ctx *cx) {
  spin_lock(&cx->actor->gate);
  replace_group(cx->actor->ties, NULL);
  spin_unlock(&cx->actor->gate);
}

int vd__charge_create(vd_ctx *cx, struct actor *child, const void *parameters) {
  const vd_protocol *protocol = child->implementation->protocol;
  if (!child->agenda)
    child->agenda = vd__agenda_create(cx, protocol);
  struct charge *charge = child->agenda ? heap_allocate(&cx->heap, sizeof *charge) : NULL;
  if (!charge)
    return VD_ENOMEM;
  *charge = (struct charge){.group = child->parent->ties->group, .child = child};
  child->agenda->charge = charge;
  return charge->group->policy.on_failure == VD_RESTART
             ? envelope_duplicate(&cx->heap, NO_LABEL, &protocol->parameters, parameters,
                                  &charge->birth)
             : 0;
}

void vd__charge_enrol(struct actor *child) {
  struct charge *charge = child->agenda->charge;
  list_append(&charge->group->members, &charge->link);
}

void vd__charge_resign(struct actor *child) {
  struct charge *charge = charge_of(child);
  if (charge) {
    list_remove(&charge->group->members, &charge->link);
    free_if_unused(charge->group);
  }
}

void vd__charge_free(vd_ctx *cx, struct actor *child) {
  struct charge *charge = child->agenda->charge;
  if (!charge)
    return;
  if (charge->birth)
    envelope_destroy(&cx->heap, &child->implementation->protocol->parameters, charge->birth);
  heap_free(&cx->heap, charge, size_class_of(sizeof *charge));
}

void vd__give_reason(vd_ctx *cx, vd_ref ref, const char *reason) {
  struct actor *actor = lock_living(cx->runtime, ref);
  if (!actor)
    return;
  give_reason(cx, actor, reason);
  spin_unlock(&actor->gate);
}

/* Fails an actor from any context. `reason` is copied. */
static void fail_actor(vd_ctx *cx, vd_ref ref, const char *reason) {
  context_flush(cx);
  vd__give_reason(cx, ref, reason);
  context_raise(cx, ref, SIGNAL_FAIL);
}

static int fail(vd_ctx *cx, const char *reason) {
  const int error = require_running_actor(cx);
  if (error)
    return error;
  actor_set_hold(cx->actor, HOLD_FAILURE, true);
  fail_actor(cx, actor_ref(cx->actor), reason ? reason : "");
  return 0;
}

int vd_fail(vd_ctx *cx, const char *reason) {
  return (int)CUED(cx, fail(cx, reason), CUE_FAIL, .name = reason);
}

/* False if the limit does not allow another. */
static bool plan_restart(const vd_policy *policy, struct record *record, instant now) {
  if (record->restarts == 0 || now >= record->period_end) {
    record->restarts = 0;
    record->period_end = instant_after(now, policy->period);
  }
  if (record->restarts == policy->max_restarts && policy->max_restarts != VD_UNLIMITED)
    return false;
  record->restarts++;
  const bool has_lasted = now >= instant_after(record->restart_due, policy->period);
  const vd_duration doubled = has_lasted ? 0 : instant_after(record->backoff, record->backoff);
  record->backoff = MAX(policy->backoff, MIN(doubled, policy->max_backoff));
  record->restart_due = instant_after(now, record->backoff);
  return true;
}

static void signal_siblings(vd_ctx *cx, const struct group *group, unsigned bits) {
  LIST_FOR_EACH (struct charge, sibling, &group->members, link)
    if (sibling->child != cx->actor)
      context_raise(cx, actor_ref(sibling->child), bits);
}

struct verdict {
  vd_directive directive;
  bool is_past_limit;
};

static struct verdict judge(vd_ctx *cx, struct charge *charge) {
  const vd_policy *policy = &charge->group->policy;
  const instant now = runtime_now(cx->runtime);
  spin_lock(&cx->actor->parent->gate);
  struct verdict verdict = {policy->on_failure, false};
  struct record *record = record_of(cx, charge);
  if (verdict.directive == VD_RESTART && !plan_restart(policy, record, now))
    verdict = (struct verdict){policy->past_limit, true};
  if (policy->one_for_all)
    signal_siblings(cx, charge->group,
                    verdict.directive == VD_RESTART ? SIGNAL_RESTART : STOP_REQUEST);
  spin_unlock(&cx->actor->parent->gate);
  return verdict;
}

/* Appends "/a/b failed: why". */
static void describe_failure(vd_ctx *cx, struct text *out) {
  struct actor *actor = cx->actor;
  vd__path_print(cx->runtime, out, actor_ref(actor));
  vd__text_add(out, " failed");
  spin_lock(&actor->gate);
  const char *reason = actor->ties ? actor->ties->failure : NULL;
  spin_unlock(&actor->gate);
  if (reason && *reason) {
    vd__text_add(out, ": ");
    vd__text_escape(out, reason, strlen(reason));
  }
}

static void announce(vd_ctx *cx, struct verdict verdict) {
  static const char *const outcomes[] = {[VD_STOP] = "stops",
                                         [VD_RESTART] = "restarts",
                                         [VD_ESCALATE] = "stops, and its parent fails"};
  struct reporter *reporter = cx->runtime->reporter;
  if (!reporter && verdict.directive != VD_ESCALATE)
    return;
  struct text failure = {0};
  struct text message = {0};
  describe_failure(cx, &failure);
  vd__text_printf(&message, "%s; it %s%s", vd__text_string(&failure),
                  verdict.is_past_limit ? "has restarted too often, so it " : "",
                  outcomes[verdict.directive]);
  if (reporter)
    vd__report_line(reporter, VD_REPORT_NOTICE, "failure", vd__text_string(&message));
  if (verdict.directive == VD_ESCALATE)
    fail_actor(cx, actor_ref(cx->actor->parent), vd__text_string(&failure));
  vd__text_free(&failure);
  vd__text_free(&message);
}

void vd__supervision_act(vd_ctx *cx, uint64_t signals) {
  struct charge *charge = charge_of(cx->actor);
  /* A stop, or a restart that a sibling began, is the answer to its own failure too. */
  const uint64_t answers = signals & (SIGNAL_STOP | SIGNAL_RESTART);
  struct verdict verdict = {answers == SIGNAL_RESTART ? VD_RESTART : VD_STOP, false};
  context_flush(cx);
  if (signals & SIGNAL_VIOLATION)
    vd__give_reason(cx, actor_ref(cx->actor), "it violated a spec");
  if (signals & OWN_FAILURE) {
    activity_add(&cx->activity, COUNTER_FAILURES);
    if (cx->observer_lane)
      vd__observe_failure(cx);
    if (charge && !answers)
      verdict = judge(cx, charge);
    announce(cx, verdict);
  }
  if (verdict.directive == VD_RESTART) {
    vd__ending_restart(cx);
  } else {
    actor_set_status(cx->actor, STATUS_STOPPING | STATUS_FAILED);
    vd__ending_stop(cx);
  }
}

/* What failed, or was found open at the restart, is the last incarnation's affair. */
static void forget_failure(struct actor *actor) {
  spin_lock(&actor->gate);
  actor_clear_status(actor, OWN_FAILURE);
  if (actor->ties) {
    free(actor->ties->failure);
    actor->ties->failure = NULL;
    actor->ties->incarnation++;
  }
  spin_unlock(&actor->gate);
}

void vd__supervision_revive(vd_ctx *cx) {
  struct actor *actor = cx->actor;
  const vd_class *implementation = actor->implementation;
  struct charge *charge = actor->agenda->charge;
  spin_lock(&actor->parent->gate);
  const instant due = record_of(cx, charge)->restart_due;
  actor_clear_status(actor, SIGNAL_RESTART); /* the coming init answers those so far */
  spin_unlock(&actor->parent->gate);
  const instant now = runtime_now(cx->runtime);
  vd__agenda_clear_alarm(actor->agenda);
  struct envelope *birth;
  if (now < due || envelope_duplicate(&cx->heap, NO_LABEL, &implementation->protocol->parameters,
                                      envelope_payload(charge->birth), &birth) != 0) {
    vd__agenda_ring_by(cx, now < due ? due : now + RETRY_PERIOD);
    return;
  }
  activity_add(&cx->activity, COUNTER_RESTARTS);
  if (cx->observer_lane)
    vd__observe_restart(cx, envelope_payload(birth));
  forget_failure(actor);
  actor->agenda->is_dating = false;
  vd__turn_of_init(cx, birth);
}
