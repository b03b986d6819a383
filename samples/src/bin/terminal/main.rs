//! UI as a renderable: it passes through a picture tube's shader onto a terminal in a lit scene, where it takes clicks.
//! Escape opens a menu that blurs all of that.

mod desk;
mod hall;
mod menu;
mod passes;
mod program;
mod reactor;
mod slab;
mod tube;

use patchlight::prelude::*;
use patchlight::render::glam::{Vec3, vec3};
use patchlight::render::{Camera3d, Object, Scene3d, SceneView};

use self::hall::Hall;
use self::menu::Menu;
use self::reactor::Reactor;

fn app() -> App<Reactor> {
    App::new("Terminal", Reactor::default()).layer("room", Room::default())
}

fn main() -> Result<()> {
    app().run()
}

#[derive(Default)]
struct Room {
    /// These two are made when it enters.
    glass: Option<Object>,
    hall: Option<Hall>,
}

impl Layer<Reactor> for Room {
    fn enter(&mut self, cx: &mut Context<Reactor>) -> Result<()> {
        passes::build(cx.frame);
        let scene = cx.frame.find::<Scene3d>("scene")?;
        self.glass = Some(desk::build(&mut cx.frame[scene])?);
        self.hall = Some(Hall::build(&mut cx.frame[scene])?);
        cx.ui.set_fixed_size(Some(tube::PIXELS));
        cx.ui.set_zoom(1.5);
        cx.ui.set_theme(program::theme());
        cx.input.bind("menu", "Escape")?;
        Ok(cx.input.bind("menu", "PadStart")?)
    }

    fn tick(&mut self, cx: &mut Context<Reactor>) -> Result<()> {
        cx.game.tick(cx.time.delta());
        if cx.input.pressed("menu") {
            cx.layers.push("menu", Menu);
        }
        Ok(())
    }

    fn update(&mut self, cx: &mut Context<Reactor>) -> Result<()> {
        program::show(cx.ui, cx.game);
        Ok(())
    }

    fn draw(&mut self, cx: &mut Context<Reactor>) -> Result<()> {
        let (scene, view) = (cx.frame.find::<Scene3d>("scene")?, cx.frame.find::<SceneView>("view")?);
        self.hall.iter().for_each(|hall| hall.draw(cx.game, &mut cx.frame[scene]));

        let eye = vec3(0.3, 1.62, 2.55) + 0.06 * (0.4 * cx.time.seconds()).sin() * Vec3::X;
        let camera = Camera3d::perspective(0.66).look_at(eye, [0.0, 1.35, 0.0]);
        cx.frame[view].set_camera(camera);

        let (glass, window) = (self.glass.clone(), cx.window.size());
        cx.ui.map_pointer(move |point| Some(tube::bend(glass.as_ref()?.cast(camera.ray(point, window))?.uv)));
        Ok(())
    }
}

#[cfg(all(test, feature = "inspector"))]
#[path = "../../../tests/monkey/mod.rs"]
mod monkey;
