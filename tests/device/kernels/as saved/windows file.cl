// café
#include "sub folder\a header.h"
kernel void answer(global int* out) {
    out[0] = TWICE(\
21);
}