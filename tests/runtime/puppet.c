/* What the runtime's tests share. */
#include "puppet.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

atomic_long constraint_tests;

static pthread_mutex_t journal_lock = PTHREAD_MUTEX_INITIALIZER;
static struct text entries;
static atomic_bool is_unblocked;

void record(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  pthread_mutex_lock(&journal_lock);
  vd__text_add(&entries, entries.length ? ", " : "");
  vd__text_vprintf(&entries, format, arguments);
  pthread_mutex_unlock(&journal_lock);
  va_end(arguments);
}

const char *journal(void) {
  static struct text copy;
  vd__text_clear(&copy);
  pthread_mutex_lock(&journal_lock);
  vd__text_add(&copy, vd__text_string(&entries));
  pthread_mutex_unlock(&journal_lock);
  return vd__text_string(&copy);
}

void await_entry(const char *entry) {
  for (const vd_duration since = now(); !strstr(journal(), entry); sleep_for(VD_MICROSECONDS(100)))
    cr_assert_lt(now() - since, PATIENTLY, "no \"%s\" in \"%s\"", entry, journal());
}

static void record_report(const vd_report *report, void *data) {
  record("%s", report->message);
}

vd_ctx *start(unsigned threads) {
  const vd_config config = {
      .threads = threads, .ignore_environment = true, .report = record_report};
  vd_ctx *host;
  OK(vd_start(&config, &host));
  return host;
}

void finish(vd_ctx *host) {
  cr_assert_eq(vd_finish(host), VD_EXIT_PASS);
}

Puppet_ref spawn(vd_ctx *cx, const char *name, act *at_init) {
  Puppet_ref puppet;
  const int error = Puppet_spawn(cx, name, at_init, 0, &puppet);
  if (error)
    cr_assert_fail("spawn: %s", vd_strerror(error));
  return puppet;
}

void run(vd_ctx *cx, Puppet_ref puppet, act *action, int64_t value) {
  const int error = Puppet_send_run(cx, puppet, action, value);
  if (error)
    cr_assert_fail("send: %s", vd_strerror(error));
}

void run_now(vd_ctx *host, Puppet_ref puppet, act *action, int64_t value) {
  OK(Puppet_wait_run(host, puppet, action, value, PATIENTLY));
}

void record_status(vd_ctx *cx, void *self, int status, const void *result, uint64_t tag) {
  record("%" PRIu64 ": %s", tag, vd_error_name(status));
}

static void record_value(int status, const int64_t *value, uint64_t tag) {
  if (value)
    record("%" PRIu64 ": %" PRId64, tag, *value);
  else
    record_status(NULL, NULL, status, NULL, tag);
}

void record_echo(vd_ctx *cx, void *self, int status, const Puppet_echo_result *result,
                 uint64_t tag) {
  record_value(status, result ? &result->value : NULL, tag);
}

void record_stall(vd_ctx *cx, void *self, int status, const Puppet_stall_result *result,
                  uint64_t tag) {
  record_value(status, result ? &result->value : NULL, tag);
}

void block(vd_ctx *cx, Puppet *self, int64_t value) {
  record("blocked");
  while (!is_unblocked)
    sleep_for(VD_MICROSECONDS(100));
}

void unblock(void) {
  is_unblocked = true;
}

void keep_quiet(vd_ctx *cx, Puppet *self, int64_t value) {
  self->is_quiet = true;
}

static void Puppet_fini(vd_ctx *cx, Puppet *self) {
  if (self->at_fini)
    self->at_fini(cx, self, 0);
}

static void Puppet_stopped(vd_ctx *cx, Puppet *self, const vd_notice *notice) {
  if (self->at_notice)
    self->at_notice(cx, self, notice);
}

VD_CLASS(Puppet, .fini = Puppet_fini, .stopped = Puppet_stopped);

void Puppet_init(vd_ctx *cx, Puppet *self, void *action, int64_t value) {
  Puppet_on_run(cx, self, action, value);
}

void Puppet_on_run(vd_ctx *cx, Puppet *self, void *action, int64_t value) {
  if (action)
    ((act *)action)(cx, self, value);
}

static void take(Puppet *self, const char *message, int64_t amount) {
  self->funds -= amount;
  if (!self->is_quiet)
    record("%s %" PRId64, message, amount);
}

void Puppet_on_note(vd_ctx *cx, Puppet *self, int64_t value) {
  if (!self->is_quiet)
    record("note %" PRId64, value);
}

void Puppet_on_echo(vd_ctx *cx, Puppet *self, int64_t value, Puppet_echo_promise promise) {
  if (Puppet_reply_echo(cx, promise, value) != 0)
    record("no echo");
}

void Puppet_on_stall(vd_ctx *cx, Puppet *self, Puppet_stall_promise promise) {
  self->promise = promise;
  record("stalled");
}

void Puppet_on_give(vd_ctx *cx, Puppet *self, vd_buffer gift, Puppet_give_promise promise) {
  OK(Puppet_reply_give(cx, promise, gift));
}

void Puppet_on_fund(vd_ctx *cx, Puppet *self, int64_t amount) {
  self->funds += amount;
}

static bool lacks(const Puppet *self, int64_t amount) {
  constraint_tests++;
  return amount > self->funds;
}

bool Puppet_draw_disabled(const Puppet *self, int64_t amount) {
  return lacks(self, amount);
}

bool Puppet_borrow_disabled(const Puppet *self, int64_t amount) {
  return lacks(self, amount);
}

bool Puppet_queue_disabled(const Puppet *self, int64_t amount) {
  return lacks(self, amount);
}

void Puppet_on_draw(vd_ctx *cx, Puppet *self, int64_t amount) {
  take(self, "draw", amount);
}

void Puppet_on_borrow(vd_ctx *cx, Puppet *self, int64_t amount, Puppet_borrow_promise promise) {
  take(self, "borrow", amount);
  OK(Puppet_reply_borrow(cx, promise, self->funds));
}

void Puppet_on_queue(vd_ctx *cx, Puppet *self, int64_t amount) {
  take(self, "queue", amount);
}

struct Bulky {
  char bytes[2000];
};
VD_CLASS(Bulky);

struct Narrow {
  _Alignas(256) char aligned;
};
VD_CLASS(Narrow, .capacity = 2);

bool Narrow_wait_disabled(const Narrow *self) {
  return true;
}

void Narrow_on_wait(vd_ctx *cx, Narrow *self) {}

void Narrow_on_pass(vd_ctx *cx, Narrow *self) {
  cr_assert_eq((uintptr_t)self % 256, 0);
}
