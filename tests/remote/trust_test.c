/* What a node does with a peer that keeps to no rules. The tests write that peer's bytes. */
#include <criterion/criterion.h>
#include <unistd.h>

#include "runtime/remote/address.h"
#include "runtime/remote/session_state.h"
#include "tests/caps.h"
#include "tests/remote/mesh.h"
#include "tests/stress/stress.h"

static struct station target;
static struct writer out;
static uint64_t session = 1;
static uint64_t receiver;
static uint64_t offset;

static const vd_ref tag = {UINT64_C(1) << 32 | 1};

static const struct listing *listing_of(const char *protocol, const char *name) {
  const struct catalogue *catalogue = &target.node->catalogue;
  const struct protocol *declared = vd__schema_protocol(catalogue->program.unit->schema, protocol);
  return &catalogue->listings[vd__protocol_message(declared, name)->id];
}

static void transmit(void) {
  const struct packet_header header = {WIRE_VERSION,      PACKET_DATA,     htole64(session),
                                       htole64(receiver), htole64(offset), 0};
  byte_array packet = {0};
  cr_assert(bytes_append(&packet, &header, sizeof header) &&
            bytes_append(&packet, out.bytes.items, out.bytes.count));
  vd_node_receive(target.node, STRANGER, (vd_bytes){packet.items, packet.count});
  offset += out.bytes.count;
  out.bytes.count = 0;
  free(packet.items);
}

static void greet(void) {
  session++;
  offset = 0;
  record_begin(&out, RECORD_GREETING);
  write_word(&out, 7);
  write_number(&out, 1000);
  vd__catalogue_write(&target.node->catalogue, &out);
  record_end(&out);
}

static void bind_store(vd_ref as) {
  record_begin(&out, RECORD_BIND_NAME);
  write_tag(&out, as);
  write_string(&out, "/store");
  write_string(&out, "");
  record_end(&out);
}

static void bind_address(const struct address *address) {
  record_begin(&out, RECORD_BIND);
  write_tag(&out, tag);
  vd__address_write(&out, address);
  record_end(&out);
}

static void begin_letter(vd_ref to, const char *message) {
  record_begin(&out, RECORD_LETTER);
  write_tag(&out, to);
  write_number(&out, listing_of("Store", message)->parsed->id);
  write_number(&out, 0);
}

static void write_take(vd_ref to, int64_t number) {
  begin_letter(to, "take");
  write_number(&out, zigzag(number));
  record_end(&out);
}

static void write_bounce(const struct address *sink) {
  begin_letter(tag, "bounce");
  write_tag(&out, tag);
  write_number(&out, zigzag(1));
  write_string(&out, "target");
  write_string(&out, "");
  vd__address_write(&out, sink);
  record_end(&out);
}

static int64_t count_of(Store_ref store) {
  Store_total_result total;
  cr_assert_eq(Store_wait_total(target.host, store, PATIENCE, &total), 0);
  return total.count;
}

/* Sends what has been written, and a sound letter behind it, which alone may reach the store. */
static void expect_rejected(uint64_t rejected, uint64_t forged) {
  const vd_ref last = {tag.id + 1};
  bind_store(last);
  write_take(last, 1);
  transmit();
  const instant deadline = real_time() + PATIENCE;
  while (count_of(target.store) == 0 && real_time() < deadline)
    usleep(1000);
  cr_assert_eq(count_of(target.store), 1);
  cr_assert_eq(station_counters(&target).rejected, rejected);
  cr_assert_eq(station_counters(&target).forged, forged);
}

static void start(void) {
  station_start(&target, "target");
  greet();
}

static void finish(void) {
  if (target.host)
    cr_assert_eq(vd_finish(target.host), VD_EXIT_PASS);
  free(out.bytes.items);
}

TestSuite(trust, .init = start, .fini = finish);

Test(trust, a_genuine_address_reaches_an_actor_that_is_not_published) {
  Store_ref hidden;
  cr_assert_eq(Store_spawn(target.host, NULL, &hidden), 0);
  const struct address address = vd__address_of(target.node, hidden.any);
  bind_address(&address);
  write_take(tag, 1);
  expect_rejected(0, 0);
  cr_assert_eq(count_of(hidden), 1);
}

Test(trust, the_seal_of_one_actor_does_not_reach_another) {
  Store_ref hidden;
  cr_assert_eq(Store_spawn(target.host, NULL, &hidden), 0);
  struct address address = vd__address_of(target.node, target.store.any);
  address.actor = hidden.any;
  bind_address(&address);
  write_take(tag, 1);
  expect_rejected(1, 1);
  cr_assert_eq(count_of(hidden), 0);
  cr_assert(station_has_reported(&target, "dropped a message from it that has a forged reference"));
}

Test(trust, a_forged_reference_in_a_message_reaches_no_handler) {
  struct address address = vd__address_of(target.node, target.store.any);
  address.seal[1] ^= 1;
  bind_store(tag);
  write_bounce(&address);
  expect_rejected(1, 1);
}

Test(trust, a_reference_of_the_wrong_type_is_rejected) {
  const struct address address = vd__address_of(target.node, target.node->switchboard);
  bind_store(tag);
  write_bounce(&address);
  expect_rejected(1, 0);
}

Test(trust, a_letter_needs_a_bound_tag_and_exactly_its_payload) {
  write_take(tag, 1);
  bind_store(tag);
  begin_letter(tag, "take");
  record_end(&out);
  begin_letter(tag, "take");
  write_number(&out, 2);
  write_number(&out, 2);
  record_end(&out);
  record_begin(&out, RECORD_KIND_COUNT);
  record_end(&out);
  expect_rejected(4, 0);
}

Test(trust, values_outside_their_types_are_rejected) {
  bind_store(tag);
  for (int i = 0; i < 2; i++) {
    begin_letter(tag, "echo");
    for (int empty = 0; empty < 3; empty++)
      write_number(&out, 0);
    write_word(&out, 0);
    write_number(&out, zigzag(i == 0 ? 6 : 5));
    write_number(&out, i == 0 ? Colour_Green : Colour_Green + 1);
    record_end(&out);
  }
  expect_rejected(2, 0);
}

Test(trust, an_opaque_is_not_taken) {
  bind_store(tag);
  begin_letter(tag, "hold");
  write_number(&out, 4096);
  record_end(&out);
  expect_rejected(1, 0);
}

Test(trust, an_oversized_record_is_skipped) {
  bind_store(tag);
  begin_letter(tag, "take");
  for (int i = 0; i < 2000; i++)
    write_word(&out, 0);
  record_end(&out);
  expect_rejected(1, 0);
}

static bool has_unread(void) {
  uv_mutex_lock(&target.node->exchange.lock);
  const struct session *open = vd__session_with(target.node, &(struct node_name){STRANGER});
  const bool has_any = open && open->unread.count > 0;
  uv_mutex_unlock(&target.node->exchange.lock);
  return has_any;
}

Test(trust, a_record_larger_than_the_memory_is_not_kept) {
  enum { PIECE = 512 << 10, PIECES = 512 };
  cap_process(192);
  cr_assert(bytes_append(&out.bytes, &(uint32_t){htole32(PIECE * PIECES)}, RECORD_SIZE_BYTES));
  static const char piece[PIECE];
  for (int i = 0; i < PIECES; i++) {
    cr_assert(bytes_append(&out.bytes, piece, PIECE));
    transmit();
    while (has_unread())
      usleep(100);
  }
  expect_rejected(1, 0);
  cr_assert(station_has_reported(&target, "is too large"));
}

Test(trust, a_count_beyond_its_record_reserves_nothing) {
  cap_process(192);
  bind_store(tag);
  for (int field = 0; field < 3; field++) {
    begin_letter(tag, "echo");
    for (int empty = 0; empty < field; empty++)
      write_number(&out, 0);
    write_number(&out, 1 << 30);
    record_end(&out);
  }
  expect_rejected(3, 0);
  cr_assert(station_has_reported(&target, "is incomplete"));
}

Test(trust, a_message_that_is_declared_differently_is_refused_and_the_rest_go_on) {
  const uint64_t structure = htole64(listing_of("Store", "gated")->structure);
  const uint64_t name = htole64(listing_of("Store", "gated")->name);
  uint8_t *listed = memmem(out.bytes.items, out.bytes.count, (uint64_t[]){name, structure}, 16);
  listed[8] ^= 1;
  bind_store(tag);
  begin_letter(tag, "gated");
  write_number(&out, 2);
  record_end(&out);
  expect_rejected(1, 0);
  cr_assert(station_has_reported(&target,
                                 "declares these differently, so they are refused: Store.gated"));
}

Test(trust, what_is_no_packet_is_counted) {
  vd_node_receive(target.node, STRANGER, (vd_bytes){"hello", 5});
  vd_node_receive(target.node, "no:name",
                  (vd_bytes){&(struct packet_header){.version = WIRE_VERSION, .sender = 1},
                             sizeof(struct packet_header)});
  expect_rejected(2, 0);
}

Test(trust, a_packet_for_a_namesake_is_not_taken) {
  Store_ref hidden;
  cr_assert_eq(Store_spawn(target.host, NULL, &hidden), 0);
  const struct address address = vd__address_of(target.node, hidden.any);
  bind_address(&address);
  transmit();
  const uint64_t before = offset;
  receiver = 2; /* The number of a real session is odd. */
  write_take(tag, 1);
  transmit();
  receiver = 0;
  offset = before;
  expect_rejected(0, 0);
  cr_assert_eq(count_of(hidden), 0);
}

Test(trust, a_peer_that_restarts_twice_while_its_link_is_busy_is_served) {
  are_reports_held = true;
  write_take(tag, 1);
  transmit();
  while (station_counters(&target).rejected == 0)
    usleep(1000);
  for (int i = 0; i < 2; i++) {
    greet();
    transmit();
    usleep(50000);
  }
  are_reports_held = false;
  expect_rejected(1, 0);
}

static void start_impatient(void) {
  station_start_with(&target, (vd_node_options){.name = "target", .patience = VD_SECONDS(1)},
                     (vd_config){0});
  greet();
}

Test(leaving, a_peer_that_answers_and_takes_nothing_is_given_up, .init = start_impatient,
     .fini = finish) {
  enum { SIZE = 600, COUNT = 1500 };
  static const char data[SIZE];
  bind_store(tag);
  for (int i = 0; i < COUNT; i++) {
    record_begin(&out, RECORD_LETTER);
    write_tag(&out, tag);
    write_number(&out, listing_of("Store", "echo")->parsed->id);
    write_number(&out, (uint64_t)i + 1);
    write_number(&out, SIZE);
    cr_assert(bytes_append(&out.bytes, data, SIZE));
    write_number(&out, 0);
    write_number(&out, 0);
    write_word(&out, 0);
    write_number(&out, zigzag(1));
    write_number(&out, Colour_Red);
    record_end(&out);
  }
  transmit();
  stranger_hears = transmit;
  while (count_of(target.store) < COUNT)
    cr_assert_eq(station_counters(&target).rejected, 0);
  const instant deadline = real_time() + PATIENCE;
  cr_assert_eq(vd_finish_within(target.host, PATIENCE), VD_EXIT_PASS);
  target.host = NULL;
  cr_assert_lt(real_time(), deadline);
}

Test(trust, damaged_streams_do_no_harm) {
  const struct address address = vd__address_of(target.node, target.store.any);
  out.bytes.count = 0;
  for (uint64_t seed = 0, round = 0; round < 300; round++) {
    greet();
    const size_t start = round % 10 == 0 ? 0 : out.bytes.count;
    bind_address(&address);
    write_bounce(&address);
    write_take(tag, 1);
    for (int i = 0; i < 2; i++)
      out.bytes.items[start + random_below(&seed, out.bytes.count - start)] ^=
          1 << random_below(&seed, 3);
    transmit();
    usleep(500);
  }
  cr_assert_gt(station_counters(&target).rejected, 0);
  cr_assert_gt(count_of(target.store), 0);
}
