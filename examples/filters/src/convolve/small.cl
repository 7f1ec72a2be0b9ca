// A square matrix of SIDE × SIDE weights.

#include "../kernel/window.cl"

// Row by row. Passed by value, weights take none of a GPU's registers.
typedef struct {
    float at[25];
} Matrix;

kernel VECTORISED
void convolve_small(global const uint4* restrict src, global uint4* restrict dst,
                    Matrix weights, int width, int height) {
    int s = get_global_id(0) * LANES, top = top_row(height);
    if (s >= width * CHANNELS || top >= height) return;
    Window window;
    load_window(&window, src, width, height, s, top);

    // rusticl 22 crashes if the loops below read the parameter itself.
    float matrix[SIDE][SIDE];
    #pragma unroll
    for (int i = 0; i < SIDE * SIDE; i++) matrix[i / SIDE][i % SIDE] = weights.at[i];

    // Each vector is converted once, and added to every sum that it is near.
    floats sums[ROWS];
    #pragma unroll
    for (int j = 0; j < WINDOW_ROWS; j++) {
        if (j < ROWS) sums[j] = 0.0f;
        #pragma unroll
        for (int i = 0; i < SIDE; i++) {
            floats v = floats_at(&window, j, i - RADIUS);
            #pragma unroll
            for (int k = 0; k < SIDE; k++) {
                int row = j - k;
                if (row >= 0 && row < ROWS) sums[row] += matrix[k][i] * v;
            }
        }
        int done = j - 2 * RADIUS;
        if (done >= 0) store_floats(dst, output_index(width, s, top + done), sums[done]);
    }
}
