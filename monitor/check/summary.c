/* What each spec did in all: the sums of the lanes' tallies, and their wording. */
#include <inttypes.h>

#include "monitor/check/lane.h"
#include "monitor/lang/machine/expect.h"

static size_t handler_count(const struct spec *spec) {
  return spec->automaton->handlers.count;
}

/* A lane's tallies share no cache line with another's. */
bool vd__create_tallies(struct checker_lane *lane) {
  const struct unit *unit = lane->checker->unit;
  struct arena *arena = &lane->checker->arena;
  lane->tallies = vd__arena_allocate(arena, unit->spec_count * sizeof(struct tally *));
  for (size_t i = 0; lane->tallies && i < unit->spec_count; i++) {
    const size_t runs_size = handler_count(&unit->specs[i]) * sizeof(uint64_t);
    lane->tallies[i] = vd__arena_allocate(arena, sizeof(struct tally) + runs_size + CACHE_LINE);
    if (!lane->tallies[i])
      return false;
  }
  return lane->tallies != NULL;
}

void vd__add_tallies(struct checker_lane *total, const struct checker_lane *lane) {
  const struct unit *unit = total->checker->unit;
  for (size_t i = 0; i < unit->spec_count; i++) {
    struct tally *sum = total->tallies[i];
    const struct tally *part = lane->tallies[i];
    sum->instances += part->instances;
    sum->events += part->events;
    sum->violations += part->violations;
    sum->doubts += part->doubts;
    for (size_t j = 0; j < handler_count(&unit->specs[i]); j++)
      sum->runs[j] += part->runs[j];
  }
}

void vd__sum_tallies(struct checker *checker) {
  for (size_t lane = 1; lane < checker->lane_count; lane++)
    vd__add_tallies(&checker->lanes[0], &checker->lanes[lane]);
}

const struct tally *vd__checker_tally(const struct checker *checker, size_t spec) {
  return checker->lanes[0].tallies[spec];
}

static void write_count(struct text *out, uint64_t count, const char *noun) {
  vd__text_printf(out, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static void write_unused(struct text *out, const struct handler *handler) {
  vd__text_add(out, "  never fired: on ");
  vd__quote_handler(out, handler);
  if (handler->state)
    vd__text_printf(out, ", in state %s", handler->state->name);
  vd__text_add(out, " (");
  vd__span_locate(out, handler->span);
  vd__text_add(out, ")\n");
}

void vd__checker_summarise(const struct checker *checker, struct text *out) {
  for (size_t i = 0; i < checker->unit->spec_count; i++) {
    const struct spec *spec = &checker->unit->specs[i];
    const struct tally *tally = vd__checker_tally(checker, i);
    vd__text_printf(out, "spec %s: ", spec->name);
    write_count(out, tally->instances, "instance");
    vd__text_add(out, ", ");
    write_count(out, tally->events, "event");
    vd__text_add(out, " checked");
    if (tally->violations > 0) {
      vd__text_add(out, ", ");
      write_count(out, tally->violations, "violation");
    }
    vd__text_add(out, tally->doubts > 0 ? ", not all known" : "");
    vd__text_add(out,
                 tally->events == 0 && handler_count(spec) > 0 ? ": it checked nothing\n" : "\n");
    for (size_t j = 0; j < handler_count(spec); j++)
      if (tally->runs[j] == 0)
        write_unused(out, spec->automaton->handlers.items[j]);
  }
}
