/* Writes the frames of a trace file. */
#include "monitor/trace/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
  COMPRESSION_LEVEL = 1,
  END_MARKER_SIZE = sizeof(struct frame_header) + 1,
  KEPT_CAPACITY = 8 << 20, /* more staging memory than this is given back after use */
};

void vd__output_fail(struct output *output, enum ending ending) {
  if (output->ending == ENDING_COMPLETE)
    output->ending = ending;
}

static void fail_to_write(struct output *output, int error) {
  if (output->ending == ENDING_COMPLETE)
    output->write_error = error;
  vd__output_fail(output, ENDING_WRITE_ERROR);
}

static void write_all(struct output *output, const uint8_t *bytes, size_t size) {
  while (size > 0) {
    const ssize_t written = write(output->descriptor, bytes, size);
    if (written < 0 && errno == EINTR)
      continue;
    if (written <= 0) {
      fail_to_write(output, written < 0 ? errno : ENOSPC);
      return;
    }
    output->size += (size_t)written;
    bytes += written;
    size -= (size_t)written;
  }
}

/* Puts a header at `frame`, in front of the body that is already there. */
static void seal_frame(uint8_t *frame, uint64_t offset, enum frame_kind kind, uint32_t lane,
                       size_t body_size) {
  const uint64_t seed = checksum_seed(TRACE_VERSION, offset);
  const uint8_t *body = frame + sizeof(struct frame_header);
  struct frame_header header = {
      .kind = htole16((uint16_t)kind),
      .lane = htole16((uint16_t)lane),
      .body_size = htole32((uint32_t)body_size),
      .body_checksum = htole64(XXH3_64bits_withSeed(body, body_size, seed)),
  };
  header.checksum = htole64(header_checksum(&header, seed));
  memcpy(frame, &header, sizeof header);
}

/* Where the body of the next frame goes, or NULL after a failure. */
static uint8_t *begin_frame(struct output *output, size_t body_size_bound) {
  if (!ARRAY_RESERVE(&output->staged, sizeof(struct frame_header) + body_size_bound))
    vd__output_fail(output, ENDING_NO_MEMORY);
  if (output->ending != ENDING_COMPLETE)
    return NULL;
  return output->staged.items + output->staged.count + sizeof(struct frame_header);
}

static void end_frame(struct output *output, enum frame_kind kind, uint32_t lane,
                      size_t body_size) {
  const size_t start = output->staged.count;
  seal_frame(output->staged.items + start, output->size + start, kind, lane, body_size);
  output->staged.count += sizeof(struct frame_header) + body_size;
}

static void stage_compressed(struct output *output, enum frame_kind kind, uint32_t lane,
                             const void *bytes, size_t size) {
  const size_t bound = ZSTD_compressBound(size);
  uint8_t *body = begin_frame(output, bound);
  if (!body)
    return;
  const size_t body_size =
      ZSTD_compressCCtx(output->compressor, body, bound, bytes, size, COMPRESSION_LEVEL);
  if (ZSTD_isError(body_size)) /* with room for the worst case, nothing else can go wrong */
    vd__output_fail(output, ENDING_NO_MEMORY);
  else
    end_frame(output, kind, lane, body_size);
}

void vd__output_unstage(struct output *output) {
  output->staged.count = 0;
  if (output->staged.capacity > KEPT_CAPACITY) {
    free(output->staged.items);
    memset(&output->staged, 0, sizeof output->staged);
  }
}

/* Always leaves room under the limit for the end marker. */
static void write_staged(struct output *output) {
  if (output->size + output->staged.count + END_MARKER_SIZE > output->size_limit)
    vd__output_fail(output, ENDING_SIZE_LIMIT);
  if (output->ending == ENDING_COMPLETE)
    write_all(output, output->staged.items, output->staged.count);
  vd__output_unstage(output);
}

void vd__output_stage_block(struct output *output, uint32_t lane, const uint8_t *records,
                            size_t size) {
  stage_compressed(output, FRAME_BLOCK, lane, records, size);
}

static void stage_plain(struct output *output, enum frame_kind kind, uint32_t lane,
                        const void *bytes, size_t size) {
  uint8_t *body = begin_frame(output, size);
  if (body) {
    memcpy(body, bytes, size);
    end_frame(output, kind, lane, size);
  }
}

void vd__output_stage_watermark(struct output *output, struct watermark watermark) {
  const struct watermark stored = {htole64(watermark.clock), htole64(watermark.nanoseconds)};
  stage_plain(output, FRAME_WATERMARK, 0, &stored, sizeof stored);
}

void vd__output_commit(struct output *output, struct watermark watermark) {
  vd__output_stage_watermark(output, watermark);
  write_staged(output);
}

/* Their checksums depend on their places, so they are sealed anew. */
void vd__output_copy(struct output *output, const uint8_t *frames, size_t size) {
  struct frame_header header;
  for (size_t at = 0; at < size; at += sizeof header + le32toh(header.body_size)) {
    memcpy(&header, frames + at, sizeof header);
    stage_plain(output, le16toh(header.kind), le16toh(header.lane), frames + at + sizeof header,
                le32toh(header.body_size));
  }
  write_staged(output);
}

void vd__output_mark_horizon(struct output *output) {
  stage_plain(output, FRAME_HORIZON, 0, "", 0);
  write_staged(output);
}

void vd__output_end(struct output *output) {
  /* A failed write may have left half a frame, and a marker after that would read as damage. */
  if (output->ending != ENDING_WRITE_ERROR) {
    const enum ending ending = output->ending == ENDING_COMPLETE ? output->marker : output->ending;
    uint8_t marker[END_MARKER_SIZE] = {[sizeof(struct frame_header)] = (uint8_t)ending};
    seal_frame(marker, output->size, FRAME_END, 0, 1);
    write_all(output, marker, sizeof marker);
  }
  if (close(output->descriptor) != 0 && errno != EINTR)
    fail_to_write(output, errno);
}

void vd__output_discard(struct output *output) {
  unlink(vd__text_string(&output->path));
  close(output->descriptor);
}

static void append_cause(const struct output *output, struct text *out) {
  char buffer[128];
  switch (output->ending) {
  case ENDING_SIZE_LIMIT:
    vd__text_printf(out, "it would exceed its size limit of %" PRIu64 " bytes", output->size_limit);
    break;
  case ENDING_OVERRUN:
    vd__text_printf(out, "it would take more than %d MiB at once", ROUND_SIZE_LIMIT >> 20);
    break;
  case ENDING_WRITE_ERROR:
    vd__text_add(out, strerror_r(output->write_error, buffer, sizeof buffer));
    break;
  default:
    vd__text_add(out, "out of memory");
  }
}

void vd__output_explain(const struct output *output, const char *lead, struct text *out) {
  vd__text_add(out, lead);
  vd__text_quote(out, vd__text_string(&output->path), output->path.length);
  vd__text_add(out, ": ");
  append_cause(output, out);
}

void vd__output_expand(struct text *path, const char *pattern) {
  for (const char *at = pattern; *at; at++) {
    const bool is_directive = at[0] == '%' && (at[1] == 'p' || at[1] == '%');
    at += is_directive;
    if (is_directive && *at == 'p')
      vd__text_printf(path, "%jd", (intmax_t)getpid());
    else
      vd__text_append(path, at, 1);
  }
}

/* A write past the process's own limit would raise SIGXFSZ, which kills by default. */
static uint64_t effective_limit(uint64_t size_limit) {
  const uint64_t limit = size_limit ? size_limit : UINT64_MAX;
  struct rlimit allowed;
  if (getrlimit(RLIMIT_FSIZE, &allowed) != 0 || allowed.rlim_cur == RLIM_INFINITY)
    return limit;
  return MIN(limit, allowed.rlim_cur);
}

static void stage_beginning(struct output *output, const struct schema *schema,
                            enum frame_kind first) {
  const struct preamble preamble = {TRACE_MAGIC, htole32(TRACE_VERSION)};
  struct text declarations = {0};
  vd__schema_print(&declarations, schema, NULL);
  if (declarations.failed || !ARRAY_RESERVE(&output->staged, sizeof preamble)) {
    vd__output_fail(output, ENDING_NO_MEMORY);
  } else {
    memcpy(output->staged.items, &preamble, sizeof preamble);
    output->staged.count = sizeof preamble;
    stage_compressed(output, first, 0, vd__text_string(&declarations), declarations.length);
  }
  vd__text_free(&declarations);
}

static void create_file(struct output *output) {
  const char *path = vd__text_string(&output->path);
  output->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (output->descriptor < 0) {
    fail_to_write(output, errno);
    return;
  }
  /* A follower tells by this that the writer lives. A forked child does not inherit it. */
  (void)fcntl(output->descriptor, F_SETLK,
              &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET});
  write_staged(output);
  if (output->ending != ENDING_COMPLETE)
    vd__output_discard(output);
}

bool vd__output_open_in_memory(struct output *output, const char *pattern) {
  *output = (struct output){.descriptor = -1, .compressor = ZSTD_createCCtx()};
  vd__output_expand(&output->path, pattern);
  if (!output->compressor || output->path.failed)
    vd__output_fail(output, ENDING_NO_MEMORY);
  return output->ending == ENDING_COMPLETE;
}

bool vd__output_open_as(struct output *output, const char *pattern, uint64_t size_limit,
                        const struct schema *schema, enum frame_kind first, struct text *error) {
  if (vd__output_open_in_memory(output, pattern))
    stage_beginning(output, schema, first);
  output->size_limit = effective_limit(size_limit);
  if (output->ending == ENDING_COMPLETE)
    create_file(output);
  if (output->ending == ENDING_COMPLETE)
    return true;
  vd__output_explain(output, "cannot create the trace ", error);
  vd__output_free(output);
  return false;
}

void vd__output_free(struct output *output) {
  ZSTD_freeCCtx(output->compressor);
  free(output->staged.items);
  vd__text_free(&output->path);
}
