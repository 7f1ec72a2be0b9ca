// Histogram equalisation. `counts` and `table` hold BINS entries for each colour in turn.
//
// Defines:
//   IS_ALONE    1 if `count_levels` runs in groups of one

#include "../kernel/lanes.cl"

#define BINS (SAMPLE_BYTES == 1 ? 256 : 65536)

int bin_of(SAMPLE v) {
#if SAMPLE_BYTES == 4
    return convert_ushort_sat_rte(v * 65535.0f);
#else
    return v;
#endif
}

// The channel of lane `i` of the vector that starts at sample `s`.
uint channel_of(uint s, uint i) {
    return (LANES % CHANNELS == 0 ? i : s + i) % CHANNELS;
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
    // Atomics would take most of a CPU's time.
#if SAMPLE_BYTES == 1 && IS_ALONE
    #define COUNT(bin) tally[bin]++
#else
    #define COUNT(bin) atomic_inc(&tally[bin])
#endif

    for (int y = get_group_id(0); y < height; y += get_num_groups(0)) {
        for (int s = lane * LANES; s < width * CHANNELS; s += lanes * LANES) {
            SAMPLE run[LANES];
            WIDE(vstore)(load_lanes(src, y * pitch_of(width) + s), 0, run);
            #pragma unroll
            for (int i = 0; i < LANES; i++) {
                // Pixels with alpha never straddle two vectors.
                bool is_seen = s + i < width * CHANNELS && !(HAS_ALPHA && run[i | (CHANNELS - 1)] == 0);
                uint channel = channel_of(s, i);
                if (is_seen && channel < COLOURS) COUNT(channel * BINS + bin_of(run[i]));
            }
        }
    }

#if SAMPLE_BYTES == 1
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = lane; i < COLOURS * BINS; i += lanes) atomic_add(&counts[i], tally[i]);
#endif
}

// One work-group for each colour, whose work-items each take a run of the bins. The darkest level
// in use becomes black, and each other level the share of the remaining pixels that are no
// brighter. A colour of one level stays as it is.
kernel void make_table(global const uint* restrict counts, global ushort* restrict table) {
    int first = get_group_id(0) * BINS, run = (BINS - 1) / (int)get_local_size(0) + 1;
    int start = get_local_id(0) * run, end = min(start + run, BINS);
    uint own = 0, own_darkest = 0;
    for (int bin = start; bin < end; bin++) {
        own += counts[first + bin];
        if (own_darkest == 0) own_darkest = own;
    }
    uint so_far = work_group_scan_exclusive_add(own);
    uint darkest = work_group_reduce_add(so_far == 0 ? own_darkest : 0);
    ulong rest = work_group_reduce_add(own) - darkest;
    for (int bin = start; bin < end; bin++) {
        so_far += counts[first + bin];
        ulong rank = max(so_far, darkest) - darkest;
        table[first + bin] = rest == 0 ? bin : (rank * (BINS - 1) + rest / 2) / rest;
    }
}

kernel void look_up(global const uint4* restrict src, global uint4* restrict dst,
                    global const ushort* restrict table, int width, int height) {
    int s = get_global_id(0) * LANES, y = get_global_id(1);
    if (s >= width * CHANNELS || y >= height) return;

    SAMPLE run[LANES];
    WIDE(vstore)(load_lanes(src, y * pitch_of(width) + s), 0, run);
    #pragma unroll
    for (int i = 0; i < LANES; i++) {
        uint channel = channel_of(s, i);
        if (channel >= COLOURS) continue;
        ushort level = table[channel * BINS + bin_of(run[i])];
#if SAMPLE_BYTES == 4
        run[i] = level / 65535.0f;
#else
        run[i] = level;
#endif
    }
    store_lanes(dst, y * pitch_of(width) + s, WIDE(vload)(0, run));
}
