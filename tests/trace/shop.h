/* The C layout of the payloads in shop.vd that tests spell out. */
#ifndef TESTS_TRACE_SHOP_H
#define TESTS_TRACE_SHOP_H

#include "vedette/generated.h"

enum size { SMALL, MEDIUM, LARGE };

struct item {
  const char *name;
  enum size size;
  vd_list tags;
  vd_ref seller;
};

struct clerk_parameters {
  vd_ref till;
  const char *motto;
};

struct scalars {
  int64_t digit;
  bool flag;
  double ratio;
  enum size size;
  void *handle;
  struct {
    double x;
    bool is_set;
  } at;
};

struct blobs {
  const char *text;
  vd_bytes data;
  vd_buffer moved;
};

struct stock {
  vd_list items;
  vd_list grid;
};

struct stock_results {
  struct item best;
  vd_list blobs;
};

#endif
