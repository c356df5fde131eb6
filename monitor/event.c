/* The one model of what happens in a run. */
#include "monitor/event.h"

const char *vd__verb_name(enum verb verb) {
  static const char *const names[VERB_COUNT] = {
      [VERB_CREATE] = "create",   [VERB_EMIT] = "emit",       [VERB_REACT] = "react",
      [VERB_DONE] = "done",       [VERB_REPLY] = "reply",     [VERB_DROP] = "drop",
      [VERB_STOP] = "stop",       [VERB_RESUME] = "resume",   [VERB_BREAK] = "break",
      [VERB_ARRIVE] = "arrive",   [VERB_TICK] = "tick",       [VERB_LOG] = "event",
      [VERB_RESTART] = "restart", [VERB_PUBLISH] = "publish", [VERB_LOOKUP] = "lookup",
      [VERB_NOTICE] = "notice",   [VERB_CUE] = "cue",
  };
  return names[verb];
}
