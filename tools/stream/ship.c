/* Ships a spool that its program left behind. */
#include <fcntl.h>

#include "nats/shipment.h"
#include "tools/interruption.h"
#include "tools/stream/stream.h"

struct errand {
  struct shipment shipment;
  bool is_done;
};

static void run(void *data) {
  struct errand *errand = data;
  const uint64_t size = vd__shipment_size(&errand->shipment);
  while (!errand->is_done && !was_interrupted() &&
         vd__shipment_step(&errand->shipment, size, true, &errand->is_done) == STREAM_OK)
    continue;
  vd__stream_disconnect(&errand->shipment.stream);
}

static void ship(struct errand *errand) {
  struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
  uv_thread_t thread;
  if (fcntl(errand->shipment.descriptor, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK)
    vd__stream_refuse(&errand->shipment.stream, "its program is still running");
  else if (vd__nats_start_thread(&thread, run, errand) != 0)
    vd__stream_refuse(&errand->shipment.stream, "cannot start a thread");
  else
    uv_thread_join(&thread);
}

bool stream_ship(const char *url, const char *path, struct text *error) {
  struct errand errand = {0};
  const struct trace_stream *stream = &errand.shipment.stream;
  if (vd__shipment_open(&errand.shipment, url, path, O_RDONLY))
    ship(&errand);
  if (!errand.is_done)
    vd__text_printf(error, "cannot ship %s to %s: %s", path, vd__text_string(&stream->shown),
                    vd__text_string(&stream->problem));
  vd__shipment_free(&errand.shipment);
  return errand.is_done;
}
