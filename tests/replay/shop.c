/* A small program whose behaviour changes as its arguments say, as an edit of its code would.
 *
 *   shop [WORD...]
 */
#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "shop.vd.h"
#include "tests/stress/stress.h"

enum { OPENING = 10, RESTOCK = 5 };

static char **words;
static sem_t is_stocked;

static bool is(const char *word) {
  for (char **each = words; *each; each++)
    if (strcmp(*each, word) == 0)
      return true;
  return false;
}

struct Stock {
  int64_t level;
};
VD_CLASS(Stock);

void Stock_init(vd_ctx *cx, Stock *self, int64_t opening) {
  self->level = opening;
}

int64_t Stock_probe_level(const Stock *self) {
  return self->level;
}

bool Stock_take_disabled(const Stock *self, int64_t amount) {
  return is("strict") || (amount > self->level && !is("lax"));
}

void Stock_on_take(vd_ctx *cx, Stock *self, int64_t amount, Stock_take_promise promise) {
  if (is("crash"))
    (void)raise(SIGKILL);
  while (is("hang"))
    pause();
  self->level -= amount;
  if (!is("silent"))
    CHECK(Stock_reply_take(cx, promise, self->level + is("reply")) == 0);
}

void Stock_on_add(vd_ctx *cx, Stock *self, int64_t amount) {
  self->level += amount + is("probe");
  if (is("clock"))
    (void)vd_now(cx);
  if (amount == RESTOCK)
    CHECK(sem_post(&is_stocked) == 0);
}

struct Shop {
  Stock_ref stock;
  Shop_order_promise promise;
};

static void close_shop(vd_ctx *cx, Shop *self) {
  puts("closed");
}

VD_CLASS(Shop, .fini = close_shop);

void Shop_init(vd_ctx *cx, Shop *self) {
  CHECK(Stock_spawn(cx, is("name") ? "store" : "stock", OPENING, &self->stock) == 0);
  printf("luck: %" PRIu64 ", time: %" PRId64 "\n", vd_random(cx), vd_now(cx));
}

static void after_take(vd_ctx *cx, void *state, int status, const Stock_take_result *result,
                       uint64_t tag) {
  const Shop *self = state;
  CHECK(status == 0 && Shop_reply_order(cx, self->promise, result->left) == 0);
}

/* An order for more than there is waits for a timer to restock. */
void Shop_on_order(vd_ctx *cx, Shop *self, int64_t amount, Shop_order_promise promise) {
  self->promise = promise;
  CHECK(Stock_ask_take(cx, self->stock, amount + is("argument"), VD_FOREVER, after_take, 0) == 0);
  if (amount > OPENING)
    CHECK(Stock_after_add(cx, self->stock, RESTOCK, VD_MILLISECONDS(1 + is("delay")), NULL) == 0);
}

void Shop_on_unlock(vd_ctx *cx, Shop *self, const char *pin) {
  printf("pin: %s\n", pin);
}

void Shop_on_adopt(vd_ctx *cx, Shop *self, void *thing) {
  printf("thing: %s\n", (const char *)thing);
}

void Shop_on_flood(vd_ctx *cx, Shop *self, int64_t count) {
  while (count-- > 0)
    CHECK(Stock_send_add(cx, self->stock, 1) == 0);
}

/* The records of the turns beside a flood would take twice as much. */
static void check_peak_memory(void) {
#ifndef __SANITIZE_ADDRESS__
  struct rusage usage;
  CHECK(getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss < 200 << 10);
#endif
}

static vd_ctx *host;
static Shop_ref shop;

static void *intrude(void *unused) {
  CHECK(Shop_send_flood(host, shop, is("argument")) == 0);
  return NULL;
}

int main(int argc, char **argv) {
  static char thing[] = "a lamp";
  words = argv + 1;
  vd_ctx *cx;
  Shop_order_result result;
  CHECK(sem_init(&is_stocked, 0, 0) == 0 &&
        vd_start(&(vd_config){.manual = is("manual")}, &cx) == 0);
  CHECK(Shop_spawn(cx, "shop", &shop) == 0);
  host = cx;
  pthread_t thread;
  if (is("unattached"))
    CHECK(pthread_create(&thread, NULL, intrude, NULL) == 0 && pthread_join(thread, NULL) == 0);
  if (is("secret"))
    CHECK(Shop_send_unlock(cx, shop, "4711") == 0);
  if (is("pointer"))
    CHECK(Shop_send_adopt(cx, shop, thing) == 0);
  CHECK(Shop_wait_order(cx, shop, 3, VD_FOREVER, &result) == 0);
  CHECK(Shop_wait_order(cx, shop, 12, VD_FOREVER, &result) == 0);
  CHECK(sem_wait(&is_stocked) == 0);
  if (is("flood"))
    CHECK(Shop_send_flood(cx, shop, 1000000) == 0 &&
          Shop_wait_order(cx, shop, 0, VD_FOREVER, &result) == 0);
  if (is("frugal"))
    check_peak_memory();
  if (is("manual"))
    CHECK(vd_advance(cx, VD_SECONDS(1)) == 0 && ((Shop *)vd_state(cx, shop.any))->promise.any.id);
  printf("left: %" PRId64 "\n", result.left);
  while (is("idle"))
    pause();
  return is("exit") ? 0 : vd_finish(cx);
}
