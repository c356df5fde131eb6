/* Fetches into the cache what events that are still to come will need: the entries of large
 * instances, and the members and instances of a crowd of actors. */
#include "monitor/check/lane.h"

static bool is_watched(const struct outlook *outlook, const struct instance *instance) {
  for (size_t i = 0; i < outlook->large_count; i++)
    if (outlook->large[i] == instance)
      return true;
  return false;
}

/* It looks only at the scope that was stepped last, and so finds the busy ones in time. */
bool vd__check_wants_foresight(struct checker_lane *lane) {
  struct outlook *outlook = &lane->outlook;
  const struct scope *scope = lane->scope;
  for (size_t i = 0; scope && i < scope->group->count; i++) {
    struct instance *instance = scope->instances[i];
    if (instance && vd__instance_is_large(instance) && outlook->large_count < OUTLOOK_INSTANCES &&
        !is_watched(outlook, instance))
      outlook->large[outlook->large_count++] = instance;
  }
  outlook->has_many_actors = roster_slot_limit(&lane->checker->roster) > SEATS_PER_ROW;
  return outlook->large_count > 0 || outlook->has_many_actors;
}

void vd__outlook_forget(struct checker_lane *lane, const struct instance *instance) {
  if (UNLIKELY(is_watched(&lane->outlook, instance)))
    lane->outlook = (struct outlook){0};
}

/* Takes NULL too. */
static ALWAYS_INLINE void fetch_contents(const struct scope *scope) {
  enum { INSTANCE_LINES = 4 };
  if (!scope || scope->group->count == 0)
    return;
  for (size_t i = 0; scope->instances[0] && i < INSTANCE_LINES; i++)
    __builtin_prefetch((const char *)scope->instances[0] + i * CACHE_LINE);
  if (scope->history)
    __builtin_prefetch(scope_slot(scope, scope->noted));
}

/* Seat, member and instance are a chain, of which each call takes three actors a link further. */
static void foresee_actor(struct outlook *outlook, const struct roster *roster, vd_ref actor) {
  enum { PACE = 4 };
  const uint32_t newest = ++outlook->newest;
  outlook->actors[newest % OUTLOOK_ACTORS] = actor;
  __builtin_prefetch(roster_seat(roster, actor));
  member_prefetch(roster_living(roster, outlook->actors[(newest - PACE) % OUTLOOK_ACTORS]));
  const struct member *member =
      roster_living(roster, outlook->actors[(newest - 2 * PACE) % OUTLOOK_ACTORS]);
  if (member) {
    fetch_contents(member->own);
    fetch_contents(member->component->boundary);
  }
}

void vd__check_foresee(struct checker_lane *lane, const struct event *event) {
  struct outlook *outlook = &lane->outlook;
  const uint32_t of_messages =
      verb_bit(VERB_EMIT) | verb_bit(VERB_REACT) | verb_bit(VERB_REPLY) | verb_bit(VERB_LOG);
  if (outlook->has_many_actors && event->verb != VERB_DONE)
    foresee_actor(outlook, &lane->checker->roster, event->to);
  if (verb_bit(event->verb) & of_messages)
    vd__foresee(&outlook->foresight, outlook->large, outlook->large_count, event);
}
