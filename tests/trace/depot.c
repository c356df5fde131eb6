/* A program for the tests of whole recordings. It takes the steps that its arguments name, each
 * with a number, and exits with the verdict:
 *
 *   depot traffic 100 rude 1 save 1
 */
#include <string.h>
#include <unistd.h>

#include "depot.vd.h"
#include "tests/stress/stress.h"

#define PATIENCE VD_SECONDS(600)
#define CARD "card-4929-1111"
#define TOKEN "token-5f3a"
#define KEY "key-0b7e"

enum { PIN = 7391, TEAM_SIZE = 3, ITEMS = 100 };

struct Vault {
  int64_t last;
};

int64_t Vault_probe_last(const Vault *self) {
  return self->last;
}

VD_CLASS(Vault);

void Vault_init(vd_ctx *cx, Vault *self, int64_t code) {
  CHECK(code == PIN);
}

void Vault_on_open(vd_ctx *cx, Vault *self, int64_t pin, vd_list_Card cards, vd_list_bytes keys,
                   Vault_open_promise promise) {
  CHECK(pin >= PIN && pin <= PIN + 1 && strcmp(cards.items[0].number, CARD) == 0);
  CHECK(keys.items[0].size == strlen(KEY) && memcmp(keys.items[0].data, KEY, strlen(KEY)) == 0);
  self->last = pin;
  CHECK(Vault_reply_open(cx, promise, TOKEN) == 0);
  CHECK(Vault_after_use(cx, Vault_self(cx), TOKEN, PATIENCE, NULL) == 0);
}

void Vault_on_greet(vd_ctx *cx, Vault *self) {}

void Vault_on_use(vd_ctx *cx, Vault *self, const char *token) {
  CHECK(strcmp(token, TOKEN) == 0);
}

struct Counter {
  int64_t sum;
  bool is_held;
};
VD_CLASS(Counter);

bool Counter_add_disabled(const Counter *self, int64_t n, const char *note) {
  return self->is_held;
}

bool Counter_total_disabled(const Counter *self) {
  return self->is_held;
}

void Counter_on_add(vd_ctx *cx, Counter *self, int64_t n, const char *note) {
  self->sum++;
}

void Counter_on_hold(vd_ctx *cx, Counter *self, bool is_held) {
  self->is_held = is_held;
}

void Counter_on_total(vd_ctx *cx, Counter *self, Counter_total_promise promise) {
  CHECK(Counter_reply_total(cx, promise, self->sum) == 0);
}

void Counter_on_greet(vd_ctx *cx, Counter *self) {}

void Counter_on_owe(vd_ctx *cx, Counter *self) {}

void Counter_on_crash(vd_ctx *cx, Counter *self) {
  CHECK(vd_fail(cx, "as it was told") == 0);
}

void Counter_on_save(vd_ctx *cx, Counter *self, int64_t times, Counter_save_promise promise) {
  int64_t accepted = 0;
  while (times-- > 0) {
    const int status = vd_save_trace(cx);
    CHECK(status == 0 || status == VD_EBUSY);
    accepted += status == 0;
  }
  CHECK(Counter_reply_save(cx, promise, accepted) == 0);
}

struct Team {
  Team_work_promise promise;
  int64_t awaited;
  int64_t sum;
};
VD_CLASS(Team);

static void take_total(vd_ctx *cx, void *state, int status, const Counter_total_result *result,
                       uint64_t tag) {
  Team *self = state;
  CHECK(status == 0);
  self->sum += result->sum;
  if (--self->awaited == 0)
    CHECK(Team_reply_work(cx, self->promise, self->sum / TEAM_SIZE) == 0);
}

void Team_on_work(vd_ctx *cx, Team *self, int64_t items, Team_work_promise promise) {
  *self = (Team){.promise = promise, .awaited = TEAM_SIZE};
  for (int i = 0; i < TEAM_SIZE; i++) {
    Counter_ref counter;
    CHECK(Counter_spawn(cx, NULL, &counter) == 0);
    for (int64_t n = 1; n <= items; n++)
      CHECK(Counter_send_add(cx, counter, n, "") == 0);
    CHECK(Counter_ask_total(cx, counter, PATIENCE, take_total, 0) == 0);
  }
}

/* It lives from the start of the run to its end. */
static Counter_ref elder;
static int64_t added;

static void add_to_elder(vd_ctx *cx, const char *note) {
  CHECK(Counter_send_add(cx, elder, ++added, note) == 0);
}

static void await(vd_ctx *cx, Counter_ref counter) {
  CHECK(Counter_wait_total(cx, counter, PATIENCE, &(Counter_total_result){0}) == 0);
}

/* Each round is about a thousand events. */
static void traffic(vd_ctx *cx, long rounds) {
  while (rounds-- > 0) {
    Team_ref team;
    CHECK(Team_spawn(cx, NULL, &team) == 0);
    add_to_elder(cx, "");
    CHECK(Team_wait_work(cx, team, ITEMS, PATIENCE, &(Team_work_result){0}) == 0);
    CHECK(vd_stop(cx, team.any) == 0);
  }
}

static void hold(vd_ctx *cx, long is_held) {
  CHECK(Counter_send_hold(cx, elder, is_held) == 0);
  if (!is_held)
    await(cx, elder);
}

static void rude(vd_ctx *cx, long count) {
  while (count-- > 0)
    add_to_elder(cx, "rude");
}

/* A new actor gets `first` as its first number. */
static void newcomer(vd_ctx *cx, long first) {
  Counter_ref counter;
  CHECK(Counter_spawn(cx, "newcomer", &counter) == 0);
  CHECK(Counter_send_add(cx, counter, first, "") == 0);
  await(cx, counter);
}

static void owe(vd_ctx *cx, long count) {
  while (count-- > 0)
    CHECK(Counter_send_owe(cx, elder) == 0);
}

static void crash(vd_ctx *cx, long count) {
  while (count-- > 0) {
    Counter_ref counter;
    CHECK(Counter_spawn(cx, NULL, &counter) == 0);
    CHECK(Counter_send_crash(cx, counter) == 0);
    CHECK(vd_join(cx, counter.any, PATIENCE) == 0);
  }
}

/* Makes and stops an actor, or else greets the one that it made. */
static void bury(vd_ctx *cx, long is_new) {
  static Counter_ref buried;
  if (is_new)
    CHECK(Counter_spawn(cx, NULL, &buried) == 0 && vd_stop(cx, buried.any) == 0);
  else
    (void)Counter_send_greet(cx, buried);
}

static void save(vd_ctx *cx, long count) {
  while (count-- > 0)
    printf("save: %s\n", vd_error_name(vd_save_trace(cx)));
}

static void beg(vd_ctx *cx, long count) {
  Counter_save_result result;
  CHECK(Counter_wait_save(cx, elder, count, PATIENCE, &result) == 0);
  printf("accepted: %lld\n", (long long)result.accepted);
}

/* With `slip`, the PIN is wrong and the token is used twice. */
static void secrets(vd_ctx *cx, long slip) {
  Vault_ref vault;
  Vault_open_result result;
  const vd_list_Card cards = {&(Card){"ann", CARD}, 1};
  const vd_list_bytes keys = {&(vd_bytes){KEY, strlen(KEY)}, 1};
  CHECK(Vault_spawn(cx, "vault", PIN, &vault) == 0);
  CHECK(Vault_wait_open(cx, vault, PIN + slip, cards, keys, PATIENCE, &result) == 0);
  for (long i = 0; i <= slip; i++)
    CHECK(Vault_send_use(cx, vault, result.token) == 0);
}

/* Says so, and waits for a line. */
static void rest(vd_ctx *cx, long count) {
  await(cx, elder);
  CHECK(puts("resting") >= 0 && fflush(stdout) == 0);
  for (int got; count > 0 && (got = getchar()) != EOF;)
    count -= got == '\n';
}

static void take_step(vd_ctx *cx, const char *name, long number) {
  static const struct {
    const char *name;
    void (*take)(vd_ctx *cx, long number);
  } steps[] = {
      {"traffic", traffic}, {"hold", hold}, {"rude", rude}, {"newcomer", newcomer},
      {"owe", owe},         {"save", save}, {"beg", beg},   {"secrets", secrets},
      {"crash", crash},     {"rest", rest}, {"bury", bury},
  };
  size_t i = 0;
  while (strcmp(steps[i].name, name) != 0)
    CHECK(++i < sizeof steps / sizeof *steps);
  steps[i].take(cx, number);
}

int main(int argc, char **argv) {
  vd_ctx *cx;
  if (vd_start(NULL, &cx) != 0)
    return VD_EXIT_BAD_INPUT;
  CHECK(Counter_spawn(cx, "elder", &elder) == 0);
  for (int i = 1; i + 1 < argc; i += 2)
    take_step(cx, argv[i], argument(argc, argv, i + 1, 0));
  return vd_finish(cx);
}
