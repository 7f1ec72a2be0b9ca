// Rotation, with bilinear interpolation.
//
// Positions in the source are in 2^-32 of a pixel. Unlike floats, such integers are as fine in a
// large image as in a small one, and do not depend on how it is cut into tiles.

#include "../kernel/image.cl"

// A pixel with its colours multiplied by its alpha, or nothing outside the image.
float4 coverage(global const uint4* src, int2 size, long x, long y) {
    if (x < 0 || y < 0 || x >= size.x || y >= size.y) return (float4)0.0f;
    float4 pixel = load_pixel(src, size.x, (int)x, (int)y);
    return HAS_ALPHA ? (float4)(pixel.xyz * pixel.w, pixel.w) : pixel;
}

// `origin` is where the output's first pixel comes from, and `step` is a step to the right in it.
kernel void turn(global const uint4* restrict src, global uint4* restrict dst, long2 origin,
                 long2 step, int2 src_size, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;

    long from_x = origin.x + x * step.x - y * step.y, from_y = origin.y + x * step.y + y * step.x;
    long left = from_x >> 32, top = from_y >> 32;
    float across = (uint)from_x / 4294967296.0f, down = (uint)from_y / 4294967296.0f;

    float4 pixel;
    if (step.x == 0 || step.y == 0) {
        // Quarter turns land on pixels, and keep even the colours that alpha hides.
        pixel = load_pixel(src, src_size.x, (int)left, (int)top);
    } else {
        float4 upper = (1.0f - across) * coverage(src, src_size, left, top)
                     + across * coverage(src, src_size, left + 1, top);
        float4 lower = (1.0f - across) * coverage(src, src_size, left, top + 1)
                     + across * coverage(src, src_size, left + 1, top + 1);
        pixel = (1.0f - down) * upper + down * lower;
        if (HAS_ALPHA && pixel.w > 0.0f) pixel.xyz /= pixel.w;
    }
    store_pixel(dst, width, x, y, pixel);
}
