/* The typed form of a possibility map, which typing/map.c makes and instance/possibility.c
 * runs. */
#ifndef MONITOR_LANG_CLAUSE_H
#define MONITOR_LANG_CLAUSE_H

#include "monitor/lang/ir.h"
#include "monitor/lang/unit.h"

enum fact_kind { FACT_SELF, FACT_EXPOSED, FACT_PARAMETER, FACT_SLICE };

/* One value that a clause is told about a part. */
struct fact {
  enum fact_kind kind;
  const char *name;
  const struct type *type;
  size_t from;   /* bytes into the arguments of its creation, or words into its slice */
  uint32_t word; /* in the clause's frame */
};

typedef ARRAY(struct fact) fact_array;

/* Its handler belongs to the automaton of the whole's spec, but is in none of its lists. */
struct clause {
  const struct spec *part;   /* NULL if it is about the handler's message */
  const struct state *state; /* of the part; NULL for any */
  fact_array facts;
  struct handler handler;
};

struct possibility_map {
  const struct spec *whole;
  ARRAY(const struct clause *) clauses;
  const struct possibility_map *next; /* in its unit */
  struct span span;
};

#endif
