/* The command's one handler of signals, and the reads that heed it. */
#include "tools/interruption.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/macros.h"
#include "vedette/types.h"

enum {
  MOST_TIDIERS = 4,
  /* A signal wakes only the thread that takes it, so the others look this often. */
  LOOK_MILLISECONDS = 50,
  /* `timeout` signals both its child and its group, which is meant as one request. */
  SAME_REQUEST = VD_MILLISECONDS(200),
  WATCH_SECONDS = 1,
  /* A command that takes less of the processor in that time is asleep. */
  LEAST_WORK = VD_MILLISECONDS(5),
};

/* Each access to these is relaxed: they are flags for a signal handler, and guard no data. */
static atomic_bool is_catching;
static _Atomic instant first_request; /* or 0 */
static atomic_int request_signal;
static atomic_bool is_heeded;
static _Atomic vd_duration work_at_last_look;
static void (*_Atomic tidiers[MOST_TIDIERS])(void);

static _Thread_local bool is_main_thread;

typedef void tidier(void);

static tidier *tidier_at(size_t index) {
  return atomic_load_explicit(&tidiers[index], memory_order_relaxed);
}

/* The signal is blocked until the handler returns. */
static void die_of(int number) {
  for (size_t i = 0; i < MOST_TIDIERS; i++) {
    tidier *tidy = tidier_at(i);
    if (tidy)
      tidy();
  }
  (void)sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  (void)raise(number);
}

/* The terminal has echoed ^C, and the verdict should not follow on that line. */
static void leave_echo(const siginfo_t *signal) {
  if (signal->si_code == SI_KERNEL && isatty(STDERR_FILENO))
    (void)!write(STDERR_FILENO, "\n", 1);
}

/* Gives the processor time that was taken since the last call. */
static vd_duration watch_for_sleep(void) {
  struct timespec time = {0};
  (void)clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  const vd_duration work = VD_SECONDS(time.tv_sec) + time.tv_nsec;
  (void)alarm(WATCH_SECONDS);
  return work - atomic_exchange_explicit(&work_at_last_look, work, memory_order_relaxed);
}

static void die_if_stuck(int number) {
  (void)number;
  const int saved = errno;
  if (!atomic_load_explicit(&is_heeded, memory_order_relaxed) && watch_for_sleep() < LEAST_WORK)
    die_of(atomic_load_explicit(&request_signal, memory_order_relaxed));
  errno = saved;
}

static void take_request(int number, const siginfo_t *signal) {
  struct sigaction action = {.sa_handler = die_if_stuck, .sa_flags = SA_RESTART};
  (void)sigfillset(&action.sa_mask);
  atomic_store_explicit(&request_signal, number, memory_order_relaxed);
  if (sigaction(SIGALRM, &action, NULL) == 0)
    (void)watch_for_sleep();
  leave_echo(signal);
}

static void handle(int number, siginfo_t *signal, void *context) {
  (void)context;
  const int saved = errno;
  const instant now = real_time();
  const bool is_request = atomic_load_explicit(&is_catching, memory_order_relaxed) &&
                          (number == SIGINT || number == SIGTERM);
  instant first = 0;
  if (is_request && atomic_compare_exchange_strong_explicit(
                        &first_request, &first, now, memory_order_relaxed, memory_order_relaxed))
    take_request(number, signal);
  else if (!is_request || now - first > SAME_REQUEST)
    die_of(number);
  errno = saved;
}

static void install_handler(void) {
  static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU, SIGXFSZ};
  struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_RESTART};
  (void)sigfillset(&action.sa_mask);
  for (size_t i = 0; i < COUNT_OF(numbers); i++) {
    struct sigaction old;
    if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
      (void)sigaction(numbers[i], &action, NULL);
  }
}

void catch_interruptions(void) {
  is_main_thread = true;
  atomic_store_explicit(&is_catching, true, memory_order_relaxed);
  install_handler();
}

void tidy_before_dying(void (*tidy)(void)) {
  size_t i = 0;
  while (i + 1 < MOST_TIDIERS && tidier_at(i) && tidier_at(i) != tidy)
    i++;
  assert(!tidier_at(i) || tidier_at(i) == tidy);
  atomic_store_explicit(&tidiers[i], tidy, memory_order_relaxed);
  install_handler();
}

bool was_interrupted(void) {
  if (LIKELY(atomic_load_explicit(&first_request, memory_order_relaxed) == 0))
    return false;
  if (is_main_thread)
    atomic_store_explicit(&is_heeded, true, memory_order_relaxed);
  return true;
}

/* The read meets again any failure but EINTR. */
bool await_readable(int descriptor) {
  for (int ready = 0; !was_interrupted() && (ready == 0 || (ready < 0 && errno == EINTR));)
    ready = poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, LOOK_MILLISECONDS);
  return !was_interrupted();
}

ssize_t read_or_fail_if_interrupted(int descriptor, void *bytes, size_t size) {
  if (await_readable(descriptor))
    return TEMP_FAILURE_RETRY(read(descriptor, bytes, size));
  errno = EINTR;
  return -1;
}

ssize_t read_until_interrupted(int descriptor, void *bytes, size_t size) {
  const ssize_t count = read_or_fail_if_interrupted(descriptor, bytes, size);
  return count < 0 && errno == EINTR ? 0 : count;
}
