/* A link's two streams: the greeting that opens each, batches going out, and records coming in. */
#include "runtime/cues.h"
#include "runtime/observe.h"
#include "runtime/remote/link.h"

/* Whatever the limit on messages, the other records must fit. */
enum { LARGEST_GREETING = 16 << 20, RECORD_ALLOWANCE = 8 << 10 };

void vd__link_greet(struct peer_link *link) {
  const vd_node *node = link->node;
  struct writer *out = &link->out;
  record_begin(out, RECORD_GREETING);
  write_word(out, node->secrets.epoch);
  write_number(out, node->largest_message);
  vd__catalogue_write(&node->catalogue, out);
  record_end(out);
  if (!out->has_failed)
    vd__session_send(link->node, link->session, &out->bytes);
}

static void take_greeting(vd_ctx *cx, struct peer_link *link, struct cursor *in) {
  vd_node *node = link->node;
  struct text differences = {0};
  const uint64_t epoch = cursor_word(in);
  const uint64_t largest = cursor_varint(in);
  vd__concordance_read(&link->concordance, &node->catalogue, in, &differences);
  if (cursor_is_sound(in)) {
    link->stage = LINK_GREETED;
    link->largest_record = MIN(largest, node->largest_message) + RECORD_ALLOWANCE;
    if (differences.length > 0)
      vd__node_tell_of(node, &link->peer, " declares these differently, so they are refused: %s",
                       vd__text_string(&differences));
    if (cx->is_recorded)
      vd__write_in_order(cx, &CUE(CUE_LINKED, .name = link->peer.text, .argument = epoch,
                                  .value = (int64_t)link->session_key));
  }
  vd__text_free(&differences);
}

static void take_stamp(vd_ctx *cx, struct peer_link *link, struct cursor *in) {
  (void)link;
  const uint64_t stamp = cursor_word(in);
  if (cursor_is_sound(in) && cx->is_recorded)
    vd__write_in_order(cx, &CUE(CUE_HEARD, .argument = stamp));
}

static void take_record(vd_ctx *cx, struct peer_link *link, struct cursor *in) {
  static record_function *const takers[RECORD_KIND_COUNT] = {
      [RECORD_STAMP] = take_stamp,
      [RECORD_BIND] = vd__server_take_bind,
      [RECORD_BIND_NAME] = vd__server_take_bind_name,
      [RECORD_UNBIND] = vd__server_take_unbind,
      [RECORD_LETTER] = vd__server_take_letter,
      [RECORD_CANCEL] = vd__server_take_cancel,
      [RECORD_TOLL] = vd__credit_take_toll,
      [RECORD_FOUND] = vd__client_take_found,
      [RECORD_RENAMED] = vd__client_take_renamed,
      [RECORD_GONE] = vd__client_take_gone,
      [RECORD_ANSWER] = vd__client_take_answer,
      [RECORD_CREDIT] = vd__client_take_credit,
      [RECORD_STUCK] = vd__credit_take_stuck,
  };
  const uint64_t kind = cursor_at_most(in, RECORD_KIND_COUNT - 1, "is of no known kind");
  if (UNLIKELY((kind == RECORD_GREETING) != (link->stage == LINK_WAITING)))
    cursor_fail(in, "is out of order");
  else if (LIKELY(kind != RECORD_GREETING))
    takers[kind](cx, link, in);
  else if (!in->problem)
    take_greeting(cx, link, in);
  scratch_empty(link->scratch);
  if (UNLIKELY(in->problem))
    vd__link_reject(link, "from", in->problem);
  if (UNLIKELY(link->stage == LINK_WAITING))
    link->parting = PARTING_MALFORMED;
}

/* Returns how many bytes it has taken, or 0 if the next record is incomplete. */
static size_t take_some(vd_ctx *cx, struct peer_link *link, const uint8_t *at, size_t left) {
  uint32_t size;
  if (UNLIKELY(link->skipping > 0)) {
    const size_t skipped = MIN(left, link->skipping);
    link->skipping -= skipped;
    return skipped;
  }
  if (left < sizeof size)
    return 0;
  memcpy(&size, at, sizeof size);
  size = le32toh(size);
  if (UNLIKELY(size > (link->stage == LINK_WAITING ? LARGEST_GREETING : link->largest_record))) {
    vd__link_reject(link, "from", "is too large");
    link->skipping = size;
    return sizeof size;
  }
  if (size > left - sizeof size)
    return 0;
  at += sizeof size;
  take_record(cx, link, &(struct cursor){.at = at, .end = at + size});
  return sizeof size + size;
}

void vd__link_read(vd_ctx *cx, struct peer_link *link) {
  byte_array *in = &link->in;
  size_t start = 0;
  for (size_t taken = 1; taken > 0 && start < in->count && !link->parting && !link->out.has_failed;
       start += taken)
    taken = take_some(cx, link, in->items + start, in->count - start);
  in->count -= start;
  if (in->count == 0)
    bytes_clear(in);
  else if (start > 0)
    memmove(in->items, in->items + start, in->count);
}

static void count_traffic(struct peer_link *link, enum remote_counter counter, uint64_t count,
                          uint64_t *counted) {
  if (count != *counted)
    node_count(link->node, counter, count - *counted);
  *counted = count;
}

/* The barrier puts all that this node hears from now on behind the cue, so that no two traces can
 * wait for each other when they are merged. */
static void stamp_batch(vd_ctx *cx, struct writer *out) {
  struct event cue = CUE(CUE_SENT);
  vd__write_in_order(cx, &cue);
  vd__observe_barrier(cx);
  const uint64_t stamp = htole64(cue.stamp);
  memcpy(out->bytes.items + RECORD_SIZE_BYTES + 1, &stamp, sizeof stamp);
}

void vd__link_flush(vd_ctx *cx, struct peer_link *link) {
  count_traffic(link, REMOTE_SENT, link->sent, &link->counted_sent);
  count_traffic(link, REMOTE_RECEIVED, link->received, &link->counted_received);
  if (link->out.bytes.count == 0 || link->out.has_failed)
    return;
  if (cx->is_recorded)
    stamp_batch(cx, &link->out);
  vd__session_send(link->node, link->session, &link->out.bytes);
}
