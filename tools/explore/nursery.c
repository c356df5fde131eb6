/* Starts a program with a line and a board, and awaits its greeting. */
#include "tools/explore/nursery.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "tools/interruption.h"

void nursery_drop_board(struct nursery *nursery) {
  if (nursery->board)
    (void)munmap(nursery->board, sizeof(struct board));
  nursery->board = NULL;
}

/* The program's line, with its board next. It is as far out of a script's way as the limit allows.
 */
static int choose_descriptor(void) {
  enum { USUAL_DESCRIPTOR = 198 };
  struct rlimit limit;
  return getrlimit(RLIMIT_NOFILE, &limit) == 0 ? (int)MIN(limit.rlim_cur - 2, USUAL_DESCRIPTOR)
                                               : USUAL_DESCRIPTOR;
}

/* Returns 0 or an errno. Binding the program's symbols once saves doing so in each run. */
static int spawn(struct nursery *nursery, const struct nursery_order *order, int line, int board) {
  const int descriptor = choose_descriptor();
  char number[sizeof "-2147483648"];
  (void)snprintf(number, sizeof number, "%d", descriptor);
  if (board == descriptor) /* where the line is to go */
    return EMFILE;
  if (setenv(DRIVER_VARIABLE, number, 1) != 0 || setenv("LD_BIND_NOW", "1", 1) != 0)
    return errno;
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDWR, 0);
  const int output = order->output >= 0 ? order->output : STDIN_FILENO;
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, line, descriptor);
  posix_spawn_file_actions_adddup2(&actions, board, descriptor + 1);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  char *const *command;
  memcpy(&command, &order->command, sizeof command); /* they are not changed */
  const int error =
      posix_spawnp(&nursery->leader, command[0], &actions, &attributes, command, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

static void give_spec(struct given_spec *given, const char *path) {
  if (path && *path != '/' && getcwd(given->folder, sizeof given->folder))
    COPY_TEXT(given->path, path);
}

/* Returns 0 or an errno. */
static int launch(struct nursery *nursery, const struct nursery_order *order) {
  nursery_drop_board(nursery);
  nursery->has_greeted = false;
  const int file = memfd_create("vedette", MFD_CLOEXEC);
  if (file < 0)
    return errno;
  void *board = ftruncate(file, sizeof(struct board)) == 0
                    ? mmap(NULL, sizeof(struct board), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                    : MAP_FAILED;
  nursery->board = board == MAP_FAILED ? NULL : board;
  int ends[2];
  const bool has_line =
      nursery->board && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
  int error = errno;
  if (has_line) {
    give_spec(&nursery->board->given_spec, order->spec);
    nursery->line = ends[0];
    error = spawn(nursery, order, ends[1], file);
    (void)close(ends[1]);
  }
  if (has_line && error)
    (void)close(ends[0]);
  (void)close(file);
  return error;
}

/* False if an interruption ends the wait. */
static bool await_line(struct pollfd *line, const struct nursery_order *order) {
  enum { LOOK_MILLISECONDS = 50 };
  const instant deadline = instant_after(real_time(), MAX(order->patience, VD_SECONDS(5)));
  while (poll(line, 1, LOOK_MILLISECONDS) != 1 && real_time() < deadline)
    if (order->is_interruptible && was_interrupted())
      return false;
  return true;
}

static bool await_greeting(struct nursery *nursery, const struct nursery_order *order,
                           struct text *error) {
  struct pollfd line = {nursery->line, POLLIN, 0};
  if (!await_line(&line, order))
    return true;
  uint64_t layout = 0;
  if (!line.revents || read(nursery->line, &layout, sizeof layout) != sizeof layout)
    vd__text_printf(error, "%s does not load a Vedette library that can be driven",
                    order->command[0]);
  else if (layout != BOARD_LAYOUT)
    vd__text_printf(error, "%s has the library of another release than this command's",
                    order->command[0]);
  nursery->has_greeted = layout == BOARD_LAYOUT;
  return nursery->has_greeted;
}

bool nursery_start(struct nursery *nursery, const struct nursery_order *order, struct text *error) {
  const int failure = nursery->leader ? 0 : launch(nursery, order);
  if (failure)
    vd__text_printf(error, "cannot run %s: %s", order->command[0], strerror(failure));
  return !failure && (nursery->has_greeted || await_greeting(nursery, order, error));
}
