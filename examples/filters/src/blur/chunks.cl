// What `passes.cl` loads and stores: chunks of 16 samples, in 16-byte memory accesses.

#include "../kernel/quads.cl"

#if SAMPLE_BYTES == 1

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
