/* Evaluates expressions while a unit is loaded. */
#include "monitor/lang/constant.h"

int64_t vd__constant_integer(struct compiler *compiler, const struct node *node) {
  const struct declaration *named = node->kind == NODE_NAME ? node->name.symbol->declaration : NULL;
  uint64_t value;
  vd__descend(compiler, node->span);
  if (node->kind == NODE_INTEGER)
    value = node->literal.magnitude;
  else if (node->operation == OPERATOR_NEGATE)
    value = -(uint64_t)vd__constant_integer(compiler, node->left);
  else if (named && named->kind == DECLARATION_CONST)
    value = (uint64_t)vd__constant_integer(compiler, named->value);
  else
    vd__reject(compiler, node->span, "expected an integer or the name of one");
  ascend(compiler);
  return (int64_t)value;
}
