/* Merges the surveys of the unmutated runs. The program could have written anything in one. */
#include "tools/mutate/sites.h"

#include <stdlib.h>
#include <string.h>

#include "base/compare.h"

static bool fail(struct text *error, const char *reason) {
  vd__text_add(error, reason);
  return false;
}

static bool is_sound(const struct surveyed_site *site, const struct schema *schema,
                     uint32_t text_length) {
  const bool has_protocol = site->kind != VD_SITE_STOP;
  const bool has_message = has_protocol && site->kind != VD_SITE_SPAWN;
  return site->key != 0 && site->file < text_length && site->kind <= VD_SITE_CONSTRAINT &&
         (has_protocol ? site->protocol < schema->protocol_count : site->protocol == NO_ID) &&
         (has_message ? site->message < schema->message_count : site->message == NO_ID);
}

/* NULL if memory ran out. */
static struct site *add_site(struct site_map *map, const struct surveyed_site *found,
                             const char *file) {
  const struct schema *schema = map->unit->schema;
  struct site *site = vd__arena_allocate(&map->arena, sizeof *site);
  if (!site)
    return NULL;
  *site = (struct site){
      .key = found->key,
      .file = vd__arena_string(&map->arena, file, strlen(file)),
      .line = found->line,
      .serial = found->serial,
      .kind = found->kind,
      .protocol = found->protocol == NO_ID ? NULL : schema->protocols[found->protocol],
      .message = found->message == NO_ID ? NULL : schema->messages[found->message],
  };
  return site->file && ARRAY_PUSH(&map->sites, site) && vd__table_put(&map->by_key, site->key, site)
             ? site
             : NULL;
}

static bool note_visit(struct site_map *map, struct site *site, unsigned visitors,
                       uint32_t schedule) {
  if (!site->schedules)
    site->schedules = vd__arena_allocate(&map->arena, map->schedule_count / CHAR_BIT + 1);
  if (!site->schedules)
    return false;
  site->visitors |= visitors;
  site->schedules[schedule / CHAR_BIT] |= (uint8_t)(1U << schedule % CHAR_BIT);
  return true;
}

bool site_map_add(struct site_map *map, const struct mutation_notes *notes,
                  const struct survey *survey, uint32_t schedule, struct text *error) {
  static const char damaged[] = "the program has overwritten the list of its sites";
  if (notes->site_count > SURVEY_SITE_LIMIT || notes->text_length - 1 >= SURVEY_TEXT_LIMIT ||
      survey->text[notes->text_length - 1] != '\0')
    return fail(error, damaged);
  if (!map->unit)
    map->unit = vd__unit_parse("<the program's declarations>", survey->text, strlen(survey->text),
                               NULL, error);
  if (!map->unit)
    return false;
  for (const struct surveyed_site *found = survey->sites; found < survey->sites + notes->site_count;
       found++) {
    if (!is_sound(found, map->unit->schema, notes->text_length))
      return fail(error, damaged);
    struct site *site = table_get(&map->by_key, found->key);
    if (!site)
      site = add_site(map, found, survey->text + found->file);
    if (!site || (found->visitors && !note_visit(map, site, found->visitors, schedule)))
      return fail(error, "out of memory");
  }
  return true;
}

static int compare_sites(const void *one, const void *other) {
  const struct site *a = *(struct site *const *)one;
  const struct site *b = *(struct site *const *)other;
  const uint64_t ranks[][2] = {
      {a->line, b->line}, {a->serial, b->serial}, {a->kind, b->kind}, {a->key, b->key}};
  int order = strcmp(a->file, b->file);
  for (size_t i = 0; order == 0 && i < COUNT_OF(ranks); i++)
    order = COMPARE(ranks[i][0], ranks[i][1]);
  return order;
}

void site_map_sort(struct site_map *map) {
  if (map->sites.count > 0)
    qsort(map->sites.items, map->sites.count, sizeof(struct site *), compare_sites);
}

void site_map_free(struct site_map *map) {
  vd__unit_free(map->unit);
  free(map->sites.items);
  vd__table_free(&map->by_key);
  vd__arena_free(&map->arena);
}

const struct fields *site_payload(const struct site *site) {
  static const struct fields none = {0};
  if (site->kind == VD_SITE_STOP)
    return &none;
  if (site->kind == VD_SITE_SPAWN)
    return &site->protocol->parameters;
  return site->kind == VD_SITE_REPLY ? &site->message->results : &site->message->parameters;
}
