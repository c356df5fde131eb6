/* The table of classes, which VD_CLASS fills before main. Apart from such tables, the library
 * has no global state. */
#ifndef RUNTIME_CLASSES_H
#define RUNTIME_CLASSES_H

#include "base/table.h"
#include "monitor/lang/unit.h"

/* The declarations of a program's classes, as the monitor knows them. */
struct program {
  struct unit *unit;
  bool is_borrowed;
  struct table protocols;        /* from the address of a vd_protocol to its index in the schema */
  const vd_protocol **generated; /* the other way */
};

/* Whether it can join other nodes. Its declarations then include those that it has no class for,
 * and the protocol of links. */
bool vd__program_has_transport(void);
extern const vd_protocol vd__link_protocol;

/* NULL, with a diagnostic, if they are not valid. */
struct unit *vd__declarations_parse(const char *text, struct text *error);

/* Fills a zeroed `program`. VD_ESPEC comes with a diagnostic in `error`. After a failure too, it is
 * for vd__program_free. */
int vd__program_load(struct program *program, struct text *error);
void vd__program_free(struct program *program);

/* Each gives NULL if there is none. */
const vd_protocol *vd__program_generated(const struct program *program, const char *name);
vd_class *vd__class_of(const vd_protocol *protocol);

/* NULL unless it is in the file of a class that was registered at the start, or in an import. */
static inline const struct protocol *program_protocol(const struct program *program,
                                                      const vd_protocol *declaration) {
  const struct table_entry *entry = table_find(&program->protocols, (uintptr_t)declaration);
  return entry ? program->unit->schema->protocols[entry->number] : NULL;
}

#endif
