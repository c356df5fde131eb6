/* Names with several addresses, or none, or a slow answer. The linker puts a mock in front of the
 * system's resolver, so no query is made. */
#include <netdb.h>

#include "peer.h"

TestSuite(lookup, .init = start);

typedef int resolver(const char *name, const char *port, const struct addrinfo *hints,
                     struct addrinfo **first);

resolver __real_getaddrinfo, __wrap_getaddrinfo;
static resolver *mock;

int __wrap_getaddrinfo(const char *name, const char *port, const struct addrinfo *hints,
                       struct addrinfo **first) {
  return (mock ? mock : __real_getaddrinfo)(name, port, hints, first);
}

static int give_several(const char *name, const char *port, const struct addrinfo *hints,
                        struct addrinfo **first) {
  static const char *const hosts[] = {"127.0.0.2", "127.0.0.2", "127.0.0.1"};
  for (size_t i = 0; i < COUNT_OF(hosts); i++, first = &(*first)->ai_next)
    OK(__real_getaddrinfo(hosts[i], port, hints, first));
  return 0;
}

static int give_none(const char *name, const char *port, const struct addrinfo *hints,
                     struct addrinfo **first) {
  return EAI_NONAME;
}

static int give_late(const char *name, const char *port, const struct addrinfo *hints,
                     struct addrinfo **first) {
  block(NULL, NULL, 0);
  return give_several(name, port, hints, first);
}

static int connect_within(const char *address, vd_duration limit) {
  Socket_ref socket;
  OK(Socket_create(host, &socket));
  OK(Socket_send_set_timeout(host, socket, limit));
  return ANSWER(Socket, connect, socket, address);
}

/* The second address listens. The first refuses, or else never answers. */
static void reach_the_second(bool is_first_silent) {
  char second[PATH_SIZE];
  char first[PATH_SIZE];
  char named[PATH_SIZE];
  const int listening = peer_listen("127.0.0.1:0", 1, second);
  snprintf(first, sizeof first, "127.0.0.2%s", strchr(second, ':'));
  snprintf(named, sizeof named, "localhost%s", strchr(second, ':'));
  if (is_first_silent) {
    peer_listen(first, 0, first);
    peer_connect(first);
  } else {
    peer_bind(first, first);
  }
  mock = give_several;
  IS(connect_within(named, VD_SECONDS(4)), OK);
  peer_accept(listening);
  finish();
}

Test(lookup, a_connect_goes_on_after_a_refusal) {
  reach_the_second(false);
}

Test(lookup, a_silent_address_gets_only_its_share_of_the_time) {
  reach_the_second(true);
}

Test(lookup, addresses_come_once_each_and_in_order) {
  mock = give_several;
  Resolver_ref handle;
  Resolver_resolve_result result;
  OK(Resolver_create(host, &handle));
  OK(Resolver_wait_resolve(host, handle, "localhost", PATIENTLY, &result));
  cr_assert_eq(result.addresses.count, 2);
  cr_assert_str_eq(result.addresses.items[0], "127.0.0.2");
  cr_assert_str_eq(result.addresses.items[1], "127.0.0.1");
  finish();
}

Test(lookup, an_unknown_name_is_an_error) {
  mock = give_none;
  Listener_ref listener;
  OK(Listener_create(host, &listener));
  IS(ANSWER(Listener, listen, listener, "localhost:0", Agent_as_Acceptor(spawn("ann", NULL))),
     EAI_NONAME);
  IS(connect_within("localhost:0", PATIENTLY), EAI_NONAME);
  finish();
}

Test(lookup, the_timeout_of_a_connect_covers_it) {
  mock = give_late;
  IS(connect_within("localhost:0", VD_MILLISECONDS(50)), ETIMEDOUT);
  unblock();
  finish();
}
