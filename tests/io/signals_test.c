/* Catching signals, and leaving the host's alone. */
#include <signal.h>

#include "peer.h"

TestSuite(signals, .init = start);

static volatile sig_atomic_t host_count;

static void count_in_host(int number) {
  host_count++;
}

static Signals_ref catch_in(vd_ctx *cx, Agent_ref agent, int number) {
  Signals_ref signals;
  Signals_catch_result result;
  OK(Signals_create(cx, &signals));
  OK(Signals_wait_catch(cx, signals, number, Agent_as_SignalHandler(agent), PATIENTLY, &result));
  OK(result.error);
  return signals;
}

static void (*handler_of(int number))(int) {
  struct sigaction action = {0};
  (void)sigaction(number, NULL, &action);
  return action.sa_handler;
}

Test(signals, are_delivered_until_the_owner_stops) {
  signal(SIGUSR1, count_in_host);
  signal(SIGUSR2, SIG_IGN);
  const Agent_ref agent = spawn("ann", NULL);
  const Signals_ref signals = catch_in(host, agent, SIGUSR1);
  IS(ANSWER(Signals, catch, signals, SIGUSR1, Agent_as_SignalHandler(agent)), OK);
  IS(ANSWER(Signals, catch, signals, SIGUSR2, Agent_as_SignalHandler(agent)), OK);
  OK(raise(SIGUSR1));
  OK(raise(SIGUSR1));
  await_entry("ann caught USR1, ann caught USR1");
  OK(raise(SIGUSR2));
  await_entry("ann caught another");
  OK(vd_stop(host, agent.any));
  OK(vd_join(host, agent.any, PATIENTLY));
  OK(raise(SIGUSR1));
  cr_assert_eq(host_count, 1);
  cr_assert_eq(handler_of(SIGUSR2), SIG_IGN);
  finish();
  JOURNAL_IS("ann caught USR1, ann caught USR1, ann caught another");
}

Test(signals, runtimes_share_a_signal_and_the_first_restores_the_action) {
  signal(SIGUSR1, count_in_host);
  vd_ctx *other;
  Agent_ref bob;
  OK(vd_start(&(vd_config){.threads = 1, .ignore_environment = true}, &other));
  OK(Agent_spawn(other, NULL, "bob", NULL, &bob));
  catch_in(other, bob, SIGUSR1);
  const Signals_ref second = catch_in(host, spawn("ann", NULL), SIGUSR1);
  IS(ANSWER(Signals, close, second), OK);
  OK(raise(SIGUSR1));
  await_entry("bob caught USR1");
  cr_assert_eq(vd_finish(other), VD_EXIT_PASS);
  cr_assert_eq(handler_of(SIGUSR1), count_in_host);
  finish();
  JOURNAL_IS("bob caught USR1");
}

Test(signals, an_action_that_the_host_set_meanwhile_stays) {
  catch_in(host, spawn("ann", NULL), SIGUSR1);
  signal(SIGUSR1, count_in_host);
  finish();
  cr_assert_eq(handler_of(SIGUSR1), count_in_host);
}

Test(signals, bad_numbers_are_errors) {
  const int64_t numbers[] = {0,       -1,           SIGKILL, SIGSTOP,
                             SIGSEGV, SIGRTMIN - 1, NSIG,    INT64_C(1) << 32 | SIGUSR1};
  const SignalHandler_ref handler = Agent_as_SignalHandler(spawn("ann", NULL));
  Signals_ref signals;
  OK(Signals_create(host, &signals));
  for (size_t i = 0; i < COUNT_OF(numbers); i++)
    IS(ANSWER(Signals, catch, signals, numbers[i], handler), EINVAL);
  IS(ANSWER(Signals, catch, signals, SIGUSR1, (SignalHandler_ref){0}), VD_EINVAL);
  finish();
}

Test(signals, other_handles_install_no_handler) {
  void (*before[NSIG])(int);
  for (int number = 1; number < NSIG; number++)
    before[number] = handler_of(number);
  char bound[PATH_SIZE];
  listen_at(spawn("server", start_echoing), "localhost:0", bound);
  const int peer = peer_connect(bound);
  peer_send(peer, text("hello"));
  peer_expect(peer, text("hello"));
  for (int number = 1; number < NSIG; number++)
    cr_assert_eq(handler_of(number), before[number], "signal %d", number);
  finish();
}
