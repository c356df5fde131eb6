/* What the path of a model says of it. */
#include "tools/cli/model_path.h"

#include <string.h>

#include "tools/cli/command.h"

enum model_kind model_kind_of(const char *path, enum model_kind otherwise) {
  const char *extension = strrchr(basename(path), '.');
  if (!extension)
    return strcmp(path, "-") == 0 ? MODEL_GRAPH : otherwise;
  if (strcasecmp(extension, ".vd") == 0 || strncasecmp(extension, ".vd:", strlen(".vd:")) == 0)
    return MODEL_NETWORK;
  if (strcasecmp(extension, ".aut") == 0 || strcasecmp(extension, ".fc2") == 0)
    return MODEL_GRAPH;
  return strcasecmp(extension, ".rebeca") == 0 ? MODEL_REBECA : otherwise;
}

const char *cut_network_name(char *path) {
  char *colon =
      model_kind_of(path, MODEL_GRAPH) == MODEL_NETWORK ? strchr(strrchr(path, '.'), ':') : NULL;
  if (!colon)
    return NULL;
  *colon = '\0';
  return colon + 1;
}

bool names_fc2(const char *path) {
  const char *dot = strrchr(path, '.');
  return dot && strcasecmp(dot, ".fc2") == 0;
}

bool spares_models(const char *output, const char *const *inputs) {
  if (!names_file(output))
    return true;
  for (; *inputs; inputs++)
    if (is_same_file(output, *inputs))
      return !complain("%s is an input, and would be overwritten", output);
  return model_kind_of(output, MODEL_GRAPH) == MODEL_GRAPH ||
         !complain("%s is named like a model, and -o writes none", output);
}
