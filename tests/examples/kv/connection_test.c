/* Unit tests of one actor. The runtime is manual, so turns run only when the test says so, and
 * stubs stand in for the connection's socket and its shard. */
#include <criterion/criterion.h>

#include "batch.h"
#include "value.h"

static vd_ctx *host;
static Socket_ref client;
static Shard_ref shard;
static Connection_ref connection;

#define MUST(call) cr_assert_eq(call, 0)

static void set_up(void) {
  MUST(vd_start(&(vd_config){.manual = true, .ignore_environment = true}, &host));
  MUST(Socket_stub(host, "client", &client));
  MUST(Shard_stub(host, "shard", &shard));
  MUST(Connection_spawn(host, NULL, client, (vd_list_Shard){&shard, 1}, false, &connection));
  MUST(vd_run_until_idle(host));
  MUST(Socket_took_read(host, client, NULL));
}

static void tear_down(void) {
  MUST(vd_finish(host));
}

TestSuite(connection, .init = set_up, .fini = tear_down);

static bool spells(vd_bytes bytes, const char *text) {
  return bytes.size == strlen(text) && memcmp(bytes.data, text, bytes.size) == 0;
}

static void client_sends(const char *text) {
  MUST(Connection_send_received(host, connection, client, (vd_bytes){text, strlen(text)}));
  MUST(vd_run_until_idle(host));
}

static Value shard_takes(Verb verb, const char *key) {
  Shard_execute_arguments call;
  MUST(Shard_took_execute(host, shard, &call));
  cr_assert(call.verb == verb && spells(call.key, key));
  return call.value;
}

static void shard_answers(Value answer) {
  MUST(Shard_answer_execute(host, shard, answer));
  MUST(vd_run_until_idle(host));
}

static void client_gets(const char *reply) {
  Socket_write_arguments write;
  MUST(Socket_took_write(host, client, &write));
  cr_assert(spells(write.data, reply), "got %.*s", (int)write.data.size,
            (const char *)write.data.data);
}

Test(connection, replies_in_order_once_all_are_answered) {
  client_sends("INCR n\r\nGET k\r\n");
  shard_takes(Verb_Increment, "n");
  shard_takes(Verb_Get, "k");
  shard_answers(integer_value(1));
  cr_assert_eq(vd_recorded(host, client.any), 0);
  shard_answers((Value){.kind = Kind_Nil});
  client_gets(":1\r\n");
  client_gets("$-1\r\n");
}

Test(connection, adds_up_the_keys_of_a_del) {
  client_sends("DEL a b c\r\n");
  shard_answers(integer_value(1));
  shard_answers(integer_value(0));
  shard_answers(integer_value(1));
  client_gets(":2\r\n");
  cr_assert_eq(vd_recorded(host, client.any), 0);
}

Test(connection, gives_an_error_for_what_a_shard_leaves_unanswered) {
  client_sends("INCR n\r\nGET k\r\n");
  shard_answers(integer_value(1));
  MUST(vd_stop(host, shard.any));
  MUST(vd_run_until_idle(host));
  client_gets(":1\r\n");
  client_gets("-SHARDFAILED the shard failed, and its keys are lost\r\n");
}

Test(connection, answers_even_when_it_is_stopped) {
  client_sends("GET k\r\n");
  MUST(vd_stop(host, connection.any));
  MUST(vd_run_until_idle(host));
  client_gets("-STOPPING the request may or may not have taken effect\r\n");
}

Test(connection, stops_after_a_protocol_error) {
  client_sends("*x\r\nGET k\r\n");
  shard_answers(shard_takes(Verb_Echo, ""));
  client_gets("-ERR Protocol error: invalid length\r\n");
  cr_assert_null(vd_state(host, connection.any));
  cr_assert_eq(vd_recorded(host, shard.any), 0);
}

Test(connection, bounds_its_requests_in_flight) {
  static const char request[] = "GET k\n";
  char pipeline[(BATCH_SIZE + 1) * sizeof request];
  char *end = pipeline;
  for (int i = 0; i < BATCH_SIZE + 1; i++)
    end = stpcpy(end, request);
  client_sends(pipeline);
  cr_assert_eq(vd_recorded(host, shard.any), BATCH_SIZE);
  for (int i = 0; i < BATCH_SIZE; i++)
    shard_answers((Value){.kind = Kind_Nil});
  cr_assert_eq(vd_recorded(host, shard.any), BATCH_SIZE + 1);
}

Test(connection, takes_no_request_until_much_output_is_flushed) {
  static const char large[512 * 1024];
  client_sends("GET large\r\n");
  shard_takes(Verb_Get, "large");
  shard_answers(string_value((vd_bytes){large, sizeof large}));
  client_sends("GET next\r\n");
  MUST(vd_advance(host, VD_SECONDS(3600)));
  cr_assert_eq(vd_recorded(host, shard.any), 0);
  MUST(Socket_answer_flush(host, client, 0));
  MUST(vd_run_until_idle(host));
  shard_takes(Verb_Get, "next");
}
