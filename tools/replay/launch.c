/* Runs a program that is to replay a trace. */
#include "tools/replay/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <uv.h>

#include "base/clock.h"
#include "tools/interruption.h"
#include "vedette/types.h"

/* A step may take this much longer than it did, since a build for debugging is slower. */
enum { SLOWDOWN = 4, WATCH_PERIOD_MS = 100 };
#define PATIENCE_AT_END VD_MILLISECONDS(500)
#define LEAST_PATIENCE VD_SECONDS(5)
#define PATIENCE_AT_CUT VD_SECONDS(1)

/* What the command and the program share. */
struct folder {
  char path[PATH_MAX / 2];
  char board_path[PATH_MAX];
  char breakpoint_path[PATH_MAX];
  struct board *board;
};

struct child {
  uv_process_t process;
  uv_timer_t watch;
  uv_signal_t interruption;
  uv_signal_t termination;
  const struct board *board;
  struct landing *landing;
  uint64_t steps;
  instant last_step;
  instant last_chance; /* to end by itself after an interruption, or 0 */
};

/* For a signal that kills the command. Each is NULL while there is none. */
static const struct folder *volatile open_folder;
static const struct child *volatile running_child;

/* Gives the descriptor of a new file of `size` zeroes, or -1. */
static int create_file(const char *path, off_t size) {
  const int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  const int error = descriptor < 0 || size == 0 ? 0 : posix_fallocate(descriptor, 0, size);
  if (error == 0)
    return descriptor;
  (void)close(descriptor);
  errno = error;
  return -1;
}

/* False with errno set. Either way, remove_folder follows, and any board is to be unmapped. */
static bool make_folder(struct folder *folder) {
  size_t length = sizeof folder->path / 2;
  if (uv_os_tmpdir(folder->path, &length) != 0) {
    errno = ENAMETOOLONG;
    return false;
  }
  (void)snprintf(folder->path + length, sizeof folder->path - length, "/vedette-replay-XXXXXX");
  if (!mkdtemp(folder->path))
    return false;
  (void)snprintf(folder->board_path, PATH_MAX, "%s/" BOARD_FILE, folder->path);
  (void)snprintf(folder->breakpoint_path, PATH_MAX, "%s/" BREAKPOINT_FILE, folder->path);
  const int commands = create_file(folder->breakpoint_path, 0);
  const int descriptor = commands >= 0 && close(commands) == 0
                             ? create_file(folder->board_path, sizeof *folder->board)
                             : -1;
  if (descriptor < 0)
    return false;
  struct board *board = mmap(NULL, sizeof *board, PROT_READ, MAP_SHARED, descriptor, 0);
  (void)close(descriptor);
  folder->board = board == MAP_FAILED ? NULL : board;
  return folder->board != NULL;
}

static void remove_folder(const struct folder *folder) {
  if (!*folder->board_path)
    return;
  (void)unlink(folder->board_path);
  (void)unlink(folder->breakpoint_path);
  (void)rmdir(folder->path);
}

static bool set_variable(const char *name, const char *value) {
  return (value ? setenv(name, value, 1) : unsetenv(name)) == 0;
}

/* The program may change its working directory before it starts its runtime. */
static bool set_variables(const struct launch *launch, const struct folder *folder) {
  char trace[PATH_MAX];
  char until[sizeof "18446744073709551615"];
  (void)snprintf(until, sizeof until, "%" PRIu64, launch->until);
  return realpath(launch->trace, trace) && set_variable(REPLAY_VARIABLE, trace) &&
         set_variable(REPLAY_FOLDER_VARIABLE, folder->path) &&
         set_variable(REPLAY_ONLY_VARIABLE, launch->only) &&
         set_variable(REPLAY_UNTIL_VARIABLE, launch->wants_debugger ? until : NULL);
}

/* Each may have a suffix, as in gdb-multiarch and lldb-14. */
bool is_debugger(const char *program) {
  static const char *const debuggers[] = {"cgdb", "gdb", "gdbserver", "gdbtui", "lldb"};
  const char *name = basename(program);
  const size_t length = strcspn(name, "-");
  for (size_t i = 0; i < COUNT_OF(debuggers); i++)
    if (strlen(debuggers[i]) == length && memcmp(debuggers[i], name, length) == 0)
      return true;
  return false;
}

static void note_exit(uv_process_t *process, int64_t exit_status, int signal) {
  struct child *child = CONTAINER_OF(process, struct child, process);
  child->landing->exit_status = exit_status;
  child->landing->signal = signal;
  running_child = NULL;
  uv_stop(process->loop);
}

/* A replay does no I/O, so it has nothing to put in order. A script that started it may have. */
static void end_child(const struct child *child, int number) {
  /* Relaxed: see struct board. */
  if (atomic_load_explicit(&child->board->outcome, memory_order_relaxed) == REPLAY_UNDER_WAY &&
      child->board->process > 0)
    (void)kill(child->board->process, SIGKILL);
  (void)kill(child->process.pid, number);
}

static void tidy(void) {
  if (running_child)
    end_child(running_child, SIGTERM);
  if (open_folder)
    remove_folder(open_folder);
}

static void heed_interruption(struct child *child) {
  if (child->last_chance == 0) {
    child->last_chance = real_time() + PATIENCE_AT_END;
    end_child(child, SIGTERM);
  } else if (real_time() > child->last_chance) {
    end_child(child, SIGKILL);
  }
}

static bool is_overdue(vd_duration waited, vd_duration pause) {
  return pause == PAUSE_AT_CUT ? waited > PATIENCE_AT_CUT
                               : (waited - LEAST_PATIENCE) / SLOWDOWN > pause;
}

static void look_for_stall(struct child *child) {
  const struct board *board = child->board;
  /* Relaxed, all: see struct board. */
  const uint64_t steps = atomic_load_explicit(&board->steps, memory_order_relaxed);
  const int64_t pause = atomic_load_explicit(&board->pause, memory_order_relaxed);
  const bool is_under_way =
      atomic_load_explicit(&board->outcome, memory_order_relaxed) == REPLAY_UNDER_WAY;
  if (steps != child->steps || !is_under_way) {
    child->steps = steps;
    child->last_step = real_time();
  } else if (is_overdue(real_time() - child->last_step, pause)) {
    child->landing->has_stalled = true;
    (void)uv_kill(board->process, SIGKILL);
  }
}

static void look_at_child(uv_timer_t *watch) {
  struct child *child = CONTAINER_OF(watch, struct child, watch);
  if (!running_child)
    return;
  if (was_interrupted())
    heed_interruption(child);
  else if (!child->landing->has_stalled)
    look_for_stall(child);
}

/* A terminal's interrupt has reached the debugger too, which goes on after it. */
static void pass_on_signal(uv_signal_t *handle, int number) {
  struct child *child = handle->data;
  if (number != SIGINT || !isatty(STDIN_FILENO))
    (void)uv_process_kill(&child->process, number);
}

static void catch_signal(uv_loop_t *loop, struct child *child, uv_signal_t *handle, int number) {
  if (uv_signal_init(loop, handle) != 0)
    return;
  handle->data = child;
  (void)uv_signal_start(handle, pass_on_signal, number);
}

static void close_handle(uv_handle_t *handle, void *unused) {
  (void)unused;
  uv_close(handle, NULL);
}

/* Returns 0 or a libuv error. */
static int run_child(const struct launch *launch, const char *const *command, struct child *child) {
  uv_stdio_container_t streams[] = {
      {UV_INHERIT_FD, .data.fd = STDIN_FILENO},
      {UV_INHERIT_FD, .data.fd = launch->keeps_output_clear ? STDERR_FILENO : STDOUT_FILENO},
      {UV_INHERIT_FD, .data.fd = STDERR_FILENO},
  };
  uv_process_options_t options = {
      .exit_cb = note_exit, .file = command[0], .stdio_count = COUNT_OF(streams), .stdio = streams};
  memcpy(&options.args, &command, sizeof command); /* libuv does not change them */
  uv_loop_t loop;
  int error = uv_loop_init(&loop);
  if (error)
    return error;
  if (launch->wants_debugger) {
    catch_signal(&loop, child, &child->interruption, SIGINT);
    catch_signal(&loop, child, &child->termination, SIGTERM);
  } else if (uv_timer_init(&loop, &child->watch) == 0) {
    (void)uv_timer_start(&child->watch, look_at_child, WATCH_PERIOD_MS, WATCH_PERIOD_MS);
  }
  child->last_step = real_time();
  error = uv_spawn(&loop, &child->process, &options);
  running_child = error ? NULL : child;
  if (!error)
    (void)uv_run(&loop, UV_RUN_DEFAULT);
  running_child = NULL;
  uv_walk(&loop, close_handle, NULL);
  (void)uv_run(&loop, UV_RUN_DEFAULT);
  (void)uv_loop_close(&loop);
  return error;
}

/* The runtime stops itself before the handler, and writes the commands that go on into it. */
static int run_under_gdb(const struct launch *launch, const struct folder *folder,
                         struct child *child) {
  char source[sizeof "source " + PATH_MAX];
  (void)snprintf(source, sizeof source, "source %s", folder->breakpoint_path);
  const char *const gdb[] = {"gdb", "-q", "-ex", "run", "-ex", source, "--args"};
  size_t count = 0;
  while (launch->program[count++])
    continue;
  const char **command = calloc(COUNT_OF(gdb) + count, sizeof *command);
  if (!command)
    return UV_ENOMEM;
  memcpy(mempcpy(command, gdb, sizeof gdb), launch->program, count * sizeof *command);
  const int error = run_child(launch, command, child);
  free(command);
  return error;
}

static bool run_in(const struct folder *folder, const struct launch *launch,
                   struct landing *landing, struct text *error) {
  struct child child = {.board = folder->board, .landing = landing};
  const bool needs_gdb = launch->wants_debugger && !is_debugger(launch->program[0]);
  const int status = needs_gdb ? run_under_gdb(launch, folder, &child)
                               : run_child(launch, launch->program, &child);
  if (status != 0)
    vd__text_printf(error, "cannot run %s: %s%s", needs_gdb ? "gdb" : launch->program[0],
                    uv_strerror(status),
                    needs_gdb ? "; install it, or give a debugger as the program" : "");
  memcpy(&landing->board, folder->board, sizeof landing->board);
  landing->board.message[sizeof landing->board.message - 1] = '\0';
  return status == 0;
}

bool launch_program(const struct launch *launch, struct landing *landing, struct text *error) {
  struct folder folder = {0};
  open_folder = &folder;
  tidy_before_dying(tidy);
  const bool is_ready = make_folder(&folder) && set_variables(launch, &folder);
  if (!is_ready)
    vd__text_printf(error, "cannot prepare the replay in %s: %s", folder.path, strerror(errno));
  const bool has_run = is_ready && run_in(&folder, launch, landing, error);
  remove_folder(&folder);
  open_folder = NULL;
  if (folder.board)
    (void)munmap(folder.board, sizeof *folder.board);
  return has_run;
}
