/* Two random deeds that an onlooker finds independent get the same findings in either order. */
#include <stdlib.h>
#include <string.h>

#include "base/siphash.h"
#include "stage.h"

enum { TRIALS = 1500, ACTOR_COUNT = 7, DEED_COUNT = 8, FIRST_SWAPPED = 3 };

/* Each that has memory keeps a digest of the order of what it sees, and reports that. */
#define MIX(number) " { h = (h * 7 + " #number ") % 1009; require h < 0 }\n"
static const char *const specs[] = {
    "spec Laws for component Server {}\n",
    "spec Fresh for Session { on emit t.tell(fresh n) {} }\n",
    "spec Edge for component Server { on emit t.tell(fresh n) {} }\n",
    "spec Door for component Session { on arrive t.tell(_) { assume false } }\n",
    "spec Ends for component Server { var h = 0\n"
    "  on stop w: Worker" MIX(1) "on restart w: Worker" MIX(2) "on drop t.tell(_)" MIX(3) "}\n",
    "spec Within inside Session { var h = 0\n"
    "  on emit t.ask(_)" MIX(1) "on publish t" MIX(2) "on stop w: Worker" MIX(3) "}\n",
    ("spec Flip { state A { on react t.ask(_) -> B; otherwise ignore }\n"
     "  state B { on restart c: Client -> A; otherwise reject } }\n"),
};

enum deed_kind { DEED_TELL, DEED_ANSWER, DEED_PUBLISH, DEED_RESTART, DEED_STOP };

/* Actors are given by their slots, and each set of them has a bit for each slot. */
struct deed {
  enum deed_kind kind;
  uint32_t actor;
  uint32_t target;
  uint32_t name;
};

struct footprint {
  struct onlooker onlooker;
  uint64_t scopes;
  uint32_t names;
};

static struct footprint footprint;

static void note_scope(struct onlooker *onlooker, vd_ref subject, enum spec_scope kind) {
  footprint.scopes |= UINT64_C(1) << (ref_slot(subject) * (SPEC_RUN + 1) + kind);
}

static void note_name(struct onlooker *onlooker, vd_ref actor) {
  footprint.names |= 1U << ref_slot(actor);
}

static uint32_t below(uint32_t limit) {
  static uint64_t count;
  count++;
  return (uint32_t)(vd__siphash(&(struct siphash_key){0}, &count, sizeof count) % limit);
}

static struct deed any_deed(void) {
  static const enum deed_kind kinds[] = {DEED_TELL,    DEED_TELL,    DEED_TELL, DEED_ANSWER,
                                         DEED_PUBLISH, DEED_RESTART, DEED_STOP};
  struct deed deed = {.kind = kinds[below(COUNT_OF(kinds))]};
  deed.target = deed.actor = 1 + below(ACTOR_COUNT);
  if (deed.kind <= DEED_ANSWER)
    deed.target = 1 + below(ACTOR_COUNT);
  deed.name = below(2) ? 4 : 1 + below(ACTOR_COUNT); /* often the same, which is hidden twice */
  return deed;
}

static void build(const char *chosen) {
  begin_with_onlooker(chosen, &footprint.onlooker);
  const vd_ref client = create(REF_HOST, "Client", "client", NOBODY);
  const vd_ref server = create(REF_HOST, "Server", "server", client);
  const vd_ref session = create(server, "Session", "session", client);
  create(session, "Worker", "worker", client);
  create(session, "Worker", "mate", session);
  create(server, "Worker", "aide", client);
  create(REF_HOST, "Client", "rival", NOBODY);
}

/* An actor stops after its descendants, whose slots follow its own. */
static uint32_t stopped_by(const struct deed *deed) {
  static const uint32_t last_descendant[ACTOR_COUNT + 1] = {0, 1, 6, 5, 4, 5, 6, 7};
  return deed->kind == DEED_STOP ? (2U << last_descendant[deed->actor]) - (1U << deed->actor) : 0;
}

static void act(const struct deed *deed, uint32_t *stopped) {
  const vd_ref actor = ref_make(deed->actor, 1);
  const vd_ref target = ref_make(deed->target, 1);
  const vd_ref name = ref_make(deed->name, 1);
  if (*stopped >> deed->actor & 1)
    return;
  if (*stopped >> deed->target & 1)
    emit_dead_letter(actor, target, name);
  else if (deed->kind == DEED_TELL)
    tell(actor, target, name);
  else if (deed->kind == DEED_ANSWER)
    answer(actor, target, name);
  else if (deed->kind == DEED_PUBLISH)
    publish(actor, name, "name");
  else if (deed->kind == DEED_RESTART)
    restart(actor, NOBODY);
  for (uint32_t slot = ACTOR_COUNT; slot > 0; slot--)
    if ((stopped_by(deed) & ~*stopped) >> slot & 1)
      stop(ref_make(slot, 1));
  *stopped |= stopped_by(deed);
}

/* Returns a digest of the findings that their order does not change. */
static uint64_t perform(const char *chosen, const struct deed *deeds, struct footprint *left) {
  uint32_t stopped = 0;
  build(chosen);
  for (size_t i = 0; i < DEED_COUNT; i++) {
    footprint = (struct footprint){.onlooker = {.scope = note_scope, .name = note_name}};
    act(&deeds[i], &stopped);
    left[i] = footprint;
  }
  uint64_t digest = end(true);
  for (const char *line = findings(); *line; line = strchr(line, '\n') + 1)
    digest += vd__siphash(&(struct siphash_key){0}, line, strcspn(line, "\n"));
  clear_stage();
  return digest;
}

static uint32_t parties(const struct deed *deed) {
  return 1U << deed->actor | 1U << deed->target | stopped_by(deed);
}

static bool are_independent(const struct deed pair[2], const struct footprint left[2]) {
  return !(parties(&pair[0]) & parties(&pair[1])) && !(left[0].scopes & left[1].scopes) &&
         !(stopped_by(&pair[0]) & left[1].names) && !(stopped_by(&pair[1]) & left[0].names);
}

/* False if the two were not independent. */
static bool try_swap(const char *chosen, int trial) {
  struct deed deeds[DEED_COUNT];
  struct footprint left[DEED_COUNT];
  for (size_t i = 0; i < DEED_COUNT; i++)
    deeds[i] = any_deed();
  struct deed *pair = &deeds[FIRST_SWAPPED];
  while (parties(&pair[0]) & parties(&pair[1]))
    pair[1] = any_deed();
  const uint64_t digest = perform(chosen, deeds, left);
  if (!are_independent(pair, &left[FIRST_SWAPPED]))
    return false;
  const struct deed first = pair[0];
  pair[0] = pair[1];
  pair[1] = first;
  cr_assert_eq(perform(chosen, deeds, left), digest, "trial %d, with:\n%s", trial, chosen);
  return true;
}

Test(commutation, independent_deeds_may_change_places) {
  int swapped = 0;
  struct text chosen = {0};
  for (int trial = 0; trial < TRIALS; trial++) {
    vd__text_clear(&chosen);
    for (size_t i = 0; i < COUNT_OF(specs); i++)
      vd__text_add(&chosen, below(3) == 0 ? specs[i] : "");
    swapped += try_swap(vd__text_string(&chosen), trial);
  }
  vd__text_free(&chosen);
  cr_assert_gt(swapped, TRIALS / 2);
}
