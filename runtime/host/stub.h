/* Actors for unit tests, which record what they receive and answer as the test says. */
#ifndef RUNTIME_HOST_STUB_H
#define RUNTIME_HOST_STUB_H

#include "runtime/runtime.h"

/* Once every actor has stopped. */
void vd__stub_classes_free(struct runtime *runtime);

#endif
