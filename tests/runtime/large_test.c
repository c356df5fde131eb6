/* Blocks too large for a slab. */
#include <criterion/criterion.h>
#include <malloc.h>

#include "runtime/memory/large.h"

static struct large_store store;
static struct large_cache first, second;

static void free_all(void) {
  (void)vd__large_flush(&first, &store);
  (void)vd__large_flush(&second, &store);
  (void)vd__large_store_empty(&store);
  cr_assert_eq(store.bytes, 0);
}

TestSuite(large, .fini = free_all);

Test(large, a_block_holds_what_was_asked_for_and_little_more) {
  size_t last = 0;
  for (size_t bytes = (1 << LARGE_LOW_BITS) + 1; bytes <= 1 << LARGE_HIGH_BITS; bytes += 64) {
    const size_t size = large_size_of(bytes);
    if (size != large_size_of(bytes + 63) || size < last || size > last + 1)
      cr_assert_fail("%zu bytes have size %zu", bytes, size);
    last = size;
    if (bytes + 64 > 1 << LARGE_HIGH_BITS || large_size_of(bytes + 64) != size) {
      void *block = vd__large_allocate(&first, &store, size);
      cr_assert_geq(malloc_usable_size(block), bytes + 63);
      cr_assert_leq(malloc_usable_size(block), bytes + 63 + 65536);
      free(block);
    }
  }
  cr_assert_eq(last, LARGE_SIZE_COUNT - 1);
}

Test(large, a_thread_keeps_a_few_and_passes_the_rest_on) {
  const size_t small = large_size_of(4096), big = large_size_of(1 << 20);
  void *block = vd__large_allocate(&first, &store, small);
  cr_assert_not(vd__large_free(&first, &store, block, small));
  cr_assert_eq(vd__large_allocate(&first, &store, small), block);
  free(block);

  block = vd__large_allocate(&first, &store, big);
  cr_assert(vd__large_free(&first, &store, block, big));
  cr_assert_eq(vd__large_allocate(&second, &store, big), block);
  free(block);
  cr_assert_not(vd__large_store_empty(&store));
}

Test(large, the_store_is_bounded_and_says_when_much_has_gone_back) {
  enum { COUNT = 100 };
  const size_t size = large_size_of(1 << 20);
  void *blocks[COUNT];
  for (size_t i = 0; i < COUNT; i++)
    blocks[i] = vd__large_allocate(&first, &store, size);
  for (size_t i = 0; i < COUNT; i++)
    (void)vd__large_free(&second, &store, blocks[i], size);
  cr_assert_eq(store.bytes, 64 << 20);
  cr_assert(vd__large_store_empty(&store));
  cr_assert_not(vd__large_store_empty(&store));
}
