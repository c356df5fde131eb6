/* A run of bytes that grows at its end. All zeroes is an empty one. */
#ifndef BUFFER_H
#define BUFFER_H

#include <vedette.h>

struct buffer {
  char *data;
  size_t size;
  size_t capacity;
};

/* Makes room for `extra` more bytes. These two fail with VD_ENOMEM, and then change nothing. */
int buffer_reserve(struct buffer *buffer, size_t extra);
int buffer_append(struct buffer *buffer, vd_bytes bytes);

/* Empties it, and keeps its memory unless that is large. */
void buffer_clear(struct buffer *buffer);

void buffer_free(struct buffer *buffer);

#endif
