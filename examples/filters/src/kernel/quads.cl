// Quads: four neighbouring samples as floats, converted in the way that is quickest on a GPU.

#include "image.cl"

// A GPU converts at a fraction of its speed, so one byte in four is put under an exponent instead.
float4 unpack(uint word) {
    uchar4 bytes = as_uchar4(word);
    float second = as_float((word & 0xff00u) | as_uint(TWO_23 / 256)) - TWO_23 / 256;
    return (float4)(convert_float(bytes.x), second, convert_float(bytes.z), convert_float(word >> 24));
}

// Samples `4 * i` to `4 * i + 3` of an image.
float4 load_quad(global const uint4* image, int i) {
#if SAMPLE_BYTES == 1
    return unpack(((global const uint*)image)[i]);
#else
    return convert_float4(((global const SAMPLE4*)image)[i]);
#endif
}

// The 16 bytes of the samples from `v` on, rounded. A weighted mean needs no saturation.
uint4 to_block(const float* v) {
    uint words[4] = {0};
    #pragma unroll
    for (int i = 0; i < 16 / SAMPLE_BYTES; i++) {
        uint bits = SAMPLE_BYTES == 4 ? as_uint(v[i]) : as_uint(v[i] + TWO_23) - as_uint(TWO_23);
        words[i * SAMPLE_BYTES / 4] += bits << i * SAMPLE_BYTES % 4 * 8;
    }
    return vload4(0, words);
}
