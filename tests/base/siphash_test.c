/* SipHash-2-4 gives its published results. */
#include "base/siphash.h"

#include <criterion/criterion.h>

/* The key and each message are the bytes that count up from 0. */
Test(siphash, known_answers) {
  const struct siphash_key key = {0x0706050403020100, 0x0F0E0D0C0B0A0908};
  const uint8_t bytes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14};
  cr_expect_eq(vd__siphash(&key, NULL, 0), 0x726FDB47DD0E0E31);
  cr_expect_eq(vd__siphash(&key, bytes, 8), 0x93F5F5799A932462);
  cr_expect_eq(vd__siphash(&key, bytes, 15), 0xA129CA6149BE45E5);
}
