/* Output that has to wait for the end. */
#include "tools/view/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TAIL_LIMIT = 1 << 20 };

/* tmpfile ignores TMPDIR, and /tmp is often memory. */
FILE *open_nameless_file(void) {
  const char *directory = secure_getenv("TMPDIR");
  char *path;
  if (asprintf(&path, "%s/vedette-XXXXXX", directory && *directory ? directory : P_tmpdir) < 0)
    return NULL;
  const int descriptor = mkostemp(path, O_CLOEXEC);
  if (descriptor >= 0)
    unlink(path);
  free(path);
  return descriptor >= 0 ? fdopen(descriptor, "w+") : NULL;
}

static bool move_tail_to_file(struct spool *spool) {
  if (!spool->file && !(spool->file = open_nameless_file()))
    return false;
  const size_t length = spool->tail.length;
  const size_t written = fwrite(spool->tail.bytes, 1, length, spool->file);
  vd__text_clear(&spool->tail);
  spool->file_size += length;
  return written == length && fflush(spool->file) == 0;
}

void spool_append(struct spool *spool, const char *bytes, size_t length) {
  if (spool->error)
    return;
  vd__text_append(&spool->tail, bytes, length);
  if (spool->tail.failed)
    spool->error = ENOMEM;
  else if (spool->tail.length > TAIL_LIMIT && !move_tail_to_file(spool))
    spool->error = errno;
}

void spool_print(struct spool *spool) {
  if (spool->file) {
    char block[64 * 1024];
    rewind(spool->file);
    for (size_t size; (size = fread(block, 1, sizeof block, spool->file)) > 0;)
      fwrite(block, 1, size, stdout);
    if (ferror(spool->file))
      spool->error = errno;
  }
  fputs(vd__text_string(&spool->tail), stdout);
}

void spool_read(struct spool *spool, uint64_t offset, void *bytes, size_t length) {
  if (offset >= spool->file_size) {
    memcpy(bytes, spool->tail.bytes + (offset - spool->file_size), length);
    return;
  }
  const ssize_t size = pread(fileno(spool->file), bytes, length, (off_t)offset);
  if (size != (ssize_t)length)
    spool->error = size < 0 ? errno : EIO;
}

void spool_free(struct spool *spool) {
  if (spool->file)
    fclose(spool->file);
  vd__text_free(&spool->tail);
}
