//! Long input passes, and input past a limit is an error, all from a small stack.

use cl_syntax::{Analysis, DiagnosticKind, MemoryIncludes, Source, analyze, limits};

use crate::unknown;

fn on_small_stack(text: String) -> Analysis {
    let work = move || {
        let mut includes = MemoryIncludes::new();
        includes.add_header(Source::new("self.h", "#include \"self.h\""));
        let analysis = analyze(&unknown(&text), &includes);
        assert_eq!(analysis.clone(), analysis);
        analysis
    };
    std::thread::Builder::new()
        .stack_size(1 << 20)
        .spawn(work)
        .unwrap()
        .join()
        .unwrap()
}

fn kernel(statements: String) -> String {
    format!("kernel void k(global int* p, int x) {{ {statements} }}")
}

fn nest(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), middle.to_owned(), close.repeat(depth)].concat()
}

/// Makes a program of a given depth.
type Shape = fn(usize) -> String;

/// Each with the limit on its depth.
fn shapes() -> Vec<(usize, Shape)> {
    use limits::{CHAIN, EXPRESSION_DEPTH, NESTING};
    fn typedefs(depth: usize, link: fn(usize) -> String) -> String {
        format!(
            "typedef int T0; {} kernel void k(global T{depth}* p) {{}}",
            String::from_iter((0..depth).map(link))
        )
    }
    vec![
        (NESTING, |n| kernel(nest("(", "x", ")", n) + ";")),
        (NESTING, |n| kernel(nest("{", "", "}", n))),
        (NESTING, |n| kernel(nest("- ", "x;", "", n))),
        (NESTING, |n| kernel(nest("(int)", "x;", "", n))),
        (NESTING, |n| kernel(nest("p[", "0", "]", n) + ";")),
        (NESTING, |n| kernel(nest("abs(", "x", ")", n) + ";")),
        (NESTING, |n| kernel(nest("if (x) ", ";", "", n))),
        (NESTING / 2, |n| kernel(nest("({", "x;", "});", n))),
        (NESTING, |n| {
            kernel(format!("int y = {};", nest("{", "1", "}", n)))
        }),
        (NESTING, |n| {
            kernel(format!("int {};", nest("(", "y", ")", n)))
        }),
        (NESTING, |n| kernel(format!("int {}y;", "*".repeat(n)))),
        (NESTING, |n| kernel(nest("struct {", "int y;", "} z;", n))),
        (NESTING, |n| {
            typedefs(n, |i| format!("typedef T{i} T{}[1];", i + 1))
        }),
        (NESTING, |n| {
            typedefs(n, |i| format!("typedef struct {{ T{i} a; }} T{};", i + 1))
        }),
        (NESTING, |n| {
            format!("#define F(a) a\n{}", nest("F(", "", ")", n))
        }),
        (NESTING / 3, |n| {
            kernel(format!(
                "const long y = {};",
                nest("(long)&((int*)0)[", "x", "]", n)
            ))
        }),
        (CHAIN, |n| format!("#if {}\n#endif", nest("(", "1", ")", n))),
        (CHAIN, |n| kernel("if (x) p[0] = 1; else ".repeat(n) + ";")),
        (CHAIN, |n| kernel("x ? 1 : ".repeat(n) + "0;")),
        (CHAIN, |n| kernel("x = ".repeat(n) + "0;")),
        (EXPRESSION_DEPTH, |n| {
            kernel(format!("p[0] = {}1;", "x + ".repeat(n)))
        }),
        (EXPRESSION_DEPTH, |n| {
            format!("constant int c = {}1;", "1 + ".repeat(n))
        }),
    ]
}

#[test]
fn input_just_within_a_limit_is_accepted() {
    for (limit, shape) in shapes() {
        let errors = on_small_stack(shape(limit - 5)).diagnostics;
        assert!(errors.is_empty(), "{}: {}", shape(2), errors[0]);
    }
}

#[test]
fn input_past_a_limit_is_one_error() {
    for (limit, shape) in shapes() {
        let kinds = on_small_stack(shape(limit * 2))
            .diagnostics
            .into_iter()
            .map(|it| it.kind);
        assert_eq!(
            Vec::from_iter(kinds),
            [DiagnosticKind::Limit],
            "{}",
            shape(2)
        );
    }
}

#[test]
fn input_that_grows_without_end_is_one_error() {
    let texts = [
        "#include \"self.h\"".to_owned(),
        format!("#define D(a) a a a a a a a a\n{}", nest("D(", ";", ")", 30)),
        format!(
            "#define J(a) a##a\n#define D(a) J(a)\n{}",
            nest("D(", "x", ")", 60)
        ),
        kernel(nest("({ int a[] = {[0 ... 99] = ", "1", "}; 1; })", 20) + ";"),
        "constant int a[] = {[0 ... 1000000000] = 1};".to_owned(),
    ];
    for text in texts {
        let kinds = on_small_stack(text.clone())
            .diagnostics
            .into_iter()
            .map(|it| it.kind);
        assert_eq!(Vec::from_iter(kinds), [DiagnosticKind::Limit], "{text}");
    }
}

#[test]
fn the_number_of_errors_is_bounded() {
    let errors = on_small_stack(kernel("x.y;".repeat(1000))).diagnostics;
    assert_eq!(errors.len(), limits::DIAGNOSTICS);
}
