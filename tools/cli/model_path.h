/* What the path of a model says of it. */
#ifndef TOOLS_CLI_MODEL_PATH_H
#define TOOLS_CLI_MODEL_PATH_H

#include <stdbool.h>

enum model_kind { MODEL_REBECA, MODEL_NETWORK, MODEL_GRAPH };

/* By its extension. `FILE.vd:NAME` is one network of a file. */
enum model_kind model_kind_of(const char *path, enum model_kind otherwise);

/* Leaves only the file of `FILE.vd:NAME`, and returns the name. NULL for any other path. */
const char *cut_network_name(char *path);

bool names_fc2(const char *path);

/* False, after saying so, if writing `output` would overwrite one of `inputs`, which end with NULL,
 * or what may be a file that they import. */
bool spares_models(const char *output, const char *const *inputs);

#endif
