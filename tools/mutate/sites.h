/* What the unmutated runs found: the program's declarations, its sites, and who reaches them. */
#ifndef TOOLS_MUTATE_SITES_H
#define TOOLS_MUTATE_SITES_H

#include <limits.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/table.h"
#include "monitor/lang/unit.h"
#include "runtime/mutate/mutation.h"

struct site {
  uint64_t key;
  const char *file;
  uint32_t line;
  uint32_t serial;
  vd_site_kind kind;
  const struct protocol *protocol; /* NULL for a stop */
  const struct message *message;   /* NULL for a stop or a spawn */
  unsigned visitors;               /* a set of enum visitor; empty if no run reaches it */
  uint8_t *schedules;              /* a bit for each that reaches it, or NULL if none does */
};

/* All zeroes but `schedule_count` is an empty map. */
struct site_map {
  uint32_t schedule_count;
  struct unit *unit;
  ARRAY(struct site *) sites;
  struct table by_key;
  struct arena arena;
};

/* Adds the survey that the run of one schedule took, or says in `error` why not. */
bool site_map_add(struct site_map *map, const struct mutation_notes *notes,
                  const struct survey *survey, uint32_t schedule, struct text *error);

/* Puts the sites in the order of their files and lines. */
void site_map_sort(struct site_map *map);

void site_map_free(struct site_map *map);

static inline bool site_is_reached_by(const struct site *site, uint32_t schedule) {
  return site->schedules && (site->schedules[schedule / CHAR_BIT] & 1U << schedule % CHAR_BIT);
}

/* What it sends, or is created with. */
const struct fields *site_payload(const struct site *site);

#endif
