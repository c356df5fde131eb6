/* The view of a trace as one HTML page. */
#include "tools/page/page.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tools/out_of_memory.h"
#include "tools/view/json.h"

/* An actor deeper than NESTING is shown as if it were the host's child. */
enum { DETAIL_BYTES = 500, PATH_BYTES = 500, NESTING = 32 };

extern const char page_text[];

struct page {
  struct show_view view;
  const struct page_verdict *verdict;
  const struct essentials *essentials;
  uint64_t *omitted_count;
  uint64_t kept_count;
  uint64_t gap; /* events left out since the last that was kept */
  uint64_t passed;
  uint64_t essentials_passed; /* those up to event number `passed` */
  json_t *actors;
  struct table actor_numbers;   /* by reference */
  struct table message_numbers; /* by the stamp of the emit */
  struct text text;
  bool has_failed;
};

static struct page *page_of(struct show_view *view) {
  return CONTAINER_OF(view, struct page, view);
}

/* Only `<` can end a script element or start a comment in one, and JSON has it only in strings. */
static int write_inert(const char *bytes, size_t length, void *out) {
  for (size_t i = 0; i < length; i++)
    if (bytes[i] == '<')
      fputs("\\u003c", out);
    else
      putc_unlocked(bytes[i], out);
  return 0;
}

/* Releases `json`, which is NULL if memory ran out. */
static bool write_json(struct page *page, const struct showing *showing, json_t *json) {
  const bool is_written = json && !page->has_failed &&
                          json_dump_callback(json, write_inert, showing->out, JSON_COMPACT) == 0;
  json_decref(json);
  return is_written || fail_for_memory(showing->error);
}

static json_t *take_text(struct page *page, size_t most) {
  json_t *json = json_from_start(&page->text, most);
  vd__text_clear(&page->text);
  return json;
}

/* Numbers the keys from 0 as they come. Key 0 stands for none, which is -1. */
static json_int_t number_in(struct page *page, struct table *numbers, uint64_t key) {
  if (key == 0)
    return -1;
  const struct table_entry *entry = table_find(numbers, key);
  if (entry)
    return (json_int_t)entry->number;
  const size_t number = numbers->count;
  page->has_failed |= !vd__table_put_number(numbers, key, number);
  return (json_int_t)number;
}

/* Adds the actor to the page, after its ancestors, unless it is there. `role` may be NULL. */
static json_int_t introduce(struct page *page, const struct cast *cast, vd_ref ref,
                            const struct role *role) {
  if (vd_ref_is_null(ref) || table_find(&page->actor_numbers, ref.id))
    return number_in(page, &page->actor_numbers, ref.id);
  const struct role *parent = role && role->depth <= NESTING ? role->parent : NULL;
  const json_int_t group = parent ? introduce(page, cast, parent->ref, parent) : 0;
  if (parent)
    role_print_step(&page->text, role);
  else
    cast_print_path(cast, &page->text, ref);
  json_t *actor = json_pack("[I, o, s]", group, take_text(page, PATH_BYTES),
                            role && role->protocol ? role->protocol->name : "");
  page->has_failed |= json_array_append_new(page->actors, actor) != 0;
  return number_in(page, &page->actor_numbers, ref.id);
}

static json_int_t actor_number(struct page *page, const struct cast *cast, vd_ref ref) {
  return introduce(page, cast, ref, cast_find(cast, ref));
}

static uint64_t message_stamp(const struct event *event) {
  if (event->verb == VERB_RESUME)
    return event->origin;
  return event->passage ? event->passage->stamp : 0;
}

static const char *name_of(const struct event *event) {
  if (has_message(event->verb))
    return event->message->name;
  return event->verb == VERB_CREATE || event->verb == VERB_RESTART ? event->protocol->name : "";
}

/* The number of the event that began the turn that this one is in, or 0. A role's mark holds that,
 * so every event must pass through here. The host has no turns. */
static uint64_t follow_turn(const struct showing *showing, const struct event *event) {
  const struct cast *cast = showing->cast;

  /* In a trace with no beginning, an actor's first events may be long past its init. */
  const bool opens_init = event->verb == VERB_CREATE && !creates_for_host(event) &&
                          vd__reader_has_beginning(showing->reader);
  struct role *child = opens_init ? cast_find(cast, event->to) : NULL;
  if (child)
    child->mark = event->number;
  struct role *role = cast_find(cast, event_actor(event));
  if (!role || !role->parent || role->is_proxy || befalls_mail(event->verb))
    return 0;
  const uint64_t turn = opens_turn(event->verb) ? event->number : role->mark;
  role->mark = event->verb == VERB_DONE ? 0 : turn;
  return turn;
}

static bool skip_event(struct show_view *view, const struct showing *showing,
                       const struct event *event) {
  (void)view;
  follow_turn(showing, event);
  return true;
}

static json_t *event_to_json(struct page *page, const struct showing *showing,
                             const struct event *event) {
  const json_int_t from = actor_number(page, showing->cast, event->from);
  const json_int_t to = actor_number(page, showing->cast, event->to);
  const json_int_t time = showing->time == UNTIMED ? -1 : showing->time / VD_MILLISECONDS(1);
  vd__print_particulars(&page->text, event, &showing->cast->namer);
  return json_pack("[I, s, I, I, I, I, s, o, I, I]", (json_int_t)event->number,
                   vd__verb_name(event->verb), from, to,
                   number_in(page, &page->message_numbers, message_stamp(event)),
                   (json_int_t)follow_turn(showing, event), name_of(event),
                   take_text(page, DETAIL_BYTES), time, (json_int_t)page->gap);
}

static bool has_room_for(struct page *page, uint64_t number) {
  const struct essentials *essentials = page->essentials;
  while (page->passed < number)
    page->essentials_passed += event_set_has(&essentials->set, ++page->passed);
  const uint64_t to_come = essentials->count - page->essentials_passed;
  return page->kept_count + to_come < essentials->most;
}

static bool begin_page(struct show_view *view, const struct showing *showing) {
  actor_number(page_of(view), showing->cast, REF_HOST);
  fputs(page_text, showing->out);
  fputs("<script type=\"application/json\" id=\"events\">[", showing->out);
  return true;
}

static bool add_event(struct show_view *view, const struct showing *showing, struct event *event) {
  struct page *page = page_of(view);

  /* A trace that is still being written may have grown since it was checked. */
  view->has_enough = event->number > page->verdict->event_count;
  if (event->number == 0 || view->has_enough)
    return true;
  if (!has_room_for(page, event->number)) {
    follow_turn(showing, event);
    page->gap++;
    ++*page->omitted_count;
    return true;
  }
  fputs(page->kept_count++ > 0 ? ",\n" : "\n", showing->out);
  json_t *json = event_to_json(page, showing, event);
  page->gap = 0;
  return write_json(page, showing, json);
}

/* NULL if there is none. The page may end before the check did. */
static json_t *doubt_to_json(struct page *page, const struct showing *showing) {
  const char *doubt = page->verdict->doubt.bytes;
  if (!showing->is_interrupted)
    return json_from_text(doubt);
  json_t *json = json_sprintf(
      "%s%sthe page is cut after event %" PRIu64 ": %s", doubt ? doubt : "", doubt ? "; " : "",
      MIN(showing->event_count, page->verdict->event_count), showing->why_cut);
  page->has_failed |= !json;
  return json;
}

static bool end_page(struct show_view *view, const struct showing *showing) {
  struct page *page = page_of(view);
  const struct page_verdict *verdict = page->verdict;
  fputs("\n]</script>\n<script type=\"application/json\" id=\"run\">", showing->out);
  json_t *doubt = doubt_to_json(page, showing);
  // clang-format off
  json_t *run = json_pack("{s:o, s:I, s:I, s:I, s:b, s:o?, s:O, s:o}",
                          "name", json_from_text(showing->name),
                          "eventCount", (json_int_t)verdict->event_count,
                          "omittedCount", (json_int_t)*page->omitted_count,
                          "lastGap", (json_int_t)page->gap,
                          "isFiltered", showing->is_filtered,
                          "doubt", doubt,
                          "actors", page->actors,
                          "check", page_verdict_to_json(verdict));
  // clang-format on
  const bool is_written = write_json(page, showing, run);
  fputs("</script>\n", showing->out);
  return is_written;
}

static void free_page(struct show_view *view) {
  struct page *page = page_of(view);
  json_decref(page->actors);
  vd__table_free(&page->actor_numbers);
  vd__table_free(&page->message_numbers);
  vd__text_free(&page->text);
  free(page);
}

struct show_view *page_view(const struct page_verdict *verdict, const struct essentials *essentials,
                            uint64_t *omitted_count) {
  struct page *page = malloc(sizeof *page);
  if (!page)
    return NULL;
  *omitted_count = 0;
  *page = (struct page){
      .view = {.begin = begin_page,
               .event = add_event,
               .skip = skip_event,
               .end = end_page,
               .free = free_page},
      .verdict = verdict,
      .essentials = essentials,
      .omitted_count = omitted_count,
      .actors = json_array(),
  };
  return &page->view;
}
