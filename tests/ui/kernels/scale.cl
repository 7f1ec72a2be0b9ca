kernel void scale(float by, constant float* weights, global const float4* src, global float4* dst) {
    dst[0] = by * weights[0] * src[0];
}

typedef struct { float3 position; float mass; } Body;
kernel void weigh(global Body* bodies) { bodies->mass = 1; }

kernel void peek(ulong address) { *(global int*)address = 0; }

kernel void clear(write_only image2d_t image) { write_imagef(image, (int2)0, (float4)0); }
