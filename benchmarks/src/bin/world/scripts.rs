//! Scripts that wait in a loop, of which 100 wake in each tick.

use patchlight_benchmarks::race;
use patchlight_world::{Files, Scope, Script, World};

use crate::{Result, TICK};

const WAKING: usize = 100;
const ROUNDS: usize = 999;

const SCRIPT: &str = "export { first = 0, period = 0 }
    function run(self)
        wait(self.first)
        while true do
            game.wakes = game.wakes + 1
            wait(self.period)
        end
    end";

fn sleepers(count: usize) -> Result<World> {
    let mut world = World::new(&Files::embedded([("sleeper.lua", SCRIPT)]));
    world.set_variable(Scope::Game, "wakes", 0)?;
    let seconds = |ticks: usize| ticks as f64 * f64::from(TICK);
    for index in 0..count {
        let script = Script::new("sleeper.lua").with("first", seconds(1 + index / WAKING))?;
        world.spawn((script.with("period", seconds(count / WAKING))?,));
    }
    Ok(world)
}

pub fn growth() -> Result<f64> {
    let (mut many, mut few) = (sleepers(10_000)?, sleepers(1000)?);
    let [many_time, few_time] = race(ROUNDS, [&mut || many.tick(TICK), &mut || few.tick(TICK)]);
    for world in [many, few] {
        assert_eq!(world.variable::<usize>(Scope::Game, "wakes")?, WAKING * (ROUNDS + 1));
    }
    eprintln!("{:.3} ms against {:.3}", 1e3 * many_time, 1e3 * few_time);
    Ok(many_time / few_time)
}
