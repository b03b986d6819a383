//! The functions that have a quick way, and the order of ticks.

use patchlight_world::glam::vec2;
use patchlight_world::*;

use super::{said, scripted};
use crate::rig::*;

#[test]
fn fields_of_each_plain_kind_are_read_and_written_and_a_wrong_value_changes_nothing() -> Result<()> {
    let (mut world, entity) = scripted(
        "function init(self)
            self:set('transform.position', vec(3, 4)) self:set('transform.position.y', 5) self:set('transform.rotation', 0.5)
            self:set('sprite.flip_x', true) self:set('health.now', 7.0) self:set('health.healer', self) self:set('sprite.origin.y', 2)
            say(tostring(self:get('transform.position') + self:position()), self:get('transform.rotation'), self:get('health.now'), self:get('sprite.origin.y'), self:get('sprite.origin').x)
            say(tostring(self:get('sprite.flip_x')), tostring(self:get('health.healer') == self), tostring(self:has('body')))
            say(select(2, pcall(self.set, self, 'health.now', -1)) and self:get('health.now'))
        end",
    );
    run(&mut world, 1);
    assert_eq!(said(&mut world), "(6, 10) 0.5 7 2.0 0.5; true true false; 7; ");
    assert_eq!(position(&world, entity), vec2(3.0, 5.0));
    Ok(())
}

#[test]
fn a_vector_stays_one_as_the_data_of_an_event() {
    let (mut world, _) = scripted(
        "function init(self) emit('a', vec(3, 4)) self:send('b', { to = vec(0, 2) }) end
        function on_event(self, event) say((event.data.to or event.data):length()) end",
    );
    run(&mut world, 1);
    assert_eq!(said(&mut world), "5.0; 2.0; ");
}

#[test]
fn random_whole_numbers_are_those_of_the_worlds_series() {
    let (mut world, _) =
        scripted("function init() say(math.random(6), math.random(-3, 3), math.random(6.0)) end");
    let mut twin = World::new(&Files::new());
    let mut roll = |low: f64, count: f64| low + (twin.random() * count).floor();
    run(&mut world, 1);
    assert_eq!(said(&mut world), format!("{} {} {}; ", roll(1.0, 6.0), roll(-3.0, 7.0), roll(1.0, 6.0)));
}

#[test]
fn pairs_sorts_its_keys_skips_those_that_are_removed_and_asks_a_metatable() {
    let (mut world, _) = scripted(
        "local function keys(of) local all = {} for key in pairs(of) do all[#all + 1] = tostring(key) of.z = nil end return table.concat(all, ',') end
        function init()
            say(keys({ b = 1, [true] = 1, ab = 1, a = 1, z = 1, [2.5] = 1, [3] = 1, [-1] = 1, 1, [false] = 1 }), keys({ 4, 5, 6 }), keys({}))
            say(keys(setmetatable({}, { __pairs = function() return ipairs({ 7, 8 }) end })), select(2, pcall(function() pairs(1) end)))
        end",
    );
    run(&mut world, 1);
    assert_eq!(
        said(&mut world),
        "-1,1,2.5,3,a,ab,b,false,true 1,2,3 ; 1,2 foes/a.lua:5: `pairs` takes a table, and got number; "
    );
}

#[test]
fn a_global_hides_the_method_of_its_name_also_when_a_callback_sets_it() -> Result<()> {
    let (mut world, _) = scripted(
        "function keep() return 'own' end function init() name = 'Ann' end
        function tick(self) say(self:keep(), self.name) end",
    );
    run(&mut world, 1);
    world.restore_toml(&world.to_toml()?)?;
    run(&mut world, 1);
    assert_eq!(said(&mut world), "own Ann; own Ann; ");
    Ok(())
}

#[test]
fn entities_tick_by_age_and_not_once_an_older_one_has_paused_or_despawned_them() -> Result<()> {
    let script = "function tick(self)
            game.order = game.order .. self:name()
            if self.victim then self.victim:despawn() self.sleeper:set_state('paused') self.victim = nil end
            if self:name() == 'f' then wait(0.03) end
        end";
    let mut world = world(&[("a.lua", script)]);
    let all = ["a", "b", "c", "d", "e", "f"].map(|name| {
        let entity = world.spawn(());
        world.set_name(entity, name).map(|()| entity).unwrap()
    });
    let order = |world: &mut World| {
        world.set_variable(Scope::Game, "order", "").unwrap();
        run(world, 1);
        world.variable::<String>(Scope::Game, "order").unwrap()
    };
    all[1..].iter().try_for_each(|&entity| world.insert(entity, Script::new("a.lua")))?;
    assert_eq!(order(&mut world), "bcdef");
    world.insert(all[0], Script::new("a.lua"))?;
    world.set_parent(all[4], all[3])?;
    world.set_variable(all[1], "victim", Link::from(all[2]))?;
    world.set_variable(all[1], "sleeper", Link::from(all[3]))?;
    assert_eq!(order(&mut world), "ab");
    world.set_parent(all[4], None)?;
    world.remove::<Script>(all[1]);
    assert_eq!(order(&mut world), "aef");
    Ok(())
}

#[test]
fn a_panic_in_a_component_comes_out_of_the_tick_and_the_call_is_not_made_again() -> Result<()> {
    use std::sync::atomic::{AtomicU32, Ordering};
    static PANICS: AtomicU32 = AtomicU32::new(0);
    #[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
    struct Fuse {
        #[serde(deserialize_with = "checked")]
        load: u32,
    }
    fn checked<'a, D: serde::Deserializer<'a>>(from: D) -> std::result::Result<u32, D::Error> {
        let load = serde::Deserialize::deserialize(from)?;
        assert!(load != 777 || PANICS.fetch_add(1, Ordering::Relaxed) > 0, "it blows once");
        Ok(load)
    }
    let mut world = world(&[("a.lua", "function tick(self) self:set('fuse.load', 777) end")]);
    world.register::<Fuse>("fuse")?;
    world.spawn((Script::new("a.lua"), Fuse::default()));
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| world.tick(TICK))).is_err());
    assert_eq!(PANICS.load(Ordering::Relaxed), 1);
    Ok(())
}
