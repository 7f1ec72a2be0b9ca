//! Valid code, including what compilers only warn about.

use cl_syntax::Version;

use crate::{accept, in_kernel, known, unknown};

const STATEMENTS: &[&str] = &[
    "f4 = (float4)(f4.xy, 1, x).wzyx + (float4)(x) * 2 + (float4)((float2)(1, 2), f4.s01);",
    "f4.lo = f4.odd; f4.s3 = f4[n]; f4[n] = 1; f4.rg = f4.ba; float3 t = f4.xyz; t.hi = t.lo;",
    "i4 = f4 < x; i4 = !f4 || f4 && f4; f4 = i4 ? f4 : 1; f4 = i4 ? 1.f : 2.f; i4 <<= (uint4)(1);",
    "float4 a[2] = {1, 2}, b = {f4.xy, 1, 2}; S c = {0}, d = {.a[1] = 2, .n = 1, 5}; S e[] = {c, d};",
    "int a[][2] = {1, 2, [3] = {4}, [4 ... 6] = {1, 2}}; char name[] = \"a\" \"b\"; int b = {1};",
    "const int size = 2 * 4; float a[size], b[sizeof(S) / vec_step(f4)], c[(int)2.5f];",
    "out = 1; n = out; out = (global int*)out; global float* p = in; x = out == 0 || out != NULL;",
    "out = n ? out : 0; in = n ? in : out; n = in - out; out += n; x = n[out] + *(1 + out);",
    "x = max(x, 1.f) + pow(x, 2) + mad(x, 2, 1) + clamp(n, 0, 1) + length(f4) + as_float(n);",
    "f4 = max(f4, 0) + step(x, f4) + select(f4, f4, i4) + convert_float4_rte(i4) + vload4(0, in);",
    "atomic_add((global uint*)out, 0); atomic_inc(tmp); x = sincos(x, &x) + frexp(x, tmp);",
    "write_imagef(dst, get_image_dim(dst), read_imagef(src, smp, (float2)(x)) + read_imagef(src, i4.xy));",
    "event_t e = async_work_group_copy(tmp, (global int*)out, 4, 0); wait_group_events(1, &e);",
    "const sampler_t t = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_LINEAR; f4 = read_imagef(src, t, i4.xy);",
    "vstore_half4_rtz(f4, 0, (global half*)out); x = vload_half(0, (global const half*)in);",
    "printf(\"%f %v4hlf\\n\", x, f4); x = 0x1.8p3f + 1e-3 + .5F + 'a' + '\\x41' + 010 + 0b11 + 1ul;",
    "switch (n) { case 1: case 2 ... 4: break; default: for (;;) { continue; } } goto end; end: ;",
    "x = ({ int t = n; t * 2; }); typeof(x) y = n ?: 2; (void)y; __typeof__(f4.xy) z = 0;",
    "asm volatile(\"mov.u32 %0, %%laneid;\" : \"=r\"(n) : \"r\"(n) : \"memory\");",
    "#pragma unroll 4\nfor (int i = 0; i < 4; i++) _Pragma(\"unroll\") while (n--) ;",
    "__attribute__((opencl_unroll_hint(2))) do n++; while (n < 4);",
    "int uint = 1, length = uint; { typedef float n; n y = length; } const implicit = 1;",
    "local float tile[4][4]; local float (*row)[4] = tile; constant int table[] = {1, 2}; x = row[1][2];",
    "union { uint u; struct { ushort lo, hi; }; } bits = {.hi = 1}; n = bits.lo + (S){.n = 1}.n;",
    "size_t len = len(in); out[len] = len(out) + len(tmp) + len(s);",
    "n = amd_sad4(i4, i4, 1u) + __builtin_bswap32(n); x = (helper)(in) + (min)(x, x);",
    "n = get_local_id(out); i4 = (int4)(1, 2, 3, 4) = i4; atomic_cmpxchg((global ulong*)out, 1ul, 2ul);",
    "f4 = _Generic(x, int: s, float: f4, default: out); n = __builtin_astype(x, int) + __clang_major__;",
    "f4 = __builtin_convertvector(i4, float4); int a[__builtin_types_compatible_p(int, int)] = {[0] = as_long(in)};",
    "if (n) <% out<:0:> = 1; %> else ??< out??(0??) = 2; ??>",
];

const PROGRAMS: &[&str] = &[
    "",
    ";; int f(int); int f(int x) { return f(x); } g(int x) { return x; } void h(void); void i(int) {}",
    "extern constant int a[]; constant int a[] = {1, 2}; constant int* constant p = &a[1];",
    "const sampler_t s = CLK_ADDRESS_CLAMP; constant float4 v = (float4)(M_PI_F, FLT_MAX, NAN, 1 / 3.f);",
    "typedef unsigned int uint; typedef int T; typedef int T; enum E {A, B = A + 2,}; enum E e(void) { return B; }",
    "struct L; struct L { global struct L* next; float tail[]; }; struct Empty {};",
    "float __attribute__((overloadable)) f(float x) { return x; }\n\
     int2 __attribute__((overloadable)) f(int2 x) { return x; } int g(void) { return f((int2)(1)).y + f(1.f); }",
    "float3 __attribute__((overloadable)) max(float3 v) { return max(v, v.yzx); }",
    "int len(int x) { return x; } kernel void k(global int* p) { p[0] = len(3); }",
    "typedef float v4 __attribute__((ext_vector_type(4))); float f(v4 v) { return dot(v, v); }",
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nhalf f(half2 h) { return sqrt(h.x) * 2.0h; }",
    "int café(int asm, int generic) { return asm + generic; }",
];

const SINCE_2_0: &[&str] = &[
    "global int count = 0; float f(float* p) { static int n; return *p + n++; }\n\
     kernel void k(global float* g, local float* l) { *to_global(g) = f(g) + f(l); }",
    "kernel void k(global atomic_int* a) { int old = 0; atomic_compare_exchange_strong(a, &old, 1);\n\
     atomic_fetch_add_explicit(a, work_group_reduce_add(1), memory_order_relaxed, memory_scope_device); }",
    "kernel void k(read_only pipe int in, write_only pipe int out) { int v; read_pipe(in, &v); write_pipe(out, &v); }",
    "kernel void k(global int* p) { void (^b)(void) = ^{ p[0] = 1; }; b();\n\
     enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), b); }",
    "kernel void k(read_write image2d_t i) { write_imagei(i, (int2)(0), read_imagei(i, (int2)(0))); }",
];

#[test]
fn statements() {
    for statements in STATEMENTS {
        accept(&known(&in_kernel(statements)));
        accept(&unknown(&in_kernel(statements)));
    }
}

#[test]
fn programs() {
    for program in PROGRAMS {
        accept(&known(program));
        accept(&unknown(program));
    }
}

#[test]
fn later_standards() {
    for program in SINCE_2_0 {
        let mut input = known(program);
        input.standard = Some(Version::V2_0);
        accept(&input);
        accept(&unknown(program));
    }
}

#[test]
fn constant_expressions_have_the_values_of_c() {
    let truths = [
        "-1 > 0u && -1L < 0u && (uchar)257 == 1 && (char)200 < 0 && 7 / -2 == -3 && -7 % 2 == -1",
        "1 << 33 == 2 && -8 >> 1 == -4 && ~0u == 4294967295 && (bool)256 == 1 && '\\377' == -1",
        "sizeof(1) == 4 && sizeof(2147483648) == 8 && sizeof(0x80000000) == 4 && sizeof(1.0) == 8",
        "sizeof(float3) == 16 && sizeof(\"abc\") == 4 && sizeof((char)1 + (char)1) == 4",
        "sizeof((char4)(1) < (char4)(2)) == 4 && sizeof(abs((short2)(1))) == 4 && vec_step(int3) == 4",
        "sizeof(upsample(1, 1u)) == 8 && sizeof(isnan((double2)(0))) == 16 && sizeof(isnan(0.0)) == 4",
        "(0 ? 1 / 0 : 2) == 2 && (int)(0x1.8p3f) == 12 && INT_MAX + 1L == 2147483648",
        "sizeof((int[]){1, [5] = 2, 3}) == 28 && sizeof((int[][2]){1, 2, 3}) == 16",
        "(size_t)&((struct { char c; int a[4]; }*)0)->a[2] == 12",
    ];
    for truth in truths {
        accept(&known(&format!(
            "void f(void) {{ _Static_assert({truth}, \"\"); }}"
        )));
        crate::reject(&known(&format!(
            "void f(void) {{ _Static_assert(!({truth}), \"\"); }}"
        )));
    }
}
