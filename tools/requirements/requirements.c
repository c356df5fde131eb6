/* Fits requirements to a model, and says what a reduction of it must keep. */
#include "tools/requirements/requirements.h"

#include <stdlib.h>

#include "tools/out_of_memory.h"
#include "tools/requirements/observer.h"

bool requirements_add_property(struct requirements *requirements, const struct property *property,
                               const struct subject *subject, struct text *error) {
  if (!ARRAY_RESERVE(&requirements->list, 1))
    return fail_for_memory(error);
  struct equations *equations = equations_make(property, subject->visible, error);
  requirements->list.items[requirements->list.count++] =
      (struct requirement){property, .equations = equations};
  return equations && equations_fit(equations, subject->visible, subject->hidden, error);
}

bool requirements_add_abstraction(struct requirements *requirements, const struct spec *abstraction,
                                  struct instantiation_request request,
                                  const struct subject *subject, struct text *error) {
  struct instantiation *observers =
      ARRAY_RESERVE(&requirements->list, 1) ? calloc(1, sizeof *observers) : NULL;
  if (!observers)
    return fail_for_memory(error);
  requirements->list.items[requirements->list.count++] =
      (struct requirement){.abstraction = abstraction, .observers = observers};
  request.spec = abstraction;
  request.is_observer = true;
  if (!instantiate(observers, request, error))
    return false;
  for (size_t i = 0; i < observers->parties.count; i++) {
    const sequel start = observers->parties.items[i].process->start;
    if (start != 0) {
      const struct misstep *misstep = misstep_of(&observers->missteps, start);
      vd__diagnose(error, misstep->span, "this fails at the start of the abstraction");
      return false;
    }
    if (!abstraction_fits(&observers->parties.items[i].process->locals, subject, error))
      return false;
  }
  return true;
}

void requirements_free(struct requirements *requirements) {
  for (size_t i = 0; i < requirements->list.count; i++) {
    const struct requirement *requirement = &requirements->list.items[i];
    equations_free(requirement->equations);
    if (requirement->observers)
      instantiation_free(requirement->observers);
    free(requirement->observers);
  }
  free(requirements->list.items);
  vd__arena_free(&requirements->names);
}

bool requirements_observe(const struct requirements *requirements, const char *label) {
  for (size_t i = 0; i < requirements->list.count; i++) {
    const struct requirement *requirement = &requirements->list.items[i];
    if (requirement->property ? equations_observe(requirement->equations, label)
                              : abstraction_observes(requirement->abstraction, label))
      return true;
  }
  return false;
}

enum equivalence requirements_preserved_by(const struct requirements *requirements) {
  enum equivalence finest = EQUIVALENCE_BRANCHING;
  for (size_t i = 0; i < requirements->list.count; i++)
    if (requirements->list.items[i].property)
      finest = MIN(finest, equations_preserved_by(requirements->list.items[i].equations));
  return finest;
}
