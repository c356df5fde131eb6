/* The rules of the language in their slowest form: copied arrays and linear scans. */
#ifndef TESTS_PROPERTY_REFERENCE_H
#define TESTS_PROPERTY_REFERENCE_H

#include "marks.h"
#include "outcome.h"

/* An obligation: an entry of `store`, or a pending state if that is NULL. */
struct duty {
  const struct store *store;
  struct datum key;
  unsigned line;
  int64_t deadline;
  uint64_t since;
  uint64_t stretch_since; /* for a state: when its unbroken run of pending states began */
  bool is_dated;
  int64_t date;
  bool was_reported;
  struct duty *next; /* a younger one */
};

/* One instance of the spec. */
struct life {
  uint64_t subject;
  struct datum *slots;
  struct datum *first_values;
  size_t state;
  struct duty *duties;
  uint64_t *events; /* all that have reached it and left it in use */
  size_t event_count;
  bool is_new;
  bool is_over;
  uint64_t reached_by; /* the latest event that was routed to it */
  uint64_t ended_by;   /* the event that ended a key's use, or 0 */
  struct life *next;
};

struct reference {
  const struct model *model;
  const struct story *story;
  struct outcome *outcome;
  struct life *lives;
  struct life *life; /* the one at work */

  size_t step;
  uint64_t event;
  bool is_in_event; /* not between two, or at the end */
  bool has_clock;
  int64_t clock;
  bool had_deadline;

  bool has_failed; /* in the statement at hand, and then `failure` says how */
  enum mark failure;
  bool has_moved; /* the handler at hand ran a `->` */

  uint64_t *runs; /* by the handler's line */
  uint64_t instances;
  uint64_t events;
  uint64_t violations;
  uint64_t doubts;
};

/* Checks the story. The model has been printed, so it has its lines. */
void run_reference(const struct model *model, const struct story *story, struct outcome *outcome);

/* evaluate.c */
bool same_key(struct datum left, struct datum right);
bool same_datum(const struct sort *sort, struct datum left, struct datum right);
size_t count_copies(struct datum collection, struct datum key);
size_t find_oldest(struct datum collection, struct datum key); /* its count if there is none */
struct datum with_item(struct datum collection, size_t index, struct item item);
struct datum without_item(struct datum collection, size_t index);
struct datum with_entry(const struct sort *sort, struct datum collection, struct datum key);
struct datum without_entries(struct datum collection, struct datum unwanted);
void fail(struct reference *reference, enum mark failure);
struct datum evaluate(struct reference *reference, const struct term *term);

/* perform.c. Both report a failure, and then return false. */
bool evaluate_on_line(struct reference *reference, const struct term *term, unsigned line,
                      struct datum *result);
bool perform(struct reference *reference, const struct action *actions);

/* history.c. Gives the remark the events of the key at work. */
void recall(const struct reference *reference, struct remark *remark);

/* duties.c */
void report(struct reference *reference, enum mark kind, unsigned line);
void report_missing_clock(struct reference *reference);
void match_duties(struct reference *reference, const struct store *store);
void match_duties_in_order(struct reference *reference, const struct store *store);
void excuse_state(struct reference *reference);
void enter_state(struct reference *reference, size_t state);
void move_clock(struct reference *reference, int64_t now);
void settle_duties(struct reference *reference, enum mark occasion);

#endif
