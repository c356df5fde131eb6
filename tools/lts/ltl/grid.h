/* A number, at first 0, for each row and column. The first few rows are arrays, and the cells of
 * others take memory only if they are used. */
#ifndef TOOLS_LTS_LTL_GRID_H
#define TOOLS_LTS_LTL_GRID_H

#include "tools/lts/effort.h"

enum { DENSE_ROWS = 8 };

struct grid {
  struct effort *effort;
  size_t column_count;
  uint32_t *rows[DENSE_ROWS];
  struct interner others;
};

struct grid grid_make(size_t column_count, struct effort *effort);
void grid_free(struct grid *grid);

uint32_t *grid_make_cell(struct grid *grid, uint32_t row, uint32_t column);

/* A cell never moves. NULL if the effort is cut. */
static inline uint32_t *grid_cell(struct grid *grid, uint32_t row, uint32_t column) {
  return row < DENSE_ROWS && grid->rows[row] ? &grid->rows[row][column]
                                             : grid_make_cell(grid, row, column);
}

#endif
