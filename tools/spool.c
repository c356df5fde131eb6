/* Output that has to wait for the end. */
#include "tools/spool.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tools/descriptor.h"

enum { TAIL_LIMIT = 1 << 20 };

static bool move_tail_to_file(struct spool *spool) {
  if (spool->file_size == 0 && (spool->file = open_nameless_file()) < 0)
    return false;
  const size_t length = spool->tail.length;
  const bool is_written = write_all_at(spool->file, spool->tail.bytes, length, spool->file_size);
  vd__text_clear(&spool->tail);
  spool->file_size += length;
  return is_written;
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
  char block[64 * 1024];
  for (uint64_t done = 0; done < spool->file_size; done += sizeof block) {
    const size_t size = MIN(spool->file_size - done, sizeof block);
    spool_read(spool, done, block, size);
    if (spool->error)
      return;
    fwrite(block, 1, size, stdout);
  }
  fputs(vd__text_string(&spool->tail), stdout);
}

void spool_read(struct spool *spool, uint64_t offset, void *bytes, size_t length) {
  if (offset >= spool->file_size) {
    memcpy(bytes, spool->tail.bytes + (offset - spool->file_size), length);
    return;
  }
  const ssize_t size = pread(spool->file, bytes, length, (off_t)offset);
  if (size != (ssize_t)length)
    spool->error = size < 0 ? errno : EIO;
}

void spool_free(struct spool *spool) {
  if (spool->file_size > 0)
    close(spool->file);
  vd__text_free(&spool->tail);
}
