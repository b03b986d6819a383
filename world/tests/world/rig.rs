use std::fs;

use patchlight_world::glam::Vec2;
use patchlight_world::*;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

pub const TICK: f32 = 1.0 / 60.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Health {
    pub now: u32,
    pub most: u32,
    pub healer: Link,
}

pub fn world(files: &[(&str, &str)]) -> World {
    world_in(&Files::embedded(files.iter().map(|(path, text)| (path, text.to_string()))))
}

pub fn world_in(files: &Files) -> World {
    let mut world = World::new(files);
    world.register::<Health>("health").expect("the name is free");
    world
}

/// Files on disk, to be saved again.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().expect("there is a scratch folder"));
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    pub fn files(&self) -> Files {
        Files::folder(self.0.path())
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(path);
        let before = path.metadata().and_then(|it| it.modified());
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::write(&path, content))
            .expect("it can be written");
        // Two writes can fall within one step of the file system's clock.
        if let Ok(before) = before {
            let later = before + std::time::Duration::from_secs(1);
            fs::File::options()
                .write(true)
                .open(path)
                .and_then(|it| it.set_modified(later))
                .expect("it is there");
        }
    }

    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.0.path().join(path)).expect("it is there");
        assert!(text.contains(from), "{text}");
        self.write(path, text.replace(from, to));
    }
}

/// Nothing may go wrong meanwhile.
#[track_caller]
pub fn run(world: &mut World, ticks: usize) {
    (0..ticks).for_each(|_| world.tick(TICK));
    assert_eq!(world.take_faults(), []);
}

#[track_caller]
pub fn only_fault(world: &mut World) -> String {
    let faults = world.take_faults();
    assert_eq!(faults.len(), 1, "{faults:?}");
    faults[0].to_string()
}

#[track_caller]
pub fn position(world: &World, entity: Entity) -> Vec2 {
    world.global(entity).expect("it is there").position
}

pub fn block(world: &mut World, middle: [f32; 2], size: [f32; 2]) -> Entity {
    world.spawn((Body::new(BodyKind::Static).with("block", Shape::Box(size.into())), Transform::at(middle)))
}

#[track_caller]
pub fn near(found: f32, wanted: f32, slack: f32) {
    assert!((found - wanted).abs() <= slack, "{found} is not within {slack} of {wanted}");
}

#[track_caller]
pub fn near2(found: Vec2, wanted: [f32; 2], slack: f32) {
    assert!(found.abs_diff_eq(wanted.into(), slack), "{found} is not within {slack} of {wanted:?}");
}

#[track_caller]
pub fn starts(found: impl ToString, wanted: &str) {
    let found = found.to_string();
    assert!(found.starts_with(wanted), "\n  found: {found}\n wanted: {wanted}");
}
