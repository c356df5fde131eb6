/* Makes a grid's rows and cells when they are first wanted. */
#include "tools/lts/ltl/grid.h"

#include <stdlib.h>

struct cell {
  uint32_t row;
  uint32_t column;
  uint32_t value;
};

struct grid grid_make(size_t column_count, struct effort *effort) {
  return (struct grid){
      effort, column_count,
      .others = {.key_size = offsetof(struct cell, value), .record_size = sizeof(struct cell)}};
}

void grid_free(struct grid *grid) {
  for (size_t i = 0; i < DENSE_ROWS; i++)
    free(grid->rows[i]);
  interner_free(&grid->others);
}

uint32_t *grid_make_cell(struct grid *grid, uint32_t row, uint32_t column) {
  if (row < DENSE_ROWS) {
    grid->rows[row] = effort_allocate(grid->effort, grid->column_count, sizeof(uint32_t));
    return grid->rows[row] ? &grid->rows[row][column] : NULL;
  }
  const uint32_t number =
      effort_intern(grid->effort, &grid->others, &(struct cell){row, column, 0});
  return number == NO_RECORD ? NULL : &((struct cell *)interner_get(&grid->others, number))->value;
}
