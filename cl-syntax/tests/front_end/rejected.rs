//! Each mistake gives one error, of the right kind, at the right text.

use cl_syntax::DiagnosticKind::{self, *};

use crate::{in_kernel, known, reject, run, unknown};

#[track_caller]
fn check(text: &str, kind: &DiagnosticKind, marked: &str) {
    let mut strict = unknown(text);
    strict.standard = Some(cl_syntax::Version::V1_2);
    for input in [known(text), strict] {
        let error = reject(&input);
        assert_eq!(
            (&error.kind, &text[error.position.location.range.clone()]),
            (kind, marked),
            "{error}"
        );
    }
}

#[test]
fn statements() {
    let unknown_name = |name: &str| UnknownName { name: name.into() };
    let through = |name: &str| WriteThroughConst {
        name: Some(name.into()),
    };
    let cases = [
        ("x = 1\nx = 2;", Syntax, "1"),
        ("x = (1 + ;", Syntax, ";"),
        ("int y = = 1; y++;", Syntax, "="),
        ("for (int i = 0; i < n i++) { x += i; }", Syntax, "i"),
        ("if (n { x = 1; } else { x = 2; }", Syntax, "{"),
        ("x = f4 y;", Syntax, "y"),
        ("x = max(x; 1.f);", Syntax, ";"),
        ("#define BAD = =\nx BAD 1;\nx BAD 2;", Syntax, "BAD"),
        ("x = 1.0ff;", Syntax, "1.0ff"),
        ("f4 = float4(1);", Syntax, "float4"),
        ("int half = 1;", Syntax, "half"),
        ("x = y + y * y;", unknown_name("y"), "y"),
        ("flaot y = 1; x = y.z;", unknown_name("flaot"), "flaot"),
        ("n = img_width;", unknown_name("img_width"), "img_width"),
        ("x = sqr(x);", unknown_name("sqr"), "sqr"),
        ("n = s->m;", unknown_name("m"), "m"),
        ("goto nowhere;", unknown_name("nowhere"), "nowhere"),
        ("{ int inner; } inner = 1;", unknown_name("inner"), "inner"),
        (
            "float a[TILE];",
            MissingDefine {
                name: "TILE".into(),
            },
            "TILE",
        ),
        ("int x;", Redeclared, "x"),
        ("int n;", Redeclared, "n"),
        ("break;", Statement, "break"),
        ("return 1;", Statement, "return"),
        ("switch (n) { case 1: case 2 - 1: ; }", Statement, "case"),
        ("float a[n];", Type, "n"),
        ("x = f4;", Type, "f4"),
        ("f4 = i4;", Type, "i4"),
        ("f4 = (float4)i4;", Type, "(float4)i4"),
        ("f4 = (float4)(1, 2, 3);", Type, "(float4)(1, 2, 3)"),
        ("i4 = i4 * x;", Type, "*"),
        ("x = x % 2;", Type, "%"),
        ("x = out[x];", Type, "x"),
        ("x = x[0];", Type, "x[0]"),
        ("n = s.n;", Type, "n"),
        ("if (f4 > 0) x = 1;", Type, "f4 > 0"),
        ("x + 1 = 2;", Type, "x + 1"),
        ("const int c = 1; c++;", Type, "c"),
        ("x = f4.xy.z;", Swizzle, "z"),
        ("x = f4.q;", Swizzle, "q"),
        ("f4.xx = 1;", Swizzle, "f4.xx"),
        ("x = helper();", Arguments, "helper"),
        ("x = helper(x);", Arguments, "x"),
        ("x = sin(x, x);", Arguments, "sin"),
        ("x = max(n, x);", Arguments, "max"),
        ("f4 = convert_float4(i4.xy);", Arguments, "convert_float4"),
        ("x = as_float(f4);", Arguments, "as_float"),
        ("x = as_float((char)1);", Arguments, "as_float"),
        ("x = helper(&x);", AddressSpace, "&x"),
        ("local float* p = out;", AddressSpace, "out"),
        ("x = *(float*)out;", AddressSpace, "(float*)out"),
        ("atomic_inc(&n);", AddressSpace, "atomic_inc"),
        ("if (n) { local int shared; }", AddressSpace, "shared"),
        ("local int shared = 0;", Declaration, "shared"),
        ("in[n] = 1;", through("in"), "in[n]"),
        ("*(in + 1) += 1;", through("in"), "*(in + 1)"),
        ("s->v.x++;", through("s"), "s->v.x"),
        ("s[1].a[0] = 1;", through("s"), "s[1].a[0]"),
        (
            "write_imagef(src, i4.xy, f4);",
            WriteToReadOnlyImage { name: "src".into() },
            "src",
        ),
        (
            "f4 = read_imagef(dst, smp, i4.xy);",
            ReadOfWriteOnlyImage { name: "dst".into() },
            "dst",
        ),
        ("n = len(n);", Len, "len(n)"),
        ("n = len(out + 1);", Len, "len(out + 1)"),
        ("global float* p = out; n = len(p);", Len, "len(p)"),
        (
            "n = get_global_linear_id();",
            Unsupported,
            "get_global_linear_id",
        ),
    ];
    for (statements, kind, marked) in cases {
        check(&in_kernel(statements), &kind, marked);
    }
}

#[test]
fn programs() {
    let cases = [
        ("kernel int k(void) { return 1; }", Declaration, "k"),
        ("kernel void k(size_t n) {}", Declaration, "n"),
        ("kernel void k(bool b) {}", Declaration, "b"),
        ("kernel void k(float* p) { p[0] = 1; }", AddressSpace, "p"),
        (
            "kernel void k(global float p) { p[0] = 1; }",
            AddressSpace,
            "p",
        ),
        (
            "kernl void k(global int* p) { p[0] = 1; }",
            UnknownName {
                name: "kernl".into(),
            },
            "kernl",
        ),
        (
            "kernel void k(void) { int x; } x = 1; if (x) { x++; } }",
            Syntax,
            "x",
        ),
        ("void f(void) { if (1) {\nvoid g(void) {}", Syntax, "g"),
        ("void f(void) { if (1) {", Syntax, "{"),
        ("void f(void) {} void f(void) {}", Redeclared, "f"),
        ("void f(int); void f(float x) {}", Redeclared, "f"),
        ("struct s { int a; float a; };", Redeclared, "a"),
        ("struct s { struct s inner; };", Declaration, "inner"),
        ("struct s { int a : 3; };", Unsupported, ":"),
        ("typedef struct { float x; } float2;", Redeclared, "float2"),
        (
            "kernel void k(globl int* p) { p[0] = 1; }",
            UnknownName {
                name: "globl".into(),
            },
            "globl",
        ),
        (
            "void f(int x) { if (x {\n}}\nif (x) return;\n}",
            Syntax,
            "{",
        ),
        ("int counter;", AddressSpace, "counter"),
        ("constant float root = sqrt(2.f);", Declaration, "sqrt(2.f)"),
        ("int f(global int* p) { return len(p); }", Len, "len(p)"),
        ("void f(void) { void (*g)(void); }", Declaration, "g"),
        ("/* never closed", Syntax, "/"),
    ];
    for (text, kind, marked) in cases {
        check(text, &kind, marked);
    }
}

#[test]
fn independent_mistakes_are_all_reported_in_order() {
    let text = "void f(int a) {\n a = b;\n a = (;\n a.x = 1;\n}\nvoid g(void) {\n h();\n}";
    for input in [known(text), unknown(text)] {
        let lines: Vec<_> = run(&input)
            .diagnostics
            .iter()
            .map(|it| it.position.location.line)
            .collect();
        assert_eq!(lines, [2, 3, 4, 7]);
    }
}
