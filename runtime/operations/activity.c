/* The names of turns that handle no message. */
#include "runtime/operations/activity.h"

const vd_message vd__chores[CHORE_COUNT] = {
    [CHORE_INIT] = {.name = "init"},
    [CHORE_FINI] = {.name = "fini"},
    [CHORE_CONTINUATION] = {.name = "a continuation"},
    [CHORE_NOTICE] = {.name = "a stop notice"},
    [CHORE_INPUT] = {.name = "I/O"},
};
