/* Has sites in an attached thread, a hosted actor and the use of a file. An argument makes it start
 * a second runtime meanwhile. */
#include <pthread.h>
#include <stdlib.h>

#include "hosts.vd.h"

struct Window {};
VD_CLASS(Window, .hosted = true);

void Window_on_show(vd_ctx *cx, Window *self, int64_t line) {
  File_ref file;
  if (File_create(cx, &file) == 0)
    File_send_open(cx, file, "input", FileMode_Read); /* open */
}

void Window_on_keep(vd_ctx *cx, Window *self, vd_list_buffer parcels) {
  for (size_t i = 0; i < parcels.count; i++)
    free(parcels.items[i].data);
}

static Window_ref window;

static void *send_from_thread(void *host) {
  vd_ctx *cx;
  if (vd_attach(host, "other", &cx) < 0)
    abort();
  Window_send_show(cx, window, 1); /* thread */
  vd_detach(cx);
  return NULL;
}

int main(int argc, char **argv) {
  vd_ctx *cx;
  vd_ctx *second;
  pthread_t thread;
  if (vd_start(NULL, &cx) || Window_spawn(cx, "window", &window) ||
      pthread_create(&thread, NULL, send_from_thread, cx) || pthread_join(thread, NULL))
    return 2;
  if (argc > 1 && vd_start(&(vd_config){.ignore_environment = true}, &second) == 0)
    vd_finish(second);
  const vd_buffer parcel = {calloc(1, 1), 1};
  if (Window_send_keep(cx, window, (vd_list_buffer){&parcel, 1}) < 0)
    free(parcel.data);
  return vd_finish(cx);
}
