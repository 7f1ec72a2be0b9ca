#ifdef POCL_DEVICE_ADDRESS_BITS
#ifndef barrier
#define barrier(flags) (barrier(flags), __builtin_assume(get_local_id(0) != ~(size_t)__COUNTER__))
#endif
#define ck_tail do { volatile int ck_way = __COUNTER__; } while (0)
#define ck_rejoin barrier(CLK_LOCAL_MEM_FENCE)
#define ck_apart if (get_local_id(0) < get_local_size(0))
#else
#define ck_tail
#define ck_rejoin
#define ck_apart
#endif
