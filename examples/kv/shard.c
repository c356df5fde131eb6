/* A shard holds a share of the keys, and loses them if it fails. The line that starts with
 * `if (faulty_` is where --fault plants a bug. */
#include "check.h"
#include "faults.h"
#include "store.h"
#include "value.h"

struct Shard {
  struct store store;
};

static void free_shard(vd_ctx *cx, Shard *self) {
  store_free(&self->store);
}

VD_CLASS(Shard, .fini = free_shard);

void Shard_init(vd_ctx *cx, Shard *self) {
  self->store.seed = vd_random(cx);
}

/* Gives `answer` if the value could be stored. */
static Value put(struct store *store, vd_bytes key, Value value, Value answer) {
  if (faulty_put(store, key))
    return answer;
  return store_set(store, key, value) == 0 ? answer : error_value("OOM out of memory");
}

static Value increment(struct store *store, vd_bytes key) {
  const Value old = store_get(store, key);
  if (old.kind == Kind_Text)
    return error_value("ERR value is not an integer or out of range");
  if (old.number == INT64_MAX)
    return error_value("ERR increment would overflow");
  const Value next = {.kind = Kind_Numeral, .number = old.number + 1};
  return put(store, key, next, integer_value(next.number));
}

void Shard_on_execute(vd_ctx *cx, Shard *self, Socket_ref client, int64_t request, Verb verb,
                      vd_bytes key, Value value, Shard_execute_promise promise) {
  Value answer = value;
  switch (verb) {
  case Verb_Get:
    answer = store_get(&self->store, key);
    break;
  case Verb_Set:
    answer = put(&self->store, key, value, status_value("OK"));
    break;
  case Verb_Delete:
    answer = integer_value(store_delete(&self->store, key));
    break;
  case Verb_Increment:
    answer = increment(&self->store, key);
    break;
  case Verb_Echo:
    break;
  case Verb_Crash:
    vd_fail(cx, "a client sent CRASH");
    return;
  }
  check(cx, Shard_reply_execute(cx, promise, answer));
}
