use std::process::Command;

use image::{Rgba, RgbaImage};
use patchlight_render::{Canvas, Frame, Picture, Renderer};
use patchlight_world::glam::vec2;
use patchlight_world::*;

use crate::rig::*;
use crate::tmx::{self, HEAD, SQUARE};

/// No two pixels are alike, and a corner of each tile is clear.
fn art() -> Folder {
    let sheet = r#"<tileset name="s" tilewidth="16" tileheight="16" margin="1" spacing="2" tilecount="4" columns="2">
        <image source="sheet.png" width="36" height="36"/>
        <tile id="3"><animation><frame tileid="3" duration="100"/><frame tileid="0" duration="50"/></animation></tile></tileset>"#;
    let folder = Folder::new(&[("sets/sheet.tsx", &format!("{HEAD}\n{sheet}"))]);
    let pixel = |x: u32, y: u32| {
        Rgba([
            (7 * x) as u8,
            (7 * y) as u8,
            (x * y % 5 * 60) as u8,
            if x % 18 + y % 18 < 7 { 0 } else { 255 },
        ])
    };
    for (name, width, height) in [("sets/sheet.png", 36, 36), ("tall.png", 10, 30), ("back.png", 20, 12)] {
        RgbaImage::from_fn(width, height, pixel).save(folder.0.path().join(name)).expect("it can be written");
    }
    folder
}

const SETS: &str = r#"<tileset firstgid="1" source="sets/sheet.tsx"/>
    <tileset firstgid="5" name="c" tilewidth="10" tileheight="30" tilecount="1" columns="0"><tileoffset x="3" y="-2"/>
    <tile id="2"><image width="10" height="30" source="tall.png"/></tile></tileset>"#;

fn cells(count: usize, flips: bool) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(5);
    let cell = |_| {
        Some([0, 1, 2, 3, 4, 7][random.usize(..6)])
            .filter(|&gid| gid > 0)
            .map_or(0, |gid| gid | random.u32(..if flips { 8 } else { 1 }) << 29)
    };
    (0..count).map(cell).collect()
}

fn by_node(folder: &Folder, size: (u32, u32), time: f32) -> Picture {
    folder
        .write("frame.toml", "kind = 'render'\noutput = 'm'\nnodes.m = { type = 'tilemap', path = 'm.tmx' }");
    let mut frame = Frame::load_with(&folder.files(), "frame.toml", &node_types()).expect("it is sound");
    let mut renderer = Renderer::headless(size.0, size.1).expect("there is a driver");
    for time in [0.0, time] {
        renderer.draw(&mut frame, time).expect("it is drawn");
    }
    renderer.screenshot().expect("it can be read")
}

#[track_caller]
fn looks_as_in_tiled(map: &str, shift: [u32; 2], share: f32) {
    let folder = art();
    folder.write("m.tmx", map);
    let mut tiled = Command::new("tmxrasterizer");
    tiled
        .args(["--no-smoothing", "m.tmx", "tiled.png"])
        .env("QT_QPA_PLATFORM", "offscreen")
        .current_dir(&folder.0);
    assert!(tiled.output().expect("Tiled is installed").status.success());
    let wanted = image::open(folder.0.path().join("tiled.png")).expect("it was written").into_rgba8();
    let [from, to] = TileMap::load(&folder.files(), "m.tmx").expect("it is sound").bounds();
    let size = (to - from).as_uvec2();
    assert!(
        shift != [0, 0] || wanted.dimensions() == size.into(),
        "{size} against {:?}",
        wanted.dimensions()
    );
    let found = by_node(&folder, size.into(), 0.0);
    let pairs = (0..size.y)
        .flat_map(|y| (0..size.x).map(move |x| (x, y)))
        .map(|(x, y)| (found.pixel(x, y), wanted[(x + shift[0], y + shift[1])].0));
    let drawn = Vec::from_iter(
        pairs.filter_map(|(found, wanted)| Some((found?, wanted))).filter(|(a, b)| a[3] > 0 || b[3] > 0),
    );
    let wrong = drawn.iter().filter(|(a, b)| a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > 3)).count();
    assert!(
        drawn.len() > 1000 && wrong as f32 <= share * drawn.len() as f32,
        "{wrong} of {} differ:\n{map}",
        drawn.len()
    );
}

#[test]
fn every_orientation_and_order_looks_as_in_tiled_with_flips_and_tiles_that_overhang() {
    let mut layouts =
        Vec::from(["right-down", "left-up"].map(|order| format!("{SQUARE} renderorder=\"{order}\"")));
    layouts.push(r#"orientation="isometric" tilewidth="16" tileheight="8""#.into());
    for (axis, index) in [("x", "odd"), ("x", "even"), ("y", "odd"), ("y", "even")] {
        for kind in ["staggered", "hexagonal"] {
            layouts.push(format!(r#"orientation="{kind}" tilewidth="14" tileheight="12" hexsidelength="6" staggeraxis="{axis}" staggerindex="{index}""#));
        }
    }
    for layout in layouts {
        let layer = tmx::layer("name=\"a\"", 7, &cells(42, !layout.contains("hexagonal")));
        looks_as_in_tiled(&tmx::map(&layout, [7, 6], &format!("{SETS}{layer}")), [0, 0], 0.0);
    }
}

#[test]
fn turned_hexagons_look_as_in_tiled_but_for_rounding() {
    let layout = r#"orientation="hexagonal" tilewidth="20" tileheight="20" hexsidelength="10" staggeraxis="y" staggerindex="odd""#;
    let gids = Vec::from_iter((0..16).map(|flags| 2 | flags << 28));
    looks_as_in_tiled(
        &tmx::map(layout, [4, 4], &format!("{SETS}{}", tmx::layer("name=\"a\"", 4, &gids))),
        [0, 0],
        0.1,
    );
}

#[test]
fn groups_offsets_tints_pictures_and_tile_objects_look_as_in_tiled() {
    let [one, two] = ["name=\"a\" offsetx=\"-7\" tintcolor=\"#ff00ff\"", "name=\"b\" visible=\"0\""]
        .map(|it| tmx::layer(it, 7, &cells(42, true)));
    let body = format!(
        r#"{SETS}<imagelayer name="i" offsetx="9" offsety="4"><image source="back.png" trans="310000" width="20" height="12"/></imagelayer>
        <group name="g" offsetx="2" offsety="3">{one}{two}</group>
        <objectgroup name="o"><object id="1" gid="7" x="40" y="70" width="20" height="30"/>
        <object id="2" gid="2147483650" x="50" y="50" width="16" height="16" rotation="90"/></objectgroup>"#
    );
    looks_as_in_tiled(&tmx::map(SQUARE, [7, 6], &body), [5, 0], 0.0);
}

#[test]
fn an_infinite_map_covers_the_blocks_that_hold_its_tiles() {
    let chunks = [(-16, -16), (0, 0)].map(|(x, y)| {
        format!(r#"<chunk x="{x}" y="{y}" width="16" height="16">{}</chunk>"#, tmx::csv(&cells(256, true)))
    });
    let body = format!(
        r#"{SETS}<layer name="a" width="5" height="5"><data encoding="csv">{}</data></layer>"#,
        chunks.concat()
    );
    looks_as_in_tiled(&tmx::map(&format!("{SQUARE} infinite=\"1\""), [5, 5], &body), [0, 0], 0.0);
}

#[test]
fn chunks_that_lie_far_apart_are_drawn_in_the_same_order_and_with_no_look_at_the_cells_between() {
    let view = View::new([0.0, 0.0], [200.0, 200.0]);
    for layout in [
        r#"orientation="orthogonal" renderorder="left-up""#,
        r#"orientation="isometric""#,
        r#"orientation="staggered" staggeraxis="x" staggerindex="odd""#,
    ] {
        let [alone, among] = [&[0][..], &[0, 1_000_000, -1_000_000]].map(|places| {
            // The last tile of each chunk reaches so far that every cell might be in sight.
            let far = r#"<tileset firstgid="9" tilewidth="16" tileheight="16" tilecount="1" columns="1">
                <tileoffset x="1000000" y="0"/><image source="back.png" width="20" height="12"/></tileset>"#;
            let gids = tmx::csv(&[cells(255, false), vec![if places.len() > 1 { 9 } else { 0 }]].concat());
            let chunks = places
                .iter()
                .map(|at| format!(r#"<chunk x="{at}" y="{at}" width="16" height="16">{gids}</chunk>"#));
            let body = format!(
                r#"{SETS}{far}<layer width="1" height="1"><data encoding="csv">{}</data></layer>"#,
                String::from_iter(chunks)
            );
            let folder = art();
            folder.write(
                "m.tmx",
                tmx::map(&format!(r#"{layout} tilewidth="4" tileheight="4" infinite="1""#), [1, 1], &body),
            );
            let mut world = world_in(&folder.files());
            world.spawn((Map::new("m.tmx"),));
            let picture = shot(&mut world, &view, false);
            Vec::from_iter((0..200 * 200).map(|index| picture.pixel(index % 200, index / 200)))
        });
        assert!(
            alone == among && alone.iter().filter(|&pixel| *pixel != alone[0]).count() > 1000,
            "{layout}"
        );
    }
}

#[test]
fn tiles_animate_by_the_frames_time_and_layers_have_their_groups_opacity() {
    let folder = art();
    let map = |gid| {
        tmx::map(
            SQUARE,
            [1, 1],
            &format!("{SETS}<group opacity=\"0.5\">{}</group>", tmx::layer("opacity=\"0.5\"", 1, &[gid])),
        )
    };
    let [first, late, again, other] = [(4, 0.09), (4, 0.11), (4, 0.16), (1, 0.0)].map(|(gid, time)| {
        folder.write("m.tmx", map(gid));
        by_node(&folder, (16, 16), time).pixel(12, 12).unwrap()
    });
    assert!(first == again && late == other && first != late && first[3] == 64, "{first:?} {late:?}");
}

fn shot(world: &mut World, view: &View, debug: bool) -> Picture {
    let mut frame = Frame::new();
    let canvas = frame.add(Canvas::new("world"));
    frame.output("world");
    frame[canvas].set_camera(view.camera());
    world.draw(&mut frame[canvas], view, 1.0);
    debug.then(|| world.draw_debug(&mut frame[canvas], view, 1.0));
    let mut renderer = Renderer::headless(view.size.x as u32, view.size.y as u32).expect("there is a driver");
    renderer.draw(&mut frame, 0.0).and_then(|_| renderer.screenshot()).expect("it is drawn")
}

#[test]
fn a_view_shows_its_part_of_the_whole_map_and_a_far_layer_lags() -> Result<()> {
    let layouts = [
        SQUARE,
        r#"orientation="isometric" tilewidth="16" tileheight="8""#,
        r#"orientation="hexagonal" tilewidth="14" tileheight="12" hexsidelength="6" staggeraxis="x""#,
    ];
    for (layout, parallax) in layouts.into_iter().zip([0.5, 1.0, 1.0]) {
        let folder = art();
        let layer =
            tmx::layer(&format!("parallaxx=\"{parallax}\""), 20, &cells(400, !layout.contains("hex")));
        folder.write("m.tmx", tmx::map(layout, [20, 20], &format!("{SETS}{layer}")));
        let mut world = world_in(&folder.files());
        world.load_scene("m.tmx")?;
        let whole = by_node(&folder, world.tile_map("m.tmx")?.bounds()[1].as_uvec2().into(), 0.0);
        let (part, left) = (
            shot(&mut world, &View::new([140.0, 81.0], [50.0, 40.0]), false),
            (140.0 * parallax) as u32 - 25,
        );
        for (x, y) in (0..50).flat_map(|x| (0..40).map(move |y| (x, y))) {
            let [found, wanted] =
                [part.pixel(x, y), whole.pixel(x + left, y + 61)].map(|it| it.filter(|it| it[3] > 0));
            assert_eq!(found, wanted, "at {x}, {y} of {layout}");
        }
    }
    Ok(())
}

#[test]
fn sprites_show_by_depth_and_the_pointer_picks_the_one_on_top() -> Result<()> {
    let folder = art();
    let mut world = world_in(&folder.files());
    let [red, green, blue] = [(0xff0000, 20.0), (0x00ff00, 30.0), (0x0000ff, 40.0)].map(|(colour, x)| {
        world.spawn((Sprite::rectangle([16.0, 16.0], Tint::hex(colour)), Transform::at([x, 10.0])))
    });
    world.set_field(red, "sprite.depth", 1)?;
    world.set_state(blue, EntityState::Hidden)?;
    let tall = world.spawn((Sprite::new("tall.png"), Transform::at([60.0, 15.0])));
    world.set_field(tall, "sprite.flip_x", true)?;
    let words = world.spawn((Text::new("Wall", 14.0), Transform::at([30.0, 30.0])));
    let wall = block(&mut world, [90.0, 20.0], [10.0, 30.0]);

    let view = View::new([50.0, 20.0], [100.0, 40.0]);
    let picture = shot(&mut world, &view, false);
    let pixels = [(25, 10), (35, 10), (45, 10), (55, 20)].map(|(x, y)| picture.pixel(x, y).unwrap());
    assert_eq!(pixels, [[255, 0, 0, 255], [0, 255, 0, 255], [0; 4], [63, 140, 0, 255]]);
    assert!(
        (16..44).any(|x| picture.pixel(x, 31).unwrap()[3] > 128) && picture.pixel(85, 20) == Some([0; 4])
    );
    let picked = [[25.0, 10.0], [35.0, 10.0], [45.0, 10.0], [60.0, 2.0], [38.0, 30.0], [90.0, 20.0]]
        .map(|at| world.pick(at));
    assert_eq!(picked, [Some(red), Some(green), None, Some(tall), Some(words), Some(wall)]);

    world.insert(red, Watch::new(["sprite.depth"]))?;
    let debug = shot(&mut world, &view, true);
    assert!(debug.pixel(85, 20).unwrap()[1] > 200 && debug.pixel(70, 33).unwrap()[3] > 128);
    world.set_field(tall, "sprite.image", "tal.png")?;
    assert_eq!(shot(&mut world, &view, false).pixel(60, 15), Some([255, 0, 255, 255]));
    starts(only_fault(&mut world), "tal.png: no such file; did you mean `tall.png`?");
    assert_eq!(view.area(), [vec2(0.0, 0.0), vec2(100.0, 40.0)]);
    Ok(())
}

#[test]
fn a_layer_that_sorts_by_y_hides_only_those_who_are_behind_its_tiles() -> Result<()> {
    let layer = tmx::layer("name='a'", 2, &[1, 1])
        .replace("</properties>", "<property name='sort_by_y' type='bool' value='true'/></properties>");
    let folder = art();
    folder.write("m.tmx", tmx::map(SQUARE, [2, 1], &format!("{SETS}{layer}")));
    let mut world = world_in(&folder.files());
    world.load_scene("m.tmx")?;
    let map = world.tile_map("m.tmx")?;
    assert_eq!(
        (map.tiles("a").count(), map.cells()[1].to_array(), map.cell_size()),
        (2, [2, 1], vec2(16.0, 16.0))
    );
    for at in [[8.0, 4.0], [24.0, 12.0]] {
        let mut sprite = Sprite::rectangle([16.0, 16.0], Tint::WHITE);
        sprite.sort_by_y = true;
        world.spawn((sprite, Transform::at(at)));
    }
    let view = View::new([16.0, 8.0], [32.0, 16.0]);
    let picture = shot(&mut world, &view, false);
    assert_eq!([8, 24].map(|x| picture.pixel(x, 8) == Some([255; 4])), [false, true]);
    Ok(())
}
