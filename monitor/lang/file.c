/* Reads a file of source text, and refuses what is none. */
#include "monitor/lang/file.h"

#include <errno.h>
#include <stdio.h>

enum { FILE_LIMIT = LIMIT_FILE_MEBIBYTES << 20 };

void vd__reject_file(struct compiler *compiler, struct span import, const char *path,
                     const char *cause) {
  if (!import.source)
    vd__reject(compiler, import, "%s", cause);
  vd__text_clear(&compiler->scratch);
  vd__text_quote(&compiler->scratch, path, strlen(path));
  vd__reject(compiler, import, "cannot import %s: %s", vd__keep_scratch(compiler), cause);
}

static bool starts_with(const char *bytes, size_t length, const char *prefix) {
  return length >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

static const char *why_not_source(const char *bytes, size_t length) {
  _Static_assert(LIMIT_FILE_MEBIBYTES == 4, "the message below states the limit");
  if (starts_with(bytes, length, "\xFF\xFE") || starts_with(bytes, length, "\xFE\xFF"))
    return "the file is in UTF-16: save it as UTF-8";
  if (length > 0 && memchr(bytes, '\0', MIN(length, FILE_LIMIT)))
    return "the file holds NUL bytes, so it is binary or UTF-16, and not text in UTF-8";
  return length > FILE_LIMIT ? "the file is larger than 4 MiB" : NULL;
}

struct source vd__make_source(struct compiler *compiler, struct span import, const char *path,
                              const char *bytes, size_t length) {
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  const char *cause = why_not_source(bytes, length);
  if (cause)
    vd__reject_file(compiler, import, path, cause);
  char *clean = NEW_ARRAY(compiler, char, length + 1);
  size_t kept = 0;
  const size_t start = starts_with(bytes, length, byte_order_mark) ? strlen(byte_order_mark) : 0;
  for (size_t i = start; i < length; i++) {
    if (bytes[i] != '\r')
      clean[kept++] = bytes[i];
    else if (!starts_with(bytes + i, length - i, "\r\n"))
      clean[kept++] = '\n';
  }
  const char *name = vd__compiler_copy(compiler, path, strlen(path) + 1);
  return (struct source){.name = name, .bytes = clean, .length = kept};
}

/* Reads until just past the limit. Returns 0 or an errno. */
static int read_file(const char *path, struct text *contents) {
  FILE *stream = fopen(path, "re");
  if (!stream)
    return errno;
  char chunk[4096];
  size_t length;
  while (contents->length <= FILE_LIMIT && !contents->failed &&
         (length = fread(chunk, 1, sizeof chunk, stream)) > 0)
    vd__text_append(contents, chunk, length);
  const int error = contents->failed ? ENOMEM : ferror(stream) ? errno : 0;
  fclose(stream);
  return error;
}

struct source vd__read_source(struct compiler *compiler, struct span import, const char *path) {
  struct text *contents = &compiler->scratch;
  const int error = read_file(path, contents);
  if (error)
    vd__reject_file(compiler, import, path, strerror(error));
  const struct source source =
      vd__make_source(compiler, import, path, contents->bytes, contents->length);
  vd__text_clear(contents);
  return source;
}
