/* A service under request-response-actors.vd. Its one argument says how it treats request 2 of 3:
 * it answers `once`, `twice`, `never`, or to a `stranger`. */
#include <stdlib.h>
#include <string.h>

#include "service.vd.h"

enum { REQUESTS = 3, SPECIAL_REQUEST = 2 };

static const char *treatment;
static Requester_ref stranger;

static void must(int status) {
  if (status < 0)
    abort();
}

static bool is_treated(int64_t id, const char *how) {
  return id == SPECIAL_REQUEST && strcmp(treatment, how) == 0;
}

struct Client {
  char unused;
};
VD_CLASS(Client);

void Client_on_response(vd_ctx *cx, Client *self, int64_t id) {}

struct Service {
  char unused;
};
VD_CLASS(Service);

void Service_on_request(vd_ctx *cx, Service *self, Requester_ref client, int64_t id) {
  if (!is_treated(id, "never"))
    must(Requester_send_response(cx, is_treated(id, "stranger") ? stranger : client, id));
  if (is_treated(id, "twice"))
    must(Requester_send_response(cx, client, id));
}

int main(int argc, char **argv) {
  vd_ctx *cx;
  Service_ref service;
  Client_ref ann;
  Client_ref bob;
  if (argc != 2)
    return VD_EXIT_BAD_INPUT;
  treatment = argv[1];
  must(vd_start(NULL, &cx));
  must(Service_spawn(cx, "service", &service));
  must(Client_spawn(cx, "ann", &ann));
  must(Client_spawn(cx, "bob", &bob));
  stranger = Client_as_Requester(bob);
  must(Service_send_request(cx, service, stranger, 1));
  for (int64_t id = 1; id <= REQUESTS; id++)
    must(Service_send_request(cx, service, Client_as_Requester(ann), id));
  return vd_finish(cx);
}
