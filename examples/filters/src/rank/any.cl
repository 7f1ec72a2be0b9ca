// Dilation, erosion and the median, of any radius.
//
// Defines:
//   HISTOGRAM    whether the median, of 8-bit samples, slides a histogram

#include "../kernel/lanes.cl"

// ---- The largest or smallest of a square is that of its columns' largest or smallest.

samples extreme(int largest, samples a, samples b) {
    return largest ? max(a, b) : min(a, b);
}

kernel void extreme_down(global const uint4* restrict src, global uint4* restrict dst, int largest,
                         int radius, int width, int height) {
    int s = get_global_id(0) * LANES, y = get_global_id(1), pitch = pitch_of(width);
    if (s >= width * CHANNELS || y >= height) return;

    samples best = load_lanes(src, y * pitch + s);
    for (int row = max(y - radius, 0); row <= min(y + radius, height - 1); row++) {
        best = extreme(largest, best, load_lanes(src, row * pitch + s));
    }
    store_lanes(dst, y * pitch + s, best);
}

kernel void extreme_across(global const uint4* restrict src, global uint4* restrict dst,
                           int largest, int radius, int width, int height) {
    int s = get_global_id(0) * LANES, y = get_global_id(1), row = y * pitch_of(width);
    if (s >= width * CHANNELS || y >= height) return;

    samples best = load_lanes(src, row + s);
    int first = -min(radius, (s + LANES) / CHANNELS), last = min(radius, width - s / CHANNELS);
    for (int dx = first; dx <= last; dx++) {
        best = extreme(largest, best, load_shifted(src, width, row, s, dx));
    }
    store_lanes(dst, row + s, best);
}

// ---- Medians. A step of `len - 1` or more lands on the border wherever it starts, so no loop
// goes farther, and its last step counts for all those beyond it.

uint repeats(int step, int reach, int radius) {
    return 1 + (radius - reach) * ((step == -reach) + (step == reach));
}

// How many of a square's samples come before its median.
uint middle_rank(int radius) {
    return 2u * radius * (radius + 1);
}

#if HISTOGRAM && SAMPLE_BYTES == 1

// Huang's method: a work-item slides a histogram down `band` rows of one sample's column.
kernel void median_any(global const uint4* restrict src, global uint4* restrict dst, int radius,
                       int band, int width, int height) {
    int s = get_global_id(0), top = get_global_id(1) * band, pitch = pitch_of(width);
    if (s >= width * CHANNELS || top >= height) return;
    int x = s / CHANNELS, reach_x = min(radius, width - 1), reach_y = min(radius, height - 1);

    // `below` counts the samples that are less than `median`.
    uint counts[256] = {0}, below = 0;
    uchar median = 0;
    #define COUNT_ROW(y, times) \
        for (int dx = -reach_x, row = clamp(y, 0, height - 1) * pitch; dx <= reach_x; dx++) { \
            uchar v = SAMPLES_IN(src)[row + clamp(x + dx, 0, width - 1) * CHANNELS + s % CHANNELS]; \
            uint n = (times) * repeats(dx, reach_x, radius); \
            counts[v] += n; \
            below += v < median ? n : 0; \
        }

    for (int dy = -reach_y; dy <= reach_y; dy++) COUNT_ROW(top + dy, repeats(dy, reach_y, radius))
    for (int y = top; y < min(top + band, height); y++) {
        while (below > middle_rank(radius)) below -= counts[--median];
        while (below + counts[median] <= middle_rank(radius)) below += counts[median++];
        SAMPLES_OUT(dst)[y * pitch + s] = median;
        COUNT_ROW(y - radius, -1u)
        COUNT_ROW(y + radius + 1, 1u)
    }
}

#else

// Integers that sort as the samples do.
#if SAMPLE_BYTES < 4
#define TO_KEYS(v) WIDE(convert_uint)(v)
#define FROM_KEYS(keys) JOIN(convert_, WIDE(SAMPLE))(keys)
#else
#define TO_KEYS(v) (WIDE(as_uint)(v) ^ (WIDE(as_uint)(WIDE(as_int)(v) >> 31) | 0x80000000u))
#define FROM_KEYS(keys) WIDE(as_float)(keys ^ (WIDE(as_uint)(~WIDE(as_int)(keys) >> 31) | 0x80000000u))
#endif

// The median's bits are found one by one, from the top.
kernel void median_any(global const uint4* restrict src, global uint4* restrict dst, int radius,
                       int band, int width, int height) {
    int s = get_global_id(0) * LANES, y = get_global_id(1), pitch = pitch_of(width);
    if (s >= width * CHANNELS || y >= height) return;
    int reach_x = min(radius, width - 1), reach_y = min(radius, height - 1);

    uints median = 0;
    for (uint bit = 1u << (8 * SAMPLE_BYTES - 1); bit != 0; bit >>= 1) {
        uints guess = median | bit, below = 0;
        for (int dy = -reach_y; dy <= reach_y; dy++) {
            int row = clamp(y + dy, 0, height - 1) * pitch;
            for (int dx = -reach_x; dx <= reach_x; dx++) {
                samples v = load_shifted(src, width, row, s, dx);
                uint n = repeats(dx, reach_x, radius) * repeats(dy, reach_y, radius);
                below += WIDE(as_uint)(TO_KEYS(v) < guess) & n;
            }
        }
        median = below <= middle_rank(radius) ? guess : median;
    }
    store_lanes(dst, y * pitch + s, FROM_KEYS(median));
}

#endif
