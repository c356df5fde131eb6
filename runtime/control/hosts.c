/* Host threads as pseudo-actors, each of whose calls waits to be chosen.
 *
 * There is no thread of the driver's own. The first of the hosts that are waiting conducts: it lets
 * all other threads come to a stand, and takes a step. So hosted turns run on the first host. */
#include <unistd.h>
#include <xxhash.h>

#include "runtime/control/internal.h"
#include "runtime/control/threads.h"

enum { YIELDS_BEFORE_PAUSING = 100 };

static pid_t own_thread(void) {
  static _Thread_local pid_t known;
  return known ? known : (known = gettid());
}

static struct host *find(const struct driver *driver, const vd_ctx *cx) {
  LIST_FOR_EACH (struct host, host, &driver->hosts, link)
    if (host->cx == cx)
      return host;
  return NULL;
}

/* Threads that start together attach in any order, so the list does not keep that. */
static void enlist(struct driver *driver, struct host *host) {
  struct link *previous = driver->hosts.last;
  while (previous != driver->hosts.first &&
         CONTAINER_OF(previous, struct host, link)->identity > host->identity)
    previous = previous->previous;
  list_insert_after(&driver->hosts, previous, &host->link);
}

/* From malloc, since the host whose step it is may be using the arena. */
static struct host *create(struct driver *driver, vd_ctx *cx, uint64_t name) {
  uint64_t namesakes = 0;
  LIST_FOR_EACH (struct host, other, &driver->hosts, link)
    namesakes += other->name == name;
  struct host *host = malloc(sizeof *host);
  need_memory(driver, host);
  const uint64_t identity = mix(name, namesakes);
  *host = (struct host){
      .cx = cx,
      .name = name,
      .identity = identity,
      .resumption = {.kind = OFFER_HOST, .agent = driver->root, .chain = identity},
      .timeout = {.kind = OFFER_HOST_TIMEOUT, .agent = driver->root, .chain = identity},
  };
  cx->random_state = mix(driver->program_seed, identity);
  enlist(driver, host);
  return host;
}

static struct host *conductor(const struct driver *driver) {
  LIST_FOR_EACH (struct host, host, &driver->hosts, link)
    if (host->state != HOST_AWAY)
      return host;
  return NULL;
}

/* It gives up the lock meanwhile, so it is false too if a host has come in. The waiting hosts must
 * stand still as well, since a thread that is queued for the lock behind one of them looks blocked.
 */
static bool others_stand_still(struct driver *driver, unsigned *attempts) {
  size_t count = 0;
  LIST_FOR_EACH (struct host, host, &driver->hosts, link)
    count += host->state != HOST_AWAY;
  if (vd__thread_count() <= driver->own_threads + count)
    return true;
  const uint64_t arrivals = driver->arrivals;
  /* Not in a sleep, which another conductor could take for the program's. */
  const bool has_paused = ++*attempts >= YIELDS_BEFORE_PAUSING &&
                          uv_cond_timedwait(&driver->changed, &driver->lock, NAP) == UV_ETIMEDOUT;
  uv_mutex_unlock(&driver->lock);
  sched_yield();
  const enum stir stir = vd__threads_look();
  uv_mutex_lock(&driver->lock);
  if (stir == STIR_SLEEPING) {
    *attempts = YIELDS_BEFORE_PAUSING;
    if (has_paused)
      count_nap(&driver->board->outcome.sleep);
  }
  return stir == STIR_NONE && arrivals == driver->arrivals;
}

static void leave_to_hosts(struct driver *driver) {
  vd__doze_expect(driver);
  if (!conductor(driver) && !driver->runtime->is_manual)
    set_unattended_step(&driver->board->outcome.sleep, step_count(driver) + 1);
}

/* In a manual runtime, a host may look into any actor. */
static void release(struct driver *driver, struct host *host) {
  vd__driver_touch(driver, ASPECT_HOST_MEMORY, (vd_ref){0}, ACCESS_WRITE);
  vd__step_brush(driver, ASPECT_HOSTS, (vd_ref){0}, ACCESS_WRITE);
  if (driver->runtime->is_manual)
    vd__driver_touch(driver, ASPECT_EVERYTHING, (vd_ref){0}, ACCESS_WRITE);
  vd__step_learn(driver, &host->news);
  host->state = HOST_AWAY;
  host->step_count++;
  host->since = step_count(driver);
  leave_to_hosts(driver);
  uv_cond_broadcast(&driver->changed);
}

static void conduct(struct driver *driver) {
  vd__doze_weigh(driver);
  struct host *chosen = vd__step_take(driver);
  if (chosen || driver->last_lull == step_count(driver))
    vd__doze_review(driver);
  if (chosen)
    release(driver, chosen);
}

/* With the lock held. */
static void await_step(struct driver *driver, struct host *host, enum host_state state,
                       instant deadline) {
  set_unattended_step(&driver->board->outcome.sleep, 0);
  vd__aliases_follow();
  host->state = state;
  host->deadline = deadline;
  host->woken_by = 0;
  driver->arrivals++;
  for (unsigned attempts = 0; host->state != HOST_AWAY;) {
    if (conductor(driver) != host) {
      uv_cond_wait(&driver->changed, &driver->lock);
    } else if (others_stand_still(driver, &attempts)) {
      conduct(driver);
      attempts = 0;
    }
  }
}

/* A handler may use its host's context, and that is part of its turn. */
static void attend(const vd_ctx *cx, enum host_state state, instant deadline) {
  struct driver *driver = cx->runtime->driver;
  const pid_t self = own_thread();
  uv_mutex_lock(&driver->lock);
  struct host *host = find(driver, cx);
  if (!driver->board->outcome.is_in_turn) {
    if (!host || host->state != HOST_AWAY || (host == first_host(driver) && host->thread != self))
      give_up(driver, DOUBT_BEYOND_CONTROL,
              "an unattached thread uses the context of another; give it its own with vd_attach");
    host->thread = self;
    await_step(driver, host, state, deadline);
  }
  uv_mutex_unlock(&driver->lock);
}

void vd__hosts_init(struct driver *driver) {
  need_memory(driver,
              uv_mutex_init_recursive(&driver->lock) == 0 && uv_cond_init(&driver->changed) == 0);
  create(driver, first_host_of(driver->runtime), 0)->thread = own_thread();
  leave_to_hosts(driver);
}

/* In a manual runtime nothing happens until the host asks, so only its first call is a step. */
void vd__driver_yield(const vd_ctx *host) {
  if (!host->runtime->is_manual || !host->runtime->driver->step)
    attend(host, HOST_CALLING, NEVER);
}

bool vd__driver_await(vd_ctx *host, instant deadline) {
  if (waiter_is_done(host->waiter))
    return true;
  attend(host, HOST_WAITING, deadline);
  return !host->runtime->driver->has_timed_out;
}

/* Only a join that waits runs hosted turns, or those of a manual runtime. */
bool vd__driver_can_join(const struct driver *driver, instant deadline) {
  return !driver->runtime->is_manual && !driver->hosted.first && deadline > horizon(driver);
}

bool vd__driver_join(vd_ctx *host, vd_ref actor, instant deadline) {
  struct driver *driver = host->runtime->driver;
  const struct agent *agent = agent_of(driver, actor);
  if (!agent)
    return true;
  uv_mutex_lock(&driver->lock);
  struct host *joiner = find(driver, host);
  joiner->joined = agent;
  await_step(driver, joiner, HOST_WAITING, deadline);
  joiner->joined = NULL;
  uv_mutex_unlock(&driver->lock);
  if (agent->stopped_in)
    vd__step_learn(driver, &agent->last_words);
  else
    vd__driver_touch(driver, ASPECT_FATE, actor, ACCESS_READ);
  return agent->stopped_in != 0;
}

void vd__driver_notify(struct driver *driver, struct waiter *waiter) {
  waiter_set(waiter, true);
  uv_mutex_lock(&driver->lock);
  LIST_FOR_EACH (struct host, host, &driver->hosts, link) {
    if (host->cx && host->cx->waiter == waiter) {
      host->news = driver->agent->past;
      host->woken_by = step_count(driver);
    }
  }
  uv_mutex_unlock(&driver->lock);
}

void vd__driver_rest(vd_ctx *host, instant end) {
  vd__step_brush(host->runtime->driver, ASPECT_FINISHING, (vd_ref){0}, ACCESS_WRITE);
  attend(host, HOST_RESTING, end);
}

void vd__driver_poll(vd_ctx *host) {
  struct driver *driver = host->runtime->driver;
  attend(host, HOST_POLLING, NEVER);
  first_host(driver)->sent_by_poll = driver->root->past.own.count;
}

/* Nothing but the kernel's whim would tell the two apart. */
static void doubt_twins(struct driver *driver, const struct host *newest, const char *name) {
  LIST_FOR_EACH (struct host, other, &driver->hosts, link) {
    if (other != newest && other->name == newest->name && other->step_count == 0) {
      struct text reason = {0};
      vd__text_add(&reason, "two threads attach at once as ");
      vd__text_quote(&reason, name, strlen(name));
      vd__text_add(&reason, ", so no schedule can be repeated; give each a name of its own");
      vd__driver_doubt(driver, DOUBT_BEYOND_CONTROL, vd__text_string(&reason));
      vd__text_free(&reason);
    }
  }
}

void vd__driver_attach(vd_ctx *attached, const char *name) {
  struct driver *driver = attached->runtime->driver;
  uv_mutex_lock(&driver->lock);
  doubt_twins(driver, create(driver, attached, XXH3_64bits(name, strlen(name))), name);
  uv_mutex_unlock(&driver->lock);
  vd__driver_yield(attached);
}

void vd__driver_detach(vd_ctx *attached) {
  struct driver *driver = attached->runtime->driver;
  uv_mutex_lock(&driver->lock);
  find(driver, attached)->cx = NULL;
  uv_mutex_unlock(&driver->lock);
}
