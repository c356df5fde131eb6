/* Opens a trace, and gives out the entries of its batches as events. */
#include "monitor/trace/reader.h"

#include <inttypes.h>
#include <stdlib.h>

#include "monitor/trace/relay.h"

/* How far ahead of need an entry is fetched, since it may be in another core's cache. */
enum { PREFETCH_DISTANCE = 8 };

struct reader {
  const struct entry *next;
  const struct entry *end;
  uint64_t event_count;
  ARRAY(struct passage) passages; /* by flight; `count` is unused */
  enum reader_status status;      /* once the entries in hand are spent */
  struct relay *relay;
  struct unit *declarations;
  struct text *error;

  /* The decoding thread's. What it fails on is told only after the events before that. */
  alignas(CACHE_LINE) struct merger merger;
  struct text failure;
};

static void tell_failure(struct reader *reader) {
  vd__text_add(reader->error, vd__text_string(&reader->failure));
  vd__text_clear(&reader->failure);
}

/* False at the end of the trace. */
static NOINLINE bool take_batch(struct reader *reader) {
  while (reader->next == reader->end && reader->status == READER_EVENT) {
    const struct batch *batch = vd__relay_next(reader->relay);
    reader->next = batch->entries;
    reader->end = batch->entries + batch->count;
    reader->status = batch->status;
  }
  if (reader->next == reader->end && reader->status == READER_FAILED)
    tell_failure(reader);
  return reader->next != reader->end;
}

static NOINLINE bool make_room_for_passage(struct reader *reader, uint32_t flight) {
  if (ARRAY_RESERVE(&reader->passages, (size_t)flight + 1))
    return true;
  vd__relay_free(reader->relay);
  reader->relay = NULL;
  reader->next = reader->end = NULL;
  reader->status = READER_FAILED;
  vd__text_clear(&reader->failure);
  vd__input_fail(&reader->merger.input, "out of memory");
  tell_failure(reader);
  return false;
}

static inline void expand(const struct entry *entry, struct event *event) {
  event_clear(event);
  event->verb = entry->verb;
  event->mode = entry->mode;
  event->from = entry->from;
  event->to = entry->to;
  event->arguments = entry->arguments;
  event->results = entry->results;
  event->stamp = entry->stamp;
  const bool is_about_message = has_message(event->verb);
  event->message = is_about_message ? entry->message : NULL;
  event->protocol = is_about_message ? NULL : entry->protocol;
}

/* Adds what only the rarer verbs have. */
static NOINLINE void expand_details(struct reader *reader, const struct entry *entry,
                                    struct event *event) {
  event->status = entry->status; /* NOLINT(bugprone-signed-char-misuse): it is a number */
  if (event->verb == VERB_DROP) {
    event->reason = entry->detail;
  } else if (event->verb == VERB_CREATE && entry->detail == NAMING_STRING) {
    event->name = entry->name;
  } else if (event->verb == VERB_CREATE) {
    event->ordinal = entry->ordinal;
  } else if (event->verb == VERB_TICK) {
    event->time = entry->time;
    event->number = 0;
    reader->event_count--;
  }
}

enum reader_status vd__reader_next(struct reader *reader, struct event *event) {
  if (UNLIKELY(reader->next == reader->end) && !take_batch(reader))
    return reader->status;
  const struct entry *entry = reader->next++;
  __builtin_prefetch(entry + PREFETCH_DISTANCE);
  if (UNLIKELY(entry->flight >= reader->passages.capacity) &&
      !make_room_for_passage(reader, entry->flight))
    return READER_FAILED;
  expand(entry, event);
  event->number = ++reader->event_count;
  event->passage = entry->flight ? &reader->passages.items[entry->flight] : NULL;
  if (entry->verb == VERB_EMIT)
    reader->passages.items[entry->flight] = (struct passage){.stamp = entry->stamp};
  else if (UNLIKELY(verb_bit(entry->verb) & (verb_bit(VERB_CREATE) | verb_bit(VERB_DROP) |
                                             verb_bit(VERB_RESUME) | verb_bit(VERB_TICK))))
    expand_details(reader, entry, event);
  return READER_EVENT;
}

static bool parse_declarations(struct reader *reader, const char *bytes, size_t size) {
  struct input *input = &reader->merger.input;
  struct text diagnostic = {0};
  reader->declarations = vd__unit_parse("(declarations)", bytes, size, NULL, &diagnostic);
  if (!reader->declarations) {
    vd__input_fail(input, "the declarations in the trace cannot be loaded");
    vd__text_add(input->error, vd__text_string(&diagnostic));
  }
  vd__text_free(&diagnostic);
  if (!reader->declarations)
    return false;
  reader->merger.decoder.schema = reader->declarations->schema;
  reader->merger.decoder.version = input->version;
  return reader->declarations->spec_count == 0 ||
         vd__input_fail(input, "the trace is damaged: its declarations include a spec");
}

static bool read_header(struct reader *reader, int descriptor, const char *name) {
  struct input *input = &reader->merger.input;
  struct frame frame;
  enum input_status status = vd__input_open(input, descriptor, name, &reader->failure);
  if (status == INPUT_READ)
    status = vd__input_frame(input, &frame);
  if (status == INPUT_EXHAUSTED)
    return vd__input_fail(input, "the trace ends at byte %" PRIu64 ", inside its header",
                          input->offset);
  if (status != INPUT_READ)
    return false;
  if (frame.kind != FRAME_DECLARATIONS)
    return vd__input_reject(input, &frame, "should hold the declarations");

  size_t size;
  uint8_t *bytes = vd__input_decompress(input, &frame, DECLARATIONS_SIZE_LIMIT, &size);
  const bool is_parsed = bytes && parse_declarations(reader, (const char *)bytes, size);
  free(bytes);
  return is_parsed;
}

struct reader *vd__reader_open(int descriptor, const char *name, struct text *error) {
  struct reader *reader = aligned_alloc(alignof(struct reader), sizeof *reader);
  if (!reader) {
    vd__text_add(error, "out of memory\n");
    return NULL;
  }
  *reader = (struct reader){.status = READER_EVENT, .error = error};
  if (read_header(reader, descriptor, name)) {
    reader->relay = vd__relay_create(&reader->merger);
    if (reader->relay)
      return reader;
    vd__input_fail(&reader->merger.input, "out of memory");
  }
  tell_failure(reader);
  vd__reader_free(reader);
  return NULL;
}

const struct unit *vd__reader_declarations(const struct reader *reader) {
  return reader->declarations;
}

const char *vd__reader_why_cut(const struct reader *reader) {
  return reader->merger.why_cut;
}

vd_duration vd__reader_longest(const struct reader *reader) {
  return reader->merger.longest;
}

void vd__reader_free(struct reader *reader) {
  if (!reader)
    return;
  vd__relay_free(reader->relay);
  vd__merger_free(&reader->merger);
  vd__unit_free(reader->declarations);
  vd__text_free(&reader->failure);
  free(reader->passages.items);
  free(reader);
}
