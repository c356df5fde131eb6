/* The declarations of a program: its types, actors, interfaces and messages.
 *
 * A payload has one form everywhere: the C struct that `vedette gen` declares for it. Types carry
 * that layout, so the monitor reads a live message in place, and a trace decodes to the same bytes.
 * A schema is immutable once loaded, and any thread may read it. */
#ifndef MONITOR_SCHEMA_H
#define MONITOR_SCHEMA_H

#include "base/source.h"
#include "vedette/generated.h"

enum type_kind {
  TYPE_INT,       /* int64_t */
  TYPE_RANGE,     /* int64_t */
  TYPE_BOOL,      /* bool */
  TYPE_FLOAT,     /* double */
  TYPE_STRING,    /* const char *, where NULL reads as "" */
  TYPE_BYTES,     /* vd_bytes */
  TYPE_BUFFER,    /* vd_buffer */
  TYPE_OPAQUE,    /* void * */
  TYPE_ENUM,      /* a C enum, which is an int, numbered from 0 */
  TYPE_RECORD,    /* a struct */
  TYPE_LIST,      /* vd_list */
  TYPE_REFERENCE, /* vd_ref */

  /* Only specs have these, so they have no C layout. */
  TYPE_TUPLE,
  TYPE_SET,
  TYPE_BAG,
  TYPE_MAP,
  TYPE_QUEUE,
  TYPE_ARRAY, /* only models have it: `length` plain items, end to end */
};

struct field {
  const char *name;
  const struct type *type;
  size_t offset;
  bool is_secret;      /* its type is, or that of the items of its lists */
  uint32_t first_word; /* like `offset`, in the form that specs compute with */
  struct span span;

  /* Only for the fields of an `event`. */
  const char *label;      /* how a log spells the name */
  vd_duration time_scale; /* of a `time`, how far each unit moves the clock; otherwise 0 */
};

/* The fields of a struct: a record, a tuple, or a list of parameters, results or probes. */
struct fields {
  const struct field *items;
  size_t count;
  size_t size;     /* sizeof the struct, or 0 with no fields */
  bool is_flat;    /* no string, bytes, buffer or list at any depth, so memcpy copies it */
  bool has_names;  /* a reference at some depth */
  bool has_buffer; /* a buffer at some depth */
  bool has_opaque; /* an `opaque` at some depth */
  bool has_secret; /* a `secret` at some depth */
};

struct type {
  enum type_kind kind;
  bool is_secret; /* an integer or text, which the monitor sees only sealed: see secret.h */
  size_t size;
  size_t alignment;
  const char *name;                /* enum, record */
  struct span span;                /* enum, record */
  int64_t low;                     /* range, enum */
  int64_t high;                    /* range, enum; inclusive */
  const char *const *enumerators;  /* enum */
  struct fields fields;            /* record, tuple */
  const struct type *element;      /* list, set, bag, queue; a map's values */
  const struct type *key;          /* map */
  const struct protocol *protocol; /* reference */
  const struct type *item;         /* array */
  uint32_t length;                 /* array */

  /* The form that specs compute with, which monitor/lang/values/value.h describes. */
  uint32_t width;         /* in words */
  uint32_t depth;         /* of the types nested in it; 0 if there are none */
  bool is_plain;          /* no word points to a string or a collection */
  bool holds_collection;  /* it is one, or has one at some depth */
  bool nests_collections; /* it holds a map, or a collection inside another */
  uint32_t inner_count;   /* of the types in its spelling, where a record is only a name */
  uint32_t string_words;  /* a bit for each word that points to a string, if there is no collection
                             and all fit; else 0 */
  const struct expression *fallback; /* map: what a missing key reads as, or NULL */
};

/* A message, or the `event` of a log. */
struct message {
  const char *name;
  const char *label;               /* how a log spells an event's name */
  const struct protocol *protocol; /* the actor or interface that declares it; NULL for an event */
  uint32_t id;                     /* its place in schema->messages, or in unit->events */
  bool has_results;
  struct fields parameters;
  struct fields results;
  struct span span;
};

/* A message that an actor takes: one of its own, or one of an interface's. */
struct handled_message {
  const struct message *message;
  vd_constraint constraint;
  struct span span; /* the message's, or where the actor repeats it with a constraint */
};

/* An actor or an interface. */
struct protocol {
  const char *name;
  uint32_t id; /* its place in schema->protocols */
  bool is_interface;
  /* No user's file can declare it. Such an actor is an I/O handle: the library implements it, and
   * it is outside every component. Such an interface is that of all a model's rebecs. */
  bool is_builtin;
  const struct message *messages; /* those that it declares itself */
  size_t message_count;
  const struct protocol *const *interfaces;
  size_t interface_count;
  const struct handled_message *handled; /* in the order of vd_protocol's handlers */
  size_t handled_count;
  struct fields parameters;
  struct fields probes;
  struct span span;
};

/* The builtin actor that stands for another node, and sends what comes from there. */
#define LINK_CLASS_NAME "RemoteNode"

/* Each array is in order of declaration, with imported files first. */
struct schema {
  const struct type *const *types; /* enums and records; a record follows those that it contains */
  size_t type_count;
  const struct protocol *const *protocols;
  size_t protocol_count;
  const struct message *const *messages;
  size_t message_count;
};

/* NULL if there is none of that name. */
const struct protocol *vd__schema_protocol(const struct schema *schema, const char *name);

/* Whether `verify` made it from a model's classes. */
bool vd__schema_is_of_model(const struct schema *schema);

/* Whether `protocol` is `wanted`, or implements it. */
bool vd__protocol_is(const struct protocol *protocol, const struct protocol *wanted);

/* The message of that name that an actor takes or an interface declares, or NULL. */
const struct message *vd__protocol_message(const struct protocol *protocol, const char *name);

/* NULL if there is none of that name. */
const struct field *vd__fields_find(const struct fields *fields, const char *name);

/* Appends a type as the language spells it. */
void vd__type_print(struct text *out, const struct type *type);

/* Appends the declaration of an enum or a record. */
void vd__named_type_print(struct text *out, const struct type *type);

/* Appends `(name: type, …)`. */
void vd__fields_print(struct text *out, const struct fields *fields);

/* Appends `name(parameters) -> (results)`. */
void vd__signature_print(struct text *out, const struct message *message);

/* Appends the declarations made in `source`, or all for NULL, as .vd text with no imports, comments
 * or constants. Parsing the whole gives the same schema with the same ids. */
void vd__schema_print(struct text *out, const struct schema *schema, const struct source *source);

#endif
