//! One file of each stored format, in a folder for each version. They have to open for ever, so they are never changed.

use std::collections::BTreeMap;
use std::fs;
use std::sync::mpsc::{Sender, channel};
use std::time::Instant;

use patchlight::Config;
use patchlight::input::Bindings;
use patchlight::net::server::{self, PlayerId, Room, RoomResult, Server, ServerSettings, Stored, Ticket};
use patchlight::net::{Client, ClientSettings, Protocol};
use patchlight::prelude::*;
use patchlight::render::Renderer;
use patchlight_world::{Link, World};
use serde::{Deserialize, Serialize};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/1");

fn files() -> Files {
    Files::folder(FOLDER)
}

#[test]
fn a_patch_sounds_as_it_did() -> Result<()> {
    let (_, mut engine) = Audio::detached(Patch::load(&files(), "patch.toml")?, 48_000)?;
    let sound = engine.render(4);
    assert!(
        sound.iter().zip([0.25, 0.75, 0.25, -0.25]).all(|(is, was)| (is - was).abs() < 1e-4),
        "{sound:?}"
    );
    Ok(())
}

#[test]
fn a_frame_looks_as_it_did() -> Result<()> {
    let mut renderer = Renderer::headless(4, 4)?;
    renderer.draw(&mut Frame::load(&files(), "frame.toml")?, 0.0)?;
    assert_eq!(renderer.screenshot()?.pixel(1, 1), Some([255, 255, 0, 255]));
    Ok(())
}

#[test]
fn a_recording_fires_the_actions_of_its_bindings() -> Result<()> {
    let (trace, bindings) = (Trace::load(&files(), "recording.txt")?, Bindings::load(&files(), "keys.toml")?);
    assert_eq!(
        Vec::from_iter(trace.replay(&bindings)),
        ["180.5 dash pressed", "220 dash released", "450 save pressed", "500 save released"]
    );
    Ok(())
}

#[test]
fn a_config_gives_its_settings() {
    let mut config = Config::new().load(format!("{FOLDER}/config.toml"));
    assert!(config.game::<BTreeMap<String, bool>>()["subtitles"]);
    assert!(config.problem().is_none() && config.warnings().is_empty());
    assert_eq!((config.window.size, config.window.vsync), ([960, 540], false));
    assert_eq!((config.timing.tick_rate, config.audio.volume), (120, 0.25));
}

#[test]
fn a_scene_a_table_and_a_save_give_their_values() -> Result<()> {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Health {
        now: u32,
        most: u32,
    }
    let queen = |world: &World| {
        let (queen, wing) = world.find("queen").zip(world.find("wing")).expect("both are there");
        let health = world.field::<Health>(queen, "health").expect("she has health");
        (health.now, health.most, world.global(wing).map(|place| place.position))
    };
    let mut world = World::new(&files());
    world.register::<Health>("health")?;
    world.load_scene("scene.toml")?;
    assert_eq!(queen(&world), (2, 9, Some(vec2(14.0, 20.0))));
    world.restore(format!("{FOLDER}/save.toml"))?;
    assert_eq!(queen(&world), (1, 9, Some(vec2(14.0, 20.0))));
    let table = world.table::<Health>("table.toml")?;
    assert_eq!((table.get("king")?.now, table.get("king")?.most), (3, 3));
    Ok(())
}

#[test]
fn a_save_of_format_2_gives_its_values_and_its_scripts_go_on() -> Result<()> {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Health {
        now: u32,
        most: u32,
    }
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Hoard {
        seed: u64,
        cells: BTreeMap<(i8, i8), Option<Option<u8>>>,
        owner: Link,
    }
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/2");
    let mut world = World::new(&Files::folder(folder));
    world.register::<Health>("health")?;
    world.register::<Hoard>("hoard")?;
    world.restore(format!("{folder}/save.toml"))?;
    let (queen, pup) = world.find("queen").zip(world.find("bat")).expect("both are there");
    let healths = [queen, pup].map(|bat| world.get::<Health>(bat).map(|it| (it.now, it.most)));
    assert_eq!((healths, world.find("drone")), ([Some((1, 9)), Some((2, 5))], None));
    let Hoard { seed, cells, owner } = world.singleton_mut::<Hoard>().clone();
    assert_eq!((seed, cells, owner), (u64::MAX, [((1, 2), Some(None))].into(), pup.into()));

    world.tick(0.25);
    assert_eq!(world.call::<(u8, bool, u8, u8, u8)>(queen, "report", ())?, (3, true, 2, 0xff, 4));
    world.tick(0.25);
    assert!(!world.contains(queen), "its timer has come");
    assert_eq!([world.take_warnings(), world.take_faults()], [[], []]);
    Ok(())
}

#[test]
fn an_account_database_lets_its_player_in_and_has_her_record() -> Result<()> {
    struct Hall(Sender<String>);
    impl Protocol for Hall {
        const VERSION: &str = "1";
        type ToServer = ();
        type ToClient = ();
        type Input = ();
        type State = ();
    }
    impl Room for Hall {
        type Protocol = Self;

        fn join(&mut self, cx: &mut server::Context<Self>, player: PlayerId) -> RoomResult {
            cx.load(player.account());
            Ok(())
        }

        fn stored(&mut self, _: &mut server::Context<Self>, _: Ticket, event: Stored) -> RoomResult {
            let Stored::Loaded { records, .. } = event else { return Ok(()) };
            for record in records {
                self.0
                    .send(format!("{}: {}", record.key(), record.get::<String>().expect("it is text")))
                    .ok();
            }
            Ok(())
        }
    }
    let (folder, (sender, records), mut settings) =
        (tempfile::tempdir()?, channel(), ServerSettings::in_process());
    let copy = folder.path().join("accounts.db");
    fs::copy(format!("{FOLDER}/accounts.db"), &copy)?;
    settings.database = copy.into();
    let server = Server::start(settings, Hall(sender))?;
    let (mut client, start) = (Client::<Hall>::local(&server, ClientSettings::default()), Instant::now());
    client.log_in("ada", "correct horse");
    let record = loop {
        client.poll();
        match records.recv_timeout(Duration::from_millis(5)) {
            Ok(record) => break record,
            Err(_) => assert!(start.elapsed() < Duration::from_secs(60), "{:?}", client.status()),
        }
    };
    assert_eq!(record, "motto: Onwards");
    Ok(server.stop()?)
}
