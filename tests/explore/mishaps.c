/* Scenes that go wrong, or that a driver cannot control. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "tests/explore/scenes.h"

enum misdeed { CRASH, EXIT, HANG, READ_CLOCK, SHARE_MEMORY, SEND_FOR_EVER, DAWDLE_FOR_EVER };

void Sender_on_misbehave(vd_ctx *cx, Sender *self, int64_t how) {
  static int64_t shared;
  struct timespec now;
  MUST(clock_gettime(CLOCK_MONOTONIC, &now));
  if (how == CRASH)
    (void)raise(SIGUSR1);
  if (how == EXIT)
    _exit(5);
  if (how == HANG)
    pause();
  if (how == DAWDLE_FOR_EVER)
    usleep(1000);
  Tally_ref tally;
  if (how >= SEND_FOR_EVER)
    MUST(Sender_send_misbehave(cx, Sender_self(cx), how));
  else
    MUST(Tally_spawn(cx, NULL, &tally) ||
         Tally_send_digit(cx, tally, how == READ_CLOCK ? now.tv_nsec : ++shared));
}

static int64_t misbehave(vd_ctx *cx) {
  for (int i = 0; i < 2; i++)
    MUST(Sender_send_misbehave(cx, new_sender(cx), number));
  return 0;
}

static int64_t stuck(vd_ctx *cx) {
  return Tally_send_never(cx, (Tally_ref){new_tally(cx).any});
}

static int64_t deadlock(vd_ctx *cx) {
  return vd_join(cx, new_tally(cx).any, VD_FOREVER);
}

/* It takes for granted that the sender has stopped by then. */
static int64_t sleepy(vd_ctx *cx) {
  const vd_ref sender = pass(cx, 1, new_tally(cx), nobody);
  usleep(20000);
  CHECK(vd_path(cx, sender, NULL, 0) == VD_EDEAD);
  return 0;
}

/* As if its actors had run by then. It makes no further call. */
static void *sleep_and_fail(void *host) {
  vd_ctx *cx = host;
  MUST(number == 0 ? 0 : vd_attach(host, "sleeper", &cx));
  (void)new_tally(cx);
  usleep(30000);
  abort();
}

/* 0 is for the first host, 1 for another while the first is blocked, and 2 while it is in a call.
 */
static int64_t drowsy(vd_ctx *cx) {
  pthread_t thread;
  if (number == 0)
    (void)sleep_and_fail(cx);
  MUST(pthread_create(&thread, NULL, sleep_and_fail, cx));
  return number == 1 ? pthread_join(thread, NULL) : deadlock(cx);
}

static int64_t sleep_then_misbehave(vd_ctx *cx) {
  MUST(Sender_send_misbehave(cx, new_sender(cx), number));
  return usleep(30000);
}

/* An actor sets a timer of `number` milliseconds, or the host does if that is negative. */
static int64_t oversleep(vd_ctx *cx) {
  Clerk_ref clerk;
  MUST(Clerk_spawn(cx, NULL, &clerk));
  MUST(number < 0 ? Clerk_after_deliver(cx, clerk, VD_MILLISECONDS(-number), NULL)
                  : Clerk_send_order(cx, clerk, VD_MILLISECONDS(number)));
  return usleep(30000);
}

/* Nothing is left to do while it sleeps. */
static int64_t idle_sleep(vd_ctx *cx) {
  (void)total_of(cx, new_tally(cx));
  usleep(10000);
  abort();
}

static void *attach_as_twin(void *host) {
  vd_ctx *cx;
  MUST(vd_attach(host, "twin", &cx) || vd_detach(cx));
  return NULL;
}

static int64_t twins(vd_ctx *cx) {
  pthread_t pair[2];
  for (int i = 0; i < 2; i++)
    MUST(pthread_create(&pair[i], NULL, attach_as_twin, cx));
  return pthread_join(pair[0], NULL) || pthread_join(pair[1], NULL);
}

static int64_t glutton(vd_ctx *cx) {
  enum { SIZE = 200 << 20 };
  char *meal =
      mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  CHECK(meal != MAP_FAILED);
  /* qemu-user ignores MAP_POPULATE. */
  for (size_t i = 0; i < SIZE; i += (size_t)getpagesize())
    meal[i] = 1;
  return pause();
}

/* Leaves a child, and notes it, itself and its parent in the file `processes`. It then hangs,
 * unless `number` is 0. */
static int64_t litter(vd_ctx *cx) {
  const pid_t child = fork();
  if (child == 0) {
    sleep(60);
    _exit(0);
  }
  CHECK(dprintf(open("processes", O_WRONLY | O_APPEND | O_CREAT, 0600), "%d\n%d\n%d\n", getppid(),
                getpid(), child) > 0);
  return number == 0 ? 0 : sleep(60);
}

/* It fails if another run is under way. */
static int64_t jealous(vd_ctx *cx) {
  MUST(flock(open("lock", O_WRONLY | O_CREAT, 0600), LOCK_EX | LOCK_NB));
  return usleep(20000);
}

static int64_t false_verdict(vd_ctx *cx) {
  MUST(vd_finish(cx));
  exit(VD_EXIT_VIOLATION);
}

/* At exit(), LeakSanitizer would report the runtime. */
static int64_t unfinished(vd_ctx *cx) {
  (void)new_tally(cx);
  _exit(0);
}

const struct scene mishaps[] = {
    SCENE(misbehave),
    SCENE(stuck),
    SCENE(deadlock),
    SCENE(sleepy),
    SCENE(unfinished),
    SCENE(drowsy),
    SCENE(sleep_then_misbehave),
    SCENE(oversleep),
    SCENE(idle_sleep),
    SCENE(twins),
    SCENE(glutton),
    SCENE(litter),
    SCENE(jealous),
    SCENE(false_verdict),
    {NULL, NULL},
};
