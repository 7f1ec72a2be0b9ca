// A matrix of any size, on samples of any depth.

#include "../kernel/lanes.cl"

kernel void convolve_any(global const uint4* restrict src, global uint4* restrict dst,
                         global const float* restrict weights, int columns, int rows, int width,
                         int height) {
    int s = get_global_id(0) * LANES, y = get_global_id(1), pitch = pitch_of(width);
    if (s >= width * CHANNELS || y >= height) return;

    floats sum = 0.0f;
    for (int j = 0; j < rows; j++) {
        // A sum for each row keeps the rounding errors of a large matrix small.
        int row = clamp(y + j - rows / 2, 0, height - 1) * pitch;
        floats row_sum = 0.0f;
        for (int i = 0; i < columns; i++) {
            row_sum += weights[j * columns + i] * to_floats(load_shifted(src, width, row, s, i - columns / 2));
        }
        sum += row_sum;
    }
    store_lanes(dst, y * pitch + s, to_samples(sum));
}
