/* An instance read as a process, in which each handler that matches is a transition. */
#ifndef MONITOR_LANG_INSTANCE_PROCESS_H
#define MONITOR_LANG_INSTANCE_PROCESS_H

#include "monitor/lang/instance/instance.h"
#include "monitor/lang/ir.h"

/* False only if vd__instance_step_by would not run the handler. It changes nothing. */
bool vd__instance_may_take(struct instance *instance, const struct handler *handler,
                           const struct event *event);

/* As vd__instance_step, as if the spec had no other handler for the event. The tally says whether
 * it ran. An event that may reach several keys is still taken by the first handler that suits each.
 * Without `each`, the handler may be the state's `otherwise`. */
bool vd__instance_step_by(struct instance *instance, const struct handler *handler,
                          const struct event *event, struct witness *witness);

/* The value of a plain word in a handler's guard that reads nothing of the event, and with `each`
 * nothing of a slice. False if it has none. */
bool vd__instance_peek(struct instance *instance, const struct handler *handler,
                       const struct expression *expression, union word *value);

#endif
