/* Several nodes in one process. */
#include "tests/remote/mesh.h"

#include <pthread.h>
#include <unistd.h>

#include "base/list.h"
#include "runtime/remote/wire.h"
#include "tests/stress/stress.h"

/* So small that records are often split. */
enum { LARGEST_PACKET = 3000 };

struct port {
  vd_transport transport;
  struct link link;
  struct station *station;
  vd_node_options options;
  pthread_t thread;
  bool is_open;
};

atomic_int packets_to_lose;
atomic_bool is_mesh_cut;
atomic_bool are_reports_held;
void (*_Atomic stranger_hears)(void);

static pthread_mutex_t ports_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t reports_lock = PTHREAD_MUTEX_INITIALIZER;
static struct list ports;

__attribute__((constructor)) static void register_mesh(void) {
  vd_register_transport();
}

static bool is_lost(const vd_packet *packet) {
  if (packet->bytes.size == sizeof(struct packet_header) || packets_to_lose <= 0)
    return is_mesh_cut;
  packets_to_lose--;
  return true;
}

static void deliver(const struct port *from, const vd_packet *packet) {
  bool is_taken = strcmp(packet->peer, STRANGER) == 0;
  if (is_taken && stranger_hears)
    stranger_hears();
  LIST_FOR_EACH (struct port, port, &ports, link) {
    const bool is_own = strcmp(port->options.name, packet->peer) == 0;
    if (!is_own && !(port->options.group && strcmp(port->options.group, packet->peer) == 0))
      continue;
    (is_own ? vd_node_receive : vd_node_receive_for_group)(port->station->node, from->options.name,
                                                           packet->bytes);
    is_taken = true;
  }
  if (!is_taken && packet->wants_bounce)
    vd_node_bounce(from->station->node, packet->peer);
}

static void *carry(void *data) {
  const struct port *port = data;
  for (vd_packet packet; vd_node_next(port->station->node, LARGEST_PACKET, &packet);) {
    pthread_mutex_lock(&ports_lock);
    if (!is_lost(&packet))
      deliver(port, &packet);
    pthread_mutex_unlock(&ports_lock);
  }
  return NULL;
}

static int open_port(vd_transport *transport, vd_node *node) {
  struct port *port = CONTAINER_OF(transport, struct port, transport);
  port->station->node = node;
  port->is_open = true;
  pthread_mutex_lock(&ports_lock);
  list_append(&ports, &port->link);
  pthread_mutex_unlock(&ports_lock);
  CHECK(pthread_create(&port->thread, NULL, carry, port) == 0);
  return 0;
}

static void close_port(vd_transport *transport) {
  struct port *port = CONTAINER_OF(transport, struct port, transport);
  if (port->is_open) {
    pthread_join(port->thread, NULL);
    pthread_mutex_lock(&ports_lock);
    list_remove(&ports, &port->link);
    pthread_mutex_unlock(&ports_lock);
  }
  free(port);
}

static void keep_report(const vd_report *report, void *data) {
  struct station *station = data;
  while (are_reports_held)
    usleep(1000);
  pthread_mutex_lock(&reports_lock);
  const size_t length = strlen(station->reports);
  (void)snprintf(station->reports + length, sizeof station->reports - length, "%s", report->text);
  pthread_mutex_unlock(&reports_lock);
}

bool station_has_reported(struct station *station, const char *words) {
  pthread_mutex_lock(&reports_lock);
  const bool has_words = strstr(station->reports, words) != NULL;
  pthread_mutex_unlock(&reports_lock);
  return has_words;
}

void station_start_with(struct station *station, vd_node_options options, vd_config config) {
  *station = (struct station){0};
  config.threads = config.threads ?: 2;
  config.report = keep_report;
  config.report_data = station;
  CHECK(vd_start(&config, &station->host) == 0);
  CHECK(Store_spawn(station->host, "store", &station->store) == 0);
  CHECK(vd_publish(station->host, station->store.any, NULL) == 0);
  CHECK(station_join(station, options) == 0);
}

int station_join(struct station *station, vd_node_options options) {
  struct port *port = malloc(sizeof *port);
  if (!port)
    return VD_ENOMEM;
  *port =
      (struct port){.transport = {open_port, close_port}, .station = station, .options = options};
  return vd_node_join(station->host, &options, &port->transport);
}
