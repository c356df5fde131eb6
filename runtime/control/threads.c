/* Looks at the process's threads through /proc. */
#include "runtime/control/threads.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/single_threaded.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xxhash.h>

#define TASKS "/proc/self/task"

enum { FILE_SIZE = 8192 };

static pid_t bystander; /* or 0 */

/* 0 for the caller, and for what is no thread of the program's. */
static pid_t other_thread(const struct dirent *entry) {
  const pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
  return thread == gettid() || thread == bystander ? 0 : thread;
}

void vd__threads_note_bystander(void) {
  DIR *tasks = vd__thread_count() > 1 ? opendir(TASKS) : NULL;
  for (const struct dirent *entry; tasks && !bystander && (entry = readdir(tasks));)
    bystander = other_thread(entry);
  if (tasks)
    (void)closedir(tasks);
}

/* A folder has a link from each folder in it, beside its own two. */
size_t vd__thread_count(void) {
  struct stat status;
  if (__libc_single_threaded || stat(TASKS, &status) != 0)
    return 1;
  return status.st_nlink - 2 - (bystander != 0);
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

/* A hash of how often it has run, or 0 if it is not blocked. */
static uint64_t look_at(DIR *tasks, const char *thread) {
  char text[FILE_SIZE];
  const long call = strtol(read_file(tasks, thread, "syscall", text), NULL, 10);
  const char *switches = strstr(read_file(tasks, thread, "status", text), "voluntary_ctxt");
  const bool is_blocked = strstr(text, "\nState:\tS") || strstr(text, "\nState:\tZ");
  if (!switches || !is_blocked || call == SYS_nanosleep || call == SYS_clock_nanosleep)
    return 0;
  return XXH3_64bits_withSeed(switches, strlen(switches), strtoull(thread, NULL, 10)) | 1;
}

static bool is_among(pid_t thread, struct thread_set set) {
  for (size_t i = 0; i < set.count; i++)
    if (set.threads[i] == thread)
      return true;
  return false;
}

/* As look_at, for all the others. */
static uint64_t look_at_all(DIR *tasks, struct thread_set parked) {
  uint64_t sum = 1;
  rewinddir(tasks);
  for (const struct dirent *entry; (entry = readdir(tasks));) {
    if (!other_thread(entry) || is_among(other_thread(entry), parked))
      continue;
    const uint64_t one = look_at(tasks, entry->d_name);
    if (one == 0)
      return 0;
    sum += one << 1;
  }
  return sum;
}

/* One look takes time, in which a thread may wake one that was seen and then block. If a second
 * finds that none has run since, they were all blocked between the two. */
bool vd__threads_are_still(struct thread_set parked) {
  DIR *tasks = opendir(TASKS);
  if (!tasks)
    return false;
  const uint64_t first = look_at_all(tasks, parked);
  const bool are_still = first != 0 && first == look_at_all(tasks, parked);
  (void)closedir(tasks);
  return are_still;
}
