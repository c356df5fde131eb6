/* What the runtime's tests share: the puppet, the journal, and ways to wait. */
#ifndef TESTS_RUNTIME_PUPPET_H
#define TESTS_RUNTIME_PUPPET_H

#include <criterion/criterion.h>
#include <stdatomic.h>

#include "base/macros.h"
#include "puppet.vd.h"
#include "tests/gauges.h"

typedef void act(vd_ctx *cx, Puppet *self, int64_t value);

struct Puppet {
  int64_t funds;
  int64_t count; /* for a test's own use */
  Puppet_stall_promise promise;
  act *at_fini;
  void (*at_notice)(vd_ctx *cx, Puppet *self, const vd_notice *notice);
  bool is_quiet; /* keeps out of the journal */
};

#define OK(call) cr_assert_eq((call), 0, "%s failed", #call)
#define FAILS(call, error) cr_assert_str_eq(vd_error_name(call), #error)

/* A timeout that a passing test never reaches. */
#define PATIENTLY VD_SECONDS(20)

/* How often constraints have been tested. */
extern atomic_long constraint_tests;

/* Starts a runtime that ignores the environment, and whose reports go to the journal. */
vd_ctx *start(unsigned threads);

/* Finishes it, and expects a pass. */
void finish(vd_ctx *host);

/* `at_init` may be NULL. */
Puppet_ref spawn(vd_ctx *cx, const char *name, act *at_init);
void run(vd_ctx *cx, Puppet_ref puppet, act *action, int64_t value);

/* The same for the host, which waits until it is done. */
void run_now(vd_ctx *host, Puppet_ref puppet, act *action, int64_t value);

/* Adds an entry to the journal, from any thread. */
void record(const char *format, ...) PRINTF_LIKE(1, 2);

/* The entries so far, with ", " between them. */
const char *journal(void);

/* Waits until the journal has `entry`. */
void await_entry(const char *entry);

/* Continuations that record "tag: status", or "tag: value". */
void record_status(vd_ctx *cx, void *self, int status, const void *result, uint64_t tag);
void record_echo(vd_ctx *cx, void *self, int status, const Puppet_echo_result *result,
                 uint64_t tag);
void record_stall(vd_ctx *cx, void *self, int status, const Puppet_stall_result *result,
                  uint64_t tag);

/* Records "blocked", and keeps its worker until unblock. */
act block;
void unblock(void);

act keep_quiet;

#endif
