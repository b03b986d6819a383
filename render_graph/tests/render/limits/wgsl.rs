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

/// Functions `f0` to `f{levels}` on `ty`. `f0` has the `body`, and each of the others returns `twice`, in which `F` is
/// the function before it.
fn doubled(ty: &str, body: &str, twice: &str, levels: usize) -> String {
    let level =
        |n| format!("fn f{n}(x: {ty}) -> {ty} {{ return {}; }}", twice.replace('F', &format!("f{}", n - 1)));
    format!("fn f0(x: {ty}) -> {ty} {{ {body} }}\n{}", lines(levels, level))
}

#[test]
fn arithmetic_is_weighed_by_its_width_and_its_cost() {
    let side_by_side = |ty, body, levels| doubled(ty, body, "F(x) + F(x + x)", levels);
    assert_accepted(&side_by_side("f32", "return x * x;", 12), "");
    assert_accepted(&side_by_side("f32", "return sin(x);", 10), "");
    assert_accepted(&side_by_side("i32", "return x / 9;", 12), "");
    for (ty, body, levels) in [
        ("f32", "return sin(x);", 12),
        ("vec4f", "return sin(x);", 10),
        ("vec4f", "return atan(asin(x));", 9),
        ("mat4x4f", "return x * x;", 10),
        ("i32", "return 9 / x;", 12),
        ("f32", "var y = x; for (var i = 0; i < 16; i++) { y = sin(y); } return y;", 8),
        ("u32", "var a: array<u32, 4>; a[x] = x; return a[x + 1];", 11),
    ] {
        assert_refused(&side_by_side(ty, body, levels), "", &["<s>:", "limit of 100000 additions"]);
    }
}

#[test]
fn a_chain_of_results_is_bounded_through_calls_variables_and_pointers() {
    // Each is 16 steps, and is done 1,024 times.
    let steps = |start: &str| format!("{}{start}{}", "(".repeat(8), " * 0.9 + 0.3)".repeat(8));
    let helpers =
        format!("var<private> state: f32; fn advance(p: ptr<function, f32>) {{ *p = {}; }}\n", steps("*p"));
    for (body, twice) in [
        (format!("return {};", steps("x")), "F(F(x))"),
        (format!("var y = vec2(x); y.x = {}; return y.x;", steps("y.y")), "F(F(x))"),
        ("var y = x; advance(&y); return y;".into(), "F(F(x))"),
        (format!("state = {}; return x;", steps("state")), "F(x) + F(x)"),
    ] {
        let items = helpers.clone() + &doubled("f32", &body, twice, 10);
        assert_refused(&items, "", &["<s>:", "limit of 8192 steps"]);
    }
    assert_accepted(&doubled("f32", &format!("return {};", steps("x")), "F(x) + F(x + x)", 10), "");
}

#[test]
fn early_returns_are_a_chain() {
    let ladder = |count| {
        let steps = lines(count, |n| format!("if x < {n} {{ return {n}; }}"));
        format!("fn step_of(x: f32) -> u32 {{ {steps} return 0; }}")
    };
    assert_accepted(&ladder(2000), "");
    assert_refused(&ladder(4000), "", &["<s>:2049:", "limit of 8192 steps"]);
}

#[test]
fn the_longest_chain_that_passes_is_drawn_on_a_small_stack() {
    for body in ["return (x * x + 0.1) * x + 0.1;", "return atan(x);"] {
        let frame = |levels| {
            let main = wgsl(&format!("return vec4f(0.0, 0.0, f{levels}(pixel.uv.x), 1.0);"));
            let mut frame = Frame::new();
            frame.add(Shader::from_source("s", &(doubled("f32", body, "F(F(x))", levels) + &main)));
            frame
        };
        let levels = (1..).take_while(|&levels| frame(levels).check().is_ok()).last().unwrap();
        assert!(levels >= 8, "{levels}");
        renderer(2, 2).draw(&mut frame(levels), 0.0).unwrap();
    }
}

/// A terrain of warped Perlin noise, with `hash` for its permutation. `normal` takes 96 noises, and `height` 16.
fn terrain(hash: &str) -> String {
    let corner = |n: usize| {
        let (x, y, z) = (n & 1, n >> 1 & 1, n >> 2);
        format!("let c{n} = slope(HASH(a{x}{y} + {z}), f - vec3f({x}, {y}, {z}));")
    };
    let column = |n: usize| format!("let a{0}{1} = HASH(a{0} + {1}) + i.z;", n & 1, n >> 1 & 1);
    let text = format!(
        "fn slope(h: u32, p: vec3f) -> f32 {{
            return dot(p, vec3f(f32(h & 1), f32((h >> 1) & 1), f32((h >> 2) & 1)) * 2.0 - 1.0);
        }}
        fn noise(p: vec3f) -> f32 {{
            let i = vec3u(vec3i(floor(p)) & vec3i(255)); let f = fract(p); let u = f * f * (3.0 - 2.0 * f);
            let a0 = HASH(i.x) + i.y; let a1 = HASH(i.x + 1) + i.y;
            {}{}
            let near = mix(mix(c0, c1, u.x), mix(c2, c3, u.x), u.y);
            return mix(near, mix(mix(c4, c5, u.x), mix(c6, c7, u.x), u.y), u.z);
        }}
        fn fbm(p: vec3f) -> f32 {{ return noise(p) + noise(p * 2) / 2 + noise(p * 4) / 4 + noise(p * 8) / 8; }}
        fn height(p: vec3f) -> f32 {{ return p.y + fbm(p + vec3f(fbm(p), fbm(p + 5.2), fbm(p + 1.7))); }}
        fn along(p: vec3f, step: vec3f) -> f32 {{ return height(p + step) - height(p - step); }}
        fn normal(p: vec3f) -> vec3f {{
            let e = vec2f(0.01, 0.0);
            return normalize(vec3f(along(p, e.xyy), along(p, e.yxy), along(p, e.yyx)));
        }}",
        lines(4, |n| column(n - 1)),
        lines(8, |n| corner(n - 1)),
    );
    text.replace("HASH", "permute") + &format!("fn permute(i: u32) -> u32 {{ return {hash}; }}")
}

#[test]
fn a_raymarcher_over_warped_noise_is_accepted() {
    let march = "var t = 0.0; for (var i = 0; i < 8; i++) { t += height(vec3f(t)); } _ = normal(vec3f(t));";
    let table = format!("const P = array<u32, 512>({});", lines(512, |n| format!("{},", n * 37 % 256)));
    assert_accepted(&(terrain("P[i]") + &table), march);
    assert_accepted(&terrain("(i * 37) & 255"), &format!("{{ {march} }} {{ {march} }}"));
}

#[test]
fn a_table_of_more_than_2047_numbers_is_written_in_rows() {
    let numbers = |count| format!("array({})", "0.5, ".repeat(count));
    assert_accepted(&format!("const table = {};", numbers(2047)), "var at = 1; _ = table[at];");
    assert_refused(&format!("const table = {};", numbers(2048)), "", &["<s>:1:", "2047 elements"]);
    let rows = format!("const table = array({});", lines(64, |_| numbers(64) + ","));
    assert_accepted(&rows, "var at = 1; _ = table[at / 64][at % 64];");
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
