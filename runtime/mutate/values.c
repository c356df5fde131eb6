/* Changes the values of a payload, each within its type. */
#include "runtime/mutate/internal.h"

/* What lengthens a string or bytes. */
#define APPENDAGE "x"

static bool step_within(const struct mutation *mutation, int64_t *value) {
  const bool has_room =
      mutation->step > 0 ? *value < mutation->field.high : *value > mutation->field.low;
  *value += has_room ? mutation->step : 0;
  return has_room;
}

static bool step_enumerator(const struct mutation *mutation, int *enumerator) {
  int64_t value = *enumerator;
  const bool has_stepped = step_within(mutation, &value);
  *enumerator = (int)value;
  return has_stepped;
}

/* `room` is zeroed, and has space for a terminator too. */
static vd_bytes lengthen(vd_bytes original, char *room) {
  if (original.size > 0)
    memcpy(room, original.data, original.size);
  room[original.size] = *APPENDAGE;
  return (vd_bytes){room, original.size + 1};
}

static vd_bytes bytes_of(const char *string) {
  return (vd_bytes){string, string ? strlen(string) : 0};
}

/* A generated list type is not vd_list, so its count is reached by its place. */
static bool shorten(void *field, size_t count_offset) {
  size_t *count = (void *)((char *)field + count_offset);
  const bool has_any = *count > 0;
  *count -= has_any;
  return has_any;
}

static bool redirect(const vd_ctx *cx, uint32_t protocol, vd_ref *ref) {
  *ref = vd__other_actor(cx, *ref, program_of(cx->runtime)->unit->schema->protocols[protocol]);
  return !vd_ref_is_null(*ref);
}

static bool change_value(const vd_ctx *cx, const struct mutation *mutation, void *field,
                         char *room) {
  switch (mutation->field.kind) {
  case TYPE_INT:
  case TYPE_RANGE:
    return step_within(mutation, field);
  case TYPE_ENUM:
    return step_enumerator(mutation, field);
  case TYPE_BOOL:
    *(bool *)field = !*(bool *)field;
    return true;
  case TYPE_FLOAT:
    *(double *)field += mutation->step;
    return true;
  case TYPE_STRING:
    *(const char **)field = lengthen(bytes_of(*(const char **)field), room).data;
    return true;
  case TYPE_BYTES:
    *(vd_bytes *)field = lengthen(*(vd_bytes *)field, room);
    return true;
  case TYPE_BUFFER:
    return shorten(field, offsetof(vd_buffer, size));
  case TYPE_LIST:
    return shorten(field, offsetof(vd_list, count));
  case TYPE_REFERENCE:
    return redirect(cx, mutation->field.protocol, field);
  default:
    return false;
  }
}

/* Nobody frees the buffers of an item that is dropped, and a leak checker would blame the program.
 */
static void keep_buffers_in_sight(const vd_layout *layout, const void *payload, size_t pieces) {
  payload_copy(layout, vd__mutation_allocate(payload_size(layout, pieces)), payload, BUFFERS_MOVE);
}

void *vd__payload_mutate(const vd_ctx *cx, const struct mutation *mutation, const vd_layout *layout,
                         const void *payload) {
  struct payload_extent extent = {0};
  if (vd__payload_measure(layout, payload, &extent) != 0)
    return NULL;
  char *copy = calloc(1, layout->size + extent.pieces + sizeof APPENDAGE);
  if (!copy)
    vd__mutation_run_out();
  memcpy(copy, payload, layout->size);
  const struct mutated_field *field = &mutation->field;
  if (field->kind == TYPE_LIST && field->has_buffer)
    keep_buffers_in_sight(layout, payload, extent.pieces);
  if (mutation->change == CHANGE_ORDER) {
    memcpy(copy + field->offset, (const char *)payload + mutation->other_offset, field->size);
    memcpy(copy + mutation->other_offset, (const char *)payload + field->offset, field->size);
  } else if (!change_value(cx, mutation, copy + field->offset, copy + layout->size)) {
    free(copy);
    return NULL;
  }
  return copy;
}

void vd__payload_zero(const vd_layout *layout, void *payload) {
  memset(payload, 0, layout->size);
  for (size_t i = 0; i < layout->part_count; i++) {
    const vd_part *part = &layout->parts[i];
    void *field = (char *)payload + part->offset;
    if (part->kind == VD_PART_STRING)
      *(const char **)field = "";
    else if (part->kind == VD_PART_RECORD)
      vd__payload_zero(part->inner, field);
  }
}
