/* The tree of actors, and what each is doing or waiting for.
 *
 * An actor's agenda is its owner's. So the dump becomes the owner of each idle actor for a moment,
 * as a sender would. Of one that is not idle it tells only what anyone may read. */
#include <inttypes.h>

#include "runtime/actor/agenda.h"
#include "runtime/actor/names.h"
#include "runtime/actor/stuck.h"
#include "runtime/actor/ties.h"
#include "runtime/cues.h"
#include "runtime/host/attach.h"
#include "runtime/operations/metrics.h"

enum { MOST_INDENTS = 16, MOST_CALLS_SHOWN = 8 };

struct visit {
  vd_ref ref;
  size_t depth;
};

struct dump {
  vd_ctx *cx;
  struct text out;
  struct text facts; /* about one actor, with commas between them */
  ARRAY(struct visit) stack;
};

static struct text *next_fact(struct dump *dump) {
  vd__text_add(&dump->facts, dump->facts.length > 0 ? ", " : "");
  return &dump->facts;
}

static void describe_calls(struct dump *dump, const struct list *calls, const char *verb) {
  size_t count = 0;
  LIST_FOR_EACH (struct call, call, calls, link) {
    if (++count > MOST_CALLS_SHOWN)
      continue;
    vd__text_printf(next_fact(dump), "%s ", verb);
    vd__path_print(dump->cx->runtime, &dump->facts, call->callee);
    vd__text_printf(&dump->facts, ".%s", call->envelope.message->name);
  }
  if (count > MOST_CALLS_SHOWN)
    vd__text_printf(&dump->facts, " and %zu more", count - MOST_CALLS_SHOWN);
}

static void describe_agenda(struct dump *dump, const struct agenda *agenda) {
  describe_calls(dump, &agenda->held_calls, "held by its call to");
  describe_calls(dump, &agenda->asks, "asking");
  if (agenda->jobs.first)
    vd__text_add(next_fact(dump), "waiting for blocking work");
  if (agenda->promises.count > 0)
    vd__text_printf(next_fact(dump), "%zu unanswered", agenda->promises.count);
  vd__describe_disabled(&dump->facts, agenda);
}

static void describe_idle(struct dump *dump, const struct actor *actor) {
  static const char *const stages[] = {
      [STAGE_UNWINDING] = "restarting once its children and work have ended",
      [STAGE_DORMANT] = "waiting to restart",
      [STAGE_CLOSED] = "stopping once its children and work have ended",
      [STAGE_ENDED] = "stopping once its handles have closed",
  };
  if (stages[actor->stage])
    vd__text_add(next_fact(dump), stages[actor->stage]);
  if (actor->holds & HOLD_SUSPENSION)
    vd__text_add(next_fact(dump), "waiting for I/O");
  if (actor->agenda)
    describe_agenda(dump, actor->agenda);
  if (dump->facts.length == 0)
    vd__text_add(&dump->facts, "idle");
}

static void describe_occupied(struct dump *dump, const struct actor *actor) {
  const struct runtime *runtime = dump->cx->runtime;
  for (size_t i = 0; i < runner_count(runtime); i++) {
    const struct activity *activity = &runtime->contexts[i].activity;
    if (activity_actor(activity) == actor && activity_message(activity)) {
      vd__text_printf(&dump->facts, "running %s", activity_message(activity)->name);
      return;
    }
  }
  vd__text_add(&dump->facts, "ready to run");
}

static void describe(struct dump *dump, vd_ref ref) {
  struct runtime *runtime = dump->cx->runtime;
  struct actor *actor = directory_slot(&runtime->directory, ref_slot(ref));
  if (actor_status(actor) & STATUS_PAUSED) {
    vd__text_add(&dump->facts, "paused by ");
    vd__path_print(runtime, &dump->facts, pause_target(actor));
  } else if (mailbox_try_wake(&actor->mailbox)) {
    if (status_is_of(actor_status(actor), ref) && actor->stage != STAGE_VACANT)
      describe_idle(dump, actor);
    if (!actor_try_idle(actor, ALL_SIGNALS))
      context_schedule(dump->cx, actor);
  } else {
    describe_occupied(dump, actor);
  }
}

static void write_line(struct dump *dump, struct visit visit) {
  vd_actor_info info;
  if (!vd__inspect(dump->cx->runtime, visit.ref, &info))
    return;
  vd__text_clear(&dump->facts);
  describe(dump, visit.ref);
  if (info.waiting > 0)
    vd__text_printf(next_fact(dump), "%" PRIu64 " waiting%s", info.waiting,
                    info.is_overloaded ? ", overloaded" : "");
  vd__text_printf(&dump->out, "%*s", 2 * (int)MIN(visit.depth, MOST_INDENTS), "");
  vd__path_print(dump->cx->runtime, &dump->out, visit.ref);
  vd__text_printf(&dump->out, " (%s): %s\n", info.class_name, vd__text_string(&dump->facts));
  dump->out.failed |= dump->facts.failed;
}

static void push_children(struct dump *dump, struct visit visit) {
  struct actor *actor = lock_living(dump->cx->runtime, visit.ref);
  if (!actor)
    return;
  for (struct link *link = actor->ties ? actor->ties->children.last : NULL; link;
       link = link->previous) {
    const vd_ref child = actor_ref(CONTAINER_OF(link, struct actor, sibling));
    dump->out.failed |= !ARRAY_PUSH(&dump->stack, (struct visit){child, visit.depth + 1});
  }
  spin_unlock(&actor->gate);
}

static void write_hosts(struct text *out, struct runtime *runtime) {
  vd__text_add(out, "/ (the host");
  uv_mutex_lock(&runtime->setup_lock);
  LIST_FOR_EACH (struct attachment, attachment, &runtime->attachments, link) {
    if (attachment->name) {
      vd__text_add(out, ", thread ");
      vd__text_quote(out, attachment->name, strlen(attachment->name));
    }
  }
  uv_mutex_unlock(&runtime->setup_lock);
  vd__text_add(out, ")\n");
}

static int print_tree(vd_ctx *cx, char **text) {
  context_flush(cx);
  runtime_touch(cx->runtime, ASPECT_EVERYTHING, (vd_ref){0}, ACCESS_WRITE);
  struct dump dump = {.cx = cx};
  write_hosts(&dump.out, cx->runtime);
  push_children(&dump, (struct visit){REF_HOST, 0});
  while (dump.stack.count > 0 && !dump.out.failed) {
    const struct visit visit = dump.stack.items[--dump.stack.count];
    write_line(&dump, visit);
    push_children(&dump, visit);
  }
  free(dump.stack.items);
  vd__text_free(&dump.facts);
  *text = vd__text_release(&dump.out);
  return *text ? 0 : VD_ENOMEM;
}

int vd_dump(vd_ctx *cx, char **text) {
  return cued_text(cx, CUE_DUMP, print_tree, text);
}
