use patchlight_world::*;

use crate::rig::*;

/// As the first release wrote it, after the game had despawned `tail` and hurt the bat.
const SAVE: &str = r#"kind = "save"
format = 1
events = [{ data = [1, 2], name = "late", other = "@", source = "@gone", target = "@0" }]
kept_singletons = ["health"]
random = "18446744073709551615"
ticks = 7
time = 0.5

[singletons]
health = { healer = "@1", most = 0, now = 4 }

[[entities]]
instance = { members = { "" = "@0", tail = "@gone", wing = "@1" }, path = "bat.toml", pinned = ["health.most"] }
kept = true
name = "bat"
state = "paused"
health = { healer = "@1", most = 2, now = 1, armour = 3 }
mana = 3
transform = { position = [10.0, 20.0], rotation = 0.0, scale = [1.0, 1.0] }

[[entities]]
name = "wing"
parent = "@0"
state = "active"
transform = { position = [4.0, 0.0], rotation = 0.0, scale = [1.0, 1.0] }
"#;

#[test]
fn a_save_of_format_1_opens_whole_and_follows_its_prefab_from_then_on() -> Result<()> {
    let bat = "kind = 'prefab'\nhealth = { now = 2, most = 2 }\nentities.wing.transform.position = [4, 0]\nentities.tail = {}";
    let folder = Folder::new(&[("bat.toml", bat)]);
    let mut old = world_in(&folder.files());
    old.restore_toml(SAVE)?;
    let warnings = Vec::from_iter(old.take_warnings().iter().map(Error::to_string));
    starts(&warnings[0], "save:17:55: `health` has no field `armour` any more");
    starts(&warnings[1], "save:18:8: no component is registered as `mana`");

    let mut new = world_in(&folder.files());
    new.restore_toml(&old.to_toml()?)?;
    folder.edit(
        "bat.toml",
        "most = 2 }\nentities.wing.transform.position = [4, 0]",
        "most = 5 }\nentities.wing.transform.position = [6, 0]",
    );
    for world in [&mut old, &mut new] {
        world.reload()?;
        let (bat, wing) = world.find("bat").zip(world.find("bat/wing")).unwrap();
        assert_eq!(*world.get::<Health>(bat).unwrap(), Health { now: 1, most: 2, healer: wing.into() });
        assert_eq!((world.len(), world.is_active(wing), world.ticks(), world.time()), (2, false, 7, 0.5));
        near2(position(world, wing), [16.0, 20.0], 0.0);
        assert_eq!(world.random(), fastrand::Rng::with_seed(u64::MAX).f64());
        run(world, 1);
        assert_eq!((world.events()[0].data.to()?, world.events()[0].target), ([1, 2], Some(bat)));
        world.load_scene("bat.toml")?;
        assert!(world.contains(wing) && world.singleton::<Health>().is_some_and(|it| it.now == 4));
    }
    Ok(())
}

#[test]
fn a_save_of_format_1_gets_new_entities_unless_one_may_only_have_been_renamed() -> Result<()> {
    for (parts, wanted) in
        [("wing = {}, tail = {}, ear = {}", &["bat", "wing", "ear"][..]), ("fin = {}", &["bat", "wing"])]
    {
        let mut new = world(&[("bat.toml", &format!("kind = 'prefab'\nentities = {{ {parts} }}"))]);
        new.restore_toml(SAVE)?;
        assert_eq!(Vec::from_iter(new.entities().into_iter().map(|it| new.name(it))), wanted);
        assert_eq!(new.get::<Meta>(new.find("bat").unwrap()).unwrap().children().len(), wanted.len() - 1);
    }
    Ok(())
}
