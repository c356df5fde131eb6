/* Host threads as pseudo-actors, each of whose calls waits to be chosen.
 *
 * There is no thread of the driver's own. The first of the hosts that are waiting conducts: it lets
 * all other threads come to a stand, and takes a step. So hosted turns run on the first host. */
#include <sys/resource.h>
#include <unistd.h>
#include <xxhash.h>

#include "runtime/control/internal.h"
#include "runtime/control/threads.h"

enum { SHORTEST_DOZE = VD_MILLISECONDS(1), YIELDS_BEFORE_SLEEPING = 100, MOST_PARKED = 64 };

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
  struct list later = {0};
  while (driver->hosts.last != driver->hosts.first &&
         CONTAINER_OF(driver->hosts.last, struct host, link)->identity > host->identity) {
    struct link *link = driver->hosts.last;
    list_remove(&driver->hosts, link);
    list_append(&later, link);
  }
  list_append(&driver->hosts, &host->link);
  for (struct link *link; (link = later.last);) {
    list_remove(&later, link);
    list_append(&driver->hosts, link);
  }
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

/* It gives up the lock meanwhile, so it is false too if a host has come in. */
static bool others_stand_still(struct driver *driver, unsigned *attempts) {
  pid_t parked[MOST_PARKED];
  size_t count = 0;
  LIST_FOR_EACH (struct host, host, &driver->hosts, link)
    if (host->state != HOST_AWAY && count < MOST_PARKED)
      parked[count++] = host->thread;
  if (vd__thread_count() <= driver->own_threads + count)
    return true;
  const uint64_t arrivals = driver->arrivals;
  uv_mutex_unlock(&driver->lock);
  if (++*attempts < YIELDS_BEFORE_SLEEPING)
    sched_yield();
  else
    uv_sleep(1);
  const bool are_still = vd__threads_are_still((struct thread_set){parked, count});
  uv_mutex_lock(&driver->lock);
  return are_still && arrivals == driver->arrivals;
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
  driver->released_at = real_time();
  uv_cond_broadcast(&driver->changed);
}

/* A program that sleeps expects its actors to run meanwhile, and here they do not. */
static void look_for_doze(struct driver *driver) {
  struct rusage usage;
  if (real_time() - driver->released_at < SHORTEST_DOZE || plan_of(driver)->is_recorded ||
      driver->hosts.first != driver->hosts.last || getrusage(RUSAGE_THREAD, &usage) != 0)
    return;
  driver->board->outcome.has_dozed |= usage.ru_nvcsw > driver->sleeps && driver->agent_count > 1;
  driver->sleeps = usage.ru_nvcsw;
}

/* With the lock held. */
static void await_step(struct driver *driver, struct host *host, enum host_state state,
                       instant deadline) {
  look_for_doze(driver);
  vd__aliases_follow();
  host->state = state;
  host->deadline = deadline;
  host->woken_by = 0;
  driver->arrivals++;
  for (unsigned attempts = 0; host->state != HOST_AWAY;) {
    if (conductor(driver) != host) {
      uv_cond_wait(&driver->changed, &driver->lock);
    } else if (others_stand_still(driver, &attempts)) {
      struct host *chosen = vd__step_take(driver);
      if (chosen)
        release(driver, chosen);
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
  struct rusage usage;
  driver->sleeps = getrusage(RUSAGE_THREAD, &usage) == 0 ? usage.ru_nvcsw : 0;
  driver->released_at = real_time();
  create(driver, first_host_of(driver->runtime), 0)->thread = own_thread();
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

void vd__driver_attach(vd_ctx *attached, const char *name) {
  struct driver *driver = attached->runtime->driver;
  uv_mutex_lock(&driver->lock);
  (void)create(driver, attached, XXH3_64bits(name, strlen(name)));
  uv_mutex_unlock(&driver->lock);
  vd__driver_yield(attached);
}

void vd__driver_detach(vd_ctx *attached) {
  struct driver *driver = attached->runtime->driver;
  uv_mutex_lock(&driver->lock);
  find(driver, attached)->cx = NULL;
  uv_mutex_unlock(&driver->lock);
}
