/* What programs can count on from actors on other nodes. */
#include <criterion/criterion.h>
#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "base/clock.h"
#include "tests/remote/mesh.h"

static struct station here, there, yonder;
static vd_ctx *host;
static Store_ref remote;

static void start_pair_with(vd_node_options options, vd_config config) {
  options.name = "here";
  station_start_with(&here, options, config);
  options.name = "there";
  station_start_with(&there, options, config);
  host = here.host;
  cr_assert_eq(Store_lookup(host, "there:/store", &remote), 0);
}

static void start_pair(void) {
  start_pair_with((vd_node_options){0}, (vd_config){0});
}

static void finish(struct station *station) {
  if (station->host)
    cr_assert_eq(vd_finish(station->host), VD_EXIT_PASS, "%s", station->reports);
  station->host = NULL;
}

static void finish_all(void) {
  finish(&here);
  finish(&there);
  finish(&yonder);
}

static Store_total_result total_of(vd_ctx *cx, Store_ref store) {
  Store_total_result total;
  cr_assert_eq(Store_wait_total(cx, store, PATIENCE, &total), 0);
  return total;
}

static void await_count(vd_ctx *cx, Store_ref store, int64_t count) {
  const instant deadline = real_time() + 3 * PATIENCE;
  while (total_of(cx, store).count < count && real_time() < deadline)
    usleep(1000);
  const Store_total_result total = total_of(cx, store);
  cr_assert(total.count == count && total.disorders == 0 && total.gaps == 0);
}

static void watch(Store_ref store) {
  cr_assert_eq(Store_wait_watch(host, here.store, Store_as_Sink(store), PATIENCE), 0);
}

static void expect_fate(vd_cause cause, const char *reason) {
  Store_fate_result fate;
  cr_assert_eq(Store_wait_fate(host, here.store, PATIENCE, &fate), 0);
  cr_assert_eq(fate.cause, cause);
  cr_assert(strstr(fate.reason, reason), "%s", fate.reason);
}

static int echo(vd_bytes data, vd_list_Label labels, Store_echo_result *result) {
  const int status = Store_wait_echo(host, remote, data, (vd_buffer){0}, labels, 0, 1, Colour_Red,
                                     PATIENCE, result);
  if (status == 0)
    free(result->moved.data);
  return status;
}

TestSuite(pair, .init = start_pair, .fini = finish_all);
TestSuite(nodes, .fini = finish_all);

Test(pair, every_kind_of_value_arrives_and_references_come_home_as_they_left) {
  const Label labels[] = {
      {"mine", Store_as_Sink(here.store)}, {"theirs", Store_as_Sink(remote)}, {"", {{0}}}};
  Store_echo_result result;
  cr_assert_eq(Store_wait_echo(host, remote, (vd_bytes){"a\0b", 3}, (vd_buffer){strdup("moved"), 6},
                               (vd_list_Label){labels, 3}, -0.5, 5, Colour_Green, PATIENCE,
                               &result),
               0);
  cr_assert(result.data.size == 3 && memcmp(result.data.data, "a\0b", 3) == 0);
  cr_assert_str_eq(result.moved.data, "moved");
  cr_assert(result.ratio == -0.5 && result.labels.count == 3);
  for (size_t i = 0; i < 3; i++) {
    cr_assert_str_eq(result.labels.items[i].text, labels[i].text);
    cr_assert(vd_ref_equal(result.labels.items[i].owner.any, labels[i].owner.any));
  }
  free(result.moved.data);
}

Test(pair, a_lookup_says_what_is_wrong) {
  Store_ref store;
  Booth_ref booth;
  Sink_ref sink;
  cr_assert_eq(Store_lookup(host, "there:/nobody", &store), VD_ENOENT);
  cr_assert_eq(Store_lookup(host, "nowhere:/store", &store), VD_ENOENT);
  cr_assert_eq(Booth_lookup(host, "there:/store", &booth), VD_EREFUSED);
  cr_assert(Sink_lookup(host, "there:/store", &sink) == 0 && vd_ref_equal(sink.any, remote.any));
  cr_assert(Store_lookup(host, "here:/store", &store) == 0 &&
            vd_ref_equal(store.any, here.store.any));
}

Test(pair, an_actor_that_is_not_published_cannot_be_looked_up) {
  Store_ref hidden;
  cr_assert_eq(Store_spawn(there.host, "hidden", &hidden), 0);
  cr_assert_eq(Store_lookup(host, "there:/hidden", &hidden), VD_ENOENT);
}

Test(pair, an_actor_looks_up_without_waiting) {
  Store_consult_result result;
  cr_assert_eq(Store_wait_take(host, remote, 1, PATIENCE), 0);
  cr_assert_eq(Store_wait_consult(host, here.store, "there:/store", PATIENCE, &result), 0);
  cr_assert(result.status == 0 && result.count == 1 && vd_ref_equal(result.found.any, remote.any));
  cr_assert_eq(Store_wait_consult(host, here.store, "there:/nobody", PATIENCE, &result), 0);
  cr_assert_eq(result.status, VD_EDEAD);
  cr_assert_eq(Store_wait_consult(host, here.store, "nowhere:/store", PATIENCE, &result), 0);
  cr_assert_eq(result.status, VD_EDEAD);
}

Test(pair, a_name_that_moves_leads_to_its_new_holder) {
  Store_ref successor;
  Store_consult_result result;
  cr_assert_eq(Store_spawn(there.host, NULL, &successor), 0);
  cr_assert_eq(Store_wait_take(there.host, successor, 1, PATIENCE), 0);
  cr_assert_eq(vd_unpublish(there.host, "/store"), 0);
  cr_assert_eq(vd_publish(there.host, successor.any, "/store"), 0);
  cr_assert_eq(total_of(host, remote).count, 0);
  cr_assert_eq(Store_wait_consult(host, here.store, "there:/store", PATIENCE, &result), 0);
  cr_assert(result.status == 0 && result.count == 1);
}

Test(pair, a_reference_works_on_a_third_node) {
  Store_ref third;
  station_start(&yonder, "yonder");
  cr_assert_eq(Store_lookup(host, "yonder:/store", &third), 0);
  cr_assert_eq(Store_send_bounce(host, third, Store_as_Sink(remote), 1), 0);
  await_count(there.host, there.store, 1);
}

Test(pair, order_holds_across_the_actors_of_a_node) {
  Store_ref second;
  cr_assert_eq(Store_spawn(there.host, "second", &second), 0);
  cr_assert_eq(vd_publish(there.host, second.any, NULL), 0);
  cr_assert_eq(Store_lookup(host, "there:/second", &second), 0);
  for (int64_t i = 1; i < 400; i += 2) {
    cr_assert_eq(Store_send_take(host, remote, i), 0);
    cr_assert_eq(Store_wait_bounce(host, second, Store_as_Sink(remote), i + 1, PATIENCE), 0);
  }
  await_count(host, remote, 400);
}

Test(pair, a_watcher_hears_of_a_stop_after_the_mail) {
  watch(remote);
  cr_assert_eq(Store_wait_bounce(there.host, there.store, Store_as_Sink(there.store), 1, PATIENCE),
               0);
  cr_assert_eq(Store_wait_flood(host, here.store, remote, 100, PATIENCE), 0);
  (void)total_of(host, remote);
  cr_assert_eq(vd_stop(there.host, there.store.any), 0);
  expect_fate(VD_CAUSE_STOPPED, "");
  cr_assert_eq(total_of(host, here.store).count, 100);
  cr_assert_eq(Store_wait_take(host, remote, 1, PATIENCE), VD_EDEAD);
}

Test(pair, a_watcher_hears_why_an_actor_failed) {
  watch(remote);
  cr_assert_eq(Store_send_fail(host, remote), 0);
  expect_fate(VD_CAUSE_FAILED, "as asked");
}

Test(pair, a_node_that_finishes_stops_its_actors_and_is_no_loss) {
  watch(remote);
  finish(&there);
  expect_fate(VD_CAUSE_STOPPED, "");
  cr_assert_eq(station_counters(&here).losses, 0);
  station_start(&there, "there");
  while (Store_lookup(host, "there:/store", &remote) != 0)
    usleep(1000);
  cr_assert_eq(total_of(host, remote).count, 0);
}

/* The only worker dozes, so the link hears of both in one turn. */
Test(nodes, a_stop_is_no_failure_when_its_node_leaves_right_after) {
  start_pair_with((vd_node_options){0}, (vd_config){.threads = 1});
  watch(remote);
  cr_assert_eq(Store_send_doze(host, here.store, 200), 0);
  finish(&there);
  expect_fate(VD_CAUSE_STOPPED, "");
}

Test(pair, a_node_that_finishes_first_sends_all_it_has) {
  cr_assert_eq(Store_send_pour(host, here.store, Store_as_Sink(remote), 1, 50000), 0);
  finish(&here);
  await_count(there.host, there.store, 50000);
}

Test(pair, stopping_a_remote_reference_only_lets_go_of_it) {
  cr_assert_eq(Store_send_take(host, remote, 1), 0);
  cr_assert(vd_stop(host, remote.any) == 0 && vd_join(host, remote.any, PATIENCE) == 0);
  cr_assert_eq(Store_lookup(host, "there:/store", &remote), 0);
  await_count(host, remote, 1);
}

Test(pair, a_timer_sends_to_another_node) {
  cr_assert_eq(Store_after_take(host, remote, 1, VD_MILLISECONDS(1), NULL), 0);
  await_count(host, remote, 1);
}

Test(pair, an_opaque_never_leaves) {
  cr_assert_eq(Store_send_hold(host, remote, &here), VD_EREFUSED);
  cr_assert_eq(total_of(host, remote).count, 0);
}

Test(pair, a_call_that_timed_out_is_withdrawn_there) {
  cr_assert_eq(Store_wait_gated(host, remote, 1, VD_MILLISECONDS(50)), VD_EUNKNOWN);
  usleep(700000);
  cr_assert_eq(Store_wait_open(host, remote, PATIENCE), 0);
  cr_assert_eq(total_of(host, remote).count, 0);
}

Test(pair, a_call_to_a_full_mailbox_fails) {
  Booth_ref local, booth;
  cr_assert(Booth_spawn(there.host, "booth", &local) == 0 &&
            vd_publish(there.host, local.any, NULL) == 0);
  cr_assert_eq(Booth_lookup(host, "there:/booth", &booth), 0);
  cr_assert_eq(Booth_send_doze(host, booth, 500), 0);
  for (int i = 0; i < 5; i++)
    cr_assert_eq(Booth_send_take(host, booth, i), 0);
  cr_assert_eq(Booth_wait_take(host, booth, 5, PATIENCE), VD_EFULL);
}

Test(pair, a_gap_fails_calls_tells_watchers_and_lets_nothing_past) {
  watch(remote);
  cr_assert_eq(Store_wait_take(host, remote, 1, PATIENCE), 0);
  packets_to_lose = 1;
  cr_assert_eq(Store_send_take(host, remote, 2), 0);
  while (packets_to_lose > 0)
    usleep(1000);
  const int status = Store_wait_take(host, remote, 3, PATIENCE);
  cr_assert(status == VD_EUNKNOWN || status == VD_EDEAD);
  expect_fate(VD_CAUSE_FAILED, "node there has lost contact");
  cr_assert_eq(Store_lookup(host, "there:/store", &remote), 0);
  await_count(host, remote, 1);
  cr_assert(station_counters(&here).losses == 1 && station_counters(&there).losses == 1);
  cr_assert(station_has_reported(&there, "node \"here\" sent messages that were lost"));
}

Test(pair, the_loss_of_a_last_packet_shows_by_the_next_heartbeat) {
  packets_to_lose = 1;
  const instant start = real_time();
  cr_assert_eq(Store_wait_take(host, remote, 1, PATIENCE), VD_EUNKNOWN);
  cr_assert_lt(real_time() - start, VD_SECONDS(2));
}

Test(nodes, a_silent_node_is_lost_and_a_busy_one_is_not) {
  start_pair_with((vd_node_options){.patience = VD_MILLISECONDS(1200)}, (vd_config){0});
  Store_ref second;
  cr_assert(Store_spawn(there.host, NULL, &second) == 0 &&
            Store_send_doze(there.host, second, 1500) == 0);
  cr_assert_eq(Store_wait_doze(host, remote, 1500, PATIENCE), 0);
  watch(remote);
  is_mesh_cut = true;
  cr_assert_eq(Store_wait_ignore(host, remote, PATIENCE, NULL), VD_EUNKNOWN);
  expect_fate(VD_CAUSE_FAILED, "has not answered in time");
}

Test(nodes, a_large_message_is_split_and_one_past_the_limit_refused) {
  enum { LIMIT = 1 << 20 };
  start_pair_with((vd_node_options){.largest_message = LIMIT}, (vd_config){0});
  char *data = calloc(LIMIT + 1, 1);
  data[LIMIT - 101] = 'z';
  Store_echo_result result;
  cr_assert_eq(echo((vd_bytes){data, LIMIT - 100}, (vd_list_Label){0}, &result), 0);
  cr_assert(result.data.size == LIMIT - 100 && memcmp(result.data.data, data, LIMIT - 100) == 0);
  cr_assert_eq(echo((vd_bytes){data, LIMIT + 1}, (vd_list_Label){0}, &result), VD_ERRNO(EMSGSIZE));
  free(data);
}

Test(nodes, a_stalled_consumer_pauses_its_producer) {
  enum { MARK = 64 << 10, COUNT = 100000 };
  start_pair_with((vd_node_options){0}, (vd_config){.overload_mark = MARK});
  cr_assert_eq(Store_send_doze(host, remote, 600), 0);
  cr_assert_eq(Store_send_pour(host, here.store, Store_as_Sink(remote), 1, COUNT), 0);
  usleep(400000);
  cr_assert_lt(station_counters(&here).sent, 8 * MARK / 64);
  await_count(there.host, there.store, COUNT);
}

Test(nodes, two_that_overload_each_other_go_on) {
  enum { COUNT = 100000 };
  start_pair_with((vd_node_options){0}, (vd_config){.overload_mark = 64 << 10});
  cr_assert_eq(Store_send_flood(host, here.store, remote, COUNT), 0);
  await_count(host, here.store, COUNT);
}

Test(nodes, a_stalled_consumer_pauses_a_producer_behind_a_node_that_publishes_it) {
  enum { MARK = 64 << 10, COUNT = 100000 };
  const vd_config config = {.overload_mark = MARK};
  start_pair_with((vd_node_options){0}, config);
  station_start_with(&yonder, (vd_node_options){.name = "yonder"}, config);
  Store_ref relayed;
  cr_assert_eq(vd_publish(host, remote.any, "/relay"), 0);
  cr_assert_eq(Store_lookup(yonder.host, "here:/relay", &relayed), 0);
  cr_assert_eq(Store_send_doze(host, remote, 600), 0);
  cr_assert_eq(Store_send_pour(yonder.host, yonder.store, Store_as_Sink(relayed), 1, COUNT), 0);
  usleep(400000);
  cr_assert_lt(station_counters(&yonder).sent, 16 * MARK / 64);
  await_count(there.host, there.store, COUNT);
}

static void start_pool(void) {
  station_start(&here, "here");
  station_start_with(&there, (vd_node_options){.name = "there", .group = "pool"}, (vd_config){0});
  station_start_with(&yonder, (vd_node_options){.name = "yonder", .group = "pool"}, (vd_config){0});
  host = here.host;
  cr_assert_eq(Store_lookup(host, "pool:/store", &remote), 0);
}

TestSuite(group, .init = start_pool, .fini = finish_all);

Test(group, a_member_that_unpublishes_the_name_gets_no_more) {
  while (total_of(yonder.host, yonder.store).count == 0)
    cr_assert_eq(Store_wait_take(host, remote, 1, PATIENCE), 0);
  cr_assert_eq(vd_unpublish(yonder.host, "/store"), 0);
  Store_ref direct;
  cr_assert_eq(Store_lookup(host, "yonder:/store", &direct), VD_ENOENT);
  for (int i = 0; i < 10; i++)
    cr_assert_eq(Store_wait_take(host, remote, 1, PATIENCE), 0);
  cr_assert_eq(total_of(yonder.host, yonder.store).count, 1);
}

Test(group, its_members_may_be_late_when_the_server_is_back) {
  vd_node_set_connected(here.node, true);
  vd_node_bounce(here.node, "pool");
  cr_assert_eq(Store_wait_take(host, remote, 1, PATIENCE), 0);
}

Test(group, it_spreads_a_name_and_outlasts_a_member) {
  Store_ref nobody;
  cr_assert_eq(Store_lookup(host, "pool:/nobody", &nobody), VD_ENOENT);
  for (int i = 1; i <= 100; i++)
    cr_assert_eq(Store_wait_take(host, remote, i, PATIENCE), 0);
  cr_assert(total_of(there.host, there.store).count == 50 &&
            total_of(yonder.host, yonder.store).count == 50);

  finish(&yonder);
  usleep(100000);
  for (int i = 101; i <= 200; i++)
    cr_assert_eq(Store_wait_take(host, remote, i, PATIENCE), 0);
  cr_assert_eq(total_of(there.host, there.store).count, 150);
  watch(remote);
  finish(&there);
  expect_fate(VD_CAUSE_FAILED, "");
}

Test(nodes, a_member_may_use_its_own_group) {
  station_start_with(&here, (vd_node_options){.name = "here", .group = "pool"}, (vd_config){0});
  Store_ref client;
  Store_consult_result result;
  cr_assert_eq(Store_spawn(here.host, NULL, &client), 0);
  cr_assert_eq(Store_wait_consult(here.host, client, "pool:/store", PATIENCE, &result), 0);
  cr_assert_eq(result.status, 0);
}

static void *pester(void *is_over) {
  while (!atomic_load((atomic_bool *)is_over))
    (void)Store_wait_total(host, remote, PATIENCE, NULL);
  return NULL;
}

Test(pair, a_caller_that_never_pauses_does_not_keep_a_node_from_finishing) {
  atomic_bool is_over = false;
  pthread_t thread;
  cr_assert_eq(pthread_create(&thread, NULL, pester, &is_over), 0);
  while (station_counters(&there).received < 100)
    usleep(1000);
  cr_assert_eq(vd_finish_within(there.host, VD_SECONDS(5)), VD_EXIT_PASS);
  there.host = NULL;
  is_over = true;
  pthread_join(thread, NULL);
}
