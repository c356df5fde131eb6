/* A queue is one integer, with its head in the low BITS bits. No letter is 0. */
#define HEAD(queue) ((queue) & (1 << BITS) - 1)
#define POP(queue) queue = (queue) >> BITS

/* Scratch variables are 0 between steps, since Spin has no `hidden` in a breadth-first search. */
byte shift;

inline send(queue, letter, capacity) {
  shift = 0;
  do
  :: queue >> shift != 0 -> shift = shift + BITS
  :: else -> break
  od;
  assert(shift < BITS * capacity);
  queue = queue | (letter) << shift;
  shift = 0
}
