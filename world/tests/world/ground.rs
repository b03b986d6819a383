use patchlight_world::glam::vec2;
use patchlight_world::*;

use crate::character::{hero, own, shapes, walk};
use crate::rig::*;
use crate::tmx::{self, drawn};

fn level(rows: &[&str]) -> World {
    let mut world = world(&[("level.tmx", &drawn(rows, ""))]);
    world.load_scene("level.tmx").expect("it is sound");
    world
}

#[test]
fn a_box_slides_over_a_thousand_tiles_and_catches_on_none() {
    let mut world = level(&[&"##=#==#=".repeat(125)]);
    let sled = Collider::new(Shape::Box(vec2(14.0, 14.0))).friction(0.0);
    let sled =
        world.spawn((Body::default().with("main", sled).moving([800.0, 0.0]), Transform::at([10.0, -7.0])));
    for _ in 0..1150 {
        run(&mut world, 1);
        near(position(&world, sled).y, -7.0, 0.1);
    }
    near(world.get::<Body>(sled).unwrap().velocity.x, 800.0, 1.0);
}

#[test]
fn a_character_runs_over_slopes_far_from_the_origin_and_slides_down_a_wall_of_tiles() {
    let rows = [
        r"      /##\    #",
        r"     /####\   #",
        r"#=#=########  #",
        r"############  #",
        r"############  #",
        "###############",
    ];
    let rows = rows.map(|row| format!("{}{row}", " ".repeat(900)));
    for shape in shapes() {
        let mut world = level(&rows.each_ref().map(String::as_str));
        let hero = hero(&mut world, shape, [14_410.0, 21.0]);
        walk(&mut world, hero, 0.0, 5);
        assert_eq!(walk(&mut world, hero, 120.0, 88), 88);
        near2(position(&world, hero), [14_586.0, 21.9], 0.3);
        walk(&mut world, hero, 300.0, 40);
        near2(position(&world, hero), [14_617.9, 69.9], 0.1);
    }
}

#[test]
fn no_random_run_takes_a_character_into_the_ground() {
    let rows = [
        r"##############",
        r"#   \#/      #",
        r"#        --- #",
        r"#  #         #",
        r"#  #  /#\  = #",
        r"# /# /###\ =/#",
        "##############",
    ];
    for (seed, shape) in (0..).zip(shapes().into_iter().chain([Shape::Circle(5.0)]).cycle().take(9)) {
        let (mut world, mut random) = (level(&rows), fastrand::Rng::with_seed(seed));
        let (hero, mut way) = (hero(&mut world, shape.clone(), [130.0, 40.0]), 0.0);
        let ground = world.find("level").unwrap();
        for _ in 0..100 {
            let (speed, before) = (random.f32() * 1200.0 - 600.0, position(&world, hero));
            own(&mut world, hero).velocity.y -= if random.bool() { random.f32() * 600.0 } else { 0.0 };
            for _ in 0..random.usize(1..20) {
                walk(&mut world, hero, speed, 1);
                let met =
                    world.overlapping(&shape.at(position(&world, hero)), &ColliderFilter::new().except(hero));
                assert!(
                    met.iter().all(|it| (it.entity, it.collider()) == (ground, "plank")),
                    "seed {seed} meets {met:?} at {}",
                    position(&world, hero)
                );
            }
            way += before.distance(position(&world, hero));
        }
        assert!(way > 1500.0, "seed {seed} got stuck at {}", position(&world, hero));
    }
}

#[test]
fn tiles_can_be_one_way_or_triggers_and_the_inside_of_the_ground_counts_as_ground() {
    let mut world = level(&["---  ", "     ", "    ^", "#####", "#####", "#####"]);
    let names = |world: &World, at: [f32; 2]| {
        Vec::from_iter(
            world
                .at_point(at, &ColliderFilter::new().triggers())
                .into_iter()
                .map(|it| it.collider().to_owned()),
        )
    };
    assert_eq!(
        [[40.0, 70.0], [70.0, 40.0], [40.0, 40.0]].map(|at| names(&world, at)),
        [&["ground"][..], &["spikes"], &[]]
    );
    let hero = hero(&mut world, shapes()[0].clone(), [20.0, 50.0]);
    walk(&mut world, hero, 0.0, 10);
    near(position(&world, hero).y, 37.9, 0.05);
    own(&mut world, hero).velocity.y = -350.0;
    walk(&mut world, hero, 0.0, 60);
    near(position(&world, hero).y, -10.1, 0.05);
    own(&mut world, hero).drop_through = true;
    let hurts = (0..90).filter(|_| {
        walk(&mut world, hero, 35.0, 1) < 2 && world.events().iter().any(|event| event.name == "ouch")
    });
    assert_eq!(hurts.count(), 1);
}

#[test]
fn nothing_catches_where_two_materials_meet() {
    let tile = |id, class| format!(r#"<tile id="{id}" type="{class}"/>"#);
    let body = format!(
        r#"<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="2" columns="2">
        <image source="t.png" width="32" height="16"/>{}{}</tileset>
        <group><properties><property name="solid" type="bool" value="true"/></properties>{}</group>"#,
        tile(0, "grass"),
        tile(1, "dirt"),
        tmx::layer("name='a'", 40, &[1, 1, 2, 2].repeat(10))
    );
    for (step, shape) in (0..20).zip([Shape::Box(vec2(14.0, 14.0)), Shape::Circle(7.0)].iter().cycle()) {
        let mut world = world(&[("level.tmx", &tmx::map(tmx::SQUARE, [40, 1], &body))]);
        world.load_scene("level.tmx").expect("it is sound");
        let sled =
            Body::default().with("main", Collider::new(shape.clone()).friction(0.0)).moving([100.0, 0.0]);
        let sled = world.spawn((sled, Transform::at([10.0 + 0.13 * step as f32, -7.0])));
        run(&mut world, 300);
        near2(world.get::<Body>(sled).unwrap().velocity, [100.0, 0.0], 0.5);
        assert_eq!(world.at_point([40.0, 8.0], &ColliderFilter::new())[0].collider(), "dirt");
    }
}

#[test]
fn an_object_has_the_last_word_over_its_layer_and_a_stack_of_planks_is_left_one_by_one() {
    let flag = |name, value| format!(r#"<property name="{name}" type="bool" value="{value}"/>"#);
    let object = |x: i32, y: i32, properties: &str| {
        format!(
            r#"<object x="{x}" y="{y}" width="16" height="16"><properties>{properties}</properties></object>"#
        )
    };
    let objects = [
        object(0, 0, &flag("trigger", true)),
        object(20, 0, &flag("solid", false)),
        object(40, 0, r#"<property name="groups" value="wall, ice"/>"#),
        object(80, 0, &flag("one_way", true)),
        object(80, 16, &flag("one_way", true)),
    ];
    let more = format!(
        "<objectgroup><properties>{}</properties>{}</objectgroup>",
        flag("solid", true),
        objects.concat()
    );
    let mut world = world(&[("level.tmx", &drawn(&[" "], &more))]);
    world.load_scene("level.tmx").expect("it is sound");
    let found =
        |filter: ColliderFilter| [8.0, 28.0, 48.0, 88.0].map(|x| world.at_point([x, 8.0], &filter).len());
    assert_eq!(found(ColliderFilter::new()), [0, 0, 1, 1]);
    assert_eq!(found(ColliderFilter::new().triggers().no_one_way()), [1, 0, 1, 0]);
    assert_eq!(found(ColliderFilter::new().group("ice")), [0, 0, 1, 0]);

    let hero = hero(&mut world, shapes()[0].clone(), [88.0, -11.0]);
    run(&mut world, 10);
    own(&mut world, hero).drop_through = true;
    run(&mut world, 30);
    near(position(&world, hero).y, 5.9, 0.1);
}
