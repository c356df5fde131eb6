/* What `vedette mutate` and a program's process tell each other.
 *
 * The unmutated runs survey the program: its declarations, its sites, and which of those they
 * reach. The command invents mutants from that, and each later run makes one change at one site.
 * Both sides parse the same declarations, so they agree on the ids of protocols and messages. */
#ifndef RUNTIME_MUTATE_MUTATION_H
#define RUNTIME_MUTATE_MUTATION_H

#include "monitor/schema.h"

enum change {
  CHANGE_NOTHING,
  CHANGE_SURVEY, /* nothing either, but the run takes a survey */
  CHANGE_REMOVAL,
  CHANGE_VALUE,
  CHANGE_ORDER,
  CHANGE_MESSAGE,
  CHANGE_RECIPIENT,
  CHANGE_SHARING,
  CHANGE_HOLDING,
  CHANGE_NEGATION,
};

/* A field of a payload, at any depth of records. */
struct mutated_field {
  enum type_kind kind;
  size_t offset;
  size_t size;
  int64_t low; /* these two bound an integer or an enum */
  int64_t high;
  uint32_t protocol; /* of a reference */
  bool has_buffer;
};

/* All zeroes is no mutation. */
struct mutation {
  enum change change;
  uint64_t site;              /* its key */
  struct mutated_field field; /* for a value, an order or sharing */
  int step;                   /* for a value that is a number or an enum: 1 or -1 */
  size_t other_offset;        /* for an order */
  uint32_t message;           /* for a message: the new one */
};

enum { SURVEY_SITE_LIMIT = 1 << 16, SURVEY_TEXT_LIMIT = 16 << 20 };

#define NO_ID UINT32_MAX

/* Who has reached a site. */
enum visitor { VISITOR_ACTOR = 1, VISITOR_HOST = 2 };

struct surveyed_site {
  uint64_t key;  /* the same in every run, and never 0 */
  uint32_t file; /* an offset in the survey's text */
  uint32_t line;
  uint32_t serial;
  vd_site_kind kind;
  uint32_t protocol; /* an id, or NO_ID */
  uint32_t message;  /* the same */
  unsigned visitors; /* a set of enum visitor */
};

/* What a run found, which its process writes as it goes. */
struct mutation_notes {
  bool was_applied;
  bool ran_out; /* of memory, or of room in the survey; the run then means nothing */
  uint32_t site_count;
  uint32_t text_length;
  uint64_t peak_memory; /* of a survey that came to exit(): resident, in bytes */
};

/* Most of it is never touched, and so takes no memory. */
struct survey {
  struct surveyed_site sites[SURVEY_SITE_LIMIT];
  char text[SURVEY_TEXT_LIMIT]; /* terminated strings, of which the first is the declarations */
};

#endif
