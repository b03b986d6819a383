//! Weak tables, which Lua's own collector must never see as such.

use patchlight_world::*;

use crate::rig::*;

fn weak_world(script: &str, memory: usize) -> (World, Entity) {
    const COUNT: &str =
        "local function count(of) local n = 0 for _ in next, of do n = n + 1 end return n end ";
    let (mut world, mut limits) = (world(&[("a.lua", &format!("{COUNT}{script}"))]), ScriptLimits::default());
    limits.memory = memory;
    world.set_script_limits(limits);
    let entity = world.spawn((Script::new("a.lua"),));
    (world, entity)
}

/// This holds `hide_mode_key` to the Lua that is built.
#[test]
fn luas_own_collections_leave_a_scripts_weak_table_alone() {
    let script = "function left()
        local weak, key = {}, '__mo' .. 'de'
        local cache = setmetatable({}, weak) weak[key] = 'kv'
        for i = 1, 10 do cache[{}], cache[i] = i, {} end
        for _ = 1, 300000 do local _ = {} end
        return { count(cache), #weak.__mode } end";
    let (mut world, entity) = weak_world(script, 128 << 20);
    assert_eq!(world.call(entity, "left", ()), Ok([20, 2]));
}

#[test]
fn a_long_chain_of_weak_keys_is_kept_while_its_head_is_and_stalls_nothing() {
    let script = "function init(self)
            local late = {} self.chain = setmetatable({}, late) late.__mode = 'k'
            self.head = {} local key = self.head
            for _ = 1, 200000 do local following = {} self.chain[key], key = following, following end
        end
        function grow(self, bytes) self.ballast = ('x'):rep(bytes) end
        function left(self) return count(self.chain) end";
    let (mut world, entity) = weak_world(script, 128 << 20);
    run(&mut world, 2);
    assert_eq!(world.call(entity, "left", ()), Ok(200_000));
    world.set_variable(entity, "head", ()).unwrap();
    world.call::<()>(entity, "grow", (60 << 20,)).unwrap();
    assert_eq!(world.call(entity, "left", ()), Ok(0));
}

#[test]
fn honest_caches_are_emptied_and_keep_what_is_still_held() {
    for (mode, put, held) in [
        (
            "k",
            "local key = {} cache[key] = { key, text }",
            "cache[self][1] + cache[tick][1] + cache.named[1]",
        ),
        (
            "k",
            "local function key() return i end cache[key] = { key, text }",
            "cache[self][1] + cache[tick][1] + cache.named[1]",
        ),
        ("v", "cache[text] = {}", "cache.kept[1] * 3"),
        ("kv", "cache[{ text }] = self", "cache.kept[1] * 3"),
    ] {
        // It makes 40 times what it may keep.
        let script = format!(
            "local cache = setmetatable({{}}, {{ __mode = '{mode}' }})
            function init(self) self.kept = {{ 1 }} cache.kept, cache[self], cache[tick], cache.named = self.kept, {{ 1 }}, {{ 1 }}, {{ 1 }} end
            function tick(self) for i = 1, 200 do local text = ('x'):rep(1e4) .. i .. time() {put} end self.held = {held} end"
        );
        let (mut world, entity) = weak_world(&script, 4 << 20);
        run(&mut world, 80);
        assert_eq!(world.variable(entity, "held"), Ok(3), "{put}");
    }
}

#[test]
fn a_collection_gives_back_the_metatables_that_it_borrows_with_no_finaliser() {
    let script = "local Class, cache = {}, setmetatable({}, { __mode = 'k' })
        function init(self)
            self.key, self.at = setmetatable({}, Class), vec(3, 4)
            cache[self.key], cache[self.at], cache[self] = {}, {}, {}
            Class.__gc, self.ballast = function() game.was_run = true end, ('x'):rep(9e6)
        end
        function look(self)
            local is_whole = getmetatable(self.key) == Class and getmetatable(cache).__mode == 'k' and self.at:length() == 5
            cache[self.key], self.key = nil, nil
            for _ = 1, 900000 do local _ = {} end
            return is_whole and self:exists() and not game.was_run
        end";
    let (mut world, entity) = weak_world(script, 128 << 20);
    run(&mut world, 2);
    assert_eq!(world.call(entity, "look", ()), Ok(true));
}
