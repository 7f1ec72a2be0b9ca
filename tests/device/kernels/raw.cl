#include "shapes.h"
#include "shapes.h"

// Only the driver's compiler knows this built-in.
kernel void count_bits(global const uint* in, global uint* out) {
    out[get_global_id(0)] = __builtin_popcount(in[get_global_id(0)]) + MODE_FORWARD;
}
