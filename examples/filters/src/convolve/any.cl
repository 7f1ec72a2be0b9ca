// A matrix of any size, on samples of any depth.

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

kernel void sobel_any(global const uint4* restrict src, global uint4* restrict dst, int mode, int width,
                         int height) {
    int s = get_global_id(0) * LANES, y = get_global_id(1), pitch = pitch_of(width);
    if (s >= width * CHANNELS || y >= height) return;
    floats gx = 0.0f, gy = 0.0f;
    for (int dy = -1; dy <= 1; dy++) for (int dx = -1; dx <= 1; dx++) {
        floats v = to_floats(load_shifted(src, width, clamp(y + dy, 0, height - 1) * pitch, s, dx));
        gx += (float)(dx * (2 - dy * dy)) * v;
        gy += (float)(dy * (2 - dx * dx)) * v;
    }
    store_lanes(dst, y * pitch + s, to_samples(mode == 0 ? gx : mode == 1 ? gy : sqrt(gx * gx + gy * gy)));
}
