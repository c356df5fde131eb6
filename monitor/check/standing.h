/* Where a checker stands between two turns, so that a search can take it back there.
 *
 * This is for a checker with one lane and no clock, of actors that never stop or restart, and whose
 * slots follow their parents'. A standing has who is alive and exposed, and every instance. It
 * lacks the histories and the names that actors have learned, so "unlearned" findings mean nothing
 * after a restore. */
#ifndef MONITOR_CHECK_STANDING_H
#define MONITOR_CHECK_STANDING_H

#include "monitor/check/checker.h"

struct standing;

/* NULL if memory ran out. It is freed before the checker is. `earlier` is NULL, or the standing
 * that the checker has come from, which lends what is unchanged and so must last while this is
 * used. */
struct standing *vd__standing_save(const struct checker *checker, const struct standing *earlier);

/* Takes NULL too. */
void vd__standing_free(struct standing *standing);

/* It may follow vd__check_finish, and discards the findings. False if memory ran out: the checker
 * can then only be freed. */
bool vd__standing_restore(struct checker *checker, const struct standing *standing);

/* Appends bytes that are equal for two standings only if the same may follow from both. */
void vd__standing_encode(const struct checker *checker, struct text *out);

/* What the emit of a message that is waiting would have left in its passage. */
struct passage vd__passage_between(const struct checker *checker, vd_ref sender, vd_ref target);

#endif
