// Rotation, with bilinear interpolation.
//
// Positions in the source are in 2^-32 of a pixel. Unlike floats, such integers are as fine in a
// large image as in a small one, and do not depend on how it is cut into tiles.
//
// Defines:
//   ROWS       pixels that a work-item writes, one under another
//   QUARTER    1 for a multiple of 90°

#include "../kernel/image.cl"

// The two pixels on either side of a position along one axis. One beyond the image has no share.
typedef struct {
    int2 at;
    float2 share;
} Sides;

Sides sides_of(long position, int len) {
    int before = position >> 32;
    float beyond = (uint)position / 4294967296.0f;
    return (Sides){
        clamp((int2)(before, before + 1), 0, len - 1),
        (float2)((uint)before < len ? 1.0f - beyond : 0.0f, (uint)before + 1 < len ? beyond : 0.0f),
    };
}

// It has no branch, so that a GPU waits for all of a work-item's loads at once.
float4 pixel_from(global const uint4* src, int2 size, long2 position) {
    Sides x = sides_of(position.x, size.x), y = sides_of(position.y, size.y);
    // Quarter turns land on pixels, and keep even the colours that alpha hides.
    if (QUARTER) return load_pixel(src, size.x, x.at.lo, y.at.lo);

    float4 sum = 0.0f;
    #pragma unroll
    for (int i = 0; i < 4; i++) {
        float4 pixel = load_pixel(src, size.x, i % 2 ? x.at.hi : x.at.lo, i / 2 ? y.at.hi : y.at.lo);
        float share = (i % 2 ? x.share.hi : x.share.lo) * (i / 2 ? y.share.hi : y.share.lo);
        if (HAS_ALPHA) share *= pixel.w;
        sum.xyz += share * pixel.xyz;
        sum.w += share;
    }
    if (HAS_ALPHA) sum.xyz /= sum.w > 0.0f ? sum.w : 1.0f;
    // Zero times a float's infinity would streak the corners.
    bool is_outside = x.share.lo + x.share.hi == 0.0f || y.share.lo + y.share.hi == 0.0f;
    return SAMPLE_BYTES == 4 && is_outside ? (float4)0.0f : sum;
}

// Whether the line between two positions lies wholly to one side of the image.
bool misses(long2 from, long2 to, int2 size) {
    int2 a = convert_int2(from >> 32), b = convert_int2(to >> 32);
    return any(max(a, b) < -1 | min(a, b) >= size);
}

// `origin` is where the output's first pixel comes from, and `step` is a step to the right in it.
kernel void turn(global const uint4* restrict src, global uint4* restrict dst, long2 origin,
                 long2 step, int2 src_size, int width, int height) {
    int x = get_global_id(0), top = get_global_id(1) * ROWS;
    if (x >= width) return;

    long2 down = (long2)(-step.y, step.x), position = origin + x * step + top * down;
    float4 pixels[ROWS] = {0};
    if (QUARTER || !misses(position, position + (ROWS - 1) * down, src_size)) {
        #pragma unroll
        for (int j = 0; j < ROWS; j++) pixels[j] = pixel_from(src, src_size, position + j * down);
    }
    #pragma unroll
    for (int j = 0; j < ROWS; j++) {
        if (top + j < height) store_pixel(dst, width, x, top + j, pixels[j]);
    }
}
