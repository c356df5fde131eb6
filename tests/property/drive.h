/* Plays a story to the real checker. */
#ifndef TESTS_PROPERTY_DRIVE_H
#define TESTS_PROPERTY_DRIVE_H

#include "outcome.h"

/* A spec that does not compile gives an outcome that says why. */
void run_checker(const struct model *model, const struct text *spec, const struct story *story,
                 struct outcome *outcome);

#endif
