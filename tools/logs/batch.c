/* A run of whole lines of a log: its errors and its memory. */
#include "tools/logs/batch.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "tools/colour.h"
#include "tools/out_of_memory.h"

/* Blocks of a fixed size, so that the compiler counts them with vector instructions. */
size_t count_lines(const char *start, const char *end) {
  enum { BLOCK = 128 };
  size_t count = 0;
  for (; end - start >= BLOCK; start += BLOCK) {
    uint8_t in_block = 0;
    for (size_t i = 0; i < BLOCK; i++)
      in_block = (uint8_t)(in_block + (start[i] == '\n'));
    count += in_block;
  }
  for (; start < end; start++)
    count += *start == '\n';
  return count;
}

void quote_briefly(struct text *message, const char *text, size_t length) {
  enum { SHOWN = 60 };
  size_t shown = MIN(length, SHOWN);
  while (shown > 0 && shown < length && (text[shown] & 0xC0) == 0x80)
    shown--;
  vd__text_quote(message, text, shown);
  if (shown < length)
    vd__text_add(message, "…");
}

void batch_warn(const struct batch *batch, uint64_t line, struct text *message) {
  struct text warning = {0};
  vd__text_escape(&warning, batch->log_name, strlen(batch->log_name));
  vd__text_printf(&warning, ":%" PRIu64 ": warning: %s\n", line, vd__text_string(message));
  print_coloured(stderr, vd__text_string(&warning));
  vd__text_free(&warning);
  vd__text_free(message);
}

bool batch_fail_with(struct batch *batch, const char *place, size_t length, struct text *message) {
  const struct source source = {batch->log_name, batch->text.items, batch->text.count,
                                batch->first_line - 1};
  const struct span span = {
      .source = &source,
      .offset = (uint32_t)(place - source.bytes),
      .length = (uint32_t)length,
      .line = (uint32_t)count_lines(source.bytes, place) + 1,
  };
  if (batch->has_secrets) {
    vd__span_locate(&batch->error, span);
    vd__text_printf(&batch->error, ": error: %s\n", vd__text_string(message));
  } else {
    vd__diagnose(&batch->error, span, vd__text_string(message));
  }
  vd__text_free(message);
  return false;
}

bool batch_fail(struct batch *batch, const char *place, size_t length, const char *format, ...) {
  struct text message = {0};
  va_list arguments;
  va_start(arguments, format);
  vd__text_vprintf(&message, format, arguments);
  va_end(arguments);
  return batch_fail_with(batch, place, length, &message);
}

bool batch_fail_for_memory(struct batch *batch) {
  return fail_for_memory(&batch->error);
}

bool batch_refuse_line(struct batch *batch, struct extent line) {
  if (batch->first_nul < line.end)
    return batch_fail(batch, batch->first_nul, 0, NUL_FAULT);
  return batch_fail(batch, line.start, 0, "the line is longer than a record may be, 1 MiB");
}

void record_lay_groundwork(struct record *record) {
  struct event event;
  event_begin(&event, VERB_LOG, (vd_ref){0});
  record_describe(record, &event);
  char *room = (char *)record + record->size;
  record->groundwork_offset =
      (uint32_t)((char *)vd__lay_groundwork(&event, &room) - (char *)record);
  record->size = (uint32_t)(room - (char *)record);
}

bool batch_skip(struct batch *batch, const char *name, uint64_t line) {
  struct record *record = batch_begin_record(batch, NULL, line);
  if (!record)
    return false;
  memcpy(record->payload, &name, sizeof name);
  batch_keep_record(batch, record);
  return true;
}

void batch_clear(struct batch *batch) {
  batch->text.count = 0;
  batch->records.count = 0;
  batch->unfinished = 0;
  vd__arena_free(&batch->values);
  vd__text_clear(&batch->error);
}

void batch_free(struct batch *batch) {
  batch_clear(batch);
  free(batch->text.items);
  free(batch->records.items);
  free(batch->cells.items);
  vd__text_free(&batch->error);
}
