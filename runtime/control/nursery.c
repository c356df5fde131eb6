/* Forks the program once for each schedule. That happens before main, so each run opens its own
 * files and starts its own threads, and none pays for loading the program. */
#include "runtime/control/nursery.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/control/primer.h"
#include "runtime/control/threads.h"

static struct board *board;

struct board *vd__nursery_board(void) {
  return board;
}

/* In a group of its own, so that whatever it starts can be ended with it. */
static void begin_run(void) {
  (void)close(LINE_DESCRIPTOR);
  (void)setpgid(0, 0);
  vd__threads_note_bystander();
  (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
  /* Relaxed: see struct outcome. */
  atomic_store_explicit(&board->outcome.process, getpid(), memory_order_relaxed);
}

static bool await_run(pid_t run) {
  int status;
  while (waitpid(run, &status, 0) < 0)
    if (errno != EINTR)
      return false;
  return write(LINE_DESCRIPTOR, &status, sizeof status) == sizeof status;
}

/* Returns only in a child. */
static void serve(void) {
  (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
  (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  for (char order; read(LINE_DESCRIPTOR, &order, 1) == 1;) {
    const pid_t run = fork();
    if (run == 0)
      return;
    if (run < 0 || !await_run(run))
      break;
    vd__primer_prepare();
  }
  _exit(EXIT_SUCCESS);
}

__attribute__((constructor)) static void open_nursery(void) {
  if (!secure_getenv(DRIVER_VARIABLE))
    return;
  (void)unsetenv(DRIVER_VARIABLE);
  const uint64_t layout = BOARD_LAYOUT;
  void *mapping =
      mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED, BOARD_DESCRIPTOR, 0);
  if (mapping == MAP_FAILED || write(LINE_DESCRIPTOR, &layout, sizeof layout) != sizeof layout)
    return;
  (void)close(BOARD_DESCRIPTOR);
  board = mapping;
  serve();
  begin_run();
}
