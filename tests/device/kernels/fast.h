kernel void variant(global int* out) { out[0] = 2; }
