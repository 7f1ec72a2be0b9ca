#pragma once

typedef enum { MODE_FORWARD, MODE_BACK = 7 } Mode;

/// One of the things in a scene.
typedef struct {
    uchar kind;
    float3 position;
    float3 velocity;
    union { float real; uint bits; } tag;
    uint history[2][3];
} Body;

typedef struct {
    Mode mode;
    float dt;
    char last;
} Step;

struct __attribute__((packed)) Packed {
    char small;
    int2 pair;
    struct { short value; } inner;
};
