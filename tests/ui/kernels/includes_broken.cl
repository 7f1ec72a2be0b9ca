#include "broken.h"
kernel void k(global int* out) { *out = one(); }
