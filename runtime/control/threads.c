/* Looks at the process's threads through /proc. */
#include "runtime/control/threads.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/single_threaded.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xxhash.h>

#define TASKS "/proc/self/task"

enum { FILE_SIZE = 8192, MOST_BYSTANDERS = 8 };

static pid_t bystanders[MOST_BYSTANDERS];
static size_t bystander_count;

static bool is_bystander(pid_t thread) {
  for (size_t i = 0; i < bystander_count; i++)
    if (bystanders[i] == thread)
      return true;
  return false;
}

/* 0 for the caller, and for what is no thread of the program's. */
static pid_t other_thread(const struct dirent *entry) {
  const pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
  return thread == gettid() || is_bystander(thread) ? 0 : thread;
}

static void *tell_thread(void *thread) {
  *(pid_t *)thread = gettid();
  return NULL;
}

/* ThreadSanitizer starts one more of its own along with the program's first. */
static void draw_out_bystanders(void) {
  pthread_t decoy;
  pid_t thread;
  if (pthread_create(&decoy, NULL, tell_thread, &thread) != 0 || pthread_join(decoy, NULL) != 0)
    return;
  while (tgkill(getpid(), thread, 0) == 0)
    sched_yield();
}

void vd__threads_note_bystanders(void) {
  if (vd__thread_count() == 1)
    return;
  draw_out_bystanders();
  DIR *tasks = opendir(TASKS);
  if (!tasks)
    return;
  for (const struct dirent *entry; bystander_count < MOST_BYSTANDERS && (entry = readdir(tasks));) {
    const pid_t thread = other_thread(entry);
    if (thread)
      bystanders[bystander_count++] = thread;
  }
  (void)closedir(tasks);
}

/* A folder has a link from each folder in it, beside its own two. */
size_t vd__thread_count(void) {
  struct stat status;
  if (__libc_single_threaded || stat(TASKS, &status) != 0)
    return 1;
  return status.st_nlink - 2 - bystander_count;
}

/* Gives "" for a thread that has gone. */
static const char *read_file(DIR *tasks, const char *thread, const char *name,
                             char text[FILE_SIZE]) {
  (void)snprintf(text, FILE_SIZE, "%s/%s", thread, name);
  const int descriptor = openat(dirfd(tasks), text, O_RDONLY | O_CLOEXEC);
  const ssize_t length = descriptor < 0 ? 0 : read(descriptor, text, FILE_SIZE - 1);
  if (descriptor >= 0)
    (void)close(descriptor);
  text[length > 0 ? length : 0] = '\0';
  return text;
}

struct sight {
  enum stir stir;
  uint64_t switches; /* a hash of how often they have run */
};

static bool is_in_timed_sleep(DIR *tasks, const char *thread) {
  char text[FILE_SIZE];
  const long call = strtol(read_file(tasks, thread, "syscall", text), NULL, 10);
  return call == SYS_nanosleep || call == SYS_clock_nanosleep;
}

static struct sight look_at(DIR *tasks, const char *thread) {
  char text[FILE_SIZE];
  const char *switches = strstr(read_file(tasks, thread, "status", text), "voluntary_ctxt");
  if (!switches || !(strstr(text, "\nState:\tS") || strstr(text, "\nState:\tZ")))
    return (struct sight){.stir = STIR_RUNNING};
  return (struct sight){
      is_in_timed_sleep(tasks, thread) ? STIR_SLEEPING : STIR_NONE,
      XXH3_64bits_withSeed(switches, strlen(switches), strtoull(thread, NULL, 10))};
}

static struct sight look_at_all(DIR *tasks) {
  struct sight all = {.stir = STIR_NONE};
  rewinddir(tasks);
  for (const struct dirent *entry; (entry = readdir(tasks));) {
    if (!other_thread(entry))
      continue;
    const struct sight one = look_at(tasks, entry->d_name);
    if (one.stir == STIR_RUNNING)
      return one;
    if (one.stir == STIR_SLEEPING)
      all.stir = STIR_SLEEPING;
    all.switches += one.switches;
  }
  return all;
}

/* One look takes time, in which a thread may wake one that was seen and then block. If a second
 * finds that none has run since, they were all blocked between the two. */
static enum stir look_twice(const char *folder) {
  DIR *tasks = opendir(folder);
  if (!tasks)
    return STIR_RUNNING;
  const struct sight first = look_at_all(tasks);
  const struct sight second = first.stir == STIR_RUNNING ? first : look_at_all(tasks);
  (void)closedir(tasks);
  return first.switches == second.switches && first.stir == second.stir ? first.stir : STIR_RUNNING;
}

enum stir vd__threads_look(void) {
  return look_twice(TASKS);
}

bool vd__threads_are_idle(pid_t process) {
  char folder[sizeof "/proc/-2147483648/task"];
  (void)snprintf(folder, sizeof folder, "/proc/%d/task", process);
  return look_twice(folder) != STIR_RUNNING;
}
