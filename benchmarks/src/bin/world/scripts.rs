//! Whole ticks with scripts that tick, and with scripts that wait.

use patchlight_benchmarks::race;
use patchlight_world::{Files, Scope, Script, Transform, World};

use crate::{Result, TICK, ratio};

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

/// They wait in a loop, and 100 wake in each tick.
pub fn growth() -> Result<f64> {
    let (mut many, mut few) = (sleepers(10_000)?, sleepers(1000)?);
    let [many_time, few_time] = race(ROUNDS, [&mut || many.tick(TICK), &mut || few.tick(TICK)]);
    for world in [many, few] {
        assert_eq!(world.variable::<usize>(Scope::Game, "wakes")?, WAKING * (ROUNDS + 1));
    }
    eprintln!("{:.3} ms against {:.3}", 1e3 * many_time, 1e3 * few_time);
    Ok(many_time / few_time)
}

const TICKING: usize = 5000;

/// The floor is a loop in plain Lua, with no hook, that calls the function for each of as many tables.
fn ticks_over_floor(own: &str, plain: &str) -> Result<(f64, World)> {
    let script = format!("function tick(self, delta) {own} end");
    let mut world = World::new(&Files::embedded([("ticker.lua", script)]));
    for _ in 0..TICKING {
        world.spawn((Script::new("ticker.lua"),));
    }
    let lua = mlua::Lua::new();
    let all: mlua::Function = lua
        .load(format!(
            "local function tick(self, delta) {plain} end
            local all = {{}}
            for index = 1, {TICKING} do all[index] = {{ transform = {{ position = {{ x = 0.0 }} }} }} end
            return function(delta) for index = 1, #all do tick(all[index], delta) end end"
        ))
        .eval()?;
    let times = race(200, [&mut || world.tick(TICK), &mut || all.call::<()>(TICK).expect("it runs")]);
    assert_eq!(world.take_faults(), []);
    Ok((ratio(times, TICKING), world))
}

pub fn tick() -> Result<f64> {
    Ok(ticks_over_floor("", "")?.0)
}

pub fn field() -> Result<f64> {
    let (figure, mut world) = ticks_over_floor(
        "self:set('transform.position.x', self:get('transform.position.x') + delta)",
        "self.transform.position.x = self.transform.position.x + delta",
    )?;
    let time = world.time() as f32;
    assert!(world.query_mut::<&Transform>().into_iter().all(|it| (it.position.x - time).abs() < 1e-3));
    Ok(figure)
}
