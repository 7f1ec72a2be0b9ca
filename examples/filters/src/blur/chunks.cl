// What `passes.cl` loads and stores: chunks of 16 samples, in 16-byte memory accesses.

#include "../kernel/quads.cl"

#if SAMPLE_BYTES == 1

float16 load_chunk(global const uint4* image, int i) {
    uint4 words = image[i];
    return (float16)(unpack(words.x), unpack(words.y), unpack(words.z), unpack(words.w));
}

void store_chunk(global uint4* image, int i, float16 v) {
    float samples[16];
    vstore16(v, 0, samples);
    image[i] = to_block(samples);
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
