/* What a page says of a check. */
#include "tools/page/verdict.h"

#include <stdlib.h>

#include "tools/page/excerpt.h"
#include "tools/view/json.h"
#include "tools/view/json_report.h"

/* Where findings of one kind come from. */
struct place {
  vd_report origin; /* its strings are the unit's or static, and only their addresses are used */
  uint64_t count;
  size_t kept_count;
  json_t *json;
};

static bool have_one_origin(const vd_report *a, const vd_report *b) {
  return a->line == b->line && a->spec == b->spec && a->kind == b->kind && a->file == b->file &&
         a->level == b->level;
}

/* NULL if memory ran out. */
static struct place *place_of(struct page_verdict *verdict, const struct unit *unit,
                              const vd_report *report) {
  for (size_t i = 0; i < verdict->places.count; i++)
    if (have_one_origin(&verdict->places.items[i].origin, report))
      return &verdict->places.items[i];
  json_t *json = json_pack("{s:b, s:o}", "isViolation", report->level == VD_REPORT_VIOLATION,
                           "source", excerpt_for(unit, report));
  if (json && ARRAY_PUSH(&verdict->places, (struct place){.origin = *report, .json = json}))
    return &verdict->places.items[verdict->places.count - 1];
  json_decref(json);
  return NULL;
}

static bool add_number(number_array *numbers, uint64_t number) {
  return number == 0 || ARRAY_PUSH(numbers, number);
}

static bool keep(struct page_verdict *verdict, struct place *place, const struct finding *finding) {
  if (!verdict->findings)
    verdict->findings = json_array();
  json_t *json = finding_to_json(finding);
  if (json_array_append_new(verdict->findings, json) != 0 ||
      json_object_set_new(json, "place", json_integer(place - verdict->places.items)) != 0)
    return false;
  place->kept_count++;
  for (size_t i = 0; i < finding->history_count; i++)
    if (!add_number(&verdict->landmarks, finding->history[i].number))
      return false;
  return add_number(&verdict->faults, finding->event) &&
         add_number(&verdict->faults, finding->since);
}

static bool has_room(const struct page_verdict *verdict, const struct place *place) {
  return place->kept_count == 0 || (place->kept_count < FINDINGS_KEPT_PER_PLACE &&
                                    json_array_size(verdict->findings) < FINDINGS_KEPT);
}

void page_verdict_add(struct page_verdict *verdict, const struct unit *unit,
                      const struct finding *finding) {
  struct place *place = place_of(verdict, unit, &finding->report);
  if (place)
    place->count++;
  if (!place || (has_room(verdict, place) && !keep(verdict, place, finding)))
    verdict->has_failed = true;
}

json_t *page_verdict_to_json(const struct page_verdict *verdict) {
  json_t *places = verdict->has_failed ? NULL : json_array();
  for (size_t i = 0; i < verdict->places.count; i++) {
    const struct place *place = &verdict->places.items[i];
    const bool is_counted =
        json_object_set_new(place->json, "count", json_integer((json_int_t)place->count)) == 0;
    places = json_extend(places, is_counted ? json_incref(place->json) : NULL);
  }
  return json_pack("{s:s?, s:o?, s:o, s:o}", "verdict", verdict->name, "specFile",
                   json_from_text(verdict->spec_path), "places", places, "findings",
                   verdict->findings ? json_incref(verdict->findings) : json_array());
}

void page_verdict_free(struct page_verdict *verdict) {
  for (size_t i = 0; i < verdict->places.count; i++)
    json_decref(verdict->places.items[i].json);
  json_decref(verdict->findings);
  vd__text_free(&verdict->doubt);
  free(verdict->places.items);
  free(verdict->faults.items);
  free(verdict->landmarks.items);
}
