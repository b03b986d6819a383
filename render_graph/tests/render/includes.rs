//! `#include` in shaders and materials.

use std::fs;

use patchlight_render::*;

use crate::scene::*;

const FRAME: &str = "kind = 'render'\noutput = 'a'\n[nodes.a]\ntype = 'shader'\npath = 'fx/a.wgsl'";

/// A frame whose shader includes `lib/b.wgsl`, which has this text.
fn including(b: &str) -> Result<Frame> {
    let a = "#include \"../lib/b.wgsl\" // colours\n".to_owned() + &wgsl("return color();");
    let c = "#include \"b.wgsl\"\r\n#include \"..\\fx\\a.wgsl\"\r\nconst RED = 0.5;";
    let files = [("frame.toml", FRAME), ("fx/a.wgsl", &a), ("lib/b.wgsl", b), ("lib/c.wgsl", c)];
    Frame::load(&Files::embedded(files.map(|(path, text)| (path, text.to_owned()))), "frame.toml")
}

#[test]
fn each_file_counts_once_even_in_a_cycle() -> Result<()> {
    let mut frame = including(
        "\u{feff}#include \"c.wgsl\"\n#include \"./c.wgsl\"\n// #include \"none\"\n/* #include \"none\" */
        fn color() -> vec4f { return vec4f(RED, frame.size.x / 8.0, 0.0, 1.0); } // no line end",
    )?;
    assert_pixel(&shoot(&mut renderer(2, 2), &mut frame), 0, 0, [0.5, 0.25, 0.0, 1.0]);
    Ok(())
}

#[test]
fn a_mistake_is_at_its_own_file_and_line() {
    let after_c = |text: &str| including(&format!("#include \"c.wgsl\"\n{text}"));
    assert_says(
        after_c("/* é */ fn color() -> vec4f { return nowhere; }"),
        &["lib/b.wgsl:2:38", "`nowhere`"],
    );
    assert_says(after_c("fn color() -> vec4f {\n  return vec3f();\n}"), &["lib/b.wgsl:3:10"]);
    assert_says(after_c("fn colour() -> vec4f { return vec4f(); }"), &["fx/a.wgsl:4:8", "`color`"]);
    assert_says(after_c("fn color() -> vec4f { return vec4f(); }\nconst RED = 1;"), &["lib/", "`RED`"]);
    assert_says(after_c("fn color() -> vec4f {\n  return vec4f();"), &["lib/b.wgsl:2:21", "never closed"]);
    assert_says(after_c("const A = 1; /* open"), &["lib/b.wgsl:2:14", "never closed"]);
    assert_says(after_c("const A = 1"), &["lib/b.wgsl:2:12", "ends"]);
    assert_says(after_c("#include \"cc.wgsl\""), &["lib/b.wgsl:2:11", "c.wgsl`?"]);
    assert_says(after_c("#import c"), &["lib/b.wgsl:2:1", "`#include \"path\"`"]);
    assert_says(after_c("fn f() {\n#include \"c.wgsl\"\n}"), &["lib/b.wgsl:3:1", "between declarations"]);
    assert_says(after_c(&format!("const A = {}1;", "(".repeat(200))), &["lib/b.wgsl:2:138", "127"]);
}

#[test]
fn a_shader_has_a_limit_on_its_files() {
    let chain = |count: usize| {
        let link = |index| (format!("{index}.wgsl"), format!("#include \"{}.wgsl\"", index + 1));
        let last = (format!("{}.wgsl", count - 1), wgsl("return vec4f();"));
        let mut frame = Frame::with_files(&Files::embedded((0..count - 1).map(link).chain([last])));
        frame.add(Shader::new("a", "0.wgsl"));
        frame.check()
    };
    assert_eq!(chain(1024), Ok(()));
    assert_says(chain(1025), &["1023.wgsl:1:11", "1024 files"]);
}

#[test]
fn saving_an_included_file_reloads_a_shader_from_a_file_or_from_code() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let save = |path: &str, text: &str| fs::write(folder.path().join(path), text).unwrap();
    let text = "#include \"red.wgsl\"\n".to_owned() + &wgsl("return vec4f(RED, 0.0, 0.0, 1.0);");
    save("a.wgsl", &text);
    save("frame.toml", &FRAME.replace("fx/", ""));
    for shader in [None, Some(Shader::new("b", "a.wgsl")), Some(Shader::from_source("b", &text))] {
        save("red.wgsl", "const RED = 1.0;");
        let (files, mut renderer) = (Files::folder(folder.path()), renderer(2, 2));
        let mut frame = Frame::load(&files, "frame.toml")?;
        if let Some(shader) = shader {
            frame.add(shader);
            frame.output("b");
        }
        assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [1.0, 0.0, 0.0, 1.0]);
        save("red.wgsl", "const RED = ;");
        assert!(files.stale()[0].ends_with("red.wgsl"));
        assert_says(frame.reload(), &["red.wgsl:1:13"]);
        assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [1.0, 0.0, 0.0, 1.0]);
        save("red.wgsl", "const RED = 0.25;");
        frame.reload()?;
        assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.25, 0.0, 0.0, 1.0]);
        save("a.wgsl", "#include \"../secret.wgsl\"");
        assert_says(frame.reload(), &["a.wgsl:1:11", "folder"]);
        save("a.wgsl", &text);
    }
    Ok(())
}

#[test]
fn a_buffers_element_and_a_materials_helpers_can_be_included() -> Result<()> {
    let files = Files::embedded([
        (
            "spark.wgsl",
            "struct Spark { at: vec2f, age: f32 }\nfn green() -> vec4f { return vec4f(0.0, 1.0, 0.0, 1.0); }",
        ),
        (
            "move.wgsl",
            "#include \"spark.wgsl\"\n@compute @workgroup_size(1) fn main() { output[0].age = 1.0; }",
        ),
        ("green.wgsl", "#include \"spark.wgsl\"\nfn shade(mark: Mark) -> vec4f { return green(); }"),
        ("broken.wgsl", "#include \"worse.wgsl\"\nfn shade(mark: Mark) -> vec4f { return mark.color; }"),
        ("worse.wgsl", "\nstruct Spark { at: nothing }"),
    ]);
    let (mut frame, mut renderer) = (Frame::with_files(&files), renderer(2, 2));
    frame.add(Compute::new("sparks", "move.wgsl").buffer("Spark", 3));
    frame.export("sparks");
    let world = frame.add(Canvas::new("world"));
    frame.output("world");
    frame[world]
        .rect([0.0, 0.0], [2.0, 2.0], Color::WHITE)
        .material(&CanvasMaterial::load(&files, "green.wgsl")?);
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.0, 1.0, 0.0, 1.0]);
    assert_eq!(renderer.read_buffer("sparks")?.len(), 3 * 16);

    assert_says(CanvasMaterial::load(&files, "broken.wgsl")?.check(), &["worse.wgsl:2:20"]);
    let broken = Compute::new("sparks", "broken.wgsl").buffer("Spark", 3);
    assert_says(frame.edit(|frame| frame.replace(broken)), &["worse.wgsl:2:20"]);
    Ok(())
}
