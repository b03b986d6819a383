//! What shares a draw call, and that it looks as it does when it is drawn alone.

use glam::{Vec2, vec2};

use super::*;

fn noise(random: &mut fastrand::Rng, [width, height]: [u32; 2]) -> Texture {
    // Few different rows, and no alpha, keep an unoptimised build quick.
    let mut row = vec![0; 4 * (width as usize + 64)];
    random.fill(&mut row);
    let is_opaque = width * height > 100_000;
    row.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha |= if is_opaque { 255 } else { 0 });
    let rows = Vec::from_iter((0..height).map(|_| &row[4 * random.usize(..64)..][..4 * width as usize]));
    Texture::from_pixels(width, height, &rows.concat()).expect("the size fits the pixels")
}

/// The draw calls of one frame.
fn draws(scene: &mut Scene) -> u64 {
    let before = scene.renderer.stats().draws;
    scene.draw().draws - before
}

fn light_of(scene: &Scene, target: &str) -> Vec<glam::Vec4> {
    scene.renderer.read_pixels(target).expect("it was drawn").values().to_vec()
}

#[test]
fn depth_sorted_sprites_from_sixteen_sheets_are_one_draw_in_the_right_order() {
    let color = |sheet: usize| [16 * sheet as u8, 255 - 9 * sheet as u8, 7, 255];
    let sheets = Vec::from_iter((0..16).map(|sheet| flat(512, color(sheet))));
    let (mut scene, mut random) = (Scene::new(Canvas::new("world"), 64, 1), fastrand::Rng::with_seed(1));
    for frame in 0..3 {
        let mut front = [(-1.0, 0); 64];
        for step in 0..2000 {
            let (x, sheet, depth) = (step % 64, random.usize(..16), random.f32());
            scene.canvas().sprite(&sheets[sheet], [x as f32 + 0.5, 0.5]).size([1.0, 1.0]).depth(depth);
            if depth >= front[x].0 {
                front[x] = (depth, sheet);
            }
        }
        let textures = scene.renderer.stats().textures;
        assert_eq!(draws(&mut scene), 1);
        assert!(frame == 0 || scene.renderer.stats().textures == textures);
        assert_eq!(scene.renderer.screenshot().unwrap().rgba(), front.map(|it| color(it.1)).as_flattened());
    }
}

#[test]
fn sheets_of_any_size_and_filter_look_in_one_draw_as_the_gpus_own_sampler_shows_them() {
    let mut random = fastrand::Rng::with_seed(2);
    let sizes = [[300, 257], [1100, 40], [512, 512], [45, 33], [7, 300], [257, 1]];
    let sheets = Vec::from_iter(sizes.iter().enumerate().map(|(index, &size)| {
        let texture = noise(&mut random, size);
        if [0, 2].contains(&index) { texture } else { texture.mipmapped() }
    }));
    // Each sprite has a cell of its own, and each sheet a row of them.
    let draw = |canvas: &mut Canvas, row: usize, column: usize| {
        let sheet = if column == 1 { sheets[row].clone().pixelated() } else { sheets[row].clone() };
        let sprite = canvas.sprite(&sheet, 16.0 * vec2(column as f32, row as f32) + 8.0).size([16.0, 16.0]);
        match column {
            0 => sprite,
            1 => sprite.region([1.0, 0.0], [5.0, 3.0]),
            2 => sprite.region(sheet.size() - 3.0, [3.0, 3.0]).flip_x(true),
            3 => sprite.area([-0.5, -0.5], [2.0, 2.0]),
            4 => sprite.size([10.0, 7.0]).rotation(0.4),
            _ => sprite.nine_slice([2.0, 0.0, 3.0, 0.0]),
        };
    };
    let [mut mixed, mut apart] = [(); 2].map(|()| Scene::new(Canvas::new("world"), 96, 96));
    for cell in 0..36 {
        draw(mixed.canvas(), cell % 6, cell / 6);
        draw(apart.canvas(), cell / 6, cell % 6);
    }
    assert_eq!((draws(&mut mixed), draws(&mut apart)), (1, 6));
    for (at, (got, want)) in light_of(&mixed, "world").into_iter().zip(light_of(&apart, "world")).enumerate()
    {
        // A sampler's weights have 8 bits.
        assert!(got.abs_diff_eq(want, 0.02), "at {},{}: got {got}, and wanted {want}", at % 96, at / 96);
    }
}

#[test]
fn normal_maps_of_colour_and_of_data_turn_alike_alone_and_among_sheets() {
    // It leans right by 0.6 and up by 0.48. The data has a height in its alpha.
    let data = Texture::from_data(300, 2, &[204, 189, 209, 0].repeat(600)).unwrap();
    let (maps, sheets) = ([flat(300, [204, 189, 209, 255]), data], [(); 2].map(|()| flat(300, [255; 4])));
    for (count, want) in [(2, 2), (20, 1)] {
        let mut scene = Scene::new(Canvas::new("world").target("normal", TargetFormat::Rgba8Unorm), 2, 1);
        scene.frame.output("world.normal");
        for side in (0..count).map(|step| step % 2) {
            scene
                .canvas()
                .sprite(&sheets[side], [side as f32 + 0.5, 0.5])
                .size([1.0; 2])
                .normals(&maps[side]);
        }
        assert_eq!(draws(&mut scene), want);
        let picture = scene.renderer.screenshot().unwrap();
        (0..2).for_each(|x| assert_pixel(&picture, x, 0, [0.8, 0.26, 0.82, 1.0]));
    }
}

#[test]
fn a_normal_map_of_data_is_filtered_as_numbers_alone_and_among_sheets() {
    // Stripes that lean left and right by as much, and so are level between them.
    let map = Texture::from_data(300, 2, &[20, 128, 190, 255, 235, 128, 190, 255].repeat(300)).unwrap();
    let (maps, sheets) = ([map.clone(), map.mipmapped()], [(); 2].map(|()| flat(300, [255; 4])));
    for (count, want) in [(2, 2), (20, 1)] {
        let mut scene = Scene::new(Canvas::new("world").target("normal", TargetFormat::Rgba8Unorm), 2, 1);
        scene.frame.output("world.normal");
        for side in (0..count).map(|step| step % 2) {
            let sprite = scene.canvas().sprite(&sheets[side], [side as f32 + 0.5, 0.5]);
            sprite.size([1.0; 2]).normals(&maps[side]);
        }
        assert_eq!(draws(&mut scene), want);
        for got in light_of(&scene, "world.normal") {
            assert!(got.abs_diff_eq(glam::vec4(0.5, 0.5, 1.0, 1.0), 0.015), "{got} with {count} sprites");
        }
    }
}

/// Draws so many sprites from the sheets in turn, and returns how many textures that made on the GPU.
fn textures_made(scene: &mut Scene, sheets: &[Texture], count: usize) -> u64 {
    sheets.iter().cycle().take(count).for_each(|sheet| _ = scene.canvas().sprite(sheet, [0.0; 2]));
    let before = scene.renderer.stats().textures;
    scene.draw().textures - before
}

#[test]
fn the_atlas_gives_up_its_large_pages_once_their_sheets_are_dropped() {
    let mut scene = Scene::new(Canvas::new("world"), 1, 1);
    let sheets = [flat(300, [255, 0, 0, 255]), flat(300, [0, 255, 0, 255])];
    let strips = [(); 2].map(|()| Texture::from_pixels(1100, 1, &[0; 4400]).unwrap());
    textures_made(&mut scene, &[sheets.clone(), strips.clone()].concat(), 20);
    let mut made_in = |frames| (0..frames).map(|_| textures_made(&mut scene, &sheets, 20)).sum::<u64>();
    assert_eq!(made_in(260), 0, "the strips may be shown again");
    drop(strips);
    assert_eq!([made_in(260), made_in(260)], [1, 0], "a smaller atlas takes its place, once");
    assert_eq!(scene.renderer.screenshot().unwrap().rgba(), [0, 255, 0, 255]);
}

#[test]
fn a_sheet_that_moves_to_the_atlas_keeps_its_own_copy_only_if_more_than_sprites_use_it() {
    let (mut scene, sheets) = (Scene::new(Canvas::new("world"), 1, 1), [(); 3].map(|()| flat(300, [255; 4])));
    let wgsl = "fn shade(mark: Mark) -> vec4f { return textureSample(own, linear_sampler, mark.uv); }";
    let made_for_material = |scene: &mut Scene, sheet: &Texture| {
        let material = CanvasMaterial::from_source("own", wgsl).texture("own", sheet);
        scene.canvas().rect([0.0; 2], [1.0; 2], Color::WHITE).material(&material);
        textures_made(scene, &sheets, 20)
    };
    textures_made(&mut scene, &sheets, 3);
    assert_eq!(made_for_material(&mut scene, &sheets[0]), 2, "the atlas, and the copy that the move freed");
    assert_eq!([1, 1, 0].map(|sheet| made_for_material(&mut scene, &sheets[sheet])), [1, 0, 0]);

    let mut scene = Scene::new(Canvas::new("world"), 1, 1);
    let material = CanvasMaterial::from_source("own", wgsl).texture("own", &sheets[0]);
    scene.canvas().rect([0.0; 2], [1.0; 2], Color::WHITE).material(&material);
    scene.draw();
    assert_eq!(made_for_material(&mut scene, &sheets[0]), 1, "only the atlas");
}

#[test]
fn clones_that_are_mipmapped_in_every_frame_share_one_place() {
    for count in [2, 20] {
        let mut scene = Scene::new(Canvas::new("world"), 1, 1);
        let mut sheets = [(); 2].map(|()| flat(300, [255; 4]));
        let mut show =
            |sheets: &[Texture; 2]| textures_made(&mut scene, &sheets.clone().map(Texture::mipmapped), count);
        show(&sheets);
        assert_eq!([(); 6].map(|()| show(&sheets)), [0; 6]);
        assert!(sheets[0] != sheets[0].clone().mipmapped());
        sheets[1].set_pixels(&[0, 0, 255, 255].repeat(300 * 300)).unwrap();
        show(&sheets);
        assert_eq!(scene.renderer.screenshot().unwrap().rgba(), [0, 0, 255, 255]);
    }
}

#[test]
fn a_still_canvas_keeps_its_sheets_while_another_brings_more_and_larger_ones() {
    let mut scene = Scene::new(Canvas::new("world"), 3, 1);
    let busy = scene.frame.add(Canvas::new("busy").onto("world"));
    let kept = [flat(300, [255, 0, 0, 255]), flat(300, [0, 255, 0, 255])];
    for (shade, side) in (1..).zip([300, 700, 1025, 1025, 700, 1025, 1025, 1025]) {
        let passing = [flat(side, [0; 4]), flat(side, [0, 0, shade, 255])];
        for step in 0..12 {
            scene.canvas().sprite(&kept[step % 2], [0.5 + (step % 2) as f32, 0.5]).size([1.0; 2]);
            scene.frame[busy].sprite(&passing[step % 2], [2.5, 0.5]).size([1.0; 2]);
        }
        let textures = scene.renderer.stats().textures;
        assert_eq!(draws(&mut scene), 2);
        assert!(shade < 6 || scene.renderer.stats().textures == textures, "dropped sheets leave their room");
        let want = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, shade, 255]];
        assert_eq!(scene.renderer.screenshot().unwrap().rgba(), want.as_flattened());
    }
}

#[test]
fn sheets_that_come_and_go_from_view_stay_in_the_atlas() {
    let (mut scene, sheets) = (Scene::new(Canvas::new("world"), 1, 1), [(); 8].map(|()| flat(512, [255; 4])));
    let mut show = |sheets: &[Texture], count: usize| {
        sheets.iter().cycle().take(count).for_each(|sheet| _ = scene.canvas().sprite(sheet, [0.0; 2]));
        draws(&mut scene)
    };
    // Four fill a page.
    assert_eq!([0, 4, 0, 4].map(|first| show(&sheets[first..first + 4], 20)), [1; 4]);
    assert_eq!(show(&sheets, 8), 1, "so few switches would not have moved them there");
}

#[test]
fn each_clip_cuts_its_own_marks_in_one_draw_under_any_camera() {
    let (mut random, sheet) = (fastrand::Rng::with_seed(3), quarters());
    let [mut clipped, mut whole] = [(); 2].map(|()| Scene::new(Canvas::new("world"), 48, 48));
    for round in 0..24 {
        let camera = Camera2d::new([24.0, 24.0], [48.0, 48.0]).zoom([1.0, 2.5][round % 2]);
        let camera = camera.rotation([0.0, 0.0, 0.7, 0.7][round % 4]);
        let turn = [0.0, random.f32()][random.usize(..2)];
        let mark = |canvas: &mut Canvas| match round / 4 {
            0 => _ = canvas.sprite(&sheet, [24.0, 24.0]).size([-90.0, 70.0]).rotation(turn).rounded(9.0),
            1 => _ = canvas.circle([24.0, 24.0], 19.0, Color::WHITE).radial(Color::BLACK).rotation(turn),
            2 => _ = canvas.rect([-5e4, 9.0], [1e5, 30.0], Color::WHITE).rotation(turn),
            3 => _ = canvas.polyline([[0.0, 0.0], [40.0, 30.0], [4.0, 44.0]], 9.0, Color::WHITE),
            4 => _ = canvas.triangle([0.0, 0.0], [48.0, 20.0], [10.0, 48.0], Color::WHITE).rotation(turn),
            _ => _ = canvas.text("W#", [2.0, -6.0], 44.0, Color::WHITE).rotation(turn / 4.0),
        };
        // They do not overlap. The last has no end.
        let cell = |index: u32| 8.0 * vec2((index % 6) as f32, (index / 6) as f32) + 0.37;
        let mut clips = Vec::from_iter((0..30).map(|index| (cell(index), 7.0 * vec2(random.f32(), 0.8))));
        clips.push((vec2(20.3, 41.1), Vec2::INFINITY));
        clips.iter().for_each(|&(corner, size)| clipped.canvas().clipped(corner, size, mark));
        mark(whole.canvas());
        [&mut clipped, &mut whole].into_iter().for_each(|scene| scene.canvas().set_camera(camera));
        assert_eq!((draws(&mut clipped), draws(&mut whole)), (1, 1));

        let mut shown = 0;
        for (at, (got, all)) in
            light_of(&clipped, "world").into_iter().zip(light_of(&whole, "world")).enumerate()
        {
            let point = camera.screen_to_world(vec2((at % 48) as f32, (at / 48) as f32) + 0.5);
            let depth =
                |&(corner, size): &(Vec2, Vec2)| (point - corner).min(corner + size - point).min_element();
            let depth = clips.iter().map(depth).fold(f32::MIN, f32::max);
            let want = if depth > 0.0 { all } else { glam::Vec4::ZERO };
            assert!(
                depth.abs() < 1e-3 || got.abs_diff_eq(want, 0.02),
                "round {round} at {point}: {got}, not {want}"
            );
            shown += usize::from(got.w > 0.5);
        }
        assert!(shown > 50, "round {round} shows {shown} pixels");
    }
}

#[test]
fn sprites_with_their_own_values_of_every_type_are_one_draw() {
    const ALL: &str = "
        fn shade(mark: Mark) -> vec4f {
            var color = vec4f(params.amount, params.pair.y + params.triple.z, (params.turn * vec3f(0.0, 0.0, 1.0)).y, 1.0);
            if params.bits == 0xffffffffu && params.small.y == -1 && params.wide[3].x == 5.0 {
                color *= textureSample(white, linear_sampler, mark.uv);
                return color;
            }
            return vec4f(0.0);
        }";
    let material = CanvasMaterial::from_source("all", ALL).texture("white", &flat(1, [255; 4]));
    let material = material.param("amount", 0.0).param("pair", Vec2::ZERO).param("triple", [0.0, 0.0, 0.25]);
    let material =
        material.param("bits", u32::MAX).param("turn", glam::Mat3::ZERO).param("small", glam::ivec2(1, -1));
    let mut material = material.param("wide", glam::Mat4::from_translation(5.0 * glam::Vec3::X));
    let (mut scene, sheet) = (Scene::new(Canvas::new("world"), 40, 30), quarters());
    let color = |index: u32| [index % 40, index / 40, index % 7].map(|part| part as f32 / 64.0);
    for index in 0..1200 {
        let [red, green, blue] = color(index);
        material.set("amount", red).unwrap();
        material.set("pair", [9.0, green]).unwrap();
        material
            .set("turn", glam::Mat3::from_cols_array(&[9.0, 9.0, 9.0, 9.0, 9.0, 9.0, 9.0, blue, 9.0]))
            .unwrap();
        let at = [(index % 40) as f32 + 0.5, (index / 40) as f32 + 0.5];
        scene.canvas().sprite(&sheet, at).size([1.0; 2]).material(&material).depth((index % 5) as f32);
    }
    assert_eq!(draws(&mut scene), 1);
    let picture = scene.renderer.screenshot().unwrap();
    for index in 0..1200 {
        let [red, green, blue] = color(index);
        assert_pixel(&picture, index % 40, index / 40, [red, green + 0.25, blue, 1.0]);
    }
}

#[test]
fn materials_that_are_made_apart_from_one_text_are_one_draw() {
    let mut scene = Scene::new(Canvas::new("world"), 20, 1);
    for x in 0..20 {
        let wgsl = "fn shade(mark: Mark) -> vec4f { return vec4f(params.red, 0.0, 0.0, 1.0); }";
        let material = CanvasMaterial::from_source("red", wgsl).param("red", x as f32 / 20.0);
        scene.canvas().rect([x as f32, 0.0], [1.0; 2], Color::WHITE).material(&material);
    }
    assert_eq!(draws(&mut scene), 1);
    let picture = scene.renderer.screenshot().unwrap();
    (0..20).for_each(|x| assert_pixel(&picture, x, 0, [x as f32 / 20.0, 0.0, 0.0, 1.0]));
}
