/* Watches a program's runs, and ends them and all that they have started. */
#include "tools/explore/pool.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"
#include "base/clock.h"
#include "tools/explore/nursery.h"
#include "tools/interruption.h"
#include "tools/resident.h"

enum { WATCH_PERIOD_MS = 20, KEPT_OUTPUT = 8192, NONE = -1 };

enum slot_state { SLOT_VACANT, SLOT_RUNNING, SLOT_ENDED };

struct slot {
  struct run run;
  enum slot_state state;
  struct nursery nursery;
  uint64_t serial; /* of its run */
  uint64_t pulse;
  instant start;
  instant last_pulse;
  instant last_weighing;
  struct ending ending;
};

struct pool {
  struct pool *older; /* among those that are open */
  struct pool_options options;
  int output[2]; /* a pipe, if that is wanted */
  instant deadline;
  bool is_interruptible;
  uint64_t started;
  size_t busy;
  struct pollfd *watched; /* each slot's line, and then the pipe */
  struct slot slots[];
};

/* For the handler of signals. */
static struct pool *volatile newest_pool;

/* Or 0, if it has not begun. Relaxed: see struct outcome. */
static pid_t process_of(const struct slot *slot) {
  return atomic_load_explicit(&slot->nursery.board->outcome.process, memory_order_relaxed);
}

static void kill_run(const struct slot *slot) {
  const pid_t run = process_of(slot);
  if (run > 0)
    (void)kill(-run, SIGKILL);
}

/* Its nursery then ends. */
static void hang_up(struct slot *slot) {
  if (slot->state == SLOT_RUNNING)
    kill_run(slot);
  if (slot->nursery.leader && slot->nursery.line != NONE)
    (void)close(slot->nursery.line);
  slot->nursery.line = NONE;
}

/* Ends the groups of the slots that have hung up. A script gets a moment to tidy up. */
static void dismiss(struct pool *pool) {
  enum { GRACE_MS = 1000 };
  int waited = 0;
  for (struct slot *slot = pool->slots; slot < pool->slots + pool->options.size; slot++) {
    const pid_t leader = slot->nursery.leader;
    if (!leader || slot->nursery.line != NONE)
      continue;
    for (; waited < GRACE_MS && !child_has_ended(leader); waited++)
      (void)poll(NULL, 0, 1);
    (void)kill(-leader, SIGKILL);
    slot->nursery.leader = 0;
    (void)waitpid(leader, NULL, 0);
  }
}

/* Safe in a signal's handler. */
static void end_processes(struct pool *pool) {
  for (size_t i = 0; i < pool->options.size; i++)
    hang_up(&pool->slots[i]);
  dismiss(pool);
}

static void end_all(void) {
  for (struct pool *pool = newest_pool; pool; pool = pool->older)
    end_processes(pool);
}

struct pool *pool_open(struct pool_options options) {
  struct pool *pool = calloc(1, sizeof *pool + options.size * sizeof *pool->slots);
  if (!pool)
    return NULL;
  *pool = (struct pool){.older = newest_pool,
                        .options = options,
                        .output = {NONE, NONE},
                        .deadline = NEVER,
                        .watched = calloc(options.size + 1, sizeof *pool->watched)};
  atomic_signal_fence(memory_order_release); /* for end_all */
  newest_pool = pool;
  tidy_before_dying(end_all);
  if (pool->watched && (!options.output || pipe2(pool->output, O_CLOEXEC) == 0))
    return pool;
  pool_close(pool);
  return NULL;
}

void pool_close(struct pool *pool) {
  if (!pool)
    return;
  end_processes(pool);
  struct pool *volatile *place = &newest_pool;
  while (*place != pool)
    place = &(*place)->older;
  *place = pool->older;
  for (size_t i = 0; i < pool->options.size; i++)
    nursery_drop_board(&pool->slots[i].nursery);
  for (size_t i = 0; i < 2 && pool->output[i] != NONE; i++)
    (void)close(pool->output[i]);
  free(pool->watched);
  free(pool);
}

/* Relaxed, both: see struct board. */
bool pool_finish_scripts(struct pool *pool) {
  struct slot *const end = pool->slots + pool->options.size;
  for (struct slot *slot = pool->slots; slot < end; slot++)
    if (slot->nursery.leader &&
        slot->nursery.leader !=
            atomic_load_explicit(&slot->nursery.board->nursery, memory_order_relaxed))
      hang_up(slot);
  dismiss(pool);
  for (const struct slot *slot = pool->slots; slot < end; slot++)
    if (slot->nursery.board &&
        atomic_load_explicit(&slot->nursery.board->has_latecomer, memory_order_relaxed))
      return true;
  return false;
}

void pool_set_allowance(struct pool *pool, struct run_allowance allowance) {
  pool->options.allowance = allowance;
}

void pool_set_deadline(struct pool *pool, instant deadline) {
  pool->deadline = deadline;
}

void pool_set_interruptible(struct pool *pool, bool is_interruptible) {
  pool->is_interruptible = is_interruptible;
}

size_t pool_busy(const struct pool *pool) {
  return pool->busy;
}

bool pool_is_full(const struct pool *pool) {
  return pool->busy == pool->options.size;
}

struct run *pool_prepare(struct pool *pool, struct text *error) {
  struct slot *slot = pool->slots;
  while (slot->state != SLOT_VACANT)
    slot++;
  const struct nursery_order order = {pool->options.command, pool->options.spec, pool->output[1],
                                      pool->options.allowance.patience, pool->is_interruptible};
  if (!nursery_start(&slot->nursery, &order, error))
    return NULL;
  slot->run.board = slot->nursery.board;
  return &slot->run;
}

/* If the nursery has gone, pool_await finds that out. */
void pool_start(struct pool *pool, struct run *run) {
  struct slot *slot = CONTAINER_OF(run, struct slot, run);
  memset(&run->board->outcome, 0, sizeof run->board->outcome);
  slot->state = SLOT_RUNNING;
  slot->serial = pool->started++;
  slot->start = slot->last_pulse = slot->last_weighing = real_time();
  slot->ending = (struct ending){.allowance = pool->options.allowance};
  pool->busy++;
  if (slot->nursery.has_greeted) {
    (void)send(slot->nursery.line, "", 1, MSG_NOSIGNAL);
    return;
  }
  /* An interruption came while the program started, so the run is as one that was killed. */
  slot->state = SLOT_ENDED;
  slot->ending.blow = BLOW_OVERDUE;
  slot->ending.wait_status = W_EXITCODE(0, SIGKILL);
}

/* A limit inside the program would make its allocations fail, and what followed would be taken for
 * a finding. */
static bool is_too_large(struct slot *slot, instant now) {
  if (now - slot->last_weighing < VD_MILLISECONDS(WATCH_PERIOD_MS))
    return false;
  slot->last_weighing = now;
  return resident_memory(process_of(slot)) > slot->ending.allowance.memory;
}

static enum blow blow_for(const struct pool *pool, struct slot *slot, instant now) {
  const struct run_allowance *allowance = &slot->ending.allowance;
  if (pool->is_interruptible && was_interrupted())
    return BLOW_OVERDUE;
  /* Relaxed: see struct outcome. */
  const uint64_t pulse =
      atomic_load_explicit(&slot->nursery.board->outcome.pulse, memory_order_relaxed);
  if (pulse != slot->pulse) {
    slot->pulse = pulse;
    slot->last_pulse = now;
    if (now > pool->deadline)
      return BLOW_OVERDUE;
  }
  if (now - slot->last_pulse > allowance->patience)
    return BLOW_STALL;
  if (is_too_large(slot, now))
    return BLOW_MEMORY;
  return now - slot->start > allowance->time ? BLOW_TIME : BLOW_NONE;
}

static void inspect(const struct pool *pool, struct slot *slot) {
  if (slot->ending.blow == BLOW_NONE)
    slot->ending.blow = blow_for(pool, slot, real_time());
  if (slot->ending.blow != BLOW_NONE)
    kill_run(slot);
}

static void take_output(const struct pool *pool) {
  struct text *output = pool->options.output;
  char bytes[KEPT_OUTPUT];
  const ssize_t length = read(pool->output[0], bytes, sizeof bytes);
  vd__text_append(output, bytes, (size_t)MAX(length, 0));
  if (output->length > 2 * (size_t)KEPT_OUTPUT) {
    memmove(output->bytes, output->bytes + output->length - KEPT_OUTPUT, KEPT_OUTPUT + 1);
    output->length = KEPT_OUTPUT;
  }
}

/* False if a nursery has gone. A run counts as ended only once its output has been read. */
static bool watch(struct pool *pool) {
  const size_t size = pool->options.size;
  for (size_t i = 0; i < size; i++)
    pool->watched[i] = (struct pollfd){
        pool->slots[i].state == SLOT_RUNNING ? pool->slots[i].nursery.line : NONE, POLLIN, 0};
  pool->watched[size] = (struct pollfd){pool->output[0], POLLIN, 0};
  (void)poll(pool->watched, size + 1, WATCH_PERIOD_MS);
  const bool has_output = pool->watched[size].revents & POLLIN;
  if (has_output)
    take_output(pool);
  for (size_t i = 0; i < size; i++) {
    struct slot *slot = &pool->slots[i];
    int *status = &slot->ending.wait_status;
    if (slot->state == SLOT_RUNNING && (!pool->watched[i].revents || has_output))
      inspect(pool, slot);
    else if (slot->state == SLOT_RUNNING && read(slot->nursery.line, status, sizeof *status) <= 0)
      return false;
    else if (slot->state == SLOT_RUNNING)
      slot->state = SLOT_ENDED;
  }
  return true;
}

static struct slot *find_ended(struct pool *pool, enum await_order order) {
  struct slot *oldest = NULL;
  for (struct slot *slot = pool->slots; slot < pool->slots + pool->options.size; slot++) {
    const bool counts = order == AWAIT_ANY ? slot->state == SLOT_ENDED : slot->state != SLOT_VACANT;
    if (counts && (!oldest || slot->serial < oldest->serial))
      oldest = slot;
  }
  return oldest && oldest->state == SLOT_ENDED ? oldest : NULL;
}

struct run *pool_await(struct pool *pool, enum await_order order, struct text *error) {
  struct slot *slot;
  while (!(slot = find_ended(pool, order))) {
    if (!watch(pool)) {
      vd__text_printf(error, "%s was killed between two runs, or could not fork",
                      pool->options.command[0]);
      return NULL;
    }
  }
  slot->state = SLOT_VACANT;
  pool->busy--;
  return ending_judge(&slot->ending, slot->run.board, error) ? &slot->run : NULL;
}
