/* A run of bytes that grows at its end. */
#include "buffer.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_CAPACITY = 256, MOST_KEPT = 128 * 1024 };

int buffer_reserve(struct buffer *buffer, size_t extra) {
  if (buffer->data && extra <= buffer->capacity - buffer->size)
    return 0;
  size_t capacity = buffer->data ? 2 * buffer->capacity : LEAST_CAPACITY;
  if (capacity < buffer->size + extra)
    capacity = buffer->size + extra;
  char *data = realloc(buffer->data, capacity);
  if (!data)
    return VD_ENOMEM;
  buffer->data = data;
  buffer->capacity = capacity;
  return 0;
}

int buffer_append(struct buffer *buffer, vd_bytes bytes) {
  const int error = buffer_reserve(buffer, bytes.size);
  if (error || bytes.size == 0)
    return error;
  memcpy(buffer->data + buffer->size, bytes.data, bytes.size);
  buffer->size += bytes.size;
  return 0;
}

void buffer_clear(struct buffer *buffer) {
  if (buffer->capacity > MOST_KEPT)
    buffer_free(buffer);
  buffer->size = 0;
}

void buffer_free(struct buffer *buffer) {
  free(buffer->data);
  *buffer = (struct buffer){0};
}
