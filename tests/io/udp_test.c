/* Datagrams, and the resolver. */
#include "peer.h"

TestSuite(udp, .init = start);
TestSuite(resolver, .init = start);

static Udp_ref bind_at(Agent_ref agent, const char *address, char bound[PATH_SIZE]) {
  Udp_ref udp;
  Udp_bind_result result;
  OK(Udp_create(host, &udp));
  OK(Udp_wait_bind(host, udp, address, Agent_as_Receiver(agent), PATIENTLY, &result));
  OK(result.error);
  snprintf(bound, PATH_SIZE, "%s", result.bound);
  return udp;
}

Test(udp, sends_and_receives) {
  char near[PATH_SIZE];
  char far[PATH_SIZE];
  char expected[4 * PATH_SIZE];
  bind_at(spawn("echo", start_echoing), "localhost:0", far);
  const Udp_ref udp = bind_at(spawn("ann", NULL), "localhost:0", near);
  IS(ANSWER(Udp, send, udp, far, text("hello")), OK);
  IS(ANSWER(Udp, send, udp, far, text("")), OK);
  snprintf(expected, sizeof expected, "ann took 'hello' from %s, ann took '' from %s", far, far);
  await_entry(expected);
  finish();
}

Test(udp, carries_the_largest_datagram) {
  char bound[PATH_SIZE];
  const Udp_ref udp = bind_at(spawn("ann", start_counting), "127.0.0.1:0", bound);
  IS(ANSWER(Udp, send, udp, bound, pattern(0, 65508)), EMSGSIZE);
  IS(ANSWER(Udp, send, udp, bound, pattern(0, 65507)), OK);
  AWAIT(counted == 65507);
  finish();
}

Test(udp, sends_without_a_bind) {
  char bound[PATH_SIZE];
  bind_at(spawn("ann", NULL), "127.0.0.1:0", bound);
  Udp_ref udp;
  OK(Udp_create(host, &udp));
  IS(ANSWER(Udp, send, udp, bound, text("metric")), OK);
  await_entry("ann took 'metric' from 127.0.0.1:");
  finish();
}

Test(udp, sends_to_both_families_without_a_bind) {
  if (!has_ipv6())
    cr_skip_test("no IPv6");
  char v4[PATH_SIZE];
  char v6[PATH_SIZE];
  const Agent_ref agent = spawn("ann", NULL);
  bind_at(agent, "127.0.0.1:0", v4);
  bind_at(agent, "[::1]:0", v6);
  Udp_ref udp;
  OK(Udp_create(host, &udp));
  IS(ANSWER(Udp, send, udp, v4, text("four")), OK);
  IS(ANSWER(Udp, send, udp, v6, text("six")), OK);
  await_entry("ann took 'four' from 127.0.0.1:");
  await_entry("ann took 'six' from [::1]:");
  finish();
}

Test(udp, refuses_what_it_cannot_do) {
  char bound[PATH_SIZE];
  const Agent_ref agent = spawn("ann", NULL);
  const Receiver_ref receiver = Agent_as_Receiver(agent);
  const Udp_ref udp = bind_at(agent, "127.0.0.1:0", bound);
  Udp_ref other;
  OK(Udp_create(host, &other));
  IS(ANSWER(Udp, bind, udp, "127.0.0.1:0", receiver), EBUSY);
  IS(ANSWER(Udp, bind, other, bound, receiver), EADDRINUSE);
  IS(ANSWER(Udp, bind, other, scratch("unix:", "socket"), receiver), EAFNOSUPPORT);
  IS(ANSWER(Udp, send, udp, scratch("unix:", "socket"), text("")), EAFNOSUPPORT);
  IS(ANSWER(Udp, send, udp, "localhost:0", text("")), EINVAL);
  IS(ANSWER(Udp, send, udp, "", text("")), EINVAL);
  IS(ANSWER(Udp, close, udp), OK);
  IS(ANSWER(Udp, bind, other, bound, receiver), OK);
  OK(vd_stop(host, agent.any));
  OK(vd_join(host, agent.any, PATIENTLY));
  bind_at(spawn("bob", NULL), bound, bound);
  finish();
}

Test(udp, a_slow_receiver_loses_datagrams_and_not_memory) {
  enum { SIZE = 60000, COUNT = 2000 };
  char bound[PATH_SIZE];
  const Agent_ref agent = spawn("ann", start_counting);
  const Udp_ref udp = bind_at(agent, "127.0.0.1:0", bound);
  OK(Agent_send_run(host, agent, block, 0));
  await_entry("blocked");
  for (int i = 0; i < COUNT; i++)
    IS(ANSWER(Udp, send, udp, bound, pattern(0, SIZE)), OK);
  unblock();
  AWAIT(ANSWER(Udp, send, udp, bound, text("!")) == 0 && counted % SIZE != 0);
  cr_assert_lt(counted, (size_t)SIZE * COUNT / 4);
  finish();
}

static bool resolves(const char *name, const char *address) {
  Resolver_ref resolver;
  Resolver_resolve_result result;
  OK(Resolver_create(host, &resolver));
  OK(Resolver_wait_resolve(host, resolver, name, PATIENTLY, &result));
  OK(result.error);
  size_t matches = 0;
  for (size_t i = 0; i < result.addresses.count; i++)
    matches += strcmp(result.addresses.items[i], address) == 0;
  return matches == 1;
}

Test(resolver, gives_numeric_hosts) {
  cr_assert(resolves("localhost", "127.0.0.1"));
  cr_assert(resolves("127.0.0.1", "127.0.0.1"));
  cr_assert(resolves("0:0::1", "::1"));
  finish();
}

Test(resolver, refuses_impossible_names_and_goes_on) {
  char name[300];
  snprintf(name, sizeof name, "%0299d", 0);
  Resolver_ref resolver;
  OK(Resolver_create(host, &resolver));
  OK(Resolver_send_resolve(host, resolver, "localhost"));
  IS(ANSWER(Resolver, resolve, resolver, ""), EAI_NONAME);
  IS(ANSWER(Resolver, resolve, resolver, name), ENAMETOOLONG);
  IS(ANSWER(Resolver, resolve, resolver, "localhost"), OK);
  finish();
}
