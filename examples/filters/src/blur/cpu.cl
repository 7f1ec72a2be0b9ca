// A separable blur, shaped for a CPU: a few long work-items that use vector registers by hand.
//
// A row is a flat run of samples, so one sample's neighbour in the next pixel is CHANNELS away.
// A "chunk" is 16 samples. Rows are `pitch` chunks apart, and `pitch` is a multiple of STEP.
//
// Defines:
//   CHANNELS        samples in a pixel, 1 to 4
//   SAMPLE_BYTES    1 (uchar), 2 (ushort) or 4 (float)
//   COMPENSATED     1 when there are too many taps for a plain float sum

// Chunks summed side by side, so that no addition waits for the one before it.
#define STEP 4

#if SAMPLE_BYTES == 1

// Integers, because adding two rows before converting them saves a conversion.
int16 load_chunk(global const uint4* image, long i) {
    return convert_int16(as_uchar16(image[i]));
}

// Adding 2^23 rounds to nearest and leaves the result in the float's low bits. A weighted mean of
// bytes needs no saturation.
void store_chunk(global uint4* image, long i, float16 v) {
    image[i] = as_uint4(convert_uchar16(as_uint16(v + 8388608.0f)));
}

#elif SAMPLE_BYTES == 2

int16 load_chunk(global const uint4* image, long i) {
    return convert_int16(as_ushort16((uint8)(image[2 * i], image[2 * i + 1])));
}

void store_chunk(global uint4* image, long i, float16 v) {
    uint8 words = as_uint8(convert_ushort16(as_uint16(v + 8388608.0f)));
    image[2 * i] = words.lo;
    image[2 * i + 1] = words.hi;
}

#else

float16 load_chunk(global const uint4* image, long i) {
    return as_float16((uint16)(image[4 * i], image[4 * i + 1], image[4 * i + 2], image[4 * i + 3]));
}

void store_chunk(global uint4* image, long i, float16 v) {
    image[4 * i] = as_uint4(v.s0123);
    image[4 * i + 1] = as_uint4(v.s4567);
    image[4 * i + 2] = as_uint4(v.s89ab);
    image[4 * i + 3] = as_uint4(v.scdef);
}

#endif

typedef struct {
    float at[16];
} Run;

// vload16, spelled out: PoCL splits the builtin into 8-byte loads, but merges these into whole
// registers, which makes the kernel nearly twice as fast.
float16 load_floats(global const float* p, long i) {
    Run r = *(global const Run*)(p + i);
    return (float16)(r.at[0], r.at[1], r.at[2], r.at[3], r.at[4], r.at[5], r.at[6], r.at[7],
                     r.at[8], r.at[9], r.at[10], r.at[11], r.at[12], r.at[13], r.at[14], r.at[15]);
}

#if COMPENSATED
// Kahan's summation: `lost` carries what rounding dropped into the next term.
#define ACCUMULATE(sum, lost, term) \
    { float16 addend = (term) + lost, next = sum + addend; lost = addend - (next - sum); sum = next; }
#else
#define ACCUMULATE(sum, lost, term) sum += (term)
#endif

// Each work-item blurs one band of rows. It blurs a row's columns into its own line of `lines`,
// which stays in the cache, and then blurs along that line. A line is a row of floats with room
// for `radius_x` pixels at each end. The weights run from the centre outwards.
kernel void blur_bands(global const uint4* restrict src, global uint4* restrict dst,
                       global float* restrict lines, global const float* restrict weights_x,
                       global const float* restrict weights_y, int radius_x, int radius_y,
                       int width, int height, int pitch) {
    long band = get_global_id(0), bands = get_global_size(0);
    long margin = (radius_x * CHANNELS + 15) / 16 * 16;
    long start = band * (pitch * 16L + 2 * margin) + margin;
    long end = start + width * CHANNELS;

    for (long y = band * height / bands; y < (band + 1) * height / bands; y++) {
        for (long x = 0; x < pitch; x += STEP) {
            float16 sums[STEP], lost[STEP] = {0};
            #pragma unroll
            for (int i = 0; i < STEP; i++) {
                sums[i] = weights_y[0] * convert_float16(load_chunk(src, y * pitch + x + i));
            }
            for (long tap = 1; tap <= radius_y; tap++) {
                long above = max(y - tap, 0L) * pitch + x, below = min(y + tap, height - 1L) * pitch + x;
                #pragma unroll
                for (int i = 0; i < STEP; i++) {
                    float16 pair = convert_float16(load_chunk(src, above + i) + load_chunk(src, below + i));
                    ACCUMULATE(sums[i], lost[i], weights_y[tap] * pair);
                }
            }
            #pragma unroll
            for (int i = 0; i < STEP; i++) vstore16(sums[i], x + i, &lines[start]);
        }

        // Repeat the outermost pixels into the margins.
        for (long i = 0; i < radius_x * CHANNELS; i++) {
            lines[start - 1 - i] = lines[start - 1 - i + CHANNELS];
            lines[end + i] = lines[end + i - CHANNELS];
        }

        for (long x = 0; x < pitch; x += STEP) {
            float16 sums[STEP], lost[STEP] = {0};
            #pragma unroll
            for (int i = 0; i < STEP; i++) {
                sums[i] = weights_x[0] * load_floats(lines, start + (x + i) * 16);
            }
            for (long tap = 1; tap <= radius_x; tap++) {
                long left = start + x * 16 - tap * CHANNELS, right = start + x * 16 + tap * CHANNELS;
                #pragma unroll
                for (int i = 0; i < STEP; i++) {
                    float16 pair = load_floats(lines, left + i * 16) + load_floats(lines, right + i * 16);
                    ACCUMULATE(sums[i], lost[i], weights_x[tap] * pair);
                }
            }
            #pragma unroll
            for (int i = 0; i < STEP; i++) store_chunk(dst, y * pitch + x + i, sums[i]);
        }
    }
}
