/* What the tests of I/O share: the agent, its journal, and ways to wait and to measure. */
#ifndef TESTS_IO_AGENT_H
#define TESTS_IO_AGENT_H

#include <criterion/criterion.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "agent.vd.h"
#include "base/macros.h"
#include "tests/gauges.h"

typedef void act(vd_ctx *cx, Agent *self, int64_t value);

struct Agent {
  char label[16];
  bool echoes; /* reads what it accepts, writes back what it receives, and closes at the end */
  bool counts; /* checks what it receives against the pattern, and keeps it out of the journal */
};

#define OK(call) IS(call, OK)
#define IS(error, name)                                              \
  do {                                                               \
    const char *actual = vd_error_name((int)(error));                \
    if (strcmp(actual, #name) != 0)                                  \
      cr_assert_fail("%s is %s, and not %s", #error, actual, #name); \
  } while (0)

/* A timeout that a passing test never reaches. */
#define PATIENTLY VD_SECONDS(30)

#define AWAIT(condition)                                           \
  for (const vd_duration since = now(); !(condition); pass_time()) \
  cr_assert_lt(now() - since, PATIENTLY, "never %s; journal: %s", #condition, journal())

/* The host calls `Class.message(...)`, and this is the error in the answer. */
#define ANSWER(Class, message, ...)                                                    \
  __extension__({                                                                      \
    Class##_##message##_result answer;                                                 \
    const int failure = Class##_wait_##message(host, __VA_ARGS__, PATIENTLY, &answer); \
    failure ? failure : (int)answer.error;                                             \
  })

enum { MEGABYTE = 1024 * 1024, PATH_SIZE = 128 };

/* The runtime of the test. */
extern vd_ctx *host;

/* Bytes that counting agents have received. */
extern atomic_size_t counted;

/* Starts a runtime that ignores the environment, and whose reports go to the journal. */
void start_with(vd_config config);
void start(void);

/* Finishes it, and expects a pass and every descriptor closed. */
void finish(void);

/* `at_init` may be NULL. It runs again at a restart. */
Agent_ref spawn(const char *label, act *at_init);
void run_now(Agent_ref agent, act *action, int64_t value);

act start_echoing, start_counting, fail;

/* Records "blocked", and keeps its worker until unblock. */
act block;
void unblock(void);

/* Adds an entry to the journal, from any thread. */
void record(const char *format, ...) PRINTF_LIKE(1, 2);

/* The entries so far, with ", " between them. */
const char *journal(void);
void await_entry(const char *entry);
#define JOURNAL_IS(text) cr_assert_str_eq(journal(), text, "the journal is \"%s\"", journal())

/* The oldest socket that an agent accepted and the test has not taken. `peer` may be NULL. */
Socket_ref take_accepted(char peer[PATH_SIZE]);

/* Has `agent` listen at `address`, and says where that is. */
Listener_ref listen_at(Agent_ref agent, const char *address, char bound[PATH_SIZE]);

/* A new socket of the host's, and a plain descriptor at its other end. */
Socket_ref connect_pair(int *peer);

/* `size` bytes, at most a megabyte, of an endless stream in which a slip shows. */
vd_bytes pattern(size_t offset, size_t size);
void write_pattern(vd_ctx *cx, Socket_ref socket, size_t total, size_t piece);

vd_bytes text(const char *string);

/* A path in a directory that is removed when the test ends. It lasts for a few more calls. */
const char *scratch(const char *prefix, const char *name);

/* Sleeps a moment, and runs the turns of a manual runtime. */
void pass_time(void);
int open_descriptors(void);

/* Expects the runtime to come to use next to no CPU time, and returns its wake-ups in 200 ms. */
long expect_rest(void);

#endif
