use patchlight_world::glam::{ivec2, vec2};
use patchlight_world::*;

use crate::rig::*;
use crate::tmx::{self, SQUARE, TILESET, base64, drawn};

fn load(text: &str) -> Result<TileMap> {
    TileMap::load(&Files::embedded([("m.tmx", text.to_owned())]), "m.tmx")
}

fn with_data(data: &str) -> String {
    tmx::map(
        SQUARE,
        [2, 2],
        &format!("{}\n<layer name=\"a\" width=\"2\" height=\"2\">{data}</layer>", TILESET.replace('\n', "")),
    )
}

#[test]
fn every_encoding_gives_the_same_tiles() {
    for compression in ["", "gzip", "zlib", "zstd"] {
        let map = load(&format!(
            "\u{feff}{}",
            with_data(&base64(compression, &[1, 0, 6 | 1 << 30, 3]).unwrap()).replace('\n', "\r\n")
        ))
        .unwrap();
        let ids = [(0, 0), (1, 0), (0, 1), (1, 1), (2, 0)].map(|cell| map.tile("a", cell).map(Tile::id));
        assert_eq!(
            (ids, map.tile("a", (0, 1)).unwrap().class()),
            ([Some(0), None, Some(5), Some(2), None], "Gold Coin")
        );
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_its_place() {
    let bomb = base64("zstd", &vec![0; 1 << 22]).unwrap();
    let old =
        r#"<tileset firstgid="1" name="t" tilewidth="16" tileheight="16"><image source="t.png"/></tileset>"#;
    for (text, error) in [
        (
            with_data("<data><tile gid=\"1\"/></data>"),
            "m.tmx:4:38: tiles as XML elements cannot be read; open it in a current Tiled",
        ),
        (tmx::map(SQUARE, [1, 1], old), "m.tmx:3:1: this tileset is from an old version of Tiled; open it"),
        (
            with_data("<data encoding=\"csv\">1,1,1</data>"),
            "m.tmx:4:59: this layer should have 4 tiles, and has 3",
        ),
        (
            with_data("<data encoding=\"csv\">1,x,1,1</data>"),
            "m.tmx:4:59: tile 2 of this layer is not a whole number",
        ),
        (with_data(""), "m.tmx:4:38: this layer has no tiles"),
        (with_data(&bomb), "m.tmx:4:81: this layer should have 4 tiles, and has more"),
        (
            tmx::map(SQUARE, [1, 1], "<layer width=\"90000\" height=\"90000\"/>"),
            "m.tmx:3:1: a map's layers have 16777216 cells at most",
        ),
        (tmx::map(SQUARE, [1, 1], &"<group>".repeat(9000)), "m.tmx:3:442: elements nest 64 deep at most"),
        (
            tmx::map(SQUARE, [1, 1], "<tileset firstgid=\"1\" source=\"gone.tsx\"/>"),
            "m.tmx:2:1: gone.tsx: no such file",
        ),
        ("{ \"layers\": [] }".into(), "m.tmx:1:1: this is not XML"),
    ] {
        starts(load(&text).unwrap_err(), error);
    }
    let ring = [
        (
            "m.tmx",
            tmx::map(SQUARE, [1, 1], "<objectgroup><object id=\"1\" template=\"a.tx\"/></objectgroup>"),
        ),
        ("a.tx", "<template><object template=\"a.tx\"/></template>".into()),
    ];
    starts(
        TileMap::load(&Files::embedded(ring), "m.tmx").unwrap_err(),
        "a.tx:1:11: a template cannot use a template",
    );
    starts(
        &load(&with_data("<data encoding=\"csv\">1,1,1,99</data>")).unwrap().warnings()[0],
        "m.tmx:2:1: the tile at 1, 1 of `a` is in no tileset",
    );
}

#[test]
fn a_damaged_map_is_an_error_or_a_map_and_never_a_panic() {
    let (whole, mut random) = (drawn(&["#=/", "-^o"], OBJECTS).into_bytes(), fastrand::Rng::with_seed(3));
    let loads = (0..600).filter(|_| {
        let mut bytes = whole.clone();
        let digits = Vec::from_iter((0..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()));
        let at = digits[random.usize(..digits.len())];
        bytes.splice(at..=at, ["0", "-1", "99999", "4294967295", "", "NaN", "<"][random.usize(..7)].bytes());
        let mut world = world_in(&Files::embedded([("m.tmx", bytes)]));
        world.load_scene("m.tmx").inspect(|_| world.tick(TICK)).is_ok()
    });
    assert!((100..500).contains(&loads.count()));
}

#[test]
fn a_point_in_a_cell_leads_back_to_that_cell_in_every_orientation() {
    for layout in [
        "orthogonal\"",
        "isometric\"",
        "staggered\" staggeraxis=\"x\" staggerindex=\"even\"",
        "hexagonal\" hexsidelength=\"8\" staggeraxis=\"y\" staggerindex=\"odd\"",
    ] {
        let map = load(&tmx::map(
            &format!("tilewidth=\"32\" tileheight=\"16\" orientation=\"{layout}"),
            [5, 5],
            "",
        ))
        .unwrap();
        for cell in (-3..4).flat_map(|x| (-3..4).map(move |y| ivec2(x, y))) {
            for offset in [vec2(15.0, 0.0), vec2(-15.0, 0.0), vec2(0.0, 7.0), vec2(-7.0, -3.0)] {
                assert_eq!(map.cell_at(map.center_of(cell) + offset), cell, "{layout}");
            }
        }
    }
}

const OBJECTS: &str = r#"<objectgroup id="2" name="things" offsetx="100">
<object id="1" name="exit" type="door" x="10" y="20" width="40" height="8" rotation="90"><properties>
 <property name="health.healer" type="object" value="2"/><property name="body.colliders.area.event" value="leave"/>
 <property name="to" type="file" value="next.tmx"/></properties></object>
<object id="2" x="5" y="6"><polyline points="0,0 30,0"/></object>
<object id="3" gid="6" x="0" y="64" width="32" height="16"><properties><property name="health.most" type="int" value="9"/></properties></object>
</objectgroup>"#;

const DOOR: &str =
    "kind = 'prefab'\nbody = { kind = 'static', colliders.area = { trigger = true, event = 'knock' } }";

#[test]
fn objects_and_tiles_spawn_prefabs_by_class_with_their_properties_as_overrides() -> Result<()> {
    let coin = "kind = 'prefab'\nhealth.most = 1";
    let folder = Folder::new(&[
        ("maps/m.tmx", &drawn(&["# o"], OBJECTS)),
        ("prefabs/door.toml", DOOR),
        ("prefabs/items/gold_coin.toml", coin),
    ]);
    let mut world = world_in(&folder.files());
    world.load_scene("maps/m.tmx")?;
    let door = world.find("m/exit").unwrap();
    near2(position(&world, door), [106.0, 40.0], 1e-4);
    let area: Collider = world.field(door, "body.colliders.area")?;
    assert_eq!(
        (area.shape, area.event, area.trigger),
        (Shape::Box(vec2(40.0, 8.0)), Some("leave".into()), true)
    );
    assert_eq!(world.field::<String>(door, "object.properties.to")?, "maps/next.tmx");
    let path = world.get::<Health>(door).unwrap().healer.get().unwrap();
    assert_eq!(
        (position(&world, path), world.field(path, "object.points.1")?),
        (vec2(105.0, 6.0), vec2(30.0, 0.0))
    );

    let coins = |world: &World| {
        let describe = |coin| {
            (
                position(world, coin),
                world.field(coin, "health.now").unwrap(),
                world.field(coin, "health.most").unwrap(),
            )
        };
        Vec::<(_, u32, u32)>::from_iter(world.find_all("Gold Coin").map(describe))
    };
    assert_eq!(coins(&world), [(vec2(116.0, 56.0), 5, 9), (vec2(40.0, 8.0), 5, 1)]);
    assert_eq!(
        world.field::<[f32; 4]>(world.find("Gold Coin").unwrap(), "sprite.region")?,
        [80.0, 0.0, 16.0, 16.0]
    );

    folder.write("maps/m.tmx", drawn(&["o #"], &OBJECTS.replace("y=\"64\"", "y=\"80\"")));
    world.reload().unwrap();
    run(&mut world, 1);
    assert_eq!(coins(&world), [(vec2(116.0, 72.0), 5, 9), (vec2(8.0, 8.0), 5, 1)]);
    assert_eq!([8.0, 40.0].map(|x| world.at_point([x, 8.0], &ColliderFilter::new()).len()), [0, 1]);

    folder.edit("maps/m.tmx", "health.most", "health.mots");
    world.reload().unwrap();
    starts(only_fault(&mut world), "maps/m.tmx:24:1: `health`: unknown key `mots`");
    Ok(())
}
