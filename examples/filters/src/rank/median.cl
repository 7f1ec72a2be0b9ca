// The 3×3 and 5×5 medians, by networks of comparisons. ROWS is even.
//
// Each row of the window is sorted once. Two squares, one above the other, share all their rows
// but one, and those are compared once for both. The compiler drops the comparisons whose results
// cannot be a median, which leaves about 60 minima and maxima for a 5×5.

#include "../kernel/window.cl"

INLINE void order(levels* v, int i, int j) {
    levels least = lesser(v[i], v[j]);
#if RADIUS == 1 && ON_GPU && SAMPLE_BYTES == 1 && defined(PAIRED_MINIMA)
    // Words under 2^24 add exactly as subnormal floats, on units that comparisons leave idle.
    // In a 5×5, this costs more in instructions and registers than it saves.
    v[j] = AS_LEVELS(AS_FLOATS(v[i]) - AS_FLOATS(least) + AS_FLOATS(v[j]));
#else
    v[j] = greater(v[i], v[j]);
#endif
    v[i] = least;
}

// Two pixels side by side have all of a row in common but one sample. That one comes last, so the
// compiler sorts the others once.
INLINE void sort_row(const Window* window, int j, levels* v) {
    #pragma unroll
    for (int i = 0; i < SIDE - 1; i++) v[i] = levels_by_turns(window, j, i - RADIUS + 1, i - RADIUS);
    v[SIDE - 1] = levels_by_turns(window, j, -RADIUS, RADIUS);
#if RADIUS == 1
    order(v, 0, 1); order(v, 1, 2); order(v, 0, 1);
#else
    order(v, 0, 1); order(v, 2, 3); order(v, 0, 2); order(v, 1, 3); order(v, 1, 2);
    order(v, 0, 4); order(v, 2, 4); order(v, 1, 2); order(v, 3, 4);
#endif
}

#if RADIUS == 1

INLINE levels median_of_three(levels a, levels b, levels c) {
    return greater(lesser(a, b), lesser(greater(a, b), c));
}

// The median of three sorted rows. `a` and `b` are the shared ones, so they are compared first.
INLINE levels median_of(const levels* a, const levels* b, const levels* row) {
    levels low = greater(greater(a[0], b[0]), row[0]), high = lesser(lesser(a[2], b[2]), row[2]);
    return median_of_three(low, high, median_of_three(a[1], b[1], row[1]));
}

#else

// Batcher's merge of two sorted lists of `len` each, up to 10.
INLINE void merge(const levels* a, const levels* b, int len, levels* merged) {
    #pragma unroll
    for (int i = 0; i < 10; i++) {
        if (i >= len) continue;
        merged[2 * i] = lesser(a[i], b[i]);
        merged[2 * i + 1] = greater(a[i], b[i]);
    }
    #pragma unroll
    for (int pass = 0; pass < 4; pass++) {
        int gap = 15 >> pass;
        #pragma unroll
        for (int i = 1; i < 20; i += 2) {
            if (i + gap < 2 * len) order(merged, i, i + gap);
        }
    }
}

// The median of a square, from its shared rows and its own row, both sorted.
INLINE levels median_of(const levels* shared, const levels* row) {
    // However the lower half is split between the lists, its largest is at least the median.
    int middle = SIDE * SIDE / 2;
    levels median = shared[middle];
    #pragma unroll
    for (int i = 0; i < SIDE; i++) median = lesser(median, greater(row[i], shared[middle - 1 - i]));
    return median;
}

#endif

kernel VECTORISED
void median_small(global const uint4* restrict src, global uint4* restrict dst, int width,
                  int height) {
    int s = get_global_id(0) * LANES, top = top_row(height);
    if (s >= width * CHANNELS || top >= height) return;
    Window window;
    load_window(&window, src, width, height, s, top);

    levels rows[WINDOW_ROWS][SIDE];
    #pragma unroll
    for (int j = 0; j < 2 * RADIUS; j++) sort_row(&window, j, rows[j]);
#if RADIUS == 2
    // `pairs[k]` is rows 2k + 1 and 2k + 2, merged.
    levels pairs[WINDOW_ROWS / 2][2 * SIDE];
    merge(rows[1], rows[2], SIDE, pairs[0]);
#endif

    #pragma unroll
    for (int j = 0; j < ROWS; j += 2) {
        sort_row(&window, j + SIDE - 1, rows[j + SIDE - 1]);
#if RADIUS == 1
        #define SHARED rows[j + 1], rows[j + 2]
#else
        #define SHARED merged
        levels merged[4 * SIDE];
        merge(rows[j + 3], rows[j + 4], SIDE, pairs[j / 2 + 1]);
        merge(pairs[j / 2], pairs[j / 2 + 1], 2 * SIDE, merged);
#endif
        store_levels(dst, output_index(width, s, top + j), median_of(SHARED, rows[j]));
        sort_row(&window, j + SIDE, rows[j + SIDE]);
        store_levels(dst, output_index(width, s, top + j + 1), median_of(SHARED, rows[j + SIDE]));
    }
}
