/* The properties and abstractions of a .vd file, as they are asked of one model. */
#ifndef TOOLS_REQUIREMENTS_REQUIREMENTS_H
#define TOOLS_REQUIREMENTS_REQUIREMENTS_H

#include "tools/lts/mu/equations.h"
#include "tools/network/instantiate.h"
#include "tools/verify/verification.h"

/* A property with its equations, or else an abstraction with an observer for each of its values. */
struct requirement {
  const struct property *property;
  struct equations *equations;
  const struct spec *abstraction;
  struct instantiation *observers;
};

/* All zeroes is none. */
struct requirements {
  ARRAY(struct requirement) list;
  struct arena names; /* of claims */
};

/* Each returns false, with a diagnostic, on failure. Of `request`, the unit, the definitions and
 * the effort count. */
bool requirements_add_property(struct requirements *requirements, const struct property *property,
                               const struct subject *subject, struct text *error);
bool requirements_add_abstraction(struct requirements *requirements, const struct spec *abstraction,
                                  struct instantiation_request request,
                                  const struct subject *subject, struct text *error);

void requirements_free(struct requirements *requirements);

/* What a reduction must keep. */
bool requirements_observe(const struct requirements *requirements, const char *label);
enum equivalence requirements_preserved_by(const struct requirements *requirements);

/* In hearing.c: adds their claims. */
void requirements_decide(struct requirements *requirements, struct subject *subject,
                         struct verification *verification);

#endif
