/* Bugs to plant in the key-value server. Each strikes once in a run, at its first chance. */
#include "faults.h"

#include <stdatomic.h>

#include "check.h"

const char *const fault_names[] = {
    [FAULT_NONE] = "none",
    [FAULT_STALE_READ] = "stale-read",
    [FAULT_WRONG_SHARD] = "wrong-shard",
    [FAULT_LOST_REPLY] = "lost-reply",
    [FAULT_DOUBLED_REPLY] = "doubled-reply",
    [FAULT_REORDERED_REPLY] = "reordered-reply",
    NULL,
};

enum fault planted_fault;

static bool strikes(void) {
  static atomic_flag has_struck = ATOMIC_FLAG_INIT;
  /* Relaxed: it guards no other data. */
  return !atomic_flag_test_and_set_explicit(&has_struck, memory_order_relaxed);
}

/* A key that is overwritten keeps its old value. */
bool faulty_put(const struct store *store, vd_bytes key) {
  return planted_fault == FAULT_STALE_READ && store_get(store, key).kind != Kind_Nil && strikes();
}

/* The first request goes to the next shard. */
uint64_t faulty_hash(uint64_t hash) {
  return hash + (planted_fault == FAULT_WRONG_SHARD && strikes());
}

static void write_reply(vd_ctx *cx, Socket_ref client, const struct batch *batch, size_t index) {
  check(cx, Socket_send_write(cx, client, batch_reply(batch, index)));
}

/* The last two replies of a pipeline change places, or one of them is lost or doubled. */
bool faulty_write(vd_ctx *cx, Socket_ref client, const struct batch *batch) {
  if (planted_fault < FAULT_LOST_REPLY || batch->count < 2 || !strikes())
    return false;
  const size_t last = batch->count - 1;
  for (size_t i = 0; i < last - 1; i++)
    write_reply(cx, client, batch, i);
  if (planted_fault == FAULT_DOUBLED_REPLY) {
    write_reply(cx, client, batch, last - 1);
    write_reply(cx, client, batch, last - 1);
  }
  write_reply(cx, client, batch, last);
  if (planted_fault == FAULT_REORDERED_REPLY)
    write_reply(cx, client, batch, last - 1);
  return true;
}
