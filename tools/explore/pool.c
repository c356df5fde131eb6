/* The processes that fork a program's runs, and the watch on those. */
#include "tools/explore/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "tools/explore/ending.h"

enum { WATCH_PERIOD_MS = 50, KEPT_OUTPUT = 8192, NONE = -1 };

enum slot_state { SLOT_VACANT, SLOT_RUNNING, SLOT_ENDED };

struct slot {
  struct run run;
  enum slot_state state;
  pid_t nursery; /* 0 until it has been started */
  int line;
  uint64_t serial; /* of its run */
  uint64_t pulse;
  instant last_pulse;
  struct ending ending;
};

struct pool {
  struct pool_options options;
  int output[2]; /* a pipe, if that is wanted */
  instant deadline;
  uint64_t started;
  size_t busy;
  struct pollfd *watched; /* each slot's line, and then the pipe */
  struct slot slots[];
};

struct pool *pool_open(struct pool_options options) {
  struct pool *pool = calloc(1, sizeof *pool + options.size * sizeof *pool->slots);
  if (!pool)
    return NULL;
  *pool = (struct pool){.options = options,
                        .output = {NONE, NONE},
                        .deadline = NEVER,
                        .watched = calloc(options.size + 1, sizeof *pool->watched)};
  if (pool->watched && (!options.output || pipe2(pool->output, O_CLOEXEC) == 0))
    return pool;
  pool_close(pool);
  return NULL;
}

static void kill_run(const struct slot *slot) {
  /* Relaxed: see struct outcome. */
  const pid_t run = atomic_load_explicit(&slot->run.board->outcome.process, memory_order_relaxed);
  if (run > 0)
    (void)kill(-run, SIGKILL);
}

/* A script that wraps the program gets a moment to tidy up. */
static void dismiss(pid_t nursery) {
  enum { GRACE_MS = 1000 };
  for (int waited = 0; waited < GRACE_MS; waited++) {
    if (waitpid(nursery, NULL, WNOHANG) != 0)
      return;
    uv_sleep(1);
  }
  (void)kill(-nursery, SIGKILL);
  (void)waitpid(nursery, NULL, 0);
}

void pool_close(struct pool *pool) {
  if (!pool)
    return;
  struct slot *const end = pool->slots + pool->options.size;
  for (const struct slot *slot = pool->slots; slot < end; slot++) {
    if (slot->state == SLOT_RUNNING)
      kill_run(slot);
    if (slot->nursery)
      (void)close(slot->line);
  }
  for (const struct slot *slot = pool->slots; slot < end; slot++) {
    if (slot->nursery)
      dismiss(slot->nursery);
    if (slot->run.board)
      (void)munmap(slot->run.board, sizeof(struct board));
  }
  for (size_t i = 0; i < 2 && pool->output[i] != NONE; i++)
    (void)close(pool->output[i]);
  free(pool->watched);
  free(pool);
}

void pool_set_patience(struct pool *pool, vd_duration patience) {
  pool->options.patience = patience;
}

void pool_set_deadline(struct pool *pool, instant deadline) {
  pool->deadline = deadline;
}

size_t pool_busy(const struct pool *pool) {
  return pool->busy;
}

bool pool_is_full(const struct pool *pool) {
  return pool->busy == pool->options.size;
}

/* Returns 0 or an errno. Binding the program's symbols once saves doing so in each run. */
static int spawn(const struct pool *pool, struct slot *slot, int line, int board) {
  if (setenv(DRIVER_VARIABLE, "1", 1) != 0 || setenv("LD_BIND_NOW", "1", 1) != 0)
    return errno;
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDWR, 0);
  const int output = pool->options.output ? pool->output[1] : STDIN_FILENO;
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, line, LINE_DESCRIPTOR);
  posix_spawn_file_actions_adddup2(&actions, board, BOARD_DESCRIPTOR);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  char *const *command;
  memcpy(&command, &pool->options.command, sizeof command); /* they are not changed */
  const int error =
      posix_spawnp(&slot->nursery, command[0], &actions, &attributes, command, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

/* Returns 0 or an errno. */
static int start_nursery(const struct pool *pool, struct slot *slot) {
  const int file = memfd_create("vedette", MFD_CLOEXEC);
  if (file < 0)
    return errno;
  void *board = ftruncate(file, sizeof(struct board)) == 0
                    ? mmap(NULL, sizeof(struct board), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                    : MAP_FAILED;
  slot->run.board = board == MAP_FAILED ? NULL : board;
  int ends[2];
  const bool has_line =
      slot->run.board && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
  const int error = has_line ? spawn(pool, slot, ends[1], file) : errno;
  if (has_line) {
    slot->line = ends[0];
    (void)close(ends[1]);
  }
  if (has_line && error)
    (void)close(ends[0]);
  (void)close(file);
  return error;
}

static bool await_greeting(const struct pool *pool, const struct slot *slot, struct text *error) {
  const int patience = (int)MIN(MAX(pool->options.patience / VD_MILLISECONDS(1), 5000), INT_MAX);
  uint64_t layout = 0;
  if (poll(&(struct pollfd){slot->line, POLLIN, 0}, 1, patience) != 1 ||
      read(slot->line, &layout, sizeof layout) != sizeof layout)
    vd__text_printf(error, "%s does not load a Vedette library that can be driven",
                    pool->options.command[0]);
  else if (layout != BOARD_LAYOUT)
    vd__text_printf(error, "%s has the library of another release than this command's",
                    pool->options.command[0]);
  return layout == BOARD_LAYOUT;
}

struct run *pool_prepare(struct pool *pool, struct text *error) {
  struct slot *slot = pool->slots;
  while (slot->state != SLOT_VACANT)
    slot++;
  if (slot->nursery)
    return &slot->run;
  const int failure = start_nursery(pool, slot);
  if (failure)
    vd__text_printf(error, "cannot run %s: %s", pool->options.command[0], strerror(failure));
  return !failure && await_greeting(pool, slot, error) ? &slot->run : NULL;
}

/* If the nursery has gone, pool_await finds that out. */
void pool_start(struct pool *pool, struct run *run) {
  struct slot *slot = CONTAINER_OF(run, struct slot, run);
  memset(&run->board->outcome, 0, sizeof run->board->outcome);
  slot->state = SLOT_RUNNING;
  slot->serial = pool->started++;
  slot->last_pulse = real_time();
  slot->ending = (struct ending){.patience = pool->options.patience};
  pool->busy++;
  (void)send(slot->line, "", 1, MSG_NOSIGNAL);
}

static void look_for_stall(const struct pool *pool, struct slot *slot, instant now) {
  /* Relaxed: see struct outcome. */
  const uint64_t pulse =
      atomic_load_explicit(&slot->run.board->outcome.pulse, memory_order_relaxed);
  if (pulse != slot->pulse) {
    slot->pulse = pulse;
    slot->last_pulse = now;
    slot->ending.is_overdue = now > pool->deadline;
    if (slot->ending.is_overdue)
      kill_run(slot);
  } else if (now - slot->last_pulse > slot->ending.patience) {
    slot->ending.has_stalled = true;
    kill_run(slot);
  }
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
        pool->slots[i].state == SLOT_RUNNING ? pool->slots[i].line : NONE, POLLIN, 0};
  pool->watched[size] = (struct pollfd){pool->output[0], POLLIN, 0};
  (void)poll(pool->watched, size + 1, WATCH_PERIOD_MS);
  const bool has_output = pool->watched[size].revents & POLLIN;
  if (has_output)
    take_output(pool);
  for (size_t i = 0; i < size; i++) {
    struct slot *slot = &pool->slots[i];
    int *status = &slot->ending.wait_status;
    if (slot->state == SLOT_RUNNING && (!pool->watched[i].revents || has_output))
      look_for_stall(pool, slot, real_time());
    else if (slot->state == SLOT_RUNNING && read(slot->line, status, sizeof *status) <= 0)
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
