// The bilateral filter. A neighbour's weight is 2 to the power of
// `space_falloff` × its distance squared + `colour_falloff` × its difference in colour squared.

// 2^x for x <= 0, to a few parts in 10^7. PoCL's exp2 is a call that takes most of the time.
float falloff(float x) {
    x = x > -100.0f ? x : -100.0f;
    float shifted = x + 1.5f * TWO_23;
    float t = (x - (shifted - 1.5f * TWO_23)) * M_LN2_F;
    float series = 1.0f + t * (1.0f + t * (1 / 2.0f + t * (1 / 6.0f + t * (1 / 24.0f + t * (1 / 120.0f + t * (1 / 720.0f))))));
    return as_float(as_uint(series) + (as_uint(shifted) << 23));
}

kernel void bilateral(global const uint4* restrict src, global uint4* restrict dst, int radius,
                      float space_falloff, float colour_falloff, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;

    // Summing differences from the centre keeps the rounding errors small.
    float4 centre = load_pixel(src, width, x, y), sum = 0.0f;
    for (int dy = -min(radius, y); dy <= min(radius, height - 1 - y); dy++) {
        float4 row_sum = 0.0f;
        for (int dx = -min(radius, x); dx <= min(radius, width - 1 - x); dx++) {
            long squared = (long)dx * dx + (long)dy * dy;
            if (squared > (long)radius * radius) continue;
            float4 pixel = load_pixel(src, width, x + dx, y + dy), step = pixel - centre;
            float apart = COLOURS == 1 ? step.x : fabs(step.x) + fabs(step.y) + fabs(step.z);
            float weight = falloff(space_falloff * squared + colour_falloff * apart * apart);
            row_sum += weight * pixel.w * (float4)(step.xyz, 1.0f);
        }
        sum += row_sum;
    }
    if (centre.w > 0.0f) centre.xyz += sum.xyz / sum.w;
    store_pixel(dst, width, x, y, centre);
}
