/* Reads a trace that another process is still writing. It polls, which works on any file system. */
#include "tools/input/follow.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/table.h"
#include "tools/complaint.h"
#include "tools/input/path.h"
#include "tools/interruption.h"

enum {
  POLL_MILLISECONDS = 20,
  /* A recorder locks its file. Without a lock, the writer may be dead, or about to take it, or a
   * program that copies the trace, so the file gets this many polls to grow. */
  PATIENCE = 2000 / POLL_MILLISECONDS,
};

static struct table locked_once; /* descriptors, plus 1 */

static void pause_briefly(void) {
  (void)poll(NULL, 0, POLL_MILLISECONDS);
}

static bool is_missing(const char *path) {
  return access(path, F_OK) != 0 && errno == ENOENT;
}

int follow_open(const char *path) {
  catch_interruptions();
  if (strcmp(path, "-") == 0)
    return input_open(path);
  if (is_missing(path))
    complain("waiting for %s to be created", path);
  while (!was_interrupted() && is_missing(path))
    pause_briefly();
  return was_interrupted() ? -1 : input_open(path);
}

static bool is_locked(int descriptor) {
  struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
  const bool is_held = fcntl(descriptor, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
  if (is_held) /* Without memory to note it, the end only takes longer to see. */
    (void)vd__table_put(&locked_once, (uint64_t)descriptor + 1, NULL);
  return is_held;
}

static ssize_t read_file(int descriptor, void *bytes, size_t size) {
  for (unsigned quiet_polls = 0; !was_interrupted(); pause_briefly()) {
    /* The lock comes first, so that the read gets all that a writer wrote before it died. */
    const bool is_held = is_locked(descriptor);
    const bool has_seen_lock = table_find(&locked_once, (uint64_t)descriptor + 1) != NULL;
    const ssize_t got = read(descriptor, bytes, size);
    if (got != 0 || (!is_held && (has_seen_lock || quiet_polls++ == PATIENCE)))
      return got;
  }
  return 0;
}

ssize_t follow_read(int descriptor, void *bytes, size_t size) {
  struct stat status;
  const bool is_file = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
  return (is_file ? read_file : read_until_interrupted)(descriptor, bytes, size);
}

bool follow_is_ready(int descriptor) {
  struct stat status;
  if (was_interrupted() || fstat(descriptor, &status) != 0)
    return true;
  if (S_ISREG(status.st_mode))
    return lseek(descriptor, 0, SEEK_CUR) < status.st_size || !is_locked(descriptor);
  return poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, 0) != 0;
}
