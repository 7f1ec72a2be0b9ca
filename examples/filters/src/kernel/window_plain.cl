// The window of `window.cl` as plain samples: for a CPU, and for 16 bits and floats on a GPU.

// The samples before a work-item's own in each row. A GPU loads only whole, aligned vectors.
#define LEAD (ON_GPU ? BESIDE * LANES : MARGIN)

typedef samples levels;

typedef struct {
    SAMPLE at[LEAD + LANES + LEAD];
} Row;

typedef struct {
    Row rows[WINDOW_ROWS];
} Window;

#if ON_GPU

// Overwrites what lies beyond the ends of a row with the sample one pixel nearer, from the inside out.
INLINE void repeat_ends(Row* row, int width, int s) {
    #pragma unroll
    for (int i = -1; i >= -MARGIN; i--) {
        if (s + i < 0) row->at[LEAD + i] = row->at[LEAD + i + CHANNELS];
    }
    #pragma unroll
    for (int i = 1; i < LANES + MARGIN; i++) {
        if (s + i >= width * CHANNELS) row->at[LEAD + i] = row->at[LEAD + i - CHANNELS];
    }
}

// Every index is a constant: one that is not would move the whole window out of the registers.
INLINE void load_window(Window* window, global const uint4* image, int width, int height, int s, int top) {
    #pragma unroll
    for (int j = 0; j < WINDOW_ROWS; j++) {
        #pragma unroll
        for (int vector = 0; vector <= 2 * BESIDE; vector++) {
            samples v = load_lanes(image, window_row(width, height, top, j) + window_column(width, s, vector));
            WIDE(vstore)(v, vector, window->rows[j].at);
        }
    }
    // Where a vector is one pixel, `window_column` has already repeated the ends.
    if (CHANNELS != LANES) {
        #pragma unroll
        for (int j = 0; j < WINDOW_ROWS; j++) repeat_ends(&window->rows[j], width, s);
    }
}

#else

INLINE void load_window(Window* window, global const uint4* image, int width, int height, int s, int top) {
    if (IS_NEAR_AN_END(width, s)) {
        #pragma unroll 1
        for (int i = 0; i < MARGIN + LANES + MARGIN; i++) {
            int from = clamp((s + i) / CHANNELS - RADIUS, 0, width - 1) * CHANNELS + (s + i) % CHANNELS;
            #pragma unroll 1
            for (int j = 0; j < WINDOW_ROWS; j++) {
                window->rows[j].at[i] = SAMPLES_IN(image)[window_row(width, height, top, j) + from];
            }
        }
        return;
    }
    #pragma unroll
    for (int j = 0; j < WINDOW_ROWS; j++) {
        window->rows[j] = *(global const Row*)(SAMPLES_IN(image) + window_row(width, height, top, j) + (s - MARGIN));
    }
}

#endif

// The work-item's lanes in row `j` of its window, `dx` pixels to the right.
INLINE levels levels_at(const Window* window, int j, int dx) {
    #define LEVEL_OF_LANE(lane) window->rows[j].at[LEAD + dx * CHANNELS + lane]
    return (levels)(EACH_LANE(LEVEL_OF_LANE));
}

INLINE levels levels_by_turns(const Window* window, int j, int dx, int odd_dx) {
    return levels_at(window, j, dx);
}

INLINE floats floats_at(const Window* window, int j, int dx) {
    return to_floats(levels_at(window, j, dx));
}

// OpenCL leaves `min` and `max` of an infinity undefined.
#if SAMPLE_BYTES == 4
#define MIN fmin
#define MAX fmax
#else
#define MIN min
#define MAX max
#endif

INLINE levels lesser(levels a, levels b) {
    return ON_GPU ? MIN(a, b) : a < b ? a : b;
}

INLINE levels greater(levels a, levels b) {
    return ON_GPU ? MAX(a, b) : a < b ? b : a;
}

INLINE void store_levels(global uint4* image, int i, levels v) {
    store_lanes(image, i, v);
}

INLINE void store_floats(global uint4* image, int i, floats v) {
    store_lanes(image, i, to_samples(v));
}
