//! The game's state: what the terminal sets, and what follows from that.

use patchlight::render::Color;

pub const FUELS: [(&str, u32); 3] = [("Argon", 0x28b4ff), ("Neon", 0xff3c28), ("Xenon", 0xa050ff)];

pub struct Reactor {
    pub fuel: usize,
    pub power: f32,
    pub rings_turn: bool,
    pub lamps_shine: bool,

    /// These two follow the fuel and the power, with a lag.
    pub color: Color,
    pub output: f32,
    pub angle: f32,
    /// Of the last two seconds' ticks, oldest first.
    pub flux: [f32; 120],
    time: f32,
}

impl Default for Reactor {
    fn default() -> Self {
        let mut reactor = Self {
            fuel: 0,
            power: 0.6,
            rings_turn: true,
            lamps_shine: true,
            color: Color::BLACK,
            output: 0.6,
            angle: 0.0,
            flux: [0.0; _],
            time: 0.0,
        };
        (0..reactor.flux.len()).for_each(|_| reactor.tick(1.0 / 60.0));
        reactor
    }
}

impl Reactor {
    pub fn tick(&mut self, delta: f32) {
        let share = 1.0 - (-6.0 * delta).exp();
        self.color = self.color.mix(Color::hex(FUELS[self.fuel].1), share);
        self.output += share * (self.power - self.output);
        self.angle += f32::from(self.rings_turn) * (0.3 + 2.0 * self.output) * delta;
        self.time += delta;

        let phase = 9.0 * self.time * (1.0 + 0.5 * self.fuel as f32);
        self.flux.rotate_left(1);
        self.flux[self.flux.len() - 1] = self.output * (1.0 + 0.2 * phase.sin() + 0.1 * (2.7 * phase).sin());
    }
}
