// The neighbourhood of a work-item that filters LANES samples in each of ROWS rows.
//
// Kernels unroll their loops over it, so work that neighbouring outputs share is done once. The two
// files that it includes define `Window`, and `levels` for comparing its samples.
//
// Defines:
//   RADIUS           pixels on each side
//   ROWS             rows that a work-item writes
//   ON_GPU           1 to keep the window in registers, and 0 in a CPU's cache
//   PAIRED_MINIMA    defined if `min` and `max` take one instruction for two 16-bit lanes

#include "lanes.cl"

// These kernels are vectorised by hand. Intel's CPU compiler takes many seconds to do it again.
#ifdef cl_intel_vec_len_hint
#define VECTORISED __attribute__((vec_type_hint(float16)))
#else
#define VECTORISED
#endif

#define SIDE (2 * RADIUS + 1)
#define WINDOW_ROWS (ROWS + 2 * RADIUS)
#define MARGIN (RADIUS * CHANNELS)

// The vectors on each side of a work-item's own that hold its margin.
#define BESIDE ((MARGIN + LANES - 1) / LANES)

#define IS_NEAR_AN_END(width, s) (s < MARGIN || s > width * CHANNELS - LANES - MARGIN)

// The work-item's first row. Tiles end where the image does, so the first may start above it.
int top_row(int height) {
    return (int)get_global_id(1) * ROWS - ((height + ROWS - 1) / ROWS * ROWS - height);
}

// Where sample `s` of row `y` goes. Rows above the image go to the top row, which is written after
// them. A branch here would stop the compiler from interleaving the rows' arithmetic.
int output_index(int width, int s, int y) {
    return max(y, 0) * pitch_of(width) + s;
}

// The start of row `j` of a window. The top and bottom rows of the image repeat outwards.
int window_row(int width, int height, int top, int j) {
    return clamp(top + j - RADIUS, 0, height - 1) * pitch_of(width);
}

// The start of vector `vector` of a window's row, within the image's row.
int window_column(int width, int s, int vector) {
    return clamp(s + (vector - BESIDE) * LANES, 0, (CHANNELS == LANES ? width * CHANNELS : pitch_of(width)) - LANES);
}

#if ON_GPU && SAMPLE_BYTES == 1
#include "window_packed.cl"
#else
#include "window_plain.cl"
#endif
