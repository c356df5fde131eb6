/* Gives the lines of JSON Lines one by one, but for blanks and comments. */
#include "tools/input/line_source.h"

#include "tools/logs/json_line.h"

static bool has_more(struct line_source *source) {
  while (source->next == source->batch.text.count) {
    if (source->batch.is_last || !lines_read(&source->lines, &source->batch))
      return false;
    source->next = 0;
  }
  return true;
}

bool line_source_next(struct line_source *source, size_t longest) {
  struct batch *batch = &source->batch;
  source->lines.awaited_size = longest;
  while (has_more(source)) {
    const struct extent line = source->line = line_at(batch->text.items + source->next);
    source->next = (size_t)(line.end + 1 - batch->text.items);
    source->number++;
    if ((size_t)(line.end - line.start) > longest)
      return batch_fail(batch, line.start, 0, "the line is longer than %zu MiB", longest >> 20);
    if (!is_blank_or_comment(line))
      return true;
  }
  return false;
}

void line_source_rewind(struct line_source *source) {
  source->batch.unfinished = (size_t)(batch_end(&source->batch) - source->line.start);
  lines_take_back(&source->lines, &source->batch);
  source->lines.is_rewound = true;
}

void line_source_free(struct line_source *source) {
  lines_free(&source->lines);
  batch_free(&source->batch);
}
