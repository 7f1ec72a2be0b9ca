#include "shapes.h"
#include <maths.h>

/* Moves each body by its velocity: bodies[i] += velocity * <dt>.
 *
 *     An indented line is no doctest.
 */
kernel void advance(global Body* bodies, // What moves.
                    const Step step) {
    global Body* body = &bodies[get_global_id(0)];
    if (step.mode == MODE_BACK)
        body->position -= body->velocity * step.dt;
    else
        body->position += body->velocity * step.dt;
    body->history[1][2] = body->tag.bits + 1;
}

#define MAP(name, type, expression)                              \
    kernel void map_##name(global type* in, global type* out) { \
        type x = in[get_global_id(0)];                           \
        out[get_global_id(0)] = expression;                      \
    }
MAP(square, int, square(x))
MAP(scale, float, SCALE * x)

kernel __attribute__((reqd_work_group_size(2, 1, 1)))
void row_sums(global const float (*rows)[3], constant float* weight, local float* spare, global float* sums) {
    size_t row = get_global_id(0);
    spare[get_local_id(0)] = rows[row][0] + rows[row][1] + rows[row][2];
    sums[row] = *weight * spare[get_local_id(0)];
}

kernel void unpack(global const struct Packed* self, global void* out) {
    ((global int*)out)[0] = self->small + self->pair.y + self->inner.value;
}

kernel void first_pixel(read_only image2d_t image, sampler_t sampler, global float4* out) {
    out[0] = read_imagef(image, sampler, (float2)(0.5f));
}

#ifdef FAST
#include "fast.h"
#else
kernel void variant(global int* out) { out[0] = 1; }
#endif
