/* The view of a trace as a Mermaid sequence diagram. Its participants are declared first, so its
 * rows wait until the end. */
#include "tools/show/mermaid.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/compare.h"
#include "monitor/payload.h"
#include "tools/input/vocabulary.h"
#include "tools/out_of_memory.h"

enum {
  SIZE_LIMIT = 50000,    /* past which Mermaid draws nothing, unless it is configured to */
  LABEL_LIMIT = 80,      /* in characters */
  LAST_ROWS_SIZE = 5000, /* room for one more row, two participants in boxes, and a last note */
  DECLARATION_SIZE = 64, /* of a participant in a box, less the two labels */
};

struct participant {
  vd_ref ref;
  size_t number;   /* in its id, which is in order of appearance */
  uint64_t serial; /* of its role */
  uint64_t group;  /* the serial of its top-level ancestor */
  struct text label;
  struct text group_label;
};

struct diagram {
  struct show_view view;
  ARRAY(struct participant) participants;
  size_t declarations_size;
  struct text rows;
  struct text label;    /* before it is escaped */
  enum verb last_verb;  /* of the last row */
  uint64_t last_letter; /* the stamp of its message, or 0 */
  uint64_t first_omitted;
};

static struct diagram *diagram_of(struct show_view *view) {
  return CONTAINER_OF(view, struct diagram, view);
}

/* Mermaid gives meaning to most punctuation somewhere, and to a colon before anything but a space.
 * It marks its own entities with U+FB02, U+00B0 and U+00B6. */
static bool is_inert(uint32_t character, char next) {
  if (character >= 0x80)
    return character != 0xFB02 && character != 0xB0 && character != 0xB6;
  return isalnum((int)character) || strchr(" \"'(),-./=?[]_", (int)character) ||
         (character == ':' && next == ' ');
}

/* Returns the end of the character at `text`, which is valid UTF-8. */
static const char *decode(const char *text, uint32_t *character) {
  const unsigned char first = (unsigned char)*text++;
  *character = first < 0x80 ? first : first & (0xFFu >> __builtin_clz(~((unsigned)first << 24)));
  for (; (*text & 0xC0) == 0x80; text++)
    *character = *character << 6 | (*text & 0x3F);
  return text;
}

/* Moves a label, which has no control character, to `out`. */
static void move_escaped(struct text *out, struct text *label) {
  const char *text = vd__text_string(label);
  for (size_t count = 0; *text && count < LABEL_LIMIT; count++) {
    uint32_t character;
    const char *next = decode(text, &character);
    if (is_inert(character, *next))
      vd__text_append(out, text, (size_t)(next - text));
    else
      vd__text_printf(out, "#%" PRIu32 ";", character);
    text = next;
  }
  vd__text_add(out, *text ? "…" : "");
  out->failed |= label->failed;
  vd__text_clear(label);
}

static struct participant describe(struct diagram *diagram, const struct cast *cast, vd_ref ref) {
  struct participant participant = {ref, diagram->participants.count, .group = UINT64_MAX};
  const struct role *role = cast_find(cast, ref);
  cast_print_path(cast, &diagram->label, ref);
  move_escaped(&participant.label, &diagram->label);
  if (role) {
    participant.serial = role->serial;
    participant.group = role->top->serial;
    role_print_path(&diagram->label, role->top);
    move_escaped(&participant.group_label, &diagram->label);
  }
  return participant;
}

static void free_participant(struct participant *participant) {
  vd__text_free(&participant->label);
  vd__text_free(&participant->group_label);
}

static size_t number_of(struct diagram *diagram, const struct cast *cast, vd_ref ref) {
  for (size_t i = 0; i < diagram->participants.count; i++)
    if (vd_ref_equal(diagram->participants.items[i].ref, ref))
      return i;
  struct participant participant = describe(diagram, cast, ref);
  diagram->declarations_size +=
      DECLARATION_SIZE + participant.label.length + participant.group_label.length;
  if (participant.label.failed || participant.group_label.failed ||
      !ARRAY_PUSH(&diagram->participants, participant)) {
    free_participant(&participant);
    diagram->rows.failed = true;
  }
  return participant.number;
}

static void print_fields(struct text *out, const struct fields *fields, const void *payload,
                         struct namer *namer) {
  vd__text_add(out, "(");
  for (size_t i = 0; i < fields->count; i++) {
    const struct field *field = &fields->items[i];
    vd__text_printf(out, "%s%s: ", i > 0 ? ", " : "", field->name);
    vd__print_value(out, field->type, field_value(field, payload), namer);
  }
  vd__text_add(out, ")");
}

/* What matters most comes first, since a long label loses its end. */
static void print_label(struct text *out, const struct event *event, bool is_arrow,
                        struct namer *namer) {
  vd__text_printf(out, "%" PRIu64, event->number);
  if (event->verb != VERB_EMIT)
    vd__text_printf(out, " %s", vd__verb_name(event->verb));
  if (event->verb == VERB_DROP)
    vd__text_printf(out, " [%s]", drop_words[event->reason]);
  else if (event->verb == VERB_NOTICE)
    vd__text_printf(out, " [%s]", notice_words[event->status]);
  else if (event->verb == VERB_RESUME && event->status != 0)
    vd__text_printf(out, " [%s]", vd_error_name(event->status));
  vd__text_add(out, " ");
  if (event->message)
    vd__text_add(out, event->message->name);
  else if (event->verb == VERB_CREATE || event->verb == VERB_RESTART)
    vd__text_add(out, event->protocol->name);

  const struct fields *arguments = event_argument_fields(event);
  const struct fields *results = event_result_fields(event);
  if (results && event->verb != VERB_RESUME)
    print_fields(out, results, event->results, namer);
  else if (arguments && (is_arrow || !event->message))
    print_fields(out, arguments, event_arguments(event), namer);
}

/* A message has one arrow, at its emit unless that is not shown. NULL for a note. */
static const char *arrow_of(const struct event *event) {
  const char *request = event->mode == SEND_PLAIN ? "-)" : "->>";
  switch (event->verb) {
  case VERB_EMIT:
    return request;
  case VERB_REACT:
    return event->passage->is_buffered ? NULL : request;
  case VERB_CREATE:
  case VERB_REPLY:
    return "-->>";
  case VERB_DROP:
  case VERB_BREAK:
    return "--x";
  case VERB_NOTICE:
    return vd_ref_is_null(event->from) ? NULL : "--)";
  default:
    return NULL;
  }
}

/* Whether other rows say it all. */
static bool goes_without_saying(const struct diagram *diagram, const struct event *event) {
  switch (event->verb) {
  case VERB_TICK:
  case VERB_ARRIVE:
    return true;
  case VERB_DONE:
    return !event_result_fields(event);
  case VERB_REACT:
    return diagram->last_verb == VERB_EMIT && diagram->last_letter == event->passage->stamp;
  case VERB_RESUME:
    return diagram->last_verb == VERB_REPLY && diagram->last_letter == event->origin &&
           event->status == 0;
  default:
    return false;
  }
}

static void add_row(struct diagram *diagram, struct cast *cast, struct event *event) {
  const char *arrow = arrow_of(event);
  if (arrow) {
    const bool is_answer = event->verb == VERB_REPLY || event->verb == VERB_BREAK;
    const size_t tail = number_of(diagram, cast, is_answer ? event->to : event->from);
    const size_t head = number_of(diagram, cast, is_answer ? event->from : event->to);
    vd__text_printf(&diagram->rows, "  a%zu%sa%zu: ", tail, arrow, head);
  } else {
    vd__text_printf(&diagram->rows,
                    "  Note over a%zu: ", number_of(diagram, cast, event_actor(event)));
  }
  print_label(&diagram->label, event, arrow != NULL, &cast->namer);
  move_escaped(&diagram->rows, &diagram->label);
  vd__text_add(&diagram->rows, "\n");
  diagram->last_verb = event->verb;
  diagram->last_letter = event->passage ? event->passage->stamp : 0;
  if (event->passage)
    event->passage->is_buffered = true; /* for arrow_of */
}

static bool draw(struct show_view *view, const struct showing *showing, struct event *event) {
  struct diagram *diagram = diagram_of(view);
  if (goes_without_saying(diagram, event))
    return true;
  view->has_enough =
      diagram->rows.length + diagram->declarations_size > SIZE_LIMIT - LAST_ROWS_SIZE;
  if (view->has_enough)
    diagram->first_omitted = event->number;
  else
    add_row(diagram, showing->cast, event);
  return !diagram->rows.failed || fail_for_memory(showing->error);
}

static int compare_participants(const void *left, const void *right) {
  const struct participant *a = left;
  const struct participant *b = right;
  return COMPARE(a->group, b->group) ?: COMPARE(a->serial, b->serial) ?: COMPARE(a->number, b->number);
}

/* Returns the end of the group. Only one with several members gets a box. */
static const struct participant *declare_group(struct text *out, const struct participant *first,
                                               const struct participant *end) {
  const struct participant *after = first;
  while (after < end && after->group == first->group)
    after++;
  const bool is_boxed = after - first > 1 && first->group_label.length > 0;
  if (is_boxed)
    vd__text_printf(out, "  box transparent %s\n", first->group_label.bytes);
  for (const struct participant *member = first; member < after; member++)
    vd__text_printf(out, "%*sparticipant a%zu as %s\n", is_boxed ? 4 : 2, "", member->number,
                    member->label.bytes);
  vd__text_add(out, is_boxed ? "  end\n" : "");
  return after;
}

static void add_last_note(struct diagram *diagram, const struct showing *showing) {
  const size_t leftmost = diagram->participants.items[0].number;
  if (diagram->first_omitted) {
    vd__text_printf(&diagram->rows, "  Note over a%zu: events from %" PRIu64 " on are left out\n",
                    leftmost, diagram->first_omitted);
    vd__text_printf(showing->error,
                    "vedette: note: Mermaid draws at most %d characters, so events from %" PRIu64
                    " on are left out; choose others with --range, --component or --causes",
                    SIZE_LIMIT, diagram->first_omitted);
  } else if (showing->why_cut) {
    vd__text_printf(&diagram->rows, "  Note over a%zu: the trace is cut\n", leftmost);
  }
}

static bool finish(struct show_view *view, const struct showing *showing) {
  struct diagram *diagram = diagram_of(view);
  if (diagram->participants.count == 0)
    number_of(diagram, showing->cast, REF_HOST);
  if (diagram->rows.failed)
    return fail_for_memory(showing->error);
  struct participant *participants = diagram->participants.items;
  const size_t count = diagram->participants.count;
  qsort(participants, count, sizeof *participants, compare_participants);
  vd__text_add(&diagram->label, "sequenceDiagram\n");
  for (const struct participant *next = participants; next < participants + count;)
    next = declare_group(&diagram->label, next, participants + count);
  if (!vd__reader_has_beginning(showing->reader))
    vd__text_printf(&diagram->label, "  Note over a%zu: " NO_BEGINNING "\n", participants->number);
  add_last_note(diagram, showing);
  return showing_write(showing, &diagram->label) && showing_write(showing, &diagram->rows);
}

static void free_diagram(struct show_view *view) {
  struct diagram *diagram = diagram_of(view);
  for (size_t i = 0; i < diagram->participants.count; i++)
    free_participant(&diagram->participants.items[i]);
  free(diagram->participants.items);
  vd__text_free(&diagram->rows);
  vd__text_free(&diagram->label);
  free(diagram);
}

struct show_view *mermaid_view(void) {
  struct diagram *diagram = malloc(sizeof *diagram);
  if (!diagram)
    return NULL;
  *diagram = (struct diagram){.view = {.event = draw, .end = finish, .free = free_diagram}};
  return &diagram->view;
}
