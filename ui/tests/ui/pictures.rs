//! What reaches the pixels. A missing GPU fails these.

use patchlight_render::{Color, Frame, Picture, Renderer, Shader, Texture};
use patchlight_ui::{Role, Ui};

use crate::rig::{Rig, still};

pub struct Screen {
    pub frame: Frame,
    pub renderer: Renderer,
}

impl Screen {
    /// It shows the rig from now on, at 160 by 80.
    pub fn of<State>(rig: &mut Rig<State>, scale: f32) -> Self {
        (rig.size, rig.scale) = ([160.0, 80.0], scale);
        let mut renderer =
            Renderer::headless((160.0 * scale) as u32, (80.0 * scale) as u32).expect("there is a GPU");
        renderer.set_scale_factor(scale);
        let mut frame = Frame::new();
        frame.output("ui");
        Self { frame, renderer }
    }

    pub fn draw(&mut self, ui: &mut Ui) -> &mut Self {
        ui.draw(&mut self.frame, "ui").expect("the frame takes it");
        self.renderer.draw(&mut self.frame, 0.0).expect("it draws");
        self
    }

    pub fn picture(&self) -> Picture {
        self.renderer.screenshot().expect("a frame was drawn")
    }
}

/// Over black.
fn color(picture: &Picture, x: u32, y: u32) -> [u8; 3] {
    let [red, green, blue, alpha] = picture.pixel(x, y).expect("it is in the picture").map(u32::from);
    [red, green, blue].map(|level| (level * alpha / 255) as u8)
}

#[test]
fn edges_and_borders_are_whole_pixels_at_any_scale() {
    for scale in [1.0, 1.25, 1.5, 2.25] {
        let mut rig = still(|ui, _| {
            ui.row().padding(3.3).gap(2.7).show(|ui| {
                (0..9).for_each(|_| {
                    _ = ui.group().size(13.1, 21.9).fill(Color::hex(0xff0000)).border(1.0, Color::WHITE)
                });
            });
        });
        let picture = Screen::of(&mut rig, scale).draw(&mut rig.frame().ui).picture();
        let places = (0..picture.height()).flat_map(|y| (0..picture.width()).map(move |x| (x, y)));
        let mut colors = Vec::from_iter(places.map(|(x, y)| color(&picture, x, y)));
        colors.sort_unstable();
        colors.dedup();
        assert_eq!(colors, [[0, 0, 0], [255, 0, 0], [255, 255, 255]], "at {scale}");

        let line = Vec::from_iter((0..picture.width()).map(|x| color(&picture, x, 15)));
        let borders = line.chunk_by(|a, b| a == b).filter(|run| run[0] == [255; 3]);
        assert_eq!(Vec::from_iter(borders.map(<[_]>::len)), [scale as usize; 18], "at {scale}");
    }
}

#[test]
fn children_are_cut_by_every_box_around_them_and_floating_ones_by_none() {
    let mut rig = still(|ui, _| {
        ui.group().size(40.0, 70.0).clip().show(|ui| {
            ui.group().size(100.0, 20.0).clip().show(|ui| {
                ui.group().size(150.0, 60.0).fill(Color::hex(0xff0000));
                ui.group().float_at([1.0, 1.0]).size(10.0, 10.0).fill(Color::WHITE);
            });
        });
    });
    let picture = Screen::of(&mut rig, 1.0).draw(&mut rig.frame().ui).picture();
    let seen = [[39, 19], [40, 19], [39, 20], [155, 75]].map(|[x, y]| color(&picture, x, y));
    assert_eq!(seen, [[255, 0, 0], [0; 3], [0; 3], [255; 3]]);
}

#[test]
fn it_shows_a_texture_a_target_and_the_part_of_one_that_is_behind_it() {
    let green = Texture::from_pixels(1, 1, &[0, 255, 0, 255]).expect("it has its pixel");
    let mut rig = Rig::new(green, |ui, green| {
        ui.group().horizontal().show(|ui| {
            ui.target("halves", 40.0, 40.0);
            ui.image(green).size(20.0, 40.0);
            ui.group().size(30.0, 40.0).backdrop("halves");
        });
    });
    let mut screen = Screen::of(&mut rig, 1.0);
    let source = "@fragment fn main(pixel: Pixel) -> @location(0) vec4f {
        return select(vec4f(0.0, 0.0, 1.0, 1.0), vec4f(1.0, 0.0, 0.0, 1.0), pixel.uv.x < 0.5);
    }";
    screen.frame.add(Shader::from_source("halves", source));
    let picture = screen.draw(&mut rig.frame().ui).picture();
    let (red, blue) = ([255, 0, 0], [0, 0, 255]);
    assert_eq!(
        [17, 23, 50, 78, 82, 92].map(|x| color(&picture, x, 20)),
        [red, blue, [0, 255, 0], red, blue, [0; 3]]
    );
}

#[test]
fn hover_press_focus_and_disabled_each_look_different_and_hover_eases_in() {
    let mut rig = Rig::new(true, |ui, is_enabled| _ = ui.button("Play").margin(8.0).enabled(*is_enabled));
    let mut screen = Screen::of(&mut rig, 1.0);
    let mut look = |rig: &mut Rig<bool>| screen.draw(&mut rig.ui).picture().rgba().to_vec();
    let mut looks = vec![look(rig.frame())];
    let middle = rig.find(Role::Button, "Play").rect().center();
    looks.push(look(rig.point(middle).frame()));
    looks.push(look(rig.frames(30)));
    looks.push(look(rig.down(patchlight_input::Button::MOUSE_LEFT).frames(30)));
    rig.up(patchlight_input::Button::MOUSE_LEFT).point([150.0, 70.0]);
    assert!(look(rig.frames(30)) == looks[0], "the mouse leaves no ring");
    looks.push(look(rig.keys("Tab").frames(30)));
    rig.state = false;
    looks.push(look(rig.frames(30)));
    assert!((0..6).all(|later| !looks[..later].contains(&looks[later])));
}
