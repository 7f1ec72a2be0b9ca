// The part of the complex plane to draw.
typedef struct {
    float2 corner;
    float2 step;
} Window;

// Counts the iterations, up to LIMIT, before each point escapes.
kernel void escape_times(Window window, global uchar* times) {
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float2 c = window.corner + window.step * convert_float2(pixel), z = 0;
    int time = 0;
    for (; time < LIMIT && dot(z, z) < 4; time++)
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    times[pixel.y * get_global_size(0) + pixel.x] = time;
}
