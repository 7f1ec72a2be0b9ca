//! What an error says, and where it points.

use cl_syntax::{Input, MemoryIncludes, Source, analyze};

use crate::{in_kernel, known, reject};

#[test]
fn an_error_shows_its_place_excerpt_and_help() {
    let error = reject(&known("void f(float width) {\n\tfloat é = widht * 2;\n}"));
    let expected = "test.cl:2:12: unknown name `widht`\n\
                    2 |     float é = widht * 2;\n  \
                      |               ^^^^^\n\
                    help: did you mean `width`?";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn suggestions_come_from_every_sort_of_name() {
    let cases = [
        ("n = get_gloabl_id(0);", "get_global_id"),
        ("barrier(CLK_LOCAL_MEM_FENSE);", "CLK_LOCAL_MEM_FENCE"),
        ("flaot4 v;", "float4"),
        ("x = helpr(in);", "helper"),
        ("x = sqrtf(x);", "sqrt"),
        ("u32 v;", "uint"),
        ("retrun x;", "return"),
        ("#define RADIUS 2\nn = RADIOUS;", "RADIUS"),
        ("f4 = i4;", "convert_float4(..)"),
    ];
    for (statements, meant) in cases {
        let help = reject(&known(&in_kernel(statements)))
            .help
            .unwrap_or_default();
        assert!(help.contains(&format!("`{meant}`")), "{statements}: {help}");
    }
}

#[test]
fn an_error_in_a_macros_body_points_at_the_call() {
    let text = "#define INNER(a) (a + missing)\n#define OUTER(a) INNER(a)\nint f(void) { return OUTER(1); }";
    let position = reject(&known(text)).position;
    assert_eq!(&text[position.location.range], "OUTER(1)");
    let chain = position
        .expansions
        .iter()
        .map(|it| (&*it.name, &text[it.location.range.clone()]));
    assert_eq!(
        Vec::from_iter(chain),
        [("OUTER", "INNER(a)"), ("INNER", "missing")]
    );
}

#[test]
fn an_error_in_a_macros_argument_points_at_the_argument_once() {
    let text = "#define TWICE(a) ((a) + (a))\nint f(int x) { return TWICE(x.y); }";
    assert_eq!(&text[reject(&known(text)).position.location.range], "y");
}

#[test]
fn an_error_in_a_header_names_the_way_there() {
    let mut includes = MemoryIncludes::new();
    includes.add_header(Source::new("lib/a.h", "\n#include \"b.h\""));
    includes.add_header(Source::new("lib/b.h", "\n\nconstant int x = y;"));
    let errors = analyze(&known("#include <lib/a.h>"), &includes).diagnostics;
    let position = &errors[0].position;
    assert_eq!(
        (position.location.to_string(), position.location.root),
        ("lib/b.h:3:18".into(), None)
    );
    let chain = position
        .included_from
        .iter()
        .map(|it| (it.to_string(), it.root));
    assert_eq!(
        Vec::from_iter(chain),
        [
            ("lib/a.h:2:10".into(), None),
            ("test.cl:1:10".into(), Some(0))
        ]
    );
}

#[test]
fn each_root_keeps_its_own_offsets_and_line_directives() {
    let body = "#line 40 \"src/lib.rs\"\n\n  p[0] = oo\\\nps;";
    let roots = [
        ("head", "kernel void k(global int* p) {"),
        ("body", body),
        ("tail", "}"),
    ];
    let location = reject(&Input::new(
        roots.map(|(name, text)| Source::new(name, text)),
    ))
    .position
    .location;
    assert_eq!((location.root, location.source.name()), (Some(1), "body"));
    assert_eq!(location.to_string(), "src/lib.rs:41:10");
    assert_eq!(&body[location.range], "oo\\\nps");
}
