// The tables that both families of kernels resize by.
//
// Along either axis, output `i` is made of the `spans[i].y` inputs from `spans[i].x` on. Their
// weights start at `weights[i * stride]`.

#include "../kernel/lanes.cl"

// Long sums are made of blocks of this many terms, so that rounding errors do not pile up.
#define BLOCK 64

// Tables are data, of which nothing is known before a launch. Indices that are clamped anyway need
// no bounds check.
int input_of(int2 span, int tap, int len) {
    return min(clamp(span.x, 0, len - 1) + tap, len - 1);
}
