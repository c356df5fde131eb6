/* Cuts a file or a stream into batches of whole lines. */
#include "tools/logs/lines.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "tools/interruption.h"

/* A batch and its records stay in a core's cache, and take far longer than waking a thread. */
enum { READ_SIZE = 64 * 1024, ENDING_SIZE = sizeof "\n" + TEXT_SLACK };

static const struct {
  const char *start;
  const char *problem;
} signatures[] = {
    {"\xFF\xFE", "it is UTF-16; save it as UTF-8, or pipe it through `iconv -f UTF-16 -t UTF-8`"},
    {"\xFE\xFF", "it is UTF-16; save it as UTF-8, or pipe it through `iconv -f UTF-16 -t UTF-8`"},
    {"\x1F\x8B", "it is compressed; pipe it through `gzip -dc`, and pass - with --format"},
    {"\x28\xB5\x2F\xFD", "it is compressed; pipe it through `zstd -dc`, and pass - with --format"},
    {"PK\x03\x04", "it is a workbook or a zip archive; save or unpack it as CSV"},
    {"\x89VDT", "it is a Vedette trace; pass --format vdt"},
};

bool lines_are_ready(const struct lines *lines) {
  struct pollfd input = {.fd = lines->descriptor, .events = POLLIN};
  return lines->is_rewound || TEMP_FAILURE_RETRY(poll(&input, 1, 0)) > 0;
}

static bool fail(struct batch *batch, const char *problem) {
  vd__text_escape(&batch->error, batch->log_name, strlen(batch->log_name));
  vd__text_printf(&batch->error, ": error: cannot read the log: %s\n", problem);
  return false;
}

static bool accept_start(struct batch *batch) {
  for (size_t i = 0; i < COUNT_OF(signatures); i++)
    if (strncmp(batch->text.items, signatures[i].start, strlen(signatures[i].start)) == 0)
      return fail(batch, signatures[i].problem);
  return true;
}

/* Turns each \r\n and \r into \n, and returns the new end. A line is whole at its \r, so that none
 * waits for the next byte. */
static char *unify_line_ends(struct lines *lines, char *start, char *end) {
  char *kept = start;
  for (char *next = start; next < end;) {
    next += lines->is_after_return && *next == '\n';
    char *stop = memchr(next, '\r', (size_t)(end - next));
    const size_t length = (size_t)((stop ? stop : end) - next);
    if (kept != next)
      memmove(kept, next, length);
    kept += length;
    next += length;
    lines->is_after_return = stop != NULL;
    if (stop) {
      *kept++ = '\n';
      next++;
    }
  }
  return kept;
}

static size_t longest_line(const struct lines *lines) {
  return lines->awaited_size > 0 ? lines->awaited_size : RECORD_SIZE_LIMIT + READ_SIZE;
}

/* Returns the end of the whole lines. One that is too long is ended here, to be refused. */
static char *cut_after_lines(struct lines *lines, struct batch *batch, char *end) {
  char *newline = memrchr(batch->text.items, '\n', (size_t)(end - batch->text.items));
  char *cut = newline ? newline + 1 : batch->text.items;
  batch->is_last |= (size_t)(end - cut) > longest_line(lines);
  vd__text_clear(&lines->rest);
  if (batch->is_last && cut < end) {
    *end = '\n';
    return end + 1;
  }
  vd__text_append(&lines->rest, cut, (size_t)(end - cut));
  return cut;
}

/* Adds to the text, and leaves room for its ending. */
static bool read_more(struct lines *lines, struct batch *batch) {
  size_t start;
  do {
    if (!ARRAY_RESERVE(&batch->text, READ_SIZE + ENDING_SIZE))
      return batch_fail_for_memory(batch);
    start = batch->text.count;
    char *fresh = batch->text.items + start;
    const ssize_t size = read_or_fail_if_interrupted(lines->descriptor, fresh, READ_SIZE);
    if (size < 0) {
      char buffer[128];
      return fail(batch, strerror_r(errno, buffer, sizeof buffer));
    }
    batch->is_last = size == 0;
    batch->text.count = (size_t)(unify_line_ends(lines, fresh, fresh + size) - batch->text.items);
    lines->size += (size_t)size;
  } while (lines->awaited_size > 0 && batch->text.count <= lines->awaited_size && !batch->is_last &&
           !memchr(batch->text.items + start, '\n', batch->text.count - start));
  return true;
}

bool lines_read(struct lines *lines, struct batch *batch) {
  batch_clear(batch);
  batch->log_name = lines->name;
  batch->first_line = lines->count + 1;
  batch->is_last = false;
  if (lines->rest.failed || !ARRAY_RESERVE(&batch->text, lines->rest.length + ENDING_SIZE))
    return batch_fail_for_memory(batch);
  memcpy(batch->text.items, vd__text_string(&lines->rest), lines->rest.length);
  batch->text.count = lines->rest.length;
  if (!lines->is_rewound && !read_more(lines, batch))
    return false;
  lines->is_rewound = false;

  char *text = batch->text.items;
  char *end = cut_after_lines(lines, batch, text + batch->text.count);
  memset(end, 0, 1 + TEXT_SLACK);
  batch->text.count = (size_t)(end - text);
  batch->first_nul = text + strlen(text);
  lines->count += count_lines(text, end);
  return batch->first_line > 1 || accept_start(batch);
}

void lines_take_back(struct lines *lines, const struct batch *batch) {
  if (batch->unfinished == 0)
    return;
  const char *start = batch_end(batch) - batch->unfinished;
  struct text rest = {.failed = lines->rest.failed};
  vd__text_append(&rest, start, batch->unfinished);
  vd__text_append(&rest, lines->rest.bytes, lines->rest.length);
  vd__text_free(&lines->rest);
  lines->rest = rest;
  lines->count -= count_lines(start, batch_end(batch));
}

void lines_free(struct lines *lines) {
  vd__text_free(&lines->rest);
}
