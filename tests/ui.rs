//! Each file in `ui/` shows one mistake, and the error that it gives.

#[test]
fn mistakes_do_not_compile() {
    trybuild::TestCases::new().compile_fail("ui/*.rs");
}
