/* Plays events to a checker one at a time, lawful or not. */
#ifndef TESTS_CHECK_STAGE_H
#define TESTS_CHECK_STAGE_H

#include <criterion/criterion.h>

#include "base/ref.h"
#include "monitor/check/checker.h"

#define NOBODY ((vd_ref){0})

/* A message on its way. Every message of the cast carries one name. */
struct letter {
  struct event event;
  struct passage passage;
  vd_ref name;
};

/* Starts a run of the cast in stage.c, checked by `specs`. */
void begin(const char *specs);

/* The same as a trace is checked: on one lane, which is shown each event first if it wants. */
void begin_with_foresight(const char *specs);
bool wants_foresight(void);

/* The same, telling the onlooker what each event depends on. Its `event` is not called. */
void begin_with_onlooker(const char *specs, struct onlooker *given);

bool watches_arrivals(vd_ref actor);

/* Why `specs` cannot be loaded for that cast. */
const char *refusal(const char *specs);

const struct protocol *class_named(const char *name);

/* Plays any event, and returns the stamp that the checker raised it to. */
uint64_t play(struct event event);

/* Creates an actor that is given `name`, and ends the turn of its init. */
vd_ref create(vd_ref parent, const char *class, const char *label, vd_ref name);
void create_as(vd_ref child, vd_ref parent, const char *class, const char *label, vd_ref name);

/* These end the turn of init too. */
vd_ref stub(const char *protocol, const char *label);
void restart(vd_ref actor, vd_ref name);

void publish(vd_ref actor, vd_ref published, const char *name);
void lookup(vd_ref actor, vd_ref found_actor, const char *name);
void notice(vd_ref actor, vd_ref stopped);

/* The letter lasts until the run ends. */
struct letter *emit(vd_ref from, vd_ref to, const char *message, vd_ref name);
void emit_dead_letter(vd_ref from, vd_ref to, vd_ref name);

/* An emit that does not arrive until it is told to. */
struct letter *hold(vd_ref from, vd_ref to, const char *message, vd_ref name);
void arrive(struct letter *letter);

void react(struct letter *letter);
void reply(struct letter *letter, vd_ref name);
void done(vd_ref actor);
void drop(struct letter *letter);
void stop(vd_ref actor);

/* A whole `ask` from `from`, which `to` answers with `name`. */
void answer(vd_ref from, vd_ref to, vd_ref name);

/* A whole message, or a whole `tell`: its emit, its react and the end of that turn. */
void deliver(vd_ref from, vd_ref to, const char *message, vd_ref name);
void tell(vd_ref from, vd_ref to, vd_ref name);

/* The findings since the last call, as "Spec kind blame: message", one to a line. */
const char *findings(void);

/* The same as they are printed. */
const char *reports(void);

#define EXPECT(text) cr_assert_str_eq(findings(), text)

/* Ends the run, and returns its verdict. */
vd_exit_status end(bool is_complete);

/* After the end. */
const char *summary(void);

/* Another run may then begin. */
void clear_stage(void);

#endif
