/* Temporary files, and whole writes. */
#include "tools/descriptor.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* tmpfile ignores TMPDIR, and /tmp is often memory. */
int open_nameless_file(void) {
  const char *directory = secure_getenv("TMPDIR");
  char *path;
  if (asprintf(&path, "%s/vedette-XXXXXX", directory && *directory ? directory : P_tmpdir) < 0)
    return -1;
  const int descriptor = mkostemp(path, O_CLOEXEC);
  if (descriptor >= 0)
    unlink(path);
  free(path);
  return descriptor;
}

bool write_all_at(int descriptor, const void *bytes, size_t size, uint64_t offset) {
  for (size_t done = 0; done < size;) {
    const ssize_t count =
        pwrite(descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done));
    if (count < 0)
      return false;
    done += (size_t)count;
  }
  return true;
}

bool copy_all(int source, ssize_t (*take)(int, void *, size_t), int target) {
  char block[64 * 1024];
  ssize_t size;
  for (uint64_t done = 0; (size = take(source, block, sizeof block)) > 0; done += (size_t)size)
    if (!write_all_at(target, block, (size_t)size, done))
      return false;
  return size == 0;
}
