// Histogram equalisation. `counts` and `table` hold BINS entries for each colour in turn.

#include "../kernel/image.cl"

#define BINS (SAMPLE_BYTES == 1 ? 256 : 65536)

int bin_of(SAMPLE v) {
#if SAMPLE_BYTES == 4
    return convert_ushort_sat_rte(v * 65535.0f);
#else
    return v;
#endif
}

// Adds to `counts` the pixels that can be seen. Each work-group takes every so many rows. The
// bins of bytes fit in local memory, where work-groups do not contend for them.
kernel void count_levels(global const uint4* restrict src, global uint* restrict counts, int width,
                         int height) {
    int lane = get_local_id(0), lanes = get_local_size(0);
#if SAMPLE_BYTES == 1
    local uint tally[COLOURS * BINS];
    for (int i = lane; i < COLOURS * BINS; i += lanes) tally[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    global uint* tally = counts;
#endif

    for (int y = get_group_id(0); y < height; y += get_num_groups(0)) {
        for (int x = lane; x < width; x += lanes) {
            global const SAMPLE* p = SAMPLES_IN(src) + (y * pitch_of(width) + x * CHANNELS);
            if (HAS_ALPHA && p[CHANNELS - 1] == 0) continue;
            for (int colour = 0; colour < COLOURS; colour++) {
                atomic_inc(&tally[colour * BINS + bin_of(p[colour])]);
            }
        }
    }

#if SAMPLE_BYTES == 1
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = lane; i < COLOURS * BINS; i += lanes) atomic_add(&counts[i], tally[i]);
#endif
}

// One work-item for each colour. The darkest level in use becomes black, and each other level the
// share of the remaining pixels that are no brighter. A colour of one level stays as it is.
kernel void make_table(global const uint* restrict counts, global ushort* restrict table) {
    int first = get_global_id(0) * BINS;
    ulong darkest = 0, total = 0, so_far = 0;
    for (int bin = 0; bin < BINS; bin++) {
        total += counts[first + bin];
        if (darkest == 0) darkest = total;
    }
    ulong rest = total - darkest;
    for (int bin = 0; bin < BINS; bin++) {
        so_far += counts[first + bin];
        ulong rank = max(so_far, darkest) - darkest;
        table[first + bin] = rest == 0 ? bin : (rank * (BINS - 1) + rest / 2) / rest;
    }
}

kernel void look_up(global const uint4* restrict src, global uint4* restrict dst,
                    global const ushort* restrict table, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;

    int i = y * pitch_of(width) + x * CHANNELS;
    for (int colour = 0; colour < COLOURS; colour++) {
        ushort level = table[colour * BINS + bin_of(SAMPLES_IN(src)[i + colour])];
#if SAMPLE_BYTES == 4
        SAMPLES_OUT(dst)[i + colour] = level / 65535.0f;
#else
        SAMPLES_OUT(dst)[i + colour] = level;
#endif
    }
    if (HAS_ALPHA) SAMPLES_OUT(dst)[i + COLOURS] = SAMPLES_IN(src)[i + COLOURS];
}
