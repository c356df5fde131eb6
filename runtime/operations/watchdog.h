/* Names the turns that go on for too long. It has a thread of its own, since every worker may be in
 * one. */
#ifndef RUNTIME_OPERATIONS_WATCHDOG_H
#define RUNTIME_OPERATIONS_WATCHDOG_H

#include "runtime/runtime.h"

/* Sets the runtime's `watchdog`. It has a reporter. */
int vd__watchdog_start(struct runtime *runtime, vd_duration limit);

/* Takes NULL too. */
void vd__watchdog_stop(struct watchdog *watchdog);

/* Reports each turn that is running now, if anyone asked for reports. */
void vd__report_running_turns(struct runtime *runtime);

#endif
