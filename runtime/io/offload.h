/* Blocking work for the builtin actors. */
#ifndef RUNTIME_IO_OFFLOAD_H
#define RUNTIME_IO_OFFLOAD_H

#include "vedette.h"

/* As vd_offload, and after 0 the running handle is engaged. */
int vd__offload_engaged(vd_ctx *cx, vd_work *work, vd_work_done *done, void *data);

/* While a handle is engaged with one request, its later ones wait, and so does vd_finish. */
void vd__set_engaged(vd_ctx *cx, bool is_engaged);

#endif
