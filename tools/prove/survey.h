/* What the code of each class may do, and which numbers it and its specs single out. */
#ifndef TOOLS_PROVE_SURVEY_H
#define TOOLS_PROVE_SURVEY_H

#include "tools/rebeca/watch.h"

typedef ARRAY(int64_t) number_array;

/* False if memory ran out. */
bool numbers_add(number_array *numbers, int64_t number);

struct class_survey {
  bool *sends; /* by selector, as is the next */
  bool *reads_sender;
  bool *creates;      /* by a class's number less 1, as is the next */
  bool *has_member;   /* of the component that it heads: itself, and all that members may create */
  uint32_t most_acts; /* sends and creations in one turn */
  bool may_act_more;  /* since it has loops, for which that is a guess */
  bool reads_creator; /* as the `sender` of its birth */
  bool acts_at_birth;
  bool has_constraints;
  number_array landmarks; /* that it compares something with, each with its neighbours */
};

struct survey {
  const struct model *model;
  struct class_survey *classes;
  struct arena arena;
};

/* False if memory ran out. Either way, survey_free follows. */
bool survey_make(struct survey *survey, const struct model_specs *specs);
void survey_free(struct survey *survey);

/* Marks a class, and all that it may create other than through one that is marked already. Both are
 * by numbers less 1. */
void survey_add_members(const struct survey *survey, bool *has_member, size_t class);

static inline const struct class_survey *survey_of(const struct survey *survey,
                                                   const struct rebeca_class *class) {
  return &survey->classes[class->number - 1];
}

/* The class that a spec is about, or NULL. */
static inline const struct rebeca_class *subject_of(const struct model *model,
                                                    const struct spec *spec) {
  return spec->subject ? model->classes.items[spec->subject->id] : NULL;
}

#endif
