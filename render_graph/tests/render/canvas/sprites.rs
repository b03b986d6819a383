use super::*;

#[test]
fn a_sprite_turns_around_its_origin_whatever_the_order_of_its_options() {
    let texture = quarters().pixelated();
    let one =
        paint(8, |it| _ = it.sprite(&texture, [4.0, 4.0]).origin([0.0, 0.0]).rotation(FRAC_PI_2).scale(2.0));
    let other =
        paint(8, |it| _ = it.sprite(&texture, [4.0, 4.0]).scale(2.0).rotation(FRAC_PI_2).origin([0.0, 0.0]));
    assert_eq!(one.rgba(), other.rgba());
    for (x, y, want) in [(3, 4, RED), (3, 7, GREEN), (0, 4, BLUE), (4, 4, NOTHING)] {
        assert_pixel(&one, x, y, want);
    }
}

#[test]
fn flips_mirror_the_picture_in_place() {
    let picture = paint(4, |canvas| {
        canvas.sprite(&quarters(), [0.0, 0.0]).origin([0.0, 0.0]).flip_x(true);
        canvas.sprite(&quarters(), [3.0, 3.0]).flip_y(true);
    });
    for (x, y, want) in [(0, 0, GREEN), (1, 0, RED), (2, 2, BLUE), (2, 3, RED)] {
        assert_pixel(&picture, x, y, want);
    }
}

#[test]
fn depth_order_is_a_stable_sort_over_every_kind_of_picture() {
    let (mut random, mut renderer) = (fastrand::Rng::with_seed(4), renderer(16, 1));
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
    let textures = [0, 1, 2, 3].map(|index| flat(if index < 2 { 1 } else { 300 }, colors[index]));
    for _ in 0..20 {
        let mut model = [(f32::MIN, 0); 16];
        let picture = paint_with(&mut renderer, Canvas::new("world"), |canvas| {
            for step in 0..64 {
                let (x, which) = (if step < 16 { step } else { random.usize(..16) }, random.usize(..4));
                let sprite = canvas.sprite(&textures[which], [x as f32 + 0.5, 0.5]).size([1.0, 1.0]);
                let depth = [None, None, Some(-1.0), Some(-0.0), Some(2.0)][random.usize(..5)];
                depth.map(|depth| sprite.depth(depth));
                if depth.unwrap_or(0.0) >= model[x].0 {
                    model[x] = (depth.unwrap_or(0.0), which);
                }
            }
        });
        assert_eq!(picture.rgba(), model.map(|(_, which)| colors[which]).as_flattened());
    }
}

#[test]
fn each_blend_follows_its_formula() {
    let (under, over) = (Color::linear(0.5, 0.25, 0.0), Color::linear(0.2, 1.0, 0.6).opacity(0.5));
    type Formula = fn(f32, f32) -> f32;
    let cases: [(Blend, Formula); 4] = [
        (Blend::Multiply, |under, over| under * over + 0.5 * under),
        (Blend::Normal, |under, over| over + 0.5 * under),
        (Blend::Screen, |under, over| over + under - over * under),
        (Blend::Add, |under, over| over + under),
    ];
    let picture = paint_with(&mut renderer(4, 1), Canvas::new("world").clear(under), |canvas| {
        for (x, (blend, _)) in cases.iter().enumerate() {
            canvas.rect([x as f32, 0.0], [1.0, 1.0], over).blend(Blend::Screen).blend(*blend);
        }
    });
    for (x, (_, formula)) in (0..).zip(cases) {
        let [red, green, blue] = [0, 1, 2].map(|part| formula(under.to_array()[part], over.to_array()[part]));
        assert_pixel(&picture, x, 0, [red, green, blue, 1.0]);
    }
}

#[test]
fn a_nine_slice_stretches_only_its_middle() {
    let pixel = |x: usize, y: usize| [50 * x as u8, 50 * y as u8, 0, 255];
    let pixels: Vec<u8> = (0..16).flat_map(|at| pixel(at % 4, at / 4)).collect();
    let texture = Texture::from_pixels(4, 4, &pixels).unwrap();
    let picture =
        paint(9, |it| _ = it.sprite(&texture, [4.5, 4.5]).size([9.0, 9.0]).nine_slice([2.0, 1.0, 1.0, 2.0]));
    let (columns, rows) = ([0, 1, 2, 2, 2, 2, 2, 2, 3], [0, 1, 1, 1, 1, 1, 1, 2, 3]);
    let want: Vec<u8> = (0..81).flat_map(|at| pixel(columns[at % 9], rows[at / 9])).collect();
    assert_eq!(picture.rgba(), want);
}

#[test]
fn hundreds_of_small_textures_are_one_draw_and_do_not_bleed_as_the_atlas_grows() {
    let color = |index: u32| [(index * 37) as u8, (index / 2) as u8, 255 * (index % 2) as u8, 255];
    let textures: Vec<_> =
        (0..400).map(|index| flat(if index % 8 == 0 { 200 } else { 2 }, color(index))).collect();
    let (mut scene, mut frames) = (Scene::new(Canvas::new("world"), 160, 160), 0);
    for count in [5, 400] {
        for (index, texture) in textures[..count].iter().enumerate() {
            let corner = [8.0 * (index % 20) as f32, 8.0 * (index / 20) as f32];
            scene.canvas().sprite(texture, corner).origin([0.0, 0.0]).size([8.0, 8.0]);
        }
        frames += 1;
        assert_eq!(scene.draw().draws, frames);
    }
    let want: Vec<u8> = (0..160 * 160).flat_map(|at| color(at % 160 / 8 + at / 160 / 8 * 20)).collect();
    assert_eq!(scene.renderer.screenshot().unwrap().rgba(), want);
}

#[test]
fn dropped_textures_give_their_room_in_the_atlas_to_new_ones() {
    let mut scene = Scene::new(Canvas::new("world"), 2, 2);
    let mut counts = (0..60).map(|shade| {
        scene.canvas().sprite(&flat(256, [shade, 0, 0, 255]), [1.0, 1.0]);
        scene.draw().textures
    });
    let first = counts.next();
    assert_eq!(counts.last(), first);
    assert_eq!(scene.renderer.screenshot().unwrap().pixel(0, 0), Some([59, 0, 0, 255]));
}

#[test]
fn a_texture_above_the_limit_is_refused_and_the_next_frame_is_drawn() {
    let mut scene = Scene::new(Canvas::new("world"), 2, 2);
    let side = raw::device(&scene.renderer).limits().max_texture_dimension_2d + 1;
    let long = Texture::from_pixels(side, 1, &vec![255; 4 * side as usize]).unwrap();
    scene.canvas().sprite(&long, [0.0, 0.0]);
    assert_says(scene.renderer.draw(&mut scene.frame, 0.0), &["texture", &format!("{side}x1"), "allows"]);
    scene.canvas().sprite(&quarters(), [1.0, 1.0]);
    assert_pixel(&scene.shoot(), 0, 0, RED);
}

#[test]
fn mipmaps_average_premultiplied_light_even_on_odd_sides() {
    // One column in three is white, one is black, and one is a green that must not show.
    let row = [[255; 4], [0, 0, 0, 255], [0, 255, 0, 0]].repeat(15).repeat(45);
    let texture = Texture::from_pixels(45, 45, row.as_flattened()).unwrap().mipmapped();
    let picture = paint(1, |it| _ = it.sprite(&texture, [0.5, 0.5]).size([1.0, 1.0]));
    assert_pixel(&picture, 0, 0, [1.0 / 3.0, 1.0 / 3.0, 1.0 / 3.0, 2.0 / 3.0]);
}

#[test]
fn new_pixels_show_without_new_gpu_objects_and_leave_clones_alone() {
    for side in [2, 300] {
        let (mut scene, mut texture) = (Scene::new(Canvas::new("world"), 2, 1), flat(side, [0, 0, 255, 255]));
        let (before, mut counts) = (texture.clone(), Vec::new());
        for shade in 1..6 {
            texture.set_pixels(&[shade, 0, 0, 255].repeat((side * side) as usize)).unwrap();
            scene.canvas().sprite(&texture, [0.5, 0.5]).size([1.0, 1.0]);
            scene.canvas().sprite(&before, [1.5, 0.5]).size([1.0, 1.0]);
            let objects = |stats: Stats| stats.textures + stats.buffers + stats.bind_groups;
            let earlier = objects(scene.renderer.stats());
            counts.push(objects(scene.draw()) - earlier);
            assert_eq!(scene.renderer.screenshot().unwrap().rgba(), [shade, 0, 0, 255, 0, 0, 255, 255]);
        }
        assert_eq!(counts[1..], [0; 4]);
        assert_says(texture.set_pixels(&[0; 3]), &["bytes"]);
    }
}

#[test]
fn a_target_is_drawn_as_a_sprite_and_followed_as_it_changes() {
    let mut scene = Scene::new(Canvas::new("world").reads("map"), 4, 4);
    let map = scene.frame.add(Canvas::new("map").size(2, 1));
    for (color, want) in [(Color::hex(0xff0000), RED), (Color::hex(0x00ff00), GREEN)] {
        scene.frame[map].rect([1.0, 0.0], [1.0, 1.0], color);
        scene.canvas().sprite_of("map", [2.0, 2.0], [2.0, 2.0]).flip_x(true);
        let picture = scene.shoot();
        assert_pixel(&picture, 1, 2, want);
        assert_eq!(area(&picture), 2.0);
    }
    scene.canvas().sprite_of("mpa", [2.0, 2.0], [2.0, 2.0]);
    assert_says(scene.renderer.draw(&mut scene.frame, 0.0), &["`world`", "`mpa`", "`map`"]);
}

#[test]
fn normals_go_to_their_target_turned_and_flipped_with_the_sprite() {
    for side in [2, 300] {
        let mut scene = Scene::new(Canvas::new("world").target("normal", TargetFormat::Rgba8Unorm), 5, 1);
        scene.frame.output("world.normal");
        // It leans right by 0.6 and up by 0.48.
        let (white, map) = (flat(2, [255; 4]), flat(side, [204, 189, 209, 255]));
        for (x, turn, flip) in [(0.5, 0.0, false), (1.5, FRAC_PI_2, false), (2.5, 0.0, true)] {
            scene
                .canvas()
                .sprite(&white, [x, 0.5])
                .size([1.0, 1.0])
                .normals(&map)
                .rotation(turn)
                .flip_x(flip);
        }
        scene.canvas().rect([3.0, 0.0], [1.0, 1.0], Color::BLACK);
        scene.canvas().rect([0.0, 0.0], [5.0, 1.0], Color::WHITE).blend(Blend::Add);
        let picture = scene.shoot();
        for (x, normal) in
            (0..).zip([[0.6, -0.48, 0.64], [0.48, 0.6, 0.64], [-0.6, -0.48, 0.64], [0.0, 0.0, 1.0]])
        {
            let [red, green, blue] = normal.map(|part| 0.5 + 0.5 * part);
            assert_pixel(&picture, x, 0, [red, green, blue, 1.0]);
        }
        assert_pixel(&picture, 4, 0, NOTHING);
    }
}

#[test]
fn a_canvas_is_drawn_again_exactly_when_anything_on_it_differs() {
    let mut scene = Scene::new(Canvas::new("world"), 32, 32);
    let (textures, glow) =
        ([quarters(), quarters()], "fn shade(mark: Mark) -> vec4f { return vec4f(params.glow); }");
    let mut material = CanvasMaterial::from_source("glow", glow).param("glow", 0.0);
    for changes in 0..9 {
        let differs = |which: usize| usize::from(changes > which);
        let number = |which: usize| 1.0 + differs(which) as f32;
        let passes = [(); 2].map(|()| {
            let (before, canvas) = (scene.renderer.stats().passes, scene.canvas());
            material.set("glow", number(0)).unwrap();
            canvas.sprite(&textures[differs(1)], [number(2), 0.0]).material(&material);
            canvas.clipped([0.0, 0.0], [number(3), 9.0], |it| {
                _ = it.text(["a", "b"][differs(4)], [0.0; 2], 9.0, Color::WHITE)
            });
            canvas.polyline([[0.0, 0.0], [number(5), 5.0]], 1.0, Color::WHITE);
            canvas.set_camera(Camera2d::new([number(6), 0.0], [32.0, 32.0]));
            canvas.set_clear(Color::WHITE.brightness(number(7)));
            scene.draw().passes - before
        });
        assert_eq!(passes, [1, 0], "after {changes} changes");
    }
}

#[test]
fn stamps_look_as_the_same_sprites_and_rectangles_do() {
    let (texture, tint, vec2) = (quarters().pixelated(), Color::hex(0xffcc88), glam::vec2);
    let stamped = paint(16, |canvas| {
        let turned = Stamp::new(vec2(4.0, 4.0), vec2(-4.0, 6.0), FRAC_PI_2, tint);
        let part = Stamp::new(vec2(12.0, 4.0), vec2(4.0, -4.0), 0.0, Color::WHITE);
        canvas.stamps(Some(&texture), &[turned, part.region(vec2(1.0, 0.0), vec2(1.0, 2.0))]);
        canvas.stamps(None, &[Stamp::new(vec2(8.0, 12.0), vec2(6.0, 2.0), 0.0, tint)]);
    });
    let drawn = paint(16, |canvas| {
        canvas.sprite(&texture, [4.0, 4.0]).size([4.0, 6.0]).flip_x(true).rotation(FRAC_PI_2).tint(tint);
        canvas.sprite(&texture, [12.0, 4.0]).region([1.0, 0.0], [1.0, 2.0]).size([4.0, 4.0]).flip_y(true);
        canvas.rect([5.0, 11.0], [6.0, 2.0], tint);
    });
    assert!(stamped.rgba() == drawn.rgba() && area(&stamped) == 24.0 + 16.0 + 12.0);
}
