// Transparency around a filter. Premultiplied pixels are floats from 0 to 1, always with three
// colours: in 8 bits, a faint pixel would lose its colour.

#include "../kernel/image.cl"

int float_pixel(int width, int x, int y) {
    return y * ((width + 15) / 16 * 16) + x;
}

kernel void premultiply(global const uint4* restrict src, global uint4* restrict dst, int width,
                        int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    float4 pixel = load_pixel(src, width, x, y) * (1.0f / WHITE);
    dst[float_pixel(width, x, y)] = as_uint4((float4)(pixel.xyz * pixel.w, pixel.w));
}

kernel void unpremultiply(global const uint4* restrict src, global uint4* restrict dst, int width,
                          int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    float4 pixel = as_float4(src[float_pixel(width, x, y)]);
    float4 straight = (float4)(pixel.xyz / pixel.w, pixel.w < 1.0f ? pixel.w : 1.0f) * WHITE;
    store_pixel(dst, width, x, y, pixel.w > 1e-30f ? straight : (float4)0.0f);
}

kernel void restore_alpha(global const uint4* restrict src, global uint4* restrict dst, int width,
                          int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    int alpha = y * pitch_of(width) + x * CHANNELS + CHANNELS - 1;
    SAMPLES_OUT(dst)[alpha] = SAMPLES_IN(src)[alpha];
}
