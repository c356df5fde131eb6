/* A part of a model, with an environment in place of the other rebecs.
 *
 * Whatever one of those might send, a member may serve at any time, without its being queued. What
 * is sent to them is dropped. Each fair run of the model in which no queue overflows then looks, to
 * the members, like one of the component's. */
#ifndef TOOLS_REBECA_COMPONENT_H
#define TOOLS_REBECA_COMPONENT_H

#include "tools/rebeca/system.h"

/* For a system that has just been opened. `members` has names with commas between them. False after
 * appending a diagnostic to `error`. */
bool system_keep_component(struct system *system, const char *members, struct text *error);

#endif
