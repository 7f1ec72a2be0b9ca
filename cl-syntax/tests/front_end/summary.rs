//! The description of kernels and their types.

use cl_syntax::Scalar;
use cl_syntax::program::{Layout, SampleClass, Type};

use crate::{accept, known};

#[test]
fn a_kernel_is_described_through_macros_and_typedefs() {
    let program = accept(&known(
        "typedef float Row[3];\n#define TILE 8\nvoid helper(void) {}\nkernel void declared(int n);\n\
         #define MAKE(T) kernel __attribute__((reqd_work_group_size(TILE * 2, TILE, 1))) \\\n\
         void scale_##T(T by, global const T* restrict in, constant Row* rows, local uchar4 tmp[], \\\n\
         image2d_t src, write_only image3d_t dst, sampler_t s) {}\nMAKE(float)",
    ));
    let [kernel] = &program.kernels[..] else {
        panic!("{program:?}")
    };
    assert_eq!(
        (&*kernel.name, kernel.required_group_size),
        ("scale_float", Some([16, 8, 1]))
    );
    assert_eq!(kernel.position.location.line, 8);
    let parameters = kernel
        .parameters
        .iter()
        .map(|it| format!("{} {}", program.spell(&it.ty), it.name));
    assert_eq!(
        Vec::from_iter(parameters).join(", "),
        "float by, global const float* in, constant float (*)[3] rows, local uchar4* tmp, \
         read_only image2d_t src, write_only image3d_t dst, sampler_t s"
    );
}

#[test]
fn layouts_are_clangs() {
    let cases: [(&str, u64, u64, &[u64]); 8] = [
        (
            "typedef struct { float3 a, b; float c; } T;",
            48,
            16,
            &[0, 16, 32],
        ),
        (
            "typedef struct { char a; double b[2]; short c; } T;",
            32,
            8,
            &[0, 8, 24],
        ),
        ("typedef union { char a[5]; int b; } T;", 8, 4, &[0, 0]),
        (
            "typedef struct __attribute__((packed)) { char a; int b; } T;",
            5,
            1,
            &[0, 1],
        ),
        (
            "typedef struct { char a; int b __attribute__((aligned(16))); } T;",
            32,
            16,
            &[0, 16],
        ),
        (
            "typedef struct { char a; } __attribute__((aligned(8))) T;",
            8,
            8,
            &[0],
        ),
        (
            "typedef int A __attribute__((aligned(8))); typedef struct { char a; A b; } T;",
            16,
            8,
            &[0, 8],
        ),
        (
            "#pragma pack(push, 2)\ntypedef struct { char a; long b; } T;\n#pragma pack(pop)",
            10,
            2,
            &[0, 2],
        ),
    ];
    for (definition, size, align, offsets) in cases {
        let program = accept(&known(&format!("{definition}\nkernel void k(T t) {{}}")));
        let record = &program.records[0];
        assert_eq!(
            (record.name(), record.layout),
            (Some("T"), Some(Layout { size, align })),
            "{definition}"
        );
        assert_eq!(
            Vec::from_iter(record.fields.iter().filter_map(|it| it.offset)),
            offsets,
            "{definition}"
        );
    }
}

#[test]
fn comments_become_docs() {
    let program = accept(&known(
        "/* Copyright someone */\nkernel void plain(int n) {}\n\
         /// How to blend.\ntypedef enum { OVER = -1, // On top.\n UNDER } Mode;\n\
         // A body.\nstruct Body {\n  /** Its mass. */\n  float mass;\n  Mode mode; ///< Its mode.\n  int bare;\n};\n\
         /**\n * Moves bodies.\n *\n *     indented\n */\n\n\
         kernel void step(global struct Body* bodies, // All of them.\n float dt, int n /* How many. */) {}",
    ));
    let (step, body, mode) = (&program.kernels[1], &program.records[0], &program.enums[0]);
    assert_eq!(
        [&program.kernels[0].docs, &step.docs],
        ["", "Moves bodies.\n\n    indented"]
    );
    assert_eq!(
        Vec::from_iter(step.parameters.iter().map(|it| &it.docs)),
        ["All of them.", "", "How many."]
    );
    assert_eq!([&body.docs, &mode.docs], ["A body.", "How to blend."]);
    assert_eq!(
        Vec::from_iter(body.fields.iter().map(|it| &it.docs)),
        ["Its mass.", "Its mode.", ""]
    );
    assert_eq!(
        (&body.fields[1].ty, mode.scalar),
        (&Type::Enum(0), Scalar::Int)
    );
    let constants = mode
        .constants
        .iter()
        .map(|it| (&*it.name, it.value, &*it.docs));
    assert_eq!(
        Vec::from_iter(constants),
        [("OVER", Some(-1), "On top."), ("UNDER", Some(0), "")]
    );
}

fn is_never_written(statements: &str) -> bool {
    let text = format!(
        "int get(global int* q) {{ return q[0]; }} void set(global int* q) {{ q[0] = 1; }}\n\
         global int* next(global int* q) {{ return q + 1; }} void elsewhere(global int* q);\n\
         typedef struct {{ global int* q; int a[2]; }} Box;\n\
         kernel void k(global int* p, global int* o, int n) {{ {statements} }}"
    );
    accept(&known(&text)).kernels[0].parameters[0].never_written
}

#[test]
fn reading_leaves_a_pointer_unwritten() {
    let reads = [
        "o[p[0]] = p[1] + *p++;",
        "global int* q = p + 1; o[0] = get(q) + *next(p); set(o);",
        "vstore4(vload4(0, p), 0, o); atomic_add(o, p[0]);",
        "if (p && p != o) o[len(p)] = ((global Box*)p)->a[1];",
    ];
    for statements in reads {
        assert!(is_never_written(statements), "{statements}");
    }
}

#[test]
fn every_way_of_writing_is_seen() {
    let writes = [
        "p[n] = 1;",
        "(*p)++;",
        "set(p + 1);",
        "*next(p) = 1;",
        "elsewhere(p);",
        "atomic_inc(&p[1]);",
        "vstore2((int2)(0), 0, p);",
        "((global int4*)p)->x = 1;",
        "((global Box*)p)->a[1] = 1;",
        "*(n ? p : o) = 1;",
        "*(n, p) += 1;",
        "global int* q = o; while (n--) { *q = 1; q = p; }",
        "global int* q; *(q = p) = 1;",
        "global int* q; global int** r = &q; q = p; **r = 1;",
        "global int** r = &p; get(*r); set(*r);",
        "Box b = {p}; b.q[0] = 1;",
        "Box b; b.q = p; set(b.q);",
        "*(global int*)(ulong)p = 1;",
        "global const int* c = p; *(global int*)c = 1;",
        "*({ p; }) = 1;",
        "asm(\"\" : : \"l\"(p));",
    ];
    for statements in writes {
        assert!(!is_never_written(statements), "{statements}");
    }
}

#[test]
fn sample_classes_are_followed_through_helpers() {
    let program = accept(&known(
        "uint4 load(image2d_t i) { return read_imageui(i, (int2)(0)); }\n\
         kernel void k(image2d_t a, image2d_t b, image2d_t c, write_only image2d_t d) {\n\
         load(a); load(b); read_imagef(b, (int2)(0)); write_imagei(d, get_image_dim(c), 0); }",
    ));
    let classes = program.kernels[0]
        .parameters
        .iter()
        .map(|it| &it.sample_classes[..]);
    use SampleClass::*;
    assert_eq!(
        Vec::from_iter(classes),
        [&[Uint][..], &[Float, Uint], &[], &[Int]]
    );
}
