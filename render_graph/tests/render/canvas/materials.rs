use super::*;

const PAINT: &str = "
fn shade(mark: Mark) -> vec4f {
    let extra = textureSample(extra, linear_sampler, mark.uv);
    return vec4f(params.amount * picture_at(mark.uv.yx).rgb + params.lift * extra.rgb, 1.0);
}

fn shade_glow(mark: Mark) -> vec4f {
    return vec4f(mark.world / 8.0, 0.0, 1.0);
}";

#[test]
fn a_material_has_its_own_values_for_each_sprite_and_writes_further_targets() {
    let material =
        CanvasMaterial::from_source("paint", PAINT).param("amount", 0.5).param("lift", [0.25, 0.0, 0.0]);
    let mut material = material.texture("extra", &flat(1, [255; 4]));
    let mut scene = Scene::new(Canvas::new("world").target("glow", TargetFormat::Rgba16Float), 6, 2);
    scene.canvas().sprite(&quarters(), [1.0, 1.0]).material(&material);
    material.set("amount", 1.0).unwrap();
    material.set_texture("extra", &flat(1, [0; 4])).unwrap();
    scene.canvas().sprite(&quarters(), [3.0, 1.0]).material(&material);
    scene.canvas().sprite(&quarters(), [5.0, 1.0]);
    let mut again = scene.frame.clone();
    let picture = scene.shoot();
    for (x, want) in [(1, [0.25, 0.0, 0.5, 1.0]), (3, BLUE), (5, GREEN)] {
        assert_pixel(&picture, x, 0, want);
    }
    again.output("world.glow");
    let glow = shoot(&mut scene.renderer, &mut again);
    assert_pixel(&glow, 3, 1, [3.5 / 8.0, 1.5 / 8.0, 0.0, 1.0]);
    assert_pixel(&glow, 5, 1, [0.0, 0.0, 0.0, 1.0]);
    assert_says(material.set("amuont", 1.0), &["paint", "`amount`"]);
    assert_says(material.set("amount", [1.0, 1.0]), &["`f32`"]);
}

#[test]
fn a_mistake_in_a_material_is_reported_at_its_line() {
    let material = |body: &str| {
        CanvasMaterial::from_source("bad", &format!("fn shade(mark: Mark) -> vec4f {{\n\n{body}"))
    };
    assert_says(material("return mark.colour; }").check(), &["<bad>:3", "colour"]);
    assert_says(material("return mark.uv; }").check(), &["<bad>:3"]);
    assert_says(material("return mark.color;").check(), &["<bad>:3"]);
    assert_says(
        material("return mark.color; } @group(2) @binding(5) var own: sampler;").check(),
        &["<bad>:3", "binding"],
    );
    assert_says(material("return mark.color; }").param("a b", 1.0).check(), &["`a b`"]);
    assert_says(
        CanvasMaterial::from_source("bad", "fn shade() {}").check(),
        &["fn shade(mark: Mark) -> vec4f"],
    );

    let mut scene = Scene::new(Canvas::new("world"), 1, 1);
    scene.canvas().circle([0.0, 0.0], 1.0, Color::WHITE).material(&material("return nothing; }"));
    assert_says(scene.renderer.draw(&mut scene.frame, 0.0), &["<bad>:3", "nothing"]);
}
