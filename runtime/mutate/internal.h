/* What the files of runtime/mutate share, under the names of those that define it. */
#ifndef RUNTIME_MUTATE_INTERNAL_H
#define RUNTIME_MUTATE_INTERNAL_H

#include "runtime/mutate/mutate.h"
#include "runtime/observation.h"

/* A stretch of memory. */
struct block {
  const void *start;
  size_t size;
};

static inline bool block_holds(struct block block, const void *address) {
  return (uintptr_t)address - (uintptr_t)block.start < block.size;
}

static inline const struct program *program_of(const struct runtime *runtime) {
  return &runtime->observation->program;
}

/* sites.c */

/* Notes that the program has reached `site`. Gives the mutation if it is for there, or NULL. */
const struct mutation *vd__site_visit(const vd_ctx *cx, const vd_site *site);

void vd__mutation_note_applied(void);

/* Ends the process, with a note that it ran out of memory. */
_Noreturn void vd__mutation_run_out(void);

/* Zeroed memory that lasts as long as the process. Never NULL. */
void *vd__mutation_allocate(size_t size);

/* values.c */

/* A copy of `payload` with a value changed or two swapped, to free(), or NULL if this payload does
 * not allow the change. */
void *vd__payload_mutate(const vd_ctx *cx, const struct mutation *mutation, const vd_layout *layout,
                         const void *payload);

/* Fills `payload` with zeroes and empty strings. */
void vd__payload_zero(const vd_layout *layout, void *payload);

/* actors.c */

/* A living actor other than `original` that is a `protocol`, or the null reference. */
vd_ref vd__other_actor(const vd_ctx *cx, vd_ref original, const struct protocol *protocol);

/* A reference that no actor has had or will have. */
vd_ref vd__dead_reference(vd_ctx *cx);

/* handlers.c */

/* Stands in for the functions of the class that has this receive or constraint. */
void vd__handlers_intercept(const vd_ctx *host, const vd_site *site);

/* Has every class tell alias.c when the memory that it lends to the program's code goes. */
void vd__handlers_report_releases(const vd_ctx *host);

/* alias.c */

/* Carries out an order so that the field at `offset` is shared if it would be copied, and copied if
 * it would be moved. */
int vd__alias_order(vd_ctx *cx, const struct order *order, size_t offset);

/* Says that memory is about to go, or that it has been put to another use. Any thread. */
void vd__aliases_release(struct block block);
void vd__aliases_forget(struct block block);

/* order.c */

int vd__order_carry_out(vd_ctx *cx, const struct order *order);
const vd_layout *vd__order_layout(const struct order *order);

/* frames.c */

/* Stands for the frame of this thread's stack that holds `address`, and for the calls that led to
 * it. 0 if no frame holds it. */
uint64_t vd__frame_fingerprint(const void *address);

/* releases.c */

/* From now on, tells vd__aliases_release of all that the process frees or unmaps. False if it
 * cannot, as in a static program. */
bool vd__intercept_releases(void);

#endif
