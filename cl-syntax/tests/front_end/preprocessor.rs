//! Macros, conditionals and directives.

use cl_syntax::{Define, DiagnosticKind};

use crate::{accept, known, reject};

/// The expansion of `text`, read back from the file name that `#line` gives an error.
fn expansion(definitions: &str, text: &str) -> String {
    let quote = "#define QUOTE(...) #__VA_ARGS__\n#define SHOW(...) QUOTE(__VA_ARGS__)";
    reject(&known(&format!(
        "{quote}\n{definitions}\n#line 1 SHOW({text})\n#error"
    )))
    .position
    .location
    .file
}

#[test]
fn macros_expand_as_c99_says() {
    let cases = [
        ("#define A A + B\n#define B A", "A", "A + A"),
        (
            "#define F(x) x * G\n#define G(x) F(x)",
            "F(2)(9)",
            "2 * 9 * G",
        ),
        (
            "#define F(x) [x]\n#define G F",
            "G(1) G F(F(2))",
            "[1] F [[2]]",
        ),
        ("#define F(x) x\n#define A F(A)", "F(A) F(F)(1)", "A F(1)"),
        (
            "#define J(a, b, c) a ## b ## c",
            "J(1,,3) J(,,) J(,x,) J(<,<,=) J(1,e,+)",
            "13 x <<= 1e+",
        ),
        (
            "#define N 4\n#define J(a, b) a##b\n#define K(a, b) J(a, b)",
            "J(v, N) K(v, N)",
            "vN v4",
        ),
        (
            "#define S(x) #x",
            r#"S( a  +/**/"b\n" )"#,
            r#""a + \"b\\n\"""#,
        ),
        (
            "#define P(f, ...) p(f, ## __VA_ARGS__)",
            "P(a) P(a, b, c)",
            "p(a) p(a, b, c)",
        ),
        (
            "#define V(first, rest...) rest first",
            "V((a, b), c, d)",
            "c, d (a, b)",
        ),
        (
            "#define P(...) p(0 __VA_OPT__(, (__VA_ARGS__)))",
            "P() P(a)",
            "p(0) p(0, (a))",
        ),
        ("#define E()\n#define O (x)", "E()O", "(x)"),
        ("#define LO\\\nNG 1 \\  \r\n 2", "LONG", "1 2"),
        (
            "#define A 1\n#pragma push_macro(\"A\")\n#undef A\n#pragma pop_macro(\"A\")",
            "A",
            "1",
        ),
        (
            "#line 7",
            "__LINE__ __FILE__ __COUNTER__ __COUNTER__",
            "7 \"test.cl\" 0 1",
        ),
        (
            "",
            "FLT_MAX M_PI_F CLK_FILTER_LINEAR",
            "FLT_MAX M_PI_F CLK_FILTER_LINEAR",
        ),
    ];
    for (definitions, text, expected) in cases {
        assert_eq!(expansion(definitions, text), expected, "{definitions}");
    }
}

#[test]
fn conditions_have_the_values_of_c() {
    let truths = [
        "1 + 2 * 3 == 7 && (1 ? 2 : 3) == 2 && -1 < 0 && -1 > 0u && 1 << 40 > 0xFFFFFFFF",
        "!UNDEFINED && !defined UNDEFINED && defined(ONE) && ONE && IS_SET",
        "1 || 1 / 0",
        "'a' == 97 && true && !false",
        "defined M_PI_F && defined(FLT_MAX) && INT_MAX > 65536 && !defined(HALF_MAX)",
        "__OPENCL_C_VERSION__ == CL_VERSION_1_2 && cl_khr_fp64 && !__has_include(\"none.h\")",
    ];
    for truth in truths {
        let start = "#define ONE 1\n#define IS_SET defined(ONE)";
        accept(&known(&format!(
            "{start}\n#if 0\n#elif {truth}\n#else\n#error\n#endif"
        )));
    }
}

#[test]
fn skipped_lines_may_hold_anything() {
    accept(&known(
        "#if 0\nit's @ \"open\n#bogus\n#if 1 +\n#else\n#endif\n#elif 1\n#elif 1 / 0\n#endif\n#",
    ));
}

#[test]
fn defines_come_first_and_may_take_parameters() {
    let mut input = known("#if !(FLAG == 1 && TWICE(N) == 6)\n#error\n#endif");
    input.defines = vec![
        Define::flag("FLAG"),
        Define::new("N", "3"),
        Define::new("TWICE(x)", "2 *\nx"),
    ];
    accept(&input);
}

#[test]
fn malformed_directives_are_errors() {
    let texts = [
        "#if 1",
        "#endif",
        "#if 1\n#else\n#else\n#endif",
        "#if 1 +\n#endif",
        "#if 1 / 0\n#endif",
        "#if 1.5\n#endif",
        "#defien X",
        "#define",
        "#define F(a, a)",
        "#define F(a) #b",
        "#define F(a) a ##",
        "#define F(a) a\nint f(void) { return F(1, 2); }",
        "#define F(a) a\nF(1",
        "#define J(a, b) a##b\nint f(void) { return J(+, -) 1; }",
        "#include",
        "#line x",
    ];
    for text in texts {
        assert_eq!(
            reject(&known(text)).kind,
            DiagnosticKind::Preprocessor,
            "{text}"
        );
    }
}
