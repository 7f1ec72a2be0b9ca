typedef struct {
    float3 position;
    float mass;
} Body;

// Pulls each body down, the more the heavier it is.
kernel void fall(global Body* bodies) {
    size_t i = get_global_id(0);
    bodies[i].position.y -= GRAVITY * bodies[i].mass;
}

kernel void weigh(global Body* bodies, global float* masses) {
    masses[get_global_id(0)] = bodies[get_global_id(0)].mass;
}
