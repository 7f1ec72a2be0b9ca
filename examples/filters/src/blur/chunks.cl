// What a GPU's blurs load and store: chunks of 16 samples, in 16-byte memory accesses.
//
// A row is a flat run of samples, so one sample's neighbour in the next pixel is CHANNELS away.
// Rows are `pitch` chunks apart.
//
// Defines:
//   CHANNELS        samples in a pixel, 1 to 4
//   SAMPLE_BYTES    1 (uchar), 2 (ushort) or 4 (float)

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
