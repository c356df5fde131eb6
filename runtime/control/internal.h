/* What the driver's own files share. One thread at a time uses all of it but the hosts, and none of
 * it is freed, since the process is there for one run. */
#ifndef RUNTIME_CONTROL_INTERNAL_H
#define RUNTIME_CONTROL_INTERNAL_H

#include "base/arena.h"
#include "base/random.h"
#include "monitor/observer.h"
#include "runtime/actor/agenda.h"
#include "runtime/control/board.h"
#include "runtime/control/past.h"
#include "runtime/mutate/mutate.h"

enum offer_kind {
  OFFER_PARCEL,
  OFFER_TASK, /* an actor goes on with what it has already: its init, or mail that waited */
  OFFER_ALARM,
  OFFER_HOST,
  OFFER_HOST_TIMEOUT,
  OFFER_LULL,
  OFFER_EARLY_ALARM, /* these two are faults */
  OFFER_FAILURE,
};

/* Whatever may happen embeds one. */
struct offer {
  struct link link; /* while `option.since` is not 0 */
  enum offer_kind kind;
  struct agent *agent;
  uint64_t chain; /* the offers that have one priority */
  size_t place;   /* in the chooser's ranking */
  struct option option;
};

static inline bool offer_is_fault(const struct offer *offer) {
  return offer->kind == OFFER_EARLY_ALARM || offer->kind == OFFER_FAILURE;
}

static inline bool offer_is_for_actor(const struct offer *offer) {
  return offer->kind != OFFER_HOST && offer->kind != OFFER_HOST_TIMEOUT &&
         offer->kind != OFFER_LULL;
}

/* How a parcel reaches its actor. Each way keeps causal order, and waits for earlier signals. */
enum route {
  ROUTE_MAIL,
  ROUTE_RESUMPTION, /* the outcome of a held call, which passes the mail */
  ROUTE_SIGNAL,
  ROUTE_WORK, /* blocking work, which keeps no order */
  ROUTE_COUNT
};

/* Something that is on its way to an actor. */
struct parcel {
  struct offer offer;
  struct channel *channel;
  struct parcel *next; /* in that */
  struct link in_sender;
  struct agent *sender;
  struct past past; /* whose own mark ends with this parcel */
  union {
    struct envelope *envelope;
    unsigned signals;
    struct job *job;
  };
};

/* The parcels from one sender to one target by one route. */
struct channel {
  struct link in_target;  /* while it has any */
  struct link in_pending; /* while `is_pending` */
  uint64_t place;         /* grows along the first of those lists */
  bool is_pending;
  enum route route;
  bool is_aside; /* it is for the end of one piece of work, which nothing has to wait for */
  uint64_t identity;
  uint64_t count; /* so far */
  struct parcel *first;
  struct parcel *last;
};

/* A step of an actor's, and the parcel that it took, if any. */
struct rival {
  step_number step;
  const struct parcel *parcel;
};

/* An actor. The root stands for the hosts, which may order their calls by means of their own. */
struct agent {
  struct actor *actor; /* whose slot is never used again */
  vd_ref ref;
  uint32_t index;
  uint64_t identity; /* follows from its parent's history, and so is the same in any schedule */
  uint64_t child_count;
  struct link among_living;
  struct link among_hosted;
  struct link among_stale;

  bool is_born;
  bool is_runnable; /* the driver owns its task */
  bool is_hosted;
  bool is_limited;     /* a send to it may be refused */
  bool minds_arrivals; /* so that to let mail in and to take it are separate steps */
  bool is_stale;       /* its offers are to be reviewed */

  step_number stopped_in; /* or 0 */
  struct past last_words; /* its past by then */
  struct past past;
  uint64_t history; /* a hash of its causal past */
  uint64_t random_state;
  vd_promise promise;

  struct list channels;
  struct list pending;              /* those whose first is not on offer, in the same order */
  unsigned open_routes;             /* a bit for each that it accepted when it was last reviewed */
  struct list undelivered;          /* what it sent, oldest first */
  struct rival rivals[ROUTE_COUNT]; /* its last step at which it was open to each */
  uint64_t step_count;
  uint64_t task_count;
  uint64_t alarm_count;
  struct offer task;
  struct offer alarm;
  struct offer early_alarm;
  struct offer failure;
};

enum host_state {
  HOST_AWAY, /* in its step, or blocked by means of its own */
  HOST_CALLING,
  HOST_WAITING,
  HOST_POLLING,
  HOST_RESTING,
};

struct host {
  struct link link;
  const vd_ctx *cx; /* NULL once it has detached */
  uint64_t name;    /* a hash */
  uint64_t identity;
  uint64_t step_count;
  pid_t thread; /* that made its last call */
  enum host_state state;
  instant deadline;           /* while it waits or rests */
  step_number since;          /* when it last took a step */
  step_number woken_by;       /* or 0 */
  struct past news;           /* from whoever woke it */
  uint64_t sent_by_poll;      /* how much the hosts had sent when it last polled */
  const struct agent *joined; /* whose stop it waits for, or NULL */
  struct offer resumption;
  struct offer timeout;
};

/* Whether it is in a call that runs hosted turns, and may have a deadline. */
static inline bool host_is_idle(const struct host *host) {
  return host->state == HOST_WAITING || host->state == HOST_POLLING || host->state == HOST_RESTING;
}

/* The hosts' sleep since the last lull. */
struct doze {
  instant horizon; /* as it was then: what is due by that goes off in some schedule anyway */
  instant end;     /* what the time would be if it had counted, or 0 */
  uint64_t sent;   /* by the hosts, until then */
};

struct resource {
  struct past past;
  ARRAY(struct past) unread; /* of those who changed it, and not yet part of that */
  uint64_t history;
  step_number last_step; /* that touched it, and how: */
  enum access_mode mode;
  uint32_t place; /* among the board's accesses */
  bool is_causal;
  struct resource *next_touched;
};

struct rank {
  uint64_t priority;
  struct offer *offer;
};

/* How far the plan has been followed. */
struct chooser {
  ARRAY(struct rank) ranking; /* a heap of the offers but for faults, if the policy is random */
  step_number prefix_taken;
  uint32_t sleeper_count;
  uint64_t random_state;
  step_number demotion_steps[MOST_DEMOTIONS];
  uint64_t demoted[MOST_DEMOTIONS]; /* chains, the lowest first */
};

struct driver {
  struct board *board;
  struct runtime *runtime;
  struct arena arena;
  struct onlooker onlooker;
  vd_report_callback *report; /* the program's, or NULL */
  void *report_data;
  uint64_t program_seed;
  bool has_low_limits;

  struct agent *root;
  uint32_t agent_count;
  struct table agents; /* by reference */
  struct list living;
  struct list hosted;
  struct list stale;
  struct table channels;
  struct table resources;
  ARRAY(struct mark) scratch;

  /* Each in the order that they arose. */
  struct list offers;
  struct list faults;
  size_t offer_count;
  size_t fault_count;
  uint32_t faults_taken;
  struct chooser chooser;

  /* The step in hand. */
  struct step *step;
  struct agent *agent;
  const struct parcel *work; /* that it has done, while the end of that is being posted */
  struct resource *touched;
  bool has_timed_out; /* it is a host's, whose wait has */
  uint64_t world;     /* a hash of all steps so far, in any order */

  /* The run's time, which an actor's own is at most the slack ahead of. */
  instant epoch;
  instant latest;         /* of those */
  step_number epoch_step; /* after which it was reached */
  uint64_t lull_count;
  step_number last_lull;
  struct offer lull;

  /* The lock guards the hosts, and is held while a step is chosen or an actor takes one. */
  uv_mutex_t lock;
  uv_cond_t changed;
  struct list hosts; /* the first, and then by identity */
  uint64_t arrivals;
  size_t own_threads; /* the recorder's */
  struct doze doze;
};

static inline const struct plan *plan_of(const struct driver *driver) {
  return &driver->board->plan;
}

static inline step_number step_count(const struct driver *driver) {
  return driver->board->outcome.step_count;
}

/* NULL if no actor ever had it. */
static inline struct agent *agent_of(const struct driver *driver, vd_ref ref) {
  return table_get(&driver->agents, ref.id);
}

static inline bool agent_is_open(const struct agent *agent) {
  return status_is_open(actor_status(agent->actor), agent->ref);
}

static inline bool agent_is_alive(const struct agent *agent) {
  return status_is_of(actor_status(agent->actor), agent->ref);
}

static inline void agent_review_soon(struct driver *driver, struct agent *agent) {
  driver->board->outcome.sleep.has_work = true;
  if (agent->is_stale)
    return;
  agent->is_stale = true;
  list_append(&driver->stale, &agent->among_stale);
}

/* Whatever is due by then may happen now. */
static inline instant horizon(const struct driver *driver) {
  return instant_after(driver->epoch,
                       driver->runtime->is_manual ? 0 : plan_of(driver)->rules.slack);
}

static inline struct host *first_host(const struct driver *driver) {
  return CONTAINER_OF(driver->hosts.first, struct host, link);
}

/* driver.c */

/* Each keeps only the run's first. A finding that is not allowed ends an unrecorded run. */
void vd__driver_doubt(struct driver *driver, enum doubt doubt, const char *reason);
void vd__driver_find(struct driver *driver, enum finding_kind kind, const vd_report *report);

/* Ends the process in mid-run. */
_Noreturn void vd__driver_quit(struct driver *driver);

static inline _Noreturn void give_up(struct driver *driver, enum doubt doubt, const char *reason) {
  vd__driver_doubt(driver, doubt, reason);
  vd__driver_quit(driver);
}

static inline void need_memory(struct driver *driver, bool has_memory) {
  if (UNLIKELY(!has_memory))
    give_up(driver, DOUBT_BEYOND_CONTROL, "the driver ran out of memory");
}

/* Zeroed. */
static inline void *driver_allocate(struct driver *driver, size_t size) {
  void *memory = vd__arena_allocate(&driver->arena, size);
  need_memory(driver, memory);
  return memory;
}

/* events.c */

void vd__onlooker_init(struct onlooker *onlooker);
struct agent *vd__agent_create(struct driver *driver, struct actor *actor, uint64_t identity);

/* Says on the board whose step it is, in case it crashes. `message` may be NULL. */
void vd__name_turn(struct driver *driver, const char *message);

/* Comes with the setting of STATUS_STOPPING, which frees an actor's names. */
void vd__touch_names(struct driver *driver, const struct agent *agent);

/* journal.c */

/* Takes the offer off its list. */
void vd__step_begin(struct driver *driver, struct offer *offer);

/* Does nothing if no step is in hand. */
void vd__step_end(struct driver *driver);

/* The step's agent comes to know `past`. */
void vd__step_learn(struct driver *driver, const struct past *past);

/* Logs that the step in hand has made `option` impossible. */
void vd__step_forgo(struct driver *driver, struct option option);

/* As vd__driver_touch, for a use that tells the program nothing. */
void vd__step_brush(struct driver *driver, enum aspect aspect, vd_ref subject,
                    enum access_mode mode);

/* post.c */

/* Keeps the target's `pending`. */
void vd__channel_set_pending(struct agent *target, struct channel *channel, bool is_pending);

/* Logs as forgone each parcel that waits for its target, as if the run ended here. */
void vd__parcels_forgo_waiting(struct driver *driver);

/* Whether the agent can take a parcel by that route now, and whether none must go before this. */
bool vd__agent_accepts(const struct agent *agent, enum route route);
bool vd__parcel_is_next(const struct driver *driver, const struct parcel *parcel);

/* The step that `parcel` might have gone ahead of, or 0. */
step_number vd__parcel_rival(const struct parcel *parcel);

/* For a parcel that is next, with its target as the context's actor: hands it over. */
void vd__parcel_deliver(vd_ctx *cx, struct parcel *parcel);

/* offers.c */

/* Brings the lists up to date, after a step. */
void vd__offers_review(struct driver *driver);

/* Takes one off its list, if it is on one. The second also logs it as forgone. */
void vd__offer_remove(struct driver *driver, struct offer *offer);
void vd__offer_withdraw(struct driver *driver, struct offer *offer);

/* When the agent's alarm is due, or NEVER. */
instant vd__agent_due(const struct agent *agent);

/* policy.c */

void vd__chooser_init(struct driver *driver);
struct offer *vd__choose(struct driver *driver);

/* For each offer that is no fault, as it comes and goes. */
void vd__chooser_add(struct driver *driver, struct offer *offer);
void vd__chooser_remove(struct driver *driver, const struct offer *offer);

/* Follows each step. */
void vd__sleepers_review(struct driver *driver);

/* steps.c */

/* Chooses a step and takes it, or begins it and returns the host that is to go on with it. */
struct host *vd__step_take(struct driver *driver);

/* Lets in all that is held for the agent, which has to put it off. */
void vd__agent_defer_mail(struct driver *driver, struct agent *agent);

/* lull.c */

/* Returns a host that was waiting for it, or NULL. */
struct host *vd__lull_take(struct driver *driver);

/* Between steps: moves the clock on a little if there has long been no lull. */
void vd__clock_drift(struct driver *driver);

/* doze.c */

/* Before each step: takes in the naps that have been counted. */
void vd__doze_weigh(struct driver *driver);

/* Once a host's step or a lull has been chosen: doubts the run if a sleep has outlasted a timer. */
void vd__doze_review(struct driver *driver);

/* Before a host goes on, and perhaps sleeps. */
void vd__doze_expect(struct driver *driver);

/* hosts.c */

void vd__hosts_init(struct driver *driver);

#endif
