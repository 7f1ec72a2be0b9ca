//! Seeded random input.

use cl_syntax::{Input, MemoryIncludes, Source, collect_includes};
use fastrand::Rng;

use crate::{accept, in_kernel, known, reject, run, unknown};

const WORDS: &str = "( ) ( ) [ ] { } ; ; , . -> * & + - = == ? : ... # ## ^ ++ << ! \n \n \\\n /* */ \" ' é \
    0 1 4294967296 1.5f 'a' \"s\" x n f4 i4 out in s src smp S k helper xy v a len max vload4 as_int \
    read_imagef int float4 void struct union enum typedef const global local constant kernel static \
    sizeof typeof if else for do while switch case default return goto asm __attribute__ aligned \
    _Pragma defined M \n#define \n#if \n#ifdef \n#else \n#endif \n#include \n#line \n#pragma cl_khr_fp64";

const VALID: &str = "#define M ( a , b ) a ## b + # a \n S t = { . a [ 1 ] = 2 , . v = { 1 , 2 , f4 . xy } } ; \
    for ( int i = 0 ; i < n ; i ++ ) { out [ i ] += max ( in [ i ] , s -> v . x ) * ( float ) sizeof ( S ) ; } \
    switch ( n ) { case 1 : f4 = n ? read_imagef ( src , smp , i4 . xy ) : ( float4 ) ( x , 1 , 2 , 3 ) ; }";

/// Whatever the input, there is an answer, and its places lie in the text.
fn survives(text: &str) {
    for input in [known(text), unknown(text)] {
        for error in run(&input).diagnostics {
            let location = &error.position.location;
            assert!(
                location.source.text().get(location.range.clone()).is_some(),
                "{text}"
            );
            assert!(error.to_string().contains(&error.message));
        }
    }
    assert_eq!(
        collect_includes(&unknown(text), &MemoryIncludes::new()),
        MemoryIncludes::new()
    );
}

#[test]
fn damaged_programs_get_an_answer() {
    let (words, mut rng) = (Vec::from_iter(WORDS.split(' ')), Rng::with_seed(1));
    for _ in 0..600 {
        let mut tokens = Vec::from_iter(VALID.split(' '));
        for _ in 0..rng.usize(1..12) {
            let at = rng.usize(..tokens.len());
            let new = (0..rng.usize(..3)).map(|_| words[rng.usize(..words.len())]);
            tokens.splice(at..=at, Vec::from_iter(new));
        }
        survives(&in_kernel(&tokens.join(" ")));
    }
}

#[test]
fn noise_gets_an_answer() {
    let (words, mut rng) = (Vec::from_iter(WORDS.split(' ')), Rng::with_seed(2));
    for _ in 0..300 {
        let soup = Vec::from_iter((0..rng.usize(..40)).map(|_| words[rng.usize(..words.len())]));
        survives(&soup.join(if rng.bool() { " " } else { "" }));
        survives(&cl_syntax::decode(&Vec::from_iter(
            (0..rng.usize(..40)).map(|_| rng.u8(..)),
        )));
    }
}

#[test]
fn line_splices_and_line_ends_change_nothing() {
    let (text, mut rng) = (in_kernel(VALID), Rng::with_seed(3));
    let shape = |input: &Input| {
        let program = accept(input);
        Vec::from_iter(
            program.kernels[0]
                .parameters
                .iter()
                .map(|it| (it.name.clone(), it.never_written)),
        )
    };
    let text = text.replace("M (", "M(");
    for _ in 0..50 {
        let mut changed = String::new();
        for character in text.chars() {
            changed += ["\\\n", "\\\r\n", "??/\n"]
                .get(rng.usize(..30))
                .unwrap_or(&"");
            changed += if character == '\n' && rng.bool() {
                "\r"
            } else {
                ""
            };
            changed.push(character);
        }
        assert_eq!(
            shape(&Input::new([Source::new("spliced.cl", changed)])),
            shape(&known(&text))
        );
    }
}

/// A `long` expression, and its value.
fn arithmetic(rng: &mut Rng, depth: u32) -> (String, i64) {
    if depth == 0 {
        let value = rng.i64(0..1000);
        return (format!("{value}L"), value);
    }
    let ((a, x), (b, y)) = (arithmetic(rng, depth - 1), arithmetic(rng, depth - 1));
    let (op, value) = match rng.u8(..8) {
        0 => ("+", x.wrapping_add(y)),
        1 => ("*", x.wrapping_mul(y)),
        2 if y > 0 => ("/", x / y),
        3 if y > 0 => ("%", x % y),
        4 => ("^", x ^ y),
        5 => ("& ~", x & !y),
        6 => {
            return (
                format!("({a} < {b} ? -{a} : {b})"),
                if x < y { x.wrapping_neg() } else { y },
            );
        }
        _ => ("-", x.wrapping_sub(y)),
    };
    (format!("({a} {op} {b})"), value)
}

#[test]
fn the_preprocessor_and_the_checker_compute_what_rust_does() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..100 {
        let (text, value) = arithmetic(&mut rng, 4);
        accept(&known(&format!(
            "#if {text} != {value}\n#error\n#endif\n_Static_assert({text} == {value}, \"\");"
        )));
        reject(&known(&format!("_Static_assert({text} != {value}, \"\");")));
    }
}
