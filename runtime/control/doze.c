/* What it means that a host has slept. Its program expects actors to run and time to pass
 * meanwhile, and here neither happens. */
#include "runtime/actor/timers.h"
#include "runtime/control/internal.h"

static bool actors_have_offers(const struct driver *driver) {
  LIST_FOR_EACH (struct offer, offer, &driver->offers, link)
    if (offer_is_for_actor(offer))
      return true;
  return false;
}

/* A timeout counts only once there is no work left that might answer its call. */
static instant first_alarm(const struct driver *driver, bool has_work) {
  instant first = NEVER;
  LIST_FOR_EACH (struct agent, agent, &driver->living, among_living) {
    const instant due = vd__agent_due(agent);
    const struct agenda *agenda = agent->actor->agenda;
    if (due != NEVER && due > driver->doze.horizon &&
        (vd__timers_are_set(agenda) || (!has_work && agenda->timeouts.earliest)))
      first = MIN(first, due);
  }
  return first;
}

void vd__driver_note_alarm(struct driver *driver) {
  driver->board->outcome.sleep.has_set_alarm = true;
}

void vd__doze_weigh(struct driver *driver) {
  struct sleep_notes *notes = &driver->board->outcome.sleep;
  struct doze *doze = &driver->doze;
  const uint32_t naps = unweighed_naps(notes);
  if (naps == 0)
    return;
  notes->weighed_naps += naps;
  doze->horizon = horizon(driver);
  if (driver->runtime->is_manual || (!notes->has_work && first_alarm(driver, false) == NEVER))
    return;
  notes->has_dozed = true;
  doze->end = MAX(doze->end, driver->epoch) + naps * NAP;
  doze->sent = driver->root->past.own.count;
}

/* Until the hosts send more, whatever sets a timer could have done so while they slept. After that
 * another schedule will show it, unless the exhaustive search takes that one to be the same. */
void vd__doze_review(struct driver *driver) {
  struct doze *doze = &driver->doze;
  if (doze->end == 0)
    return;
  const bool is_its_doing =
      doze->sent == driver->root->past.own.count || plan_of(driver)->rules.is_exhaustive;
  if (is_its_doing && first_alarm(driver, actors_have_offers(driver)) <= doze->end)
    vd__driver_doubt(driver, DOUBT_BEYOND_CONTROL,
                     "a host sleeps past a timer or a timeout, which does not go off here, since a "
                     "sleep passes no virtual time; wait with vd_join or X_wait_m");
  if (driver->last_lull == step_count(driver))
    doze->end = 0;
}

void vd__doze_expect(struct driver *driver) {
  driver->board->outcome.sleep.has_work = actors_have_offers(driver);
}
