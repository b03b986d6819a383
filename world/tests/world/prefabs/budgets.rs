//! Small files that ask for gigabytes. Each is refused with its place, by a check too.

use patchlight_world::*;

use crate::rig::*;
use crate::tmx::{self, SQUARE, TILESET};

#[track_caller]
fn refusal(files: &[(&str, &str)], message: &str) {
    let error = world(files).check(files[0].0).expect_err(message);
    assert!(error.location().is_some() && error.message().contains(message), "{error}");
}

fn packed_layer(size: [usize; 2], gid: impl Fn(usize) -> u32) -> String {
    let data =
        tmx::base64("zstd", &Vec::from_iter((0..size[0] * size[1]).map(gid))).expect("it is in memory");
    format!("<layer id=\"1\" width=\"{}\" height=\"{}\">{data}</layer>", size[0], size[1])
}

fn copies(count: usize, prefab: &str) -> String {
    let lines = (0..count).map(|copy| format!("entities.e{copy}.prefab = '{prefab}'\n"));
    format!("kind = 'prefab'\n{}", String::from_iter(lines))
}

#[test]
fn nested_prefabs_cannot_multiply_their_text_or_their_names() {
    let (top, middle, long) = (copies(300, "middle.toml"), copies(300, "leaf.toml"), "x".repeat(100_000));
    let with_text = format!("kind = 'prefab'\ntext.text = '{long}'");
    let with_name = format!("kind = 'prefab'\nentities.{long}.prefab = 'many.toml'");
    refusal(
        &[("top.toml", &top), ("middle.toml", &middle), ("leaf.toml", &with_text)],
        "a prefab takes 64 MiB",
    );
    let many = copies(2000, "leaf.toml");
    refusal(
        &[("top.toml", &with_name), ("many.toml", &many), ("leaf.toml", "kind = 'prefab'")],
        "a prefab takes 64 MiB",
    );
}

#[test]
fn a_map_is_refused_before_it_is_unpacked_or_copied() {
    const MEMORY: &str = "a map's tilesets, objects and properties take 512 MiB of memory at most";
    const CELLS: &str = "a map's layers have 16777216 cells at most";
    let note =
        format!("<properties><property name=\"note\" value=\"{}\"/></properties>", "x".repeat(1 << 20));
    let tileset = |count: usize, inside: &str| {
        let head =
            format!("firstgid=\"1\" tilewidth=\"1\" tileheight=\"1\" columns=\"1\" tilecount=\"{count}\"");
        format!("<tileset {head}><image source=\"t.png\" width=\"1\" height=\"1\"/>{inside}</tileset>")
    };
    let objects = |attribute: &str| {
        format!("<objectgroup>{}</objectgroup>", format!("<object {attribute}/>").repeat(600))
    };
    let bomb = tmx::base64("zstd", &vec![0; 1 << 20]).unwrap();
    let template = format!("<template><object>{note}</object></template>");
    for (infinite, body, message) in [
        (0, tileset(1_000_000, ""), MEMORY),
        (0, objects("template=\"a.tx\""), MEMORY),
        (0, format!("<group>{note}{}</group>", "<group/>".repeat(600)), MEMORY),
        (0, tileset(1, &format!("<tile id=\"0\">{note}</tile>")) + &objects("gid=\"1\""), MEMORY),
        (0, "<layer width=\"2\" height=\"1048576\" x=\"15\"/>".into(), CELLS),
        (0, "<layer width=\"&#57;0000\" height=\"90000\"/>".into(), CELLS),
        (0, "<a:layer a:width=\"90000\" height=\"90000\"/>".into(), CELLS),
        (0, "<map infinite=\"1\"/><layer width=\"90000\" height=\"90000\"/>".into(), CELLS),
        (1, "<layer><data encoding=\"csv\"><chunk x=\"15\" y=\"0\" width=\"2\" height=\"1048576\"/></data></layer>".into(), CELLS),
        (0, format!("<layer width=\"0\" height=\"0\">{bomb}</layer>"), "should have 0 tiles, and has more"),
        (0, format!("<layer width=\"1\" height=\"1\"><data encoding=\"csv\">0</data>{bomb}</layer>"), "and has more"),
    ] {
        let map = tmx::map(&format!("{SQUARE} infinite=\"{infinite}\""), [1, 1], &body);
        refusal(&[("m.tmx", &map), ("a.tx", &template)], message);
    }
}

#[test]
fn a_maps_cells_cannot_multiply_its_entities_or_its_shapes() {
    let coins = tmx::map(SQUARE, [400, 400], &(TILESET.to_owned() + &packed_layer([400, 400], |_| 6)));
    refusal(
        &[("m.tmx", &coins), ("prefabs/gold_coin.toml", "kind = 'prefab'")],
        "a prefab has 100000 entities at most",
    );

    let points = String::from_iter((0..1000).map(|corner| format!("{corner},{} ", corner % 2)));
    let jagged = TILESET.replace("0,0 16,-16 16,0", points.trim());
    let map = tmx::map(SQUARE, [400, 400], &(jagged + &packed_layer([400, 400], |_| 3)));
    refusal(&[("m.tmx", &map)], "a map's collision shapes have 8388608 corners at most");
}

#[test]
fn a_large_forest_of_round_trees_is_accepted_until_it_is_too_dense() {
    let tileset = r#"<tileset firstgid="1" tilewidth="16" tileheight="16" columns="1" tilecount="1">
        <image source="t.png" width="16" height="16"/>
        <tile id="0"><objectgroup><object width="16" height="16"><ellipse/></object></objectgroup></tile>
        </tileset>"#;
    let forest = |every: usize| {
        let layer = packed_layer([1024, 1024], |cell| u32::from(cell.is_multiple_of(every)));
        tmx::map(SQUARE, [1024, 1024], &(tileset.to_owned() + &layer))
    };
    // A tree has 24 corners, so these have 5.0 and 12.6 million.
    world(&[("m.tmx", &forest(5))]).tile_map("m.tmx").unwrap();
    refusal(&[("m.tmx", &forest(2))], "a map's collision shapes have 8388608 corners at most");
}

#[test]
fn a_world_refuses_ground_beyond_its_limit_and_takes_it_once_there_is_room() {
    // 500 by 500 boxes have a million corners. Their class is left out, so nothing is built of them here.
    let tileset = TILESET.replace("<tile id=\"0\">", "<tile id=\"0\" type=\"wall\">");
    let map = tmx::map(SQUARE, [500, 500], &(tileset + &packed_layer([500, 500], |_| 1)));
    let mut world = world(&[
        ("m.tmx", &map),
        ("m.toml", "kind = 'prefab'\nmap = { path = 'm.tmx', spawned = ['wall'] }"),
    ]);
    let all = Vec::from_iter((0..9).map(|_| world.prefab("m.toml").spawn().unwrap()));
    starts(
        only_fault(&mut world),
        "m.tmx:2:1: the collision shapes of a world's maps have 8388608 corners at most",
    );
    world.despawn(all[0]);
    run(&mut world, 1);
}

#[test]
fn a_sheets_tags_cannot_multiply_its_frames() {
    let frames = [r#"{ "frame": { "w": 1, "h": 1 }, "duration": 1 }"#; 1000].join(",");
    let tags = [r#"{ "name": "a", "from": 0, "to": 999, "repeat": "255" }"#; 1000].join(",");
    let sheet = format!(r#"{{ "frames": [{frames}], "meta": {{ "frameTags": [{tags}] }} }}"#);
    let files = [("a.toml", "kind = 'prefab'\nanimation.sheet = 'a.json'"), ("a.json", &sheet)];
    refusal(&files, "a sheet's tags have 4194304 frames at most");
}

#[test]
fn a_fast_clip_cannot_multiply_its_events() {
    let clip = Clip::new([0], 1000.0).event(&"x".repeat(100_000), 0);
    let mut world = world(&[]);
    world.spawn((Animation::from_grid([1.0, 1.0], 0).with("a", clip).playing("a"),));
    world.tick(1.0);
    assert_eq!(world.events().len(), 2);
}

#[test]
fn a_tables_rows_cannot_multiply_the_row_that_they_are_like() {
    let rows = String::from_iter((0..3000).map(|row| format!("rows.r{row}.like = 'big'\n")));
    let table = format!("kind = 'table'\nrows.big.note = '{}'\n{rows}", "x".repeat(100_000));
    refusal(&[("a.toml", &table)], "a table's rows copy 256 MiB at most");
}

#[test]
fn a_save_cannot_multiply_the_defaults_of_a_component() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Diary(String);

    impl Default for Diary {
        fn default() -> Self {
            Self("x".repeat(16 << 20))
        }
    }

    let mut world = world(&[]);
    world.register::<Diary>("diary").unwrap();
    let save = format!("kind = 'save'\nformat = 1\n{}", "[[entities]]\ndiary = true\n".repeat(1000));
    let error = world.restore_toml(&save).unwrap_err();
    assert_eq!(error.message(), "the fields that a save leaves out take 256 MiB of memory at most");
}

#[test]
fn a_save_whose_parents_come_after_their_children_keeps_each_under_its_own() {
    const COUNT: usize = 20_000;
    let entities = (1..COUNT).map(|parent| format!("[[entities]]\nparent = '@{parent}'\n"));
    let save =
        format!("kind = 'save'\nformat = 1\n{}[[entities]]\nstate = 'paused'", String::from_iter(entities));
    let mut world = world(&[]);
    world.restore_toml(&save).unwrap();
    let all = world.entities();
    assert!(all.len() == COUNT && all.windows(2).all(|pair| world.parent(pair[0]) == Some(pair[1])));
    assert!(!world.is_active(all[0]));
}
