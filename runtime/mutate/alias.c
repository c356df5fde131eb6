/* Shares a field that would be copied, and copies one that would be moved.
 *
 * The receiver of a shared field must see what its sender writes there afterwards. But a pointer to
 * the sender's own memory would dangle in most correct programs, and the garbage would kill mutants
 * that no spec had noticed. So the receiver gets a shadow, which follows the sender's memory for as
 * long as that lasts, and then keeps its last contents. */
#include <pthread.h>

#include "runtime/actor/call.h"
#include "runtime/actor/callee.h"
#include "runtime/actor/timers.h"
#include "runtime/mutate/internal.h"

/* A shadow has room for its source to grow to twice its size, and this much more. */
enum { SLACK = 256 };

/* Each begins with its pointer. A string has nothing else, and so a count of 0. */
union indirect {
  const char *string;
  vd_bytes bytes;
  vd_list list;
};

struct alias {
  struct link link;
  vd_part part;
  union indirect source;
  pthread_t thread;
  uint64_t frame; /* the fingerprint of the one that has the source, or 0 */
  size_t capacity;
  alignas(max_align_t) char shadow[];
};

static struct {
  struct spinlock lock; /* guards `followed`, since any thread may free; nothing under it does */
  struct list followed;
  bool has_begun;
  bool learns_of_releases;

  /* The field of the letter that is on its way to the driver. */
  struct alias *pending;
  size_t pending_offset;
} aliases;

/* AddressSanitizer keeps variables off the stack, and frees out of sight, but it can be asked. */
int __asan_address_is_poisoned(const volatile void *address) __attribute__((weak));

/* The linker defines these around the file that has this code: in a static program, all of it. */
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char _end[] __attribute__((visibility("hidden")));

static vd_layout layout_of(const struct alias *alias) {
  return (vd_layout){sizeof alias->source, 1, &alias->part};
}

/* Whether anything that `value` points to is in `block`, or is known to have gone. */
static bool is_losing(const vd_layout *layout, const char *value, struct block block) {
  for (size_t i = 0; i < layout->part_count; i++) {
    const vd_part *part = &layout->parts[i];
    const char *field = value + part->offset;
    if (part->kind == VD_PART_RECORD && is_losing(part->inner, field, block))
      return true;
    if (part->kind != VD_PART_STRING && part->kind != VD_PART_BYTES && part->kind != VD_PART_LIST)
      continue;
    vd_list list = {0};
    memcpy(&list, field, part->kind == VD_PART_LIST ? sizeof list : sizeof list.items);
    if (block_holds(block, list.items) ||
        (__asan_address_is_poisoned && __asan_address_is_poisoned(list.items)))
      return true;
    for (size_t j = 0; j < list.count && part->inner->part_count > 0; j++)
      if (is_losing(part->inner, (const char *)list.items + j * part->inner->size, block))
        return true;
  }
  return false;
}

static bool source_is_losing(const struct alias *alias, struct block block) {
  const vd_layout layout = layout_of(alias);
  return is_losing(&layout, (const char *)&alias->source, block);
}

/* Contents that break their type, or do not fit, are not taken. */
static void refresh(struct alias *alias) {
  const vd_layout layout = layout_of(alias);
  union indirect field = alias->source;
  struct payload_extent extent = {0};
  char *room = alias->shadow;
  if (vd__payload_measure(&layout, &field, &extent) == 0 && extent.pieces <= alias->capacity)
    vd__payload_deepen(&layout, &field, BUFFERS_MOVE, &room);
}

/* False once there is nothing more to follow. A frame can be found only from its own thread. */
static bool follow(struct alias *alias, struct block released) {
  if (alias->frame && !pthread_equal(alias->thread, pthread_self()))
    return true;
  if (alias->frame && vd__frame_fingerprint(alias->source.string) != alias->frame)
    return false;
  if (source_is_losing(alias, (struct block){0}))
    return false;
  refresh(alias);
  return !source_is_losing(alias, released);
}

static bool is_elsewhere(struct alias *alias, struct block block) {
  return !block_holds(block, alias->source.string);
}

static void keep_those_that(bool (*lasts)(struct alias *alias, struct block block),
                            struct block block) {
  spin_lock(&aliases.lock);
  for (struct link *link = aliases.followed.first; link; link = link->next)
    if (!lasts(CONTAINER_OF(link, struct alias, link), block))
      list_remove(&aliases.followed, link);
  spin_unlock(&aliases.lock);
}

void vd__aliases_release(struct block block) {
  keep_those_that(follow, block);
}

void vd__aliases_follow(void) {
  keep_those_that(follow, (struct block){0});
}

void vd__aliases_forget(struct block block) {
  keep_those_that(is_elsewhere, block);
}

/* With the lock held. */
static struct alias *find_alias(union indirect source) {
  for (struct link *link = aliases.followed.first; link; link = link->next) {
    struct alias *alias = CONTAINER_OF(link, struct alias, link);
    if (alias->source.list.items == source.list.items &&
        alias->source.list.count == source.list.count)
      return alias;
  }
  return NULL;
}

/* Whether it cannot go unnoticed. Static variables never go, and handlers.c tells of states. */
static bool is_looked_after(const vd_ctx *cx, const void *address) {
  const struct block image = {__ehdr_start, (uintptr_t)_end - (uintptr_t)__ehdr_start};
  const struct block state = {actor_state(cx->actor), cx->actor->implementation->state_size};
  return aliases.learns_of_releases || block_holds(image, address) || block_holds(state, address);
}

/* With the lock held. NULL if the field cannot be sent, or its memory could go unnoticed. */
static struct alias *create_alias(const vd_ctx *cx, const vd_part *part, union indirect source) {
  struct alias model = {.part = {.kind = part->kind, .inner = part->inner},
                        .source = source,
                        .thread = pthread_self(),
                        .frame = vd__frame_fingerprint(source.string)};
  const vd_layout layout = layout_of(&model);
  struct payload_extent extent = {0};
  if ((!model.frame && !is_looked_after(cx, source.string)) ||
      vd__payload_measure(&layout, &source, &extent) != 0)
    return NULL;
  model.capacity = 2 * extent.pieces + SLACK;
  struct alias *alias = vd__mutation_allocate(sizeof *alias + model.capacity);
  *alias = model;
  refresh(alias);
  list_append(&aliases.followed, &alias->link);
  return alias;
}

static struct alias *alias_for(const vd_ctx *cx, const vd_part *part, const char *field) {
  if (!aliases.has_begun)
    aliases.learns_of_releases = vd__intercept_releases();
  aliases.has_begun = true;
  union indirect source = {.list = {0}};
  memcpy(&source, field, part->kind == VD_PART_STRING ? sizeof source.string : sizeof source);
  spin_lock(&aliases.lock);
  struct alias *alias = find_alias(source);
  if (!alias)
    alias = create_alias(cx, part, source);
  spin_unlock(&aliases.lock);
  return alias;
}

static void repoint(void *payload, size_t offset, const struct alias *alias) {
  const char *shadow = alias->shadow;
  memcpy((char *)payload + offset, &shadow, sizeof shadow);
}

void vd__alias_letter(struct envelope *letter) {
  if (aliases.pending && letter->kind == ENVELOPE_LETTER)
    repoint(envelope_payload(letter), aliases.pending_offset, aliases.pending);
  aliases.pending = NULL;
}

static int share_result(vd_ctx *cx, const struct order *order, size_t offset,
                        const struct alias *alias) {
  struct envelope *request = context_is_host(cx) ? NULL : promised_request(cx, order->promise);
  struct call *call = request ? envelope_call(request) : NULL;
  const bool is_awaited = call && call_phase(call) == CALL_STARTED;
  const int error = vd__order_carry_out(cx, order);
  if (!error && is_awaited)
    repoint(call->results, offset, alias);
  return error;
}

static int share_with_timer(vd_ctx *cx, struct order order, size_t offset,
                            const struct alias *alias) {
  vd_timer own = {0};
  order.out = order.out ? order.out : &own;
  const int error = vd__order_carry_out(cx, &order);
  struct envelope *letter = error ? NULL : vd__timer_letter(cx, *(vd_timer *)order.out);
  if (letter)
    repoint(envelope_payload(letter), offset, alias);
  return error;
}

static int share(vd_ctx *cx, const struct order *order, size_t offset, struct alias *alias) {
  if (order->kind == VD_SITE_REPLY)
    return share_result(cx, order, offset, alias);
  if (order->kind == VD_SITE_AFTER || order->kind == VD_SITE_EVERY)
    return share_with_timer(cx, *order, offset, alias);
  aliases.pending = alias;
  aliases.pending_offset = offset;
  const int status = vd__order_carry_out(cx, order);
  aliases.pending = NULL;
  return status;
}

/* The original is never freed, since a sender that shares it with the receiver may still use it. */
static int copy_buffer(vd_ctx *cx, struct order order, const vd_part *part, size_t offset) {
  const size_t size = vd__order_layout(&order)->size;
  char *original = memcpy(vd__mutation_allocate(size), order.payload, size);
  char *changed = memcpy(vd__mutation_allocate(size), original, size);
  const vd_layout layout = {sizeof(vd_buffer), 1, &(vd_part){.kind = part->kind}};
  if (!vd__payload_duplicate_buffers(&layout, changed + offset))
    vd__mutation_run_out();
  order.payload = changed;
  return vd__order_carry_out(cx, &order);
}

/* The part at `offset`, which may be within records. */
static const vd_part *find_part(const vd_layout *layout, size_t offset) {
  const vd_part *part = &layout->parts[layout->part_count - 1];
  while (part->offset > offset)
    part--;
  return part->kind == VD_PART_RECORD ? find_part(part->inner, offset - part->offset) : part;
}

int vd__alias_order(vd_ctx *cx, const struct order *order, size_t offset) {
  const vd_part *part = find_part(vd__order_layout(order), offset);
  const bool is_moved = part->kind == VD_PART_BUFFER;
  struct alias *alias =
      is_moved ? NULL : alias_for(cx, part, (const char *)order->payload + offset);
  if (!is_moved && !alias)
    return vd__order_carry_out(cx, order);
  vd__mutation_note_applied();
  return is_moved ? copy_buffer(cx, *order, part, offset) : share(cx, order, offset, alias);
}
