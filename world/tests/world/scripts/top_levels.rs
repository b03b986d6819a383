//! What a restore makes of top levels, with and without an update.

use patchlight_world::*;

use super::saves::{ask, game, started, survives, updated, warnings};
use crate::rig::*;

const LATE: (&str, &str) = ("b.toml", "kind = 'prefab'\nscript.path = 'b.lua'");

#[test]
fn a_top_level_finds_what_it_found_at_first() {
    let script = "function init() game.boss, game.speed, game.list = { hp = 10 }, 3, { 1, 2, 3, 4, 5, 6 } game.b = spawn('b.toml') end
        function tick(self) game.boss, game.speed, game.list[7] = nil, 4, 7 end";
    let later =
        "local most, speed, sum = game.boss.hp, speed, 0 for _, n in ipairs(game.list) do sum = sum + n end
        function tick(self) self.seen = most .. ' ' .. speed .. ' ' .. sum end";
    assert!(survives(&[("", script), ("b.lua", later), LATE]).contains("\"10 3 21\""));
}

#[test]
fn a_script_of_another_level_keeps_its_state_and_runs_when_the_player_is_back() {
    let script = "function init(self)
            self:keep() scene.config = { speed = 3 } spawn('b.toml')
            self:call_after(0.03, function() load_scene('two.toml') end)
            self:call_after(0.3, function() scene.config = { speed = 3 } spawn('b.toml') end)
        end";
    let door = "local speed = scene.config.speed opened = 0
        function init() opened = opened + 1 game.door = speed .. ' ' .. opened end";
    let state = survives(&[("", script), ("b.lua", door), LATE, ("two.toml", "kind = 'scene'")]);
    assert!(state.contains("\"door\"=\"3 2\""), "{state}");
}

#[test]
fn a_top_level_does_not_find_its_own_saved_entries() {
    let define = "function game.define(name, item) assert(not game.items[name]) game.items[name] = item end";
    let later = "game.define('sword', { damage = 3 }) if not scene.ready then scene.ready = true function scene.hi() return 1 end end
        function tick() game.items.sword.damage = game.items.sword.damage + hi() end";
    for script in [
        format!("game.items = {{}} {define} function init() spawn('b.toml') end"),
        format!("{define} function init() game.items = {{}} spawn('b.toml') end"),
    ] {
        assert!(survives(&[("", &script), ("b.lua", later), LATE]).contains("\"damage\"=48"));
    }
}

#[test]
fn a_top_level_can_use_a_script_that_an_update_has_added_before_it() -> Result<()> {
    let scene = |first: &str| format!("kind = 'scene'\n{first}\nentities.a.script.path = 'a.lua'");
    let script = "kills = 0 function tick() kills = kills + 1 end function all() return { kills, bonus } end";
    let mut old = game(&[("", script), ("s.toml", &scene(""))]);
    old.load_scene("s.toml")?;
    run(&mut old, 5);
    let mut new = game(&[
        ("", &format!("bonus = game.rules.bonus {script}")),
        ("defs.lua", "game.rules = { bonus = 2 }"),
        ("s.toml", &scene("entities.defs.script.path = 'defs.lua'")),
    ]);
    new.restore_toml(&old.to_toml()?)?;
    run(&mut new, 1);
    assert_eq!(ask::<[u8; 2]>(&mut new, "all"), [6, 2]);
    assert_eq!(warnings(&mut new), [""; 0]);
    Ok(())
}

#[test]
fn an_updated_top_level_can_hold_saved_tables_and_use_what_the_game_has_made() {
    let script = "game.stock = { n = 0 } function init() game.stock.n, game.late = 7, { n = 8 } end";
    let all = "function all() stock.n = stock.n + 1 return { game.stock.n, copy or 8 } end";
    for more in ["", "copy = game.late.n"] {
        let mut world = updated(script, &format!("{script} local stock = game.stock {more} {all}"));
        assert_eq!(ask::<[u8; 2]>(&mut world, "all"), [8, 8]);
    }
}

#[test]
fn a_script_with_a_mistake_refuses_the_save_before_anything_changes() -> Result<()> {
    let mut old = started(&[("", "gold = 0 function init() gold = 5 end")]);
    run(&mut old, 1);
    for mistake in ["\nerror('bad')", "\ngold = = 0"] {
        let mut new = game(&[("", mistake)]);
        new.set_variable(Scope::Game, "lives", 3)?;
        new.spawn((Health::default(),));
        let before = new.to_toml()?;
        starts(new.restore_toml(&old.to_toml()?).unwrap_err(), "a.lua:2:1: ");
        assert_eq!(new.to_toml()?, before);
    }
    Ok(())
}

#[test]
fn a_table_in_game_keeps_its_data_whether_it_gains_or_loses_a_function() {
    let rest = "function init() game.player.gold, game.player.bag.n = 500, 2 end
        function all() return { game.player.gold, game.player.bag.n, game.player.greet and game.player.greet() or 0 } end";
    for table in ["game.player = game.player or", "local player function f() return player end player ="] {
        let plain = format!("{table} {{ gold = 0, bag = {{}} }} game.player = game.player or player {rest}");
        let with_code = format!("{plain} function game.player.greet() return 1 end");
        for (before, after, greeting) in [(&plain, &with_code, 1), (&with_code, &plain, 0)] {
            let mut world = updated(before, after);
            assert_eq!(ask::<[u16; 3]>(&mut world, "all"), [500, 2, greeting], "{after}");
            let text = world.to_toml().unwrap();
            world.restore_toml(&text).unwrap();
            assert_eq!(ask::<[u16; 3]>(&mut world, "all"), [500, 2, greeting], "{after}");
            assert_eq!(warnings(&mut world), [""; 0]);
        }
    }
}

#[test]
fn a_function_that_the_game_has_taken_out_stays_out_and_a_new_one_is_added() -> Result<()> {
    let script = "game.on = {} function init() spawn('b.toml') table.remove(game.on, 1) game.intro = nil end
        function all() local all = { game.intro and 9 } for _, f in ipairs(game.on) do all[#all + 1] = f() end return all end";
    let before =
        "function game.intro() end for n = 1, 2 do table.insert(game.on, function() return n end) end";
    let mut old = started(&[("", script), ("b.lua", before), LATE]);
    run(&mut old, 1);
    for (after, wanted) in [(before, &[2][..]), (&before.replace("1, 2", "1, 3"), &[2, 3])] {
        let mut new = game(&[("", script), ("b.lua", after), LATE]);
        new.restore_toml(&old.to_toml()?)?;
        assert_eq!(ask::<Vec<u8>>(&mut new, "all"), wanted);
    }
    Ok(())
}

#[test]
fn a_top_level_can_call_a_function_that_a_callback_has_made() {
    let script =
        "function init() local n = 7 game.most = function() return n end game.b = spawn('b.toml') end";
    let later = "local most = game.most() function tick(self) self.seen = most end";
    assert!(survives(&[("", script), ("b.lua", later), LATE]).contains("\"seen\"=7"));
}

#[test]
fn a_save_of_format_1_leaves_a_table_in_game_its_functions() -> Result<()> {
    let text =
        "kind = 'save'\nformat = 1\ngame = { Shop = { sold = 2 } }\nticks = 5\ntime = 0.5\n\n[[entities]]
name = 'a'\nstate = 'active'\nvariables = { '@begun' = [] }\nscript = { fields = {}, path = 'a.lua' }\n";
    let script = "game.Shop = game.Shop or { sold = 0 } function game.Shop.price() return 5 end
        function all() return { game.Shop.sold, game.Shop.price() } end";
    let mut world = game(&[("", script)]);
    world.restore_toml(&text.replace('\'', "\""))?;
    assert_eq!(ask::<[u8; 2]>(&mut world, "all"), [2, 5]);
    Ok(())
}

#[test]
fn a_list_with_holes_keeps_its_length() {
    for seed in 0..10 {
        let script = format!(
            "local top = {{ 1, 2, 3, 4 }} local G = {seed} > 4 and game
            function init(self)
                math.randomseed({seed})
                self.lists, top[2], top[3] = {{ {{ 'sword', nil, nil, 'key' }}, {{ 1, nil, 3 }}, top, game }}, nil, nil
                game[1], game[2], game[4] = 1, 2, 4
                for n = 5, 40 do
                    local list = {{}}
                    for i = 1, math.random(20) do list[i] = i end
                    for _ = 1, math.random(9) do list[math.random(20)] = math.random(4) == 1 or nil end
                    self.lists[n] = list
                end
            end
            function tick(self) self.all = '' for _, list in ipairs(self.lists) do self.all = self.all .. #list .. ' ' end end"
        );
        assert!(survives(&[("", &script)]).contains("\"all\"=\"4 3 4 "));
    }
}

#[test]
fn a_listener_that_a_late_top_level_has_appended_stays_in_its_place() {
    let rest = "table.insert(game.on, function() return 'a' end) spawn('b.toml') end
        function tick(self) self.heard = '' for _, f in ipairs(game.on) do self.heard = self.heard .. f() end end";
    let later =
        "for _, word in ipairs({ 'b', 'c' }) do table.insert(game.on, function() return word end) end";
    for start in ["game.on = {} function init()", "function init() game.on = {}"] {
        let state = survives(&[("", &format!("{start} {rest}")), ("b.lua", later), LATE]);
        assert!(state.contains("\"abc\""), "{state}");
    }
}

#[test]
fn the_rows_of_a_top_level_list_are_known_by_what_they_hold() {
    let version = |quests: &str, items: &str, flags: &str| {
        format!(
            "local quests, flags = {{ {quests} }}, {{ {flags} }} ITEMS = {{ {items} }}
            function init(self) quests[2].done, self.weapon, flags[2] = true, ITEMS[2], 'x' end
            function all(self)
                local words = {{ self.weapon and self.weapon.damage or 'none', table.concat(flags) }}
                for _, quest in ipairs(quests) do words[#words + 1] = quest.done and quest.id or nil end
                return table.concat(words, ' ')
            end"
        )
    };
    let (quests, items) = ("{ id = 'rats' }, { id = 'dragon', pay = 1 }", "{ damage = 1 }, { damage = 9 }");
    let before = version(quests, items, "'a', 'b'");
    let more_quests = format!("{{ id = 'intro' }}, {}", quests.replace("pay = 1", "pay = 2"));
    for (items, wanted, lost) in [
        ("{ damage = 0 }, { damage = 1 }, { damage = 9 }", "9 ax dragon", 0),
        ("{ damage = 2 }, { damage = 8 }", "8 ax dragon", 0),
        ("{ damage = 0 }, { damage = 1 }, { damage = 8 }", "none ax dragon", 1),
    ] {
        let mut world = updated(&before, &version(&more_quests, items, "'z', 'a', 'b'"));
        assert_eq!(ask::<String>(&mut world, "all"), wanted);
        assert_eq!(warnings(&mut world).len(), lost);
    }
}

#[test]
fn a_class_is_found_after_it_has_moved_between_locals_globals_and_files() -> Result<()> {
    let class = "Bag = {} Bag.__index = Bag function Bag:size() return #self end";
    let rest = "function init(self) self.bag = setmetatable({ 1 }, Bag) end function all(self) return self.bag:size() end";
    let included = format!("local {class} function new() return Bag end");
    let versions = [
        (format!("local {class} {rest}"), ""),
        (format!("include 'bag.lua' {rest}"), class),
        (format!("include 'bag.lua' {}", rest.replace("Bag", "new()")), &included),
    ];
    for (before, after) in versions.iter().flat_map(|one| versions.iter().map(move |other| (one, other))) {
        let mut old = started(&[("", &before.0), ("bag.lua", before.1)]);
        let mut new = game(&[("", &after.0), ("bag.lua", after.1)]);
        run(&mut old, 1);
        new.restore_toml(&old.to_toml()?)?;
        assert_eq!(ask::<u8>(&mut new, "all"), 1);
    }
    Ok(())
}

#[test]
fn what_a_top_level_puts_into_scene_is_in_the_scene_that_is_being_loaded() -> Result<()> {
    let files = [
        ("", "function go() load_scene('s.toml') end"),
        ("b.lua", "scene.enemies = (scene.enemies or 0) + 5"),
        ("s.toml", "kind = 'scene'\nentities.b.script.path = 'b.lua'"),
    ];
    for is_from_lua in [false, true] {
        let mut world = started(&files);
        world.set_variable(Scope::Scene, "enemies", 1)?;
        world.set_variable(Scope::Scene, "old", 1)?;
        if is_from_lua {
            ask::<()>(&mut world, "go");
        } else {
            world.load_scene("s.toml")?;
        }
        run(&mut world, 1);
        assert_eq!(
            ["enemies", "old"].map(|name| world.variable(Scope::Scene, name)),
            [Ok(Some(5)), Ok(None)]
        );
    }
    Ok(())
}
