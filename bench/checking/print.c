/* Spells events as CSV and as JSON Lines. */
#include <inttypes.h>
#include <stdio.h>

#include "event.h"

enum meaning { NUMBER, PATH, USER, THREAD, LOCK, ITEM, UUID };

static const struct form {
  const char *name;
  struct {
    const char *name; /* NULL after the last */
    enum meaning meaning;
  } fields[MOST_FIELDS + 1];
} forms[] = {
    [OPEN] = {"open", {{"file", PATH}}},
    [WRITE] = {"write", {{"file", PATH}, {"size", NUMBER}}},
    [CLOSE] = {"close", {{"file", PATH}}},
    [LOGIN] = {"login", {{"user", USER}}},
    [LOGOUT] = {"logout", {{"user", USER}}},
    [ACCESS] = {"access", {{"user", USER}, {"file", PATH}}},
    [ACQUIRE] = {"acquire", {{"thread", THREAD}, {"lock", LOCK}}},
    [RELEASE] = {"release", {{"thread", THREAD}, {"lock", LOCK}}},
    [BID] = {"bid", {{"item", ITEM}, {"amount", NUMBER}}},
    [SELL] = {"sell", {{"item", ITEM}}},
    [REQUEST] = {"request", {{"id", UUID}, {"query", NUMBER}}},
    [RESPONSE] = {"response", {{"id", UUID}, {"query", NUMBER}}},
    [START] = {"start", {{"job", UUID}, {"at", NUMBER}}},
    [FINISH] = {"finish", {{"job", UUID}, {"at", NUMBER}}},
};

static enum meaning meaning_of(const struct event *event, int field) {
  return HAS_STRING_KEYS ? forms[event->kind].fields[field].meaning : NUMBER;
}

/* Multiplying by an odd number keeps different values different. */
static void spell_uuid(uint64_t value, char room[LONGEST_SPELLING]) {
  const uint64_t high = value * UINT64_C(0x9E3779B97F4A7C15);
  const uint64_t low = high * UINT64_C(0xD1342543DE82EF95);
  snprintf(room, LONGEST_SPELLING,
           "%08" PRIx64 "-%04" PRIx64 "-%04" PRIx64 "-%04" PRIx64 "-%012" PRIx64, high >> 32,
           high >> 16 & 0xFFFF, high & 0xFFFF, low >> 48, low << 16 >> 16);
}

const char *spell_field(const struct event *event, int field, char room[LONGEST_SPELLING]) {
  static const char *const around[][2] = {
      [NUMBER] = {"", ""},        [PATH] = {"/var/lib/store/segment-", ".log"},
      [THREAD] = {"worker-", ""}, [USER] = {"user", "@example.com"},
      [ITEM] = {"lot-", ""},      [LOCK] = {"orders/row/", ""},
  };
  const enum meaning meaning = meaning_of(event, field);
  if (meaning == UUID)
    spell_uuid((uint64_t)event->values[field], room);
  else
    snprintf(room, LONGEST_SPELLING, "%s%" PRId64 "%s", around[meaning][0], event->values[field],
             around[meaning][1]);
  return room;
}

void print_csv(const struct event *event) {
  const struct form *form = &forms[event->kind];
  char room[LONGEST_SPELLING];
  fputs(form->name, stdout);
  for (int i = 0; form->fields[i].name; i++) {
    putchar(',');
    fputs(spell_field(event, i, room), stdout);
  }
  putchar('\n');
}

void print_json(const struct event *event) {
  const struct form *form = &forms[event->kind];
  char room[LONGEST_SPELLING];
  printf("{\"event\":\"%s\"", form->name);
  for (int i = 0; form->fields[i].name; i++)
    printf(meaning_of(event, i) == NUMBER ? ",\"%s\":%s" : ",\"%s\":\"%s\"", form->fields[i].name,
           spell_field(event, i, room));
  puts("}");
}
