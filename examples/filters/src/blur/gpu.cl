// A separable blur, shaped for a GPU: many small work-items and 16-byte memory accesses.
//
// A row is a flat run of samples, so one sample's neighbour in the next pixel is CHANNELS away.
// A work-item handles a "chunk" of 16 samples, in several rows. Rows are `pitch` chunks apart.
//
// Defines:
//   CHANNELS        samples in a pixel, 1 to 4
//   SAMPLE_BYTES    1 (uchar), 2 (ushort) or 4 (float)
//   RADIUS          blur_tiles: taps on each side of the centre
//   TILE_CHUNKS     blur_tiles: the width of a tile, which is also the size of a work-group
//   TILE_ROWS       blur_tiles: the height of a tile
//   COMPENSATED     blur_down, blur_across: 1 when there are too many taps for a plain float sum

#if SAMPLE_BYTES == 1

// Floats from 2^23 to 2^24 are whole numbers, stored in their low bits. That turns a conversion,
// which a GPU runs at a fraction of its speed, into an addition.
#define TWO_23 8388608.0f

float4 unpack(uint word) {
    // Converting all four bytes would leave the arithmetic units waiting, so one goes through them.
    uchar4 bytes = as_uchar4(word);
    float second = as_float((word & 0xff00u) | as_uint(TWO_23 / 256)) - TWO_23 / 256;
    return (float4)(convert_float(bytes.x), second, convert_float(bytes.z), convert_float(word >> 24));
}

// Rounds to nearest. A weighted mean of bytes needs no saturation.
uint pack(float4 samples) {
    uint4 bits = as_uint4(samples + TWO_23);
    return bits.x - as_uint(TWO_23) + (bits.y << 8) + (bits.z << 16) + (bits.w << 24);
}

float16 load_chunk(global const uint4* image, int i) {
    uint4 words = image[i];
    return (float16)(unpack(words.x), unpack(words.y), unpack(words.z), unpack(words.w));
}

void store_chunk(global uint4* image, int i, float16 v) {
    image[i] = (uint4)(pack(v.s0123), pack(v.s4567), pack(v.s89ab), pack(v.scdef));
}

#elif SAMPLE_BYTES == 2

float16 load_chunk(global const uint4* image, int i) {
    return convert_float16(as_ushort16((uint8)(image[2 * i], image[2 * i + 1])));
}

void store_chunk(global uint4* image, int i, float16 v) {
    uint8 words = as_uint8(convert_ushort16_sat_rte(v));
    image[2 * i] = words.lo;
    image[2 * i + 1] = words.hi;
}

#else

float16 load_chunk(global const uint4* image, int i) {
    return as_float16((uint16)(image[4 * i], image[4 * i + 1], image[4 * i + 2], image[4 * i + 3]));
}

void store_chunk(global uint4* image, int i, float16 v) {
    image[4 * i] = as_uint4(v.s0123);
    image[4 * i + 1] = as_uint4(v.s4567);
    image[4 * i + 2] = as_uint4(v.s89ab);
    image[4 * i + 3] = as_uint4(v.scdef);
}

#endif

// ---- Small radii: both passes in one kernel, so the image crosses the memory bus only twice.

// Chunks at each end of a tile that only feed their neighbours. Tiles overlap by this much.
#define HALO ((RADIUS * CHANNELS + 15) / 16)

// Sample `s` of a tile's row. The four quarters of a chunk lie apart, so that neighbouring
// work-items touch neighbouring local memory.
#define TILE_SAMPLE(row, s) tile[row][(s) / 4 % 4][(s) / 16][(s) % 4]

// `weights` runs from the centre outwards. The range is whole tiles across by tiles down, and
// every tile must have some of the image between its halos.
kernel __attribute__((reqd_work_group_size(TILE_CHUNKS, 1, 1)))
void blur_tiles(global const uint4* restrict src, global uint4* restrict dst,
                constant float* weights, int width, int height, int pitch) {
    local float tile[TILE_ROWS][4][TILE_CHUNKS][4] __attribute__((aligned(16)));
    int lane = get_local_id(0);
    int first_chunk = (int)get_group_id(0) * (TILE_CHUNKS - 2 * HALO) - HALO;
    int x = first_chunk + lane;
    int top = get_group_id(1) * TILE_ROWS;

    // Down the columns: each row is loaded once, and added to every sum that it is near.
    float16 sums[TILE_ROWS];
    #pragma unroll
    for (int y = -RADIUS; y < TILE_ROWS + RADIUS; y++) {
        float16 v = load_chunk(src, clamp(top + y, 0, height - 1) * pitch + clamp(x, 0, pitch - 1));
        #pragma unroll
        for (int row = 0; row < TILE_ROWS; row++) {
            int tap = y < row ? row - y : y - row;
            if (y == row - RADIUS) {
                sums[row] = weights[RADIUS] * v;
            } else if (tap <= RADIUS) {
                sums[row] += weights[tap] * v;
            }
        }
    }
    #pragma unroll
    for (int row = 0; row < TILE_ROWS; row++) {
        vstore4(sums[row].s0123, 0, tile[row][0][lane]);
        vstore4(sums[row].s4567, 0, tile[row][1][lane]);
        vstore4(sums[row].s89ab, 0, tile[row][2][lane]);
        vstore4(sums[row].scdef, 0, tile[row][3][lane]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // Where the image starts or ends inside this tile, repeat its outermost pixel.
    int start = -first_chunk * 16;
    int end = start + width * CHANNELS;
    if (start > 0 || end < TILE_CHUNKS * 16) {
        for (int i = lane; i < TILE_ROWS * RADIUS * CHANNELS; i += TILE_CHUNKS) {
            int row = i % TILE_ROWS, beyond = i / TILE_ROWS, channel = beyond % CHANNELS;
            if (start - 1 - beyond >= 0) {
                TILE_SAMPLE(row, start - 1 - beyond) = TILE_SAMPLE(row, start + CHANNELS - 1 - channel);
            }
            if (end + beyond < TILE_CHUNKS * 16) {
                TILE_SAMPLE(row, end + beyond) = TILE_SAMPLE(row, end - CHANNELS + channel);
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // Along the rows, from a window of the tile held in registers.
    if (lane < HALO || lane >= TILE_CHUNKS - HALO || x >= pitch) return;
    #pragma unroll 1
    for (int row = 0; row < TILE_ROWS; row++) {
        float window[(2 * HALO + 1) * 16];
        #pragma unroll
        for (int quarter = 0; quarter < (2 * HALO + 1) * 4; quarter++) {
            vstore4(vload4(0, tile[row][quarter % 4][lane - HALO + quarter / 4]), quarter, window);
        }
        float16 sum = weights[0] * vload16(HALO, window);
        #pragma unroll
        for (int tap = 1; tap <= RADIUS; tap++) {
            sum += weights[tap] * vload16(0, &window[HALO * 16 - tap * CHANNELS]);
            sum += weights[tap] * vload16(0, &window[HALO * 16 + tap * CHANNELS]);
        }
        if (top + row < height) store_chunk(dst, (top + row) * pitch + x, sum);
    }
}

// ---- Any radius: two kernels, with a transposed float image between them.
//
// `columns[s * strips + strip]` holds sample `s` of the four rows of one strip, so both passes
// read memory in order. `weights` holds all 2 * radius + 1 taps between two runs of PADDING
// zeros, which lets one loaded value go to all of a work-item's sums with no test.
// The range is strips by chunks.

#define PADDING 16

#if COMPENSATED
// Kahan's summation: `lost` carries what rounding dropped into the next term.
#define ACCUMULATE(type, sum, lost, term) \
    { type addend = (term) + lost, next = sum + addend; lost = addend - (next - sum); sum = next; }
#else
#define ACCUMULATE(type, sum, lost, term) sum += (term)
#endif

kernel void blur_down(global const uint4* restrict src, global float4* restrict columns,
                      global const float* restrict weights, int radius, int height, int pitch) {
    int strip = get_global_id(0), x = get_global_id(1), strips = (height + 3) / 4;
    if (strip >= strips || x >= pitch) return;

    float16 sums[4] = {0}, lost[4] = {0};
    #pragma unroll 4
    for (int i = 0; i < 2 * radius + 4; i++) {
        float16 v = load_chunk(src, clamp(strip * 4 - radius + i, 0, height - 1) * pitch + x);
        #pragma unroll
        for (int row = 0; row < 4; row++) {
            ACCUMULATE(float16, sums[row], lost[row], weights[PADDING + i - row] * v);
        }
    }

    float rows[4][16];
    #pragma unroll
    for (int row = 0; row < 4; row++) vstore16(sums[row], 0, rows[row]);
    #pragma unroll
    for (int s = 0; s < 16; s++) {
        columns[(x * 16 + s) * strips + strip] = (float4)(rows[0][s], rows[1][s], rows[2][s], rows[3][s]);
    }
}

kernel void blur_across(global const float4* restrict columns, global uint4* restrict dst,
                        global const float* restrict weights, int radius, int width, int height,
                        int pitch) {
    int strip = get_global_id(0), x = get_global_id(1), strips = (height + 3) / 4;
    if (strip >= strips || x >= pitch) return;

    float4 sums[16] = {0}, lost[16] = {0};
    #pragma unroll 4
    for (int i = 0; i < 2 * radius + (16 + CHANNELS - 1) / CHANNELS; i++) {
        // Samples `first`, `first + CHANNELS`, ... of the chunk are one channel of successive pixels.
        #pragma unroll
        for (int first = 0; first < CHANNELS; first++) {
            int pixel = (x * 16 + first) / CHANNELS, channel = (x * 16 + first) % CHANNELS;
            int column = clamp(pixel - radius + i, 0, width - 1) * CHANNELS + channel;
            float4 v = columns[column * strips + strip];
            #pragma unroll
            for (int s = first; s < 16; s += CHANNELS) {
                ACCUMULATE(float4, sums[s], lost[s], weights[PADDING + i - s / CHANNELS] * v);
            }
        }
    }

    float rows[4][16];
    #pragma unroll
    for (int s = 0; s < 16; s++) {
        rows[0][s] = sums[s].x;
        rows[1][s] = sums[s].y;
        rows[2][s] = sums[s].z;
        rows[3][s] = sums[s].w;
    }
    #pragma unroll
    for (int row = 0; row < 4; row++) {
        int y = strip * 4 + row;
        if (y < height) store_chunk(dst, y * pitch + x, vload16(0, rows[row]));
    }
}
