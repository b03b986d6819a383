use super::*;

const EXPANDS: &str = "constants expand past the limit";

/// Checks the same items and statements in a shader, a compute shader and a material.
fn check_each(items: &str, body: &str) -> [Result<()>; 3] {
    let check = |add: &dyn Fn(&mut Frame)| {
        let mut frame = Frame::new();
        add(&mut frame);
        frame.check()
    };
    let text = |head: &str, tail: &str| format!("{items}\n{head} {{\n{body}\n{tail} }}");
    let pixels = text("@fragment fn main() -> @location(0) vec4f", "return vec4f();");
    let compute = text("@compute @workgroup_size(1) fn main()", "");
    [
        check(&|frame| _ = frame.add(Shader::from_source("s", &pixels))),
        check(&|frame| _ = frame.add(Compute::from_source("s", &compute).buffer("f32", 1))),
        CanvasMaterial::from_source("s", &text("fn shade(mark: Mark) -> vec4f", "return vec4f();")).check(),
    ]
}

#[track_caller]
fn assert_refused(items: &str, body: &str, words: &[&str]) {
    for outcome in check_each(items, body) {
        assert_says(outcome, words);
    }
}

#[track_caller]
fn assert_accepted(items: &str, body: &str) {
    assert_eq!(check_each(items, body), [Ok(()), Ok(()), Ok(())]);
}

#[test]
fn a_huge_zero_value_is_refused_however_its_length_is_written() {
    assert_refused(
        "const a=array<f32,400000000>();",
        "_ = a[3];",
        &["<s>:1:9", "400000001 numbers", EXPANDS],
    );
    for (items, body) in [
        ("", "_ = array<f32, 0x10000000>() + 1.0;"),
        ("", "_ = array<array<vec4<f32>, 4000>, 4000>();"),
        (
            "alias Big = array<f32, N * N>; const N = max(2, SIDES[1]); const SIDES = array(1, 20000);",
            "_ = Big();",
        ),
        ("const n = 2;", "const n = n << 27; _ = array<f32, n>();"),
        ("const n = 1 << 28;", "{ const n = 2; } for (const n = 2; false;) {} _ = array<f32, n>();"),
        ("/* /* */ // */ const a = array<f32, 400000000>();", ""),
        ("// \u{2028} const a = array<f32, 400000000>();", ""),
        ("struct S { @size(u32(array<f32, 400000000>()[0]) + 4) a: f32 }", ""),
    ] {
        assert_refused(items, body, &["<s>:", EXPANDS]);
    }
}

#[test]
fn structs_and_constants_that_double_are_refused() {
    let structs =
        lines(28, |n| format!("struct S{n} {{ a: S{0}, b: S{0} }}", n - 1)) + "struct S0 { a: f32 }";
    assert_refused(&structs, "", &["<s>:13:12", "4096 members"]);
    let nested = "struct Row { cells: array<f32, 16384> } struct Grid { rows: array<Row, 16384> }";
    assert_refused(nested, "_ = Grid();", &["<s>:3:5", EXPANDS]);
    assert_refused(nested, "var big: Grid;", &["<s>:3:", "1 GiB of memory"]);

    let constants =
        format!("const a0 = 1.0;\n{}", lines(28, |n| format!("const a{n} = array(a{0}, a{0});", n - 1)));
    assert_refused(&constants, "", &["<s>:", EXPANDS]);
    assert_refused("", &constants, &["<s>:", EXPANDS]);
}

#[test]
fn a_text_of_too_many_words_is_refused() {
    assert_refused("", &"_ = 1;".repeat(140_000), &["<s>:3:", "524288 words"]);
}

#[test]
fn a_table_counts_at_every_use() {
    let table = format!("const table = array({});", "1.0, ".repeat(2000));
    assert_refused(&table, &lines(1999, |n| format!("_ = table[{n}];")), &[EXPANDS]);
}

#[test]
fn huge_variables_and_values_are_refused_in_every_address_space() {
    for space in ["private", "workgroup"] {
        assert_refused(
            &format!("\nvar<{space}> a: array<f32, 268435456>;"),
            "",
            &["<s>:2:", "1 GiB of memory"],
        );
    }
    assert_refused("", "var a: array<f32, 268435456>;", &["<s>:3:", "1 GiB of memory"]);
    assert_refused("", &lines(1000, |n| format!("var a{n}: array<f32, 4096>;")), &["variables up to here"]);
}

#[test]
fn a_huge_buffer_element_may_be_indexed_but_not_copied() {
    let check = |body: &str| {
        let grid = "const SIDE = 2048; struct Grid { cells: array<u32, SIDE * SIDE> }";
        let text = format!("{grid}\n@compute @workgroup_size(1) fn main() {{ {body} }}");
        let mut frame = Frame::new();
        frame.add(Compute::from_source("s", &text).buffer("Grid", 2));
        frame.check()
    };
    assert_eq!(check("output[0].cells[9] = output[1].cells[9];"), Ok(()));
    assert_says(check("output[0] = output[1];"), &["<s>:2:", "16 MiB of memory"]);
}

#[test]
fn calls_that_double_when_inlined_are_refused() {
    let calls = |depth| {
        let doubling = lines(depth, |n| format!("fn g{n}(x: f32) -> f32 {{ return g{0}(g{0}(x)); }}", n - 1));
        doubling + "fn g0(x: f32) -> f32 { return sin(x); }"
    };
    assert_refused(&calls(40), "_ = g40(1.0);", &["<s>:", "every call inlined"]);
    assert_accepted(&calls(10), "_ = g10(1.0);");
}

#[test]
fn declarations_that_would_overflow_the_compilers_stack_are_refused() {
    let ahead = lines(20_000, |n| format!("const c{n} = c{};", n + 1)) + "const c20001 = 1;";
    assert_refused(&ahead, "", &["512 deep"]);
    let arrays = lines(400, |n| format!("alias T{n} = array<T{}, 1>;", n - 1)) + "alias T0 = f32;";
    assert_refused(&arrays, "", &["nest 255 deep"]);
    assert_refused("", &format!("var a: {}f32;", "array<f32, ".repeat(20_000)), &["nest 255 deep"]);
}

#[test]
fn large_tables_long_chains_of_numbers_and_roomy_variables_are_accepted() {
    let table = format!("const table = array<vec4f, 2000>({});", "vec4f(1, 2, 3, 4), ".repeat(2000));
    assert_accepted(&table, &lines(50, |n| format!("var at{n} = {n}; _ = table[at{n}].x * 2.0;")));
    let squares = lines(200, |n| format!("const v{n} = vec2(dot(v{0}, v{0}), v{0}.y * v{0}.y);", n - 1));
    assert_accepted(&format!("const v0 = vec2(1.0, 0.0);\n{squares}"), "_ = v200;");
    let items = "const SIDE = 64u; struct Tile { heights: array<f32, SIDE * SIDE>, color: vec4f }";
    assert_accepted(items, "const half = SIDE / 2; var tile = Tile(); var row = array<vec2f, half>();");
}

#[test]
fn a_mistake_in_a_length_is_still_the_compilers_to_name() {
    assert_refused("const COUNT = 4;", "var a: array<f32, CUONT>;", &["<s>:3:19", "CUONT"]);
}

#[test]
fn no_jumble_of_tokens_causes_a_panic() {
    let words = "const a b array < > ( ) [ ] { } , ; = . struct alias fn for 3 : @ var /* */ // \n é";
    let (words, mut random) = (Vec::from_iter(words.split(' ')), fastrand::Rng::with_seed(1));
    for _ in 0..3000 {
        let start = ["const a = ", "fn b() { ", "alias b = array<f32, "][random.usize(..3)];
        let jumble: Vec<_> = (0..random.usize(..24)).map(|_| words[random.usize(..words.len())]).collect();
        let text = format!("{start}{}{}", jumble.join(" "), [";", "}", ">;"][random.usize(..3)]);
        assert!(CanvasMaterial::from_source("s", &text).check().is_err(), "{text} has no `shade`");
    }
}
