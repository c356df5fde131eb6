/* Evaluates expressions while a unit is loaded. */
#ifndef MONITOR_LANG_CONSTANT_H
#define MONITOR_LANG_CONSTANT_H

#include "monitor/lang/syntax.h"

int64_t vd__constant_integer(struct compiler *compiler, const struct node *node);

#endif
