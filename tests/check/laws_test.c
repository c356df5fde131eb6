/* The actor laws A1 to A7, which hold in a monitored component with no spec written. */
#include "stage.h"

static vd_ref client;
static vd_ref stranger;
static vd_ref server;
static vd_ref worker;

static void set_up(void) {
  begin("spec Laws for component Server {}");
  client = create(REF_HOST, "Client", "client", NOBODY);
  stranger = create(REF_HOST, "Client", "stranger", NOBODY);
  server = create(REF_HOST, "Server", "server", client);
  worker = create(server, "Worker", "worker", NOBODY);
}

TestSuite(laws, .init = set_up, .fini = clear_stage);

#define HIDDEN "/server/worker, which the component /server never exposed\n"

Test(laws, a1_at_first_only_the_activator_is_exposed) {
  tell(stranger, server, NOBODY);
  EXPECT("");
  tell(stranger, worker, NOBODY);
  EXPECT("Laws exposure environment: /stranger sent a message to " HIDDEN);
}

Test(laws, a1_at_first_an_actor_knows_itself_and_its_arguments) {
  tell(server, server, server);
  tell(server, client, NOBODY);
  EXPECT("");
  tell(worker, server, NOBODY);
  EXPECT("Laws unlearned component: /server/worker used the name of /server, which it was never "
         "given\n");
}

Test(laws, a2_an_input_is_in_the_interface_of_its_target) {
  tell(server, client, worker);
  drop(emit(client, worker, "serve", NOBODY));
  EXPECT("Laws interface environment: /server/worker was sent a message that its class does not "
         "take\n");
}

Test(laws, a2_an_input_names_no_hidden_member) {
  tell(client, server, worker);
  EXPECT("Laws exposure environment: /client sent the name of " HIDDEN);
  answer(server, client, worker);
  EXPECT("Laws exposure environment: /client sent the name of " HIDDEN);
}

Test(laws, a3_an_output_names_only_known_actors) {
  static const char unlearned[] =
      "Laws unlearned component: /server used the name of /stranger, which it was never given\n";
  tell(server, stranger, NOBODY);
  EXPECT(unlearned);
  tell(server, client, stranger);
  EXPECT(unlearned);
  answer(client, server, stranger);
  EXPECT(unlearned);
  create(server, "Worker", "other", stranger);
  EXPECT(unlearned);
}

Test(laws, a4_an_internal_message_names_only_known_actors) {
  tell(server, worker, stranger);
  EXPECT("Laws unlearned component: /server used the name of /stranger, which it was never "
         "given\n");
}

Test(laws, a4_an_actor_reacts_only_to_what_is_in_its_buffer) {
  struct letter *letter = emit(client, server, "tell", NOBODY);
  drop(letter);
  react(letter);
  EXPECT("Laws buffer component: /server took a message that was not in its mailbox\n");
}

Test(laws, a5_an_input_is_accepted_at_any_time_and_only_enters_the_buffer) {
  react(emit(client, server, "tell", NOBODY));
  emit(stranger, server, "tell", stranger);
  EXPECT("");
  emit(server, stranger, "tell", NOBODY);
  EXPECT("Laws unlearned component: /server used the name of /stranger, which it was never "
         "given\n");
  stop(worker);
  stop(server);
  EXPECT("Laws buffer component: /server stopped with a message neither taken nor dropped\n");
}

Test(laws, a6_an_actor_reacts_only_when_ready) {
  react(emit(client, server, "tell", NOBODY));
  react(emit(client, server, "tell", NOBODY));
  EXPECT("Laws turn component: /server began a turn in the middle of another\n");
}

Test(laws, a6_reacting_teaches_names_and_so_does_a_reply) {
  tell(server, worker, client);
  answer(worker, client, stranger);
  tell(worker, stranger, client);
  EXPECT("");
  cr_assert_eq(end(true), VD_EXIT_PASS);
}

Test(laws, a7_a_creator_knows_its_child_and_sending_it_out_exposes_it) {
  tell(server, client, worker);
  tell(stranger, worker, worker);
  answer(client, server, create(server, "Worker", "second", NOBODY));
  tell(client, ref_make(5, 1), NOBODY);
  EXPECT("");
}

Test(laws, a7_a_new_name_is_fresh) {
  stop(worker);
  create_as(worker, server, "Worker", "again", NOBODY);
  EXPECT("Laws fresh component: /server created an actor whose name is not fresh\n"
         "- malformed -: checking stopped at event 10: an actor was created under a name that "
         "was used before\n");
  cr_assert_eq(end(true), VD_EXIT_VIOLATION);
}

Test(laws, stopped_names_are_exempt) {
  stop(worker);
  stop(stranger);
  emit_dead_letter(client, worker, worker);
  emit_dead_letter(server, stranger, stranger);
  EXPECT("");
}

Test(laws, an_actor_remembers_the_living_names_among_many_stopped_ones) {
  vd_ref living[100];
  for (size_t i = 0; i < 10 * COUNT_OF(living); i++) {
    const vd_ref other = create(REF_HOST, "Client", "other", NOBODY);
    tell(client, server, other);
    if (i % 10 == 0)
      living[i / 10] = other;
    else
      stop(other);
  }
  for (size_t i = 0; i < COUNT_OF(living); i++)
    tell(server, living[i], client);
  EXPECT("");
  tell(server, stranger, NOBODY);
  EXPECT(
      "Laws unlearned component: /server used the name of /stranger, which it was never given\n");
}

Test(laws, a_creator_knows_its_child_but_not_its_grandchild) {
  const vd_ref helper = create(worker, "Worker", "helper", NOBODY);
  tell(worker, helper, helper);
  EXPECT("");
  tell(server, worker, helper);
  EXPECT("Laws unlearned component: /server used the name of /server/worker/helper, which it was "
         "never given\n");
}

Test(laws, a_member_that_names_itself_outside_is_exposed) {
  tell(server, worker, client);
  tell(worker, client, worker);
  tell(worker, client, worker);
  tell(client, worker, client);
  EXPECT("");
}

Test(laws, they_bind_nobody_outside) {
  react(emit(client, stranger, "serve", server));
  react(emit(client, stranger, "tell", NOBODY));
  cr_assert_eq(end(true), VD_EXIT_PASS);
}

Test(laws, a_trace_that_no_run_could_make_is_inconclusive) {
  stop(client);
  tell(client, server, NOBODY);
  EXPECT("- malformed -: checking stopped at event 10: an actor acts that is not alive\n");
  cr_assert_eq(end(true), VD_EXIT_INCONCLUSIVE);
}
