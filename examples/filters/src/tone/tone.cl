// Filters that change each pixel by itself. All leave alpha as it is.

#include "../kernel/lanes.cl"

// The values of `Curve` in mod.rs.
enum { INVERT, POWER, THRESHOLD };

kernel void apply_curve(global const uint4* restrict src, global uint4* restrict dst, int curve,
                        float parameter, int width, int height) {
    int s = get_global_id(0) * LANES, y = get_global_id(1);
    if (s >= width * CHANNELS || y >= height) return;

    int i = y * pitch_of(width) + s;
    floats v = to_floats(load_lanes(src, i)), changed;
    if (curve == INVERT) {
        changed = WHITE - v;
    } else if (curve == POWER) {
        changed = copysign(WHITE * pow(fabs(v / WHITE), (floats)parameter), v);
    } else {
        changed = v > parameter ? (floats)WHITE : (floats)0.0f;
    }
    store_lanes(dst, i, to_samples(alpha_lanes() ? v : changed));
}

// There is no grey type of floats, so those keep their three colours.
kernel void to_grey(global const uint4* restrict src, global uint4* restrict dst, int width,
                    int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;

    float4 pixel = load_pixel(src, width, x, y);
    float luma = 0.2126f * pixel.x + 0.7152f * pixel.y + 0.0722f * pixel.z;
#if SAMPLE_BYTES == 4
    store_pixel(dst, width, x, y, (float4)(luma, luma, luma, pixel.w));
#else
    int channels = 1 + HAS_ALPHA;
    int i = y * ((width * channels + 63) / 64 * 64) + x * channels;
    SAMPLES_OUT(dst)[i] = to_sample(luma);
    if (HAS_ALPHA) SAMPLES_OUT(dst)[i + 1] = to_sample(pixel.w);
#endif
}
