/* Builds types, lays them out, and says how they relate. */
#ifndef MONITOR_LANG_TYPING_TYPES_H
#define MONITOR_LANG_TYPING_TYPES_H

#include "monitor/kinds.h"
#include "monitor/lang/suggest.h"

extern const struct type vd__int_type;
extern const struct type vd__bool_type;
extern const struct type vd__float_type;
extern const struct type vd__string_type;

/* References with no protocol: that of `null`, and of a target that a pattern leaves open. */
extern const struct type vd__null_type;
extern const struct type vd__actor_type;

/* The type that a word such as `int` names, or NULL. */
const struct type *vd__builtin_type(const char *word);

void vd__consider_builtin_types(struct suggestion *suggestion);

const struct type *vd__range_type(struct compiler *compiler, int64_t low, int64_t high);
const struct type *vd__secret_type(struct compiler *compiler, const struct type *plain);
const struct type *vd__reference_type(struct compiler *compiler, const struct protocol *protocol);

/* `key` is NULL unless the kind is TYPE_MAP. */
struct type *vd__collection_type(struct compiler *compiler, struct span span, enum type_kind kind,
                                 const struct type *key, const struct type *element);

/* A record or a tuple. Fills in the places of the fields, and keeps them. */
struct type *vd__struct_type(struct compiler *compiler, struct span span, enum type_kind kind,
                             struct field *fields, size_t count);

/* What a value is to a spec where nothing holds it to its range. */
static inline const struct type *computed_type(const struct type *type) {
  return is_integer(type) && !type->is_secret ? &vd__int_type : type;
}

/* How two types may differ. Under each rule they have the same form as values. */
enum type_relation {
  TYPES_EQUAL,
  TYPES_WIDEN,   /* every value of the first is a value of the second */
  TYPES_COMPARE, /* it makes sense to ask whether two values are equal */
};

bool vd__types_relate(const struct type *from, const struct type *to, enum type_relation relation);

/* The same for each pair of fields in turn, whatever their names. */
bool vd__fields_relate(const struct fields *from, const struct fields *to,
                       enum type_relation relation);

/* Each as the language spells it, for an error. */
const char *vd__spell_type(struct compiler *compiler, const struct type *type);
const char *vd__spell_fields(struct compiler *compiler, const struct fields *fields);

#endif
