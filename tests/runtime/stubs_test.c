/* Stand-ins for actors and interfaces. */
#include "depot.vd.h"
#include "rehearsal.h"

static Carrier_ref carrier;

static void begin_with_carrier(void) {
  begin();
  OK(Carrier_stub(host, "carrier", &carrier));
}

Test(stubs, messages_are_recorded_in_order_with_their_arguments) {
  begin_with_carrier();
  char text[] = "fragile";
  OK(Carrier_send_label(host, carrier, text, buffer_of("vase")));
  text[0] = 'x';
  OK(Carrier_send_rest(host, carrier));
  OK(Carrier_send_label(host, carrier, "skipped", buffer_of("skipped")));
  OK(Carrier_send_label(host, carrier, "left", buffer_of("left")));
  cr_assert_eq(vd_recorded(host, carrier.any), 0);
  settle();
  cr_assert_eq(vd_recorded(host, carrier.any), 4);

  Carrier_label_arguments label;
  FAILS(Carrier_took_rest(host, carrier), VD_ENOENT);
  OK(Carrier_took_label(host, carrier, &label));
  cr_assert_str_eq(label.text, "fragile");
  OK(Carrier_took_rest(host, carrier));
  cr_assert_str_eq(label.parcel.data, "vase");
  free(label.parcel.data);
  OK(Carrier_took_label(host, carrier, NULL));
  cr_assert_eq(vd_recorded(host, carrier.any), 1);
  end();
}

static void record_receipt(vd_ctx *cx, void *self, int status, const Carrier_ship_result *result,
                           uint64_t tag) {
  record("%d: %s", (int)tag, result ? (const char *)result->receipt.data : vd_error_name(status));
  if (result)
    free(result->receipt.data);
}

static void ship(vd_ctx *cx, Puppet *self, int64_t order) {
  OK(Carrier_ask_ship(cx, carrier, order, VD_SECONDS(1), record_receipt, (uint64_t)order));
}

Test(stubs, an_answer_goes_to_the_oldest_unanswered_call_or_else_the_next) {
  begin_with_carrier();
  const Puppet_ref caller = spawn(host, NULL, NULL);
  run(host, caller, ship, 1);
  run(host, caller, ship, 2);
  EXPECT("");
  OK(Carrier_answer_ship(host, carrier, buffer_of("one")));
  EXPECT("1: one");
  OK(Carrier_answer_ship(host, carrier, buffer_of("two")));
  OK(Carrier_answer_ship(host, carrier, buffer_of("three")));
  OK(Carrier_answer_ship(host, carrier, buffer_of("unused")));
  run(host, caller, ship, 3);
  EXPECT("2: two, 3: three");
  end();
}

Test(stubs, an_unanswered_call_times_out_or_fails_when_the_stub_stops) {
  begin_with_carrier();
  const Puppet_ref caller = spawn(host, NULL, NULL);
  run(host, caller, ship, 1);
  EXPECT_AFTER(VD_SECONDS(1), "1: VD_EUNKNOWN");
  OK(Carrier_answer_ship(host, carrier, buffer_of("late")));
  run(host, caller, ship, 2);
  EXPECT("");
  OK(vd_stop(host, carrier.any));
  EXPECT("2: VD_EUNKNOWN");
  FAILS(vd_recorded(host, carrier.any), VD_EDEAD);
  FAILS(vd_recorded(host, caller.any), VD_EINVAL);
  end();
}

Test(stubs, one_answers_a_call_with_no_results_itself_and_can_be_looked_up) {
  begin_with_carrier();
  OK(Carrier_wait_rest(host, carrier, 0));
  OK(vd_publish(host, carrier.any, NULL));
  Carrier_ref found;
  OK(Carrier_lookup(host, "/carrier", &found));
  OK(Carrier_took_rest(host, found));
  FAILS(Crane_lookup(host, "/carrier", &(Crane_ref){0}), VD_EREFUSED);
  FAILS(Carrier_stub(host, "carrier", &found), VD_EEXIST);
  end();
}

Test(stubs, one_of_an_actor_ignores_constraints_and_only_outer_specs_see_it) {
  begin_with((vd_config){.spec = SPECS "depot.vd"});
  OK(vd_supervise(host, &(vd_policy){.on_failure = VD_RESTART}));
  Crane_ref crane;
  OK(Crane_stub(host, NULL, &crane));
  FAILS(Crane_send_lift(host, crane, 0), VD_ERANGE);
  OK(Crane_send_lift(host, crane, 1));
  OK(Crane_send_rest(host, crane));
  EXPECT("");
  Crane_lift_arguments lift;
  OK(Crane_took_lift(host, crane, &lift));
  cr_assert_eq(lift.height, 1);
  OK(Carrier_took_rest(host, Crane_as_Carrier(crane)));
  OK(Crane_send_lift(host, crane, 9));
  EXPECT("StubsAreZero: require");
  end_with(1);
}

Test(stubs, one_can_stand_in_for_a_socket) {
  begin_with((vd_config){.spec = SPECS "depot.vd"});
  Socket_ref socket;
  Socket_write_arguments written;
  OK(Socket_stub(host, "socket", &socket));
  OK(Socket_send_write(host, socket, (vd_bytes){"hello", 6}));
  EXPECT("");
  OK(Socket_took_write(host, socket, &written));
  cr_assert_str_eq(written.data.data, "hello");
  end();
}
