/* Tests that go step by step, mostly in a manual runtime. With OBSERVED in the environment, each is
 * also checked against lifetimes.vd, both live and from its trace. */
#ifndef TESTS_RUNTIME_REHEARSAL_H
#define TESTS_RUNTIME_REHEARSAL_H

#include "puppet.h"

extern vd_ctx *host;

/* Whether the reports of failures go to the journal, as violations always do. */
extern bool hears_failures;

/* Whether the spec is checked only from the trace, whose order its locks then do not help. */
extern bool checks_only_trace;

/* Starts `host`. It is manual unless `config` has threads. With a spec it is always recorded. */
void begin_with(vd_config config);
void begin(void);

/* Finishes it, and expects this many violations, and as many from its trace. */
void end_with(int violations);
void end(void);

/* The journal's entries since the last call. */
const char *news(void);

#define EXPECT_NEWS(entries)          \
  do {                                \
    const char *found = news();       \
    cr_assert_str_eq(found, entries); \
  } while (0)

/* Moves time on, and expects these entries meanwhile. */
#define EXPECT_IN(duration, entries) \
  do {                               \
    OK(vd_advance(host, duration));  \
    EXPECT_NEWS(entries);            \
  } while (0)
#define EXPECT(entries) EXPECT_IN(0, entries)

/* The same, with nothing before the very last nanosecond. */
#define EXPECT_AFTER(duration, entries) \
  do {                                  \
    EXPECT_IN((duration)-1, "");        \
    EXPECT_IN(1, entries);              \
  } while (0)

/* Runs until idle, and passes over the entries so far. */
void settle(void);

/* The acting actor's path, until this thread's next call. */
const char *own_path(vd_ctx *cx);

/* Records "init /path". Its fini will record "fini /path", and each notice "/path hears cause". */
act introduce;

/* Only the last of those. */
act listen_for_notices;

/* Fails for the reason "oops". */
act break_down;

/* Has the host set a policy, and spawn a puppet that introduces itself. */
Puppet_ref spawn_under(vd_policy policy, const char *name);

/* A reference as the value of an act, and back. */
int64_t value_of(Puppet_ref puppet);
Puppet_ref puppet_of(int64_t value);

/* Watches the puppet that the value stands for. */
act watch;

vd_counters counters(void);

/* A buffer from malloc that holds `text`. */
vd_buffer buffer_of(const char *text);

#endif
