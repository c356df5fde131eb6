/* Measures the process against its allowance. */
#include "tools/lts/allowance.h"

#include "base/clock.h"
#include "tools/interruption.h"
#include "tools/resident.h"
#include "vedette/types.h"

#define LOOKING_PERIOD VD_MILLISECONDS(4)

enum cut allowance_check(const struct allowance *allowance, size_t more) {
  static _Thread_local instant last_look;
  static _Thread_local uint64_t resident; /* then */
  const instant now = real_time();
  if (now > allowance->deadline || was_interrupted())
    return CUT_TIME;
  if (more == 0 && now - last_look < LOOKING_PERIOD && resident <= allowance->memory)
    return CUT_NONE;
  last_look = now;
  resident = resident_memory(getpid());
  return resident + more > allowance->memory ? CUT_MEMORY : CUT_NONE;
}

enum cut allowance_blame(const struct allowance *allowance) {
  return allowance_check(allowance, 0) == CUT_TIME ? CUT_TIME : CUT_MEMORY;
}

const char *cut_reason(enum cut cut) {
  static const char *const reasons[] = {
      [CUT_TIME] = "the time ran out; raise --time",
      [CUT_MEMORY] = "the memory ran out; raise --max-memory",
      [CUT_SIZE] = "there are too many states, or a formula is too large",
      [CUT_LIMIT] = "a step reaches a limit",
      [CUT_FAILURE] = BEYOND_A_FAILURE,
      [CUT_ENOUGH] = "the search ended soon after the first violation",
  };
  return cut == CUT_TIME && was_interrupted() ? INTERRUPTED : reasons[cut];
}
