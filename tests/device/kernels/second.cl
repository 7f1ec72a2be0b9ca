// Needs maths.h, which is joined before it.
kernel void sum_of_squares(global const int* in, global int* out) {
    for (size_t i = 0; i < len(in); i++) out[0] += square(in[i]);
}
