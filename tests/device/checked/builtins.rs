//! Built-in functions that take pointers.

use super::cases::{case, check};

#[test]
fn vector_loads_and_stores_are_checked_over_their_whole_span() {
    check(
        "",
        &[
            case("r = vload4(i, g).w;")
                .gives(1, 17)
                .stops(2, "read g[8] of [8]")
                .stops(-1, "read g[-4] of [8]"),
            case("r = vload4(0, g + i).x;")
                .gives(4, 14)
                .stops(5, "read g[8] of [8]")
                .stops(-1, "read g[-1] of [8]"),
            case("r = vload3(i, c + 2).z;")
                .gives(1, 27)
                .stops(2, "read c[8] of [8]"),
            case("r = vload16(0, g + i).s0;").stops(0, "read g[8] of [8]"),
            case("int* q = p + i; r = vload2(0, q).x;")
                .gives(6, 36)
                .stops(7, "read q[8] of [8]"),
            case("vstore4((int4)1, 0, g + i); r = g[7] == 1;")
                .gives(4, 1)
                .stops(5, "wrote g[8] of [8]"),
            case("vstore3((int3)1, 0, l + i); r = l[7];")
                .gives(5, 1)
                .stops(6, "wrote l[8] of [8]"),
            case("vstore_half(1.0f, i, (global half*)g); r = g[7] >> 16;")
                .gives(15, 0x3c00)
                .stops(16, "wrote g[16] of [16]"),
            case("r = vload_half4(0, (global half*)g + i).w;")
                .gives(12, 0)
                .stops(13, "read g[16] of [16]"),
            case("r = vloada_half4(0, (global half*)g + i).w;")
                .gives(12, 0)
                .stops(1, "made a misaligned read of g[1] of [16]"),
        ],
    );
}

#[test]
fn atomics_and_second_results_are_checked() {
    check(
        "",
        &[
            case("r = atomic_add(g + i, 1);")
                .gives(7, 17)
                .stops(8, "wrote g[8] of [8]"),
            case("r = atomic_cmpxchg(&g[i], 10, 1);")
                .gives(0, 10)
                .stops(-1, "wrote g[-1] of [8]"),
            case("atomic_inc(&l[i]); r = l[7];")
                .gives(7, 1)
                .stops(8, "wrote l[8] of [8]"),
            case("r = atomic_xchg((global int*)((global char*)g + i), 1);")
                .gives(4, 11)
                .stops(2, "made a misaligned write to g[0] of [8]"),
            case("float a[2] = {0}; sincos(0.0f, a + i); r = a[1];")
                .gives(1, 1)
                .stops(2, "wrote a[2] of [2]"),
            case("frexp(8.0f, g + i); r = g[7] - 17;")
                .gives(7, -13)
                .stops(8, "wrote g[8] of [8]"),
            case("float2 a[2] = {0}; modf((float2)2.5f, &a[i]); r = a[1].y;")
                .gives(1, 2)
                .stops(2, "wrote a[2] of [2]"),
            case("float x = 0; fract(2.5f, &x + i); r = x;")
                .gives(0, 2)
                .stops(1, "wrote x[1] of [1]"),
            case("remquo(6.0f, 2.0f, l + i); r = l[7];")
                .gives(7, 3)
                .stops(8, "wrote l[8] of [8]"),
            // Drivers differ on the sign that they store.
            case("lgamma_r(2.5f, p + i); r = p[7] != 37;")
                .gives(7, 1)
                .stops(8, "wrote p[8] of [8]"),
            case("prefetch(g + i, 100); r = 1;").gives(1 << 40, 1),
        ],
    );
}

#[test]
fn both_ends_of_an_asynchronous_copy_are_checked() {
    check(
        "#define WAIT(copy) event_t e = copy; wait_group_events(1, &e)",
        &[
            case("WAIT(async_work_group_copy(l, g + i, 4, 0)); r = l[3];")
                .gives(4, 17)
                .stops(5, "read g[8] of [8]"),
            case("WAIT(async_work_group_copy(l + i, g, 4, 0)); r = l[7];")
                .gives(4, 13)
                .stops(5, "wrote l[8] of [8]"),
            case("WAIT(async_work_group_copy(g + 4, l, i, 0)); r = g[7] - 17;")
                .gives(4, -17)
                .gives(0, 0)
                .stops(5, "wrote g[8] of [8]")
                .stops(-1, "wrote g[8] of [8]"),
            case("WAIT(async_work_group_strided_copy(l, g + 1, 3, i, 0)); r = l[2];")
                .gives(3, 17)
                .stops(4, "read g[8] of [8]")
                .stops(i64::MIN, "read g[8] of [8]"),
            case("WAIT(async_work_group_copy(g, l + i, 4, 0)); r = g[3] - 13;")
                .gives(4, -13)
                .stops(5, "read l[8] of [8]"),
            case("WAIT(async_work_group_strided_copy(g + 1, l, 3, i, 0)); r = g[7] - 17;")
                .gives(3, -17)
                .stops(4, "wrote g[8] of [8]"),
            case("event_t all[2]; all[1] = async_work_group_copy(l, g, 4, 0); WAIT(async_work_group_copy(l + 4, g, 4, all[i])); r = l[3] + l[7];")
                .gives(1, 26),
        ],
    );
}
