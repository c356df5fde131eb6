/* Checks one property of a CSV log, as a C programmer would by hand: it trusts the log to be plain,
 * and only counts the violations. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "map.h"

/* Fields that a line lacks are empty. */
struct row {
  const char *name;
  const char *first;
  const char *second;
};

static struct map opened, users, best;
static struct map pending; /* each entry left at the end is a violation */

static bool is(const struct row *row, const char *name) {
  return strcmp(row->name, name) == 0;
}

static bool contains(struct map *set, const char *field) {
  const struct key key = read_key(field);
  return *map_find(set, &key) != NULL;
}

static struct entry *insert(struct map *map, const char *field) {
  const struct key key = read_key(field);
  struct entry **link = map_find(map, &key);
  return *link ? *link : map_add(map, link, &key, NULL);
}

/* False if it was not there. */
static bool erase(struct map *map, const char *field) {
  const struct key key = read_key(field);
  struct entry **link = map_find(map, &key);
  if (!*link)
    return false;
  map_remove(map, link);
  return true;
}

static bool files_allow(const struct row *row) {
  if (is(row, "write"))
    return contains(&opened, row->first);
  if (is(row, "close"))
    return erase(&opened, row->first);
  if (is(row, "open"))
    insert(&opened, row->first);
  return true;
}

static bool access_allows(const struct row *row) {
  if (is(row, "access"))
    return contains(&users, row->first) && contains(&opened, row->second);
  if (is(row, "login"))
    insert(&users, row->first);
  else if (is(row, "logout"))
    erase(&users, row->first);
  else if (is(row, "open"))
    insert(&opened, row->first);
  else if (is(row, "close"))
    erase(&opened, row->first);
  return true;
}

static bool locks_allow(const struct row *row) {
  const struct key thread = read_key(row->first);
  const struct key lock = read_key(row->second);
  struct entry **link = map_find(&pending, &lock);
  if (is(row, "acquire")) {
    if (*link)
      return false;
    map_add(&pending, link, &lock, &thread);
  } else if (is(row, "release")) {
    if (!*link || !keys_are_equal(&(*link)->holder, &thread))
      return false;
    map_remove(&pending, link);
  }
  return true;
}

static bool bids_allow(const struct row *row) {
  if (is(row, "bid")) {
    const int64_t amount = strtoll(row->second, NULL, 10);
    struct entry *item = insert(&best, row->first);
    if (amount <= item->number)
      return false;
    item->number = amount;
  } else if (is(row, "sell")) {
    erase(&best, row->first);
  }
  return true;
}

static bool requests_allow(const struct row *row) {
  const struct key id = read_key(row->first);
  const int64_t query = strtoll(row->second, NULL, 10);
  struct entry **link = map_find(&pending, &id);
  if (is(row, "request")) {
    if (*link)
      return false;
    map_add(&pending, link, &id, NULL)->number = query;
  } else if (is(row, "response")) {
    if (!*link)
      return false;
    const bool matches = (*link)->number == query;
    map_remove(&pending, link);
    return matches;
  }
  return true;
}

/* Ends the field at `*rest`, and moves on to the next. */
static const char *cut_field(char **rest) {
  char *field = *rest;
  char *end = strchrnul(field, ',');
  *rest = *end ? end + 1 : end;
  *end = '\0';
  return field;
}

static int check(FILE *log, bool (*allows)(const struct row *row)) {
  uint64_t events = 0;
  uint64_t violations = 0;
  char *line = NULL;
  size_t capacity = 0;
  for (ssize_t length; (length = getline(&line, &capacity, log)) > 0; events++) {
    if (line[length - 1] == '\n')
      line[length - 1] = '\0';
    char *rest = line;
    struct row row = {.name = cut_field(&rest)};
    row.first = cut_field(&rest);
    row.second = rest;
    violations += !allows(&row);
  }
  free(line);
  fclose(log);
  printf("%" PRIu64 " events, %" PRIu64 " violations\n", events, violations + pending.count);
  return 0;
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    bool (*allows)(const struct row *row);
  } properties[] = {
      {"files", files_allow}, {"access", access_allows},    {"locks", locks_allow},
      {"bids", bids_allow},   {"requests", requests_allow}, {NULL, NULL},
  };
  for (size_t i = 0; argc == 3 && properties[i].name; i++) {
    if (strcmp(argv[1], properties[i].name) != 0)
      continue;
    FILE *log = fopen(argv[2], "r");
    if (log)
      return check(log, properties[i].allows);
    perror(argv[2]);
    return 2;
  }
  fputs("usage: checker files|access|locks|bids|requests LOG.csv\n", stderr);
  return 2;
}
