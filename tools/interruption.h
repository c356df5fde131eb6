/* What signals do to the command. Long work ends early with what it knows, and a signal that kills
 * leaves no process or draft behind. A signal that was being ignored at the start stays so. */
#ifndef TOOLS_INTERRUPTION_H
#define TOOLS_INTERRUPTION_H

#include <stdbool.h>
#include <sys/types.h>

/* The reason for an inconclusive verdict, as a clause. */
#define INTERRUPTED "it was interrupted"

/* So much is still read of a trace file that is opened after an interruption, so that work of
 * several passes has something to show. */
enum { EVENTS_OF_GRACE = 1 << 16 };

/* These two are for the main thread. */

/* From here on, the first SIGINT or SIGTERM only asks the work to end. A second one kills. So
 * does the first, if the command then sleeps for a second and the main thread has not heard of it
 * from was_interrupted: it is stuck in a call that cannot be ended, such as a write to a full pipe.
 */
void catch_interruptions(void);

/* Has a function called, in a handler, before a signal kills. Asking twice changes nothing. */
void tidy_before_dying(void (*tidy)(void));

/* The rest are for any thread. */

bool was_interrupted(void);

/* Waits until a read would not. False after an interruption. */
bool await_readable(int descriptor);

/* Like read, but it waits even on a non-blocking descriptor. EINTR means an interruption. */
ssize_t read_or_fail_if_interrupted(int descriptor, void *bytes, size_t size);

/* The same for a reader that can tell a cut input from a whole one: an interruption ends it. */
ssize_t read_until_interrupted(int descriptor, void *bytes, size_t size);

#endif
