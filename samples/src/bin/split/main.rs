//! Two players gather gems on one island. One canvas is filled once, and seen by three cameras.
//!
//! WASD and the arrow keys steer. Until its keys are touched, a player walks by itself.

mod art;
mod island;

use patchlight::prelude::*;
use patchlight::render::Camera2d;

use crate::art::{Art, WALKER_SIZE};
use crate::island::{Island, RADIUS, inland, shadow};

const COLORS: [u32; 2] = [0xff6b57, 0x5cc8ff];
const SPEED: f32 = 55.0;
const MAP_SIDE: f32 = 200.0;

struct Player {
    name: &'static str,
    /// Left, right, up and down.
    keys: [Button; 4],
    hint: &'static str,
    at: Vec2,
    /// Where its camera looks, which lags behind.
    gaze: Vec2,
    way: Vec2,
    is_steered: bool,
    gems: u32,
}

impl Player {
    fn new(name: &'static str, keys: [Button; 4], hint: &'static str, at: Vec2) -> Self {
        Self { name, keys, hint, at, gaze: at, way: Vec2::ZERO, is_steered: false, gems: 0 }
    }

    fn walk(&mut self, cx: &Context, island: &mut Island) {
        let [left, right, up, down] = self.keys.map(|key| f32::from(cx.input.is_down(key)));
        let steering = vec2(right - left, down - up);
        self.is_steered |= steering != Vec2::ZERO;
        let nearest =
            island.gems.iter().map(|gem| gem - self.at).min_by(|a, b| a.length().total_cmp(&b.length()));
        self.way = if self.is_steered { steering } else { nearest.unwrap_or_default() }.normalize_or_zero();

        // At the water's edge it turns aside until it finds land.
        let step = SPEED * cx.time.delta() * self.way;
        let turns =
            [0.0, 0.5, -0.5, 1.0, -1.0, 1.6].map(|turn| self.at + Vec2::from_angle(turn).rotate(step));
        self.at = turns.into_iter().find(|&at| inland(at) > 2.0).unwrap_or(self.at);
        self.gaze = self.at.lerp(self.gaze, (-5.0 * cx.time.delta()).exp());
        if let Some(found) = island.gems.iter().position(|gem| gem.distance(self.at) < 6.0) {
            island.gems[found] = island.meadow();
            self.gems += 1;
        }
    }

    fn draw(&self, canvas: &mut Canvas, texture: &Texture, color: Color, seconds: f32) {
        let pose = if self.way == Vec2::ZERO { 0.0 } else { (8.0 * seconds).floor() % 2.0 };
        shadow(canvas, self.at, 10.0);
        let sprite = canvas.sprite(texture, self.at).region([pose * WALKER_SIZE.x, 0.0], WALKER_SIZE);
        sprite.origin([0.5, 1.0]).flip_x(self.way.x < 0.0).depth(self.at.y);
        canvas.seen_by([0, 1], |canvas| {
            let (at, width) = (self.at - vec2(0.0, 18.0), canvas.measure(self.name, 4.0).x + 4.0);
            canvas
                .rect(at - vec2(width / 2.0, 3.0), [width, 6.0], Color::hex(0x1c2338))
                .rounded(3.0)
                .depth(RADIUS);
            canvas.text(self.name, at, 4.0, color).origin([0.5, 0.5]).depth(RADIUS);
        });
        canvas.seen_by([2], |canvas| {
            canvas.circle(self.at, 17.0, Color::WHITE).depth(RADIUS);
            canvas.circle(self.at, 12.0, color).depth(RADIUS);
        });
    }

    fn draw_score(&self, canvas: &mut Canvas, art: &Art, corner: Vec2, color: Color) {
        canvas.sprite(&art.panel, corner).origin([0.0, 0.0]).size([240.0, 80.0]).nine_slice([8.0; 4]);
        canvas.text(self.name, corner + vec2(18.0, 10.0), 28.0, color);
        canvas.text(self.hint, corner + vec2(18.0, 46.0), 15.0, Color::hex(0xaab4cc));
        canvas.sprite(&art.gem, corner + vec2(208.0, 40.0)).scale(4.0);
        canvas.text(self.gems.to_string(), corner + vec2(184.0, 40.0), 36.0, Color::WHITE).origin([1.0, 0.5]);
    }
}

fn app() -> Result<App> {
    let (art, mut island) = (Art::new(COLORS)?, Island::new());
    let mut players = [
        Player::new("Ada", [Button::A, Button::D, Button::W, Button::S], "W A S D", vec2(-150.0, 60.0)),
        Player::new(
            "Bjørn",
            [Button::LEFT, Button::RIGHT, Button::UP, Button::DOWN],
            "Arrow keys",
            vec2(112.0, -62.0),
        ),
    ];
    let game = move |cx: &mut Context| {
        players.iter_mut().for_each(|player| player.walk(cx, &mut island));
        let (window, seconds, canvas) = (cx.window.size(), cx.time.seconds(), &mut *cx.canvas);

        let half = vec2(window.x / 2.0, window.y);
        let follow = |side: usize| {
            Camera2d::new(players[side].gaze, half).corner([side as f32 * half.x, 0.0]).zoom(4.0)
        };
        let map_corner = vec2(half.x - MAP_SIDE / 2.0, window.y - MAP_SIDE - 24.0);
        let map = Camera2d::new(Vec2::ZERO, [MAP_SIDE; 2]).corner(map_corner).zoom(MAP_SIDE / (2.2 * RADIUS));
        canvas.set_cameras([follow(0), follow(1), map].map(|camera| camera.clear(Island::sea())));

        island.draw(canvas, &art, seconds);
        for (side, player) in players.iter().enumerate() {
            let color = Color::hex(COLORS[side]);
            player.draw(canvas, &art.walkers[side], color, seconds);
            let corner = vec2([20.0, window.x - 260.0][side], 20.0);
            canvas.on_screen(|canvas| player.draw_score(canvas, &art, corner, color));
        }
        canvas.on_screen(|canvas| {
            let (dark, light) = (Color::hex(0x1c2338), Color::hex(0xf4ead2));
            canvas.rect([half.x - 3.0, 0.0], [6.0, map_corner.y], dark);
            canvas.rect([half.x - 3.0, map_corner.y + MAP_SIDE], [6.0, 24.0], dark);
            canvas.rect(map_corner - 8.0, [MAP_SIDE + 16.0; 2], dark).rounded(14.0).outline(8.0);
            canvas.rect(map_corner - 3.0, [MAP_SIDE + 6.0; 2], light).rounded(9.0).outline(3.0);
        });
        Ok(())
    };
    Ok(App::new("Split screen", ()).layer("island", game))
}

fn main() -> Result<()> {
    app()?.run()
}

#[cfg(all(test, feature = "inspector"))]
#[path = "../../../tests/monkey/mod.rs"]
mod monkey;
