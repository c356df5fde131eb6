/* Possibility maps: their images equal the states of real monitors, and their errors. */
#include "monitor/lang/instance/possibility.h"

#include "tests/lang/support.h"

static const char specs[] =
    "actor Shop(tax: int) { order(item: string); ship(item: string, count: int) }\n"
    "actor Clerk(name: string) { pack(item: string) }\n"
    "spec Packs for Clerk {\n"
    "  var todo: bag<string>; var rank: map<int, int> default size(name)\n"
    "  on react pack(i) { todo += i }\n"
    "  state Idle { on react pack(i) if i == \"rush\" -> Rushed(i, 7) }\n"
    "  state Rushed(item: string, name: int) pending {}\n"
    "  eventually empty todo\n"
    "}\n"
    "spec Orders for component Shop {\n"
    "  var owed: bag<string>; var total: int = 0\n"
    "  function taxed(n: int) = n * 2\n"
    "  on react order(i) { owed += i }\n"
    "  state Open pending { on react ship(i, n) { total += n } -> Busy(i) }\n"
    "  state Busy(item: string) pending { on react ship(_, _) -> Closed }\n"
    "  final state Closed\n"
    "  eventually empty owed within 1s\n"
    "}\n";

static const char *with_map(const char *clauses) {
  return format("%smap Orders { %s }", specs, clauses);
}

/* A monitor, and an image that is yet to be mapped to. */
struct pair {
  struct run *real;
  struct run *image;
  const struct possibility_map *map;
};

static struct pair start_pair(const char *clauses) {
  struct run *real = start(with_map(clauses), "create 1 Shop 3");
  return (struct pair){real, copy_run(real), vd__map_of(real->unit, real->spec)};
}

/* Maps an exposed clerk who has seen these events, and frees it. */
static void map_clerk(struct pair pair, const char *events) {
  enum verb verb;
  const struct event creation = parse_event(pair.real->unit->schema, "create 2 Clerk ann", &verb);
  struct run clerk = *pair.real;
  clerk.spec = &clerk.unit->specs[0];
  clerk.witness.tally = calloc(1, sizeof(struct tally) + 2 * sizeof(uint64_t));
  clerk.instance = vd__instance_create(clerk.spec, &creation, NULL, &clerk.witness);
  EXPECT_TEXT(feed(&clerk, events), "");
  cr_assert(vd__map_part(pair.map, pair.image->instance,
                         (struct map_part){clerk.spec, clerk.instance, &creation, true},
                         &pair.image->witness));
  vd__instance_free(clerk.instance);
  free(clerk.witness.tally);
}

static void map_message(struct pair pair, const char *line) {
  enum verb verb;
  const struct event event = parse_event(pair.real->unit->schema, line, &verb);
  cr_assert(vd__map_message(pair.map, pair.image->instance, &event, &pair.image->witness));
}

static const char *printed(const struct run *run, const struct run *other) {
  struct text text = {0};
  vd__instance_print(&text, run->instance, other ? other->instance : NULL, run->witness.namer);
  const char *kept = format("%s", vd__text_string(&text));
  vd__text_free(&text);
  return kept;
}

Test(possibility, parts_and_messages_add_up_to_the_monitors_state) {
  static const char *const ways[] = {"owed += c.todo", "owed = c.todo",
                                     "for i in c.todo { owed += i }"};
  for (size_t i = 0; i < COUNT_OF(ways); i++) {
    const struct pair pair = start_pair(
        format("from c: Packs if c.exposed { %s }; from waiting w.pack(i) { owed += i }", ways[i]));
    EXPECT_TEXT(feed(pair.real, "react 1 Shop.order c; react 1 Shop.order a; react 1 Shop.order b;"
                                "react 1 Shop.order a"),
                "");
    map_clerk(pair, "react 2 Clerk.pack a; react 2 Clerk.pack b; react 2 Clerk.pack a");
    cr_expect(!same_state(pair.real, pair.image));
    map_message(pair, "react 1 Shop.order d");
    map_message(pair, "react 2 Clerk.pack c");
    cr_expect(same_state(pair.real, pair.image), "%s", ways[i]);
    EXPECT_TEXT(printed(pair.image, pair.real), "");
  }
}

Test(possibility, a_part_is_a_record) {
  const struct pair pair =
      start_pair("from c: Packs in Idle { total = -1 }\n"
                 "from c: Packs in Rushed { total += c.name * 100 } -> Busy(c.item)\n"
                 "from waiting: Packs if waiting.self != null { owed += waiting.name }\n"
                 "from c: Packs { total += c.rank[0] * 10 + taxed(tax) }");
  map_clerk(pair, "react 2 Clerk.pack rush");
  EXPECT_TEXT(printed(pair.image, NULL), "Busy(\"rush\"), owed = {\"ann\"}, total = 736");
}

Test(possibility, a_pattern_with_no_prefix_is_about_the_activator) {
  const struct pair pair = start_pair("from waiting ship(i, 2) { total += 2 } -> Busy(i)");
  EXPECT_TEXT(feed(pair.real, "react 1 Shop.ship a 2"), "");
  map_message(pair, "react 9 Shop.ship a 2");
  map_message(pair, "react 1 Shop.ship a 3");
  EXPECT_TEXT(printed(pair.image, pair.real), "Open, total = 0");
  map_message(pair, "react 1 Shop.ship a 2");
  cr_expect(same_state(pair.real, pair.image));
}

Test(possibility, a_final_state_is_the_first_with_nothing_pending) {
  const struct pair pair = start_pair("from waiting order(_) -> Closed");
  EXPECT_TEXT(feed(pair.real, "react 1 Shop.ship a 2; react 1 Shop.ship a 2"), "");
  EXPECT_TEXT(printed(pair.real, pair.image), "Open (not pending)");
  map_message(pair, "react 1 Shop.order a");
  cr_expect(same_state(pair.real, pair.image));
}

Test(possibility, a_failure_goes_to_the_witness) {
  const struct pair pair = start_pair("from c: Packs { require size(c.todo) == 0, \"busy\" }");
  map_clerk(pair, "react 2 Clerk.pack a");
  cr_expect(strstr(failures(pair.image), "busy"));
}

Test(possibility, errors) {
  static const char *const cases[][2] = {
      {"from c: Pack {}", "no spec of a class or a component named `Pack`: did you mean `Packs`?"},
      {"from c: Packs in Rush {}", "`Packs` has no state `Rush`"},
      {"from c: Orders in Closed {}", "no part is ever in it"},
      {"from c: Packs { total = size(c.item) }", "`Packs` has no field `item`"},
      {"from c: Packs { c.todo += \"a\" }", "which a map only reads"},
      {"from c: Packs -> Idle", "`Orders` has no state `Idle`"},
      {"from waiting pack(i) {}", "with no prefix the target is `self`"},
      {"on react order(i) {}", "expected `from`"},
      {"}\nmap Orders {", "there is already a map for `Orders`"},
      {"}\nmap Packs {", "`Packs` is not `for component`"},
      {"from r: Run {} }\nspec Run {", "so it describes no part"},
      {"from k: Keyed {} }\nspec Keyed for Clerk each (i: string) {", "`Keyed` has `each`"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const char *error = error_of(with_map(cases[i][0]));
    cr_expect(strstr(error, cases[i][1]), "%s: %s", cases[i][0], error);
  }
}

Test(possibility, a_program_skips_maps) {
  const struct unit *unit = load_for(load(with_map(""))->schema, with_map("from c: Gone {}"));
  cr_expect_null(vd__map_of(unit, &unit->specs[1]));
}

Test(possibility, map_is_an_ordinary_name) {
  EXPECT_TEXT(error_of("const from = 1; actor A { map(map: int) }\n"
                       "spec map for component A { var n = from; on react map(map) { n = map } }\n"
                       "map map { from waiting map(map) { n = map } }"),
              "");
}
