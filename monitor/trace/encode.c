/* Encodes the rarer values and records. */
#include "monitor/trace/encode.h"

static size_t contents_bound(const struct type *type, const void *value) {
  switch (type->kind) {
  case TYPE_STRING:
  case TYPE_BYTES:
  case TYPE_BUFFER:
    return value_contents(type, value).count;
  case TYPE_RECORD:
    return vd__contents_bound(&type->fields, value);
  case TYPE_LIST: {
    const vd_list list = value_contents(type, value);
    size_t bound = list.count * type->element->size * EXPANSION_BOUND;
    for (size_t i = 0; i < list.count; i++)
      bound += contents_bound(type->element, list_item(type, list, i));
    return bound;
  }
  default:
    return 0;
  }
}

size_t vd__contents_bound(const struct fields *fields, const void *payload) {
  size_t bound = 0;
  for (size_t i = 0; !fields->is_flat && i < fields->count; i++)
    bound += contents_bound(fields->items[i].type, field_value(&fields->items[i], payload));
  return bound;
}

static uint8_t *put_float(uint8_t *at, const void *value) {
  uint64_t bits;
  memcpy(&bits, value, sizeof bits);
  bits = htole64(bits);
  return mempcpy(at, &bits, sizeof bits);
}

static uint8_t *put_reference(uint8_t *at, vd_ref reference, uint32_t base_slot) {
  at = put_varint(at, zigzag((int32_t)(ref_slot(reference) - base_slot)));
  return put_varint(at, ref_generation(reference));
}

static uint8_t *put_contents(uint8_t *at, const struct type *type, vd_list contents,
                             uint32_t base_slot) {
  at = put_varint(at, contents.count);
  if (type->kind != TYPE_LIST)
    return contents.count > 0 ? mempcpy(at, contents.items, contents.count) : at;
  for (size_t i = 0; i < contents.count; i++)
    at = vd__put_value(at, type->element, list_item(type, contents, i), base_slot);
  return at;
}

uint8_t *vd__put_value(uint8_t *at, const struct type *type, const void *value,
                       uint32_t base_slot) {
  switch (type->kind) {
  case TYPE_INT:
  case TYPE_RANGE:
    return put_varint(at, zigzag(*(const int64_t *)value));
  case TYPE_REFERENCE:
    return put_reference(at, *(const vd_ref *)value, base_slot);
  case TYPE_BOOL:
    return put_varint(at, *(const unsigned char *)value != 0);
  case TYPE_ENUM:
    return put_varint(at, *(const unsigned *)value);
  case TYPE_OPAQUE:
    return put_varint(at, (uintptr_t)(*(void *const *)value));
  case TYPE_FLOAT:
    return put_float(at, value);
  case TYPE_STRING:
    return put_string(at, *(const char *const *)value);
  case TYPE_RECORD:
    return vd__put_fields(at, &type->fields, value, base_slot);
  default:
    return put_contents(at, type, value_contents(type, value), base_slot);
  }
}

uint8_t *vd__put_fields(uint8_t *at, const struct fields *fields, const void *payload,
                        uint32_t base_slot) {
  for (size_t i = 0; i < fields->count; i++)
    at = vd__put_value(at, fields->items[i].type, field_value(&fields->items[i], payload),
                       base_slot);
  return at;
}

static uint8_t *put_restart(uint8_t *at, struct baseline *baseline, const struct event *event) {
  at = put_actor(put_tag(at, VERB_RESTART, 0), baseline, event->to);
  at = put_varint(at, event->protocol->id);
  return vd__put_fields(at, &event->protocol->parameters, event->arguments, ref_slot(event->to));
}

static uint8_t *put_notice(uint8_t *at, struct baseline *baseline, const struct event *event) {
  at = put_actor(put_tag(at, VERB_NOTICE, event->has_worked), baseline, event->to);
  at = put_reference(at, event->from, ref_slot(event->to));
  at = put_varint(at, (unsigned)event->status);
  return event->status >= NOTICE_WORK_DONE ? put_varint(at, event->job)
                                           : put_string(at, event->name);
}

/* It differs from another emit only in its tag. */
static uint8_t *put_held_emit(uint8_t *at, struct baseline *baseline, const struct event *event) {
  uint8_t *end = put_arguments(put_route(at, baseline, event), baseline, event);
  *at = (uint8_t)(TAG_HELD_EMIT | event->mode << TAG_VERB_BITS);
  return end;
}

uint8_t *vd__record_encode(uint8_t *at, struct baseline *baseline, const struct event *event) {
  if (is_common_verb(event->verb) && !event->is_held)
    return put_common_record(at, baseline, event);
  at = put_clock(at, baseline, event->stamp);
  switch (event->verb) {
  case VERB_EMIT:
    return put_held_emit(at, baseline, event);
  case VERB_TICK:
    return put_varint(put_tag(at, VERB_TICK, 0), (uint64_t)event->time);
  case VERB_RESTART:
    return put_restart(at, baseline, event);
  case VERB_NOTICE:
    return put_notice(at, baseline, event);
  default: /* publish and lookup */
    at = put_actor(put_tag(at, event->verb, 0), baseline, event->from);
    return put_string(put_reference(at, event->to, ref_slot(event->from)), event->name);
  }
}
