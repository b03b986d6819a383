//! A game that is saved and restored, against the same game with no save.

use patchlight_world::*;

use crate::rig::*;

/// Writes all that a value leads to as text, with a number for each table so that sharing shows. It knows nothing of saves.
const SHOW: &str = r#"
    function show(root)
        local numbers, queue, lines = {}, {}, {}
        local function word(value)
            if type(value) ~= "table" then return type(value) == "function" and "function" or ("%q"):format(value) end
            if not numbers[value] then
                queue[#queue + 1] = value
                numbers[value] = #queue
            end
            return "@" .. numbers[value]
        end
        word(root)
        for _, item in ipairs(queue) do
            local keys, line = {}, { word(getmetatable(item)) }
            local function rank(key) return type(key) == "table" and "~" .. (rawget(key, "id") or key:name()) or word(key) end
            for key in next, item do keys[#keys + 1] = key end
            table.sort(keys, function(one, other) return rank(one) < rank(other) end)
            for _, key in ipairs(keys) do line[#line + 1] = word(key) .. "=" .. word(rawget(item, key)) end
            lines[#lines + 1] = table.concat(line, " ")
        end
        return (table.concat(lines, "\n"):gsub("[\x80-\xff]", string.byte))
    end
    function state(self) return show({ self, game, scene }) end
"#;

pub fn game(files: &[(&str, &str)]) -> World {
    let script = format!("include 'show.lua' {}", files[0].1);
    world(&[&[("a.lua", &*script), ("show.lua", SHOW), ("e.toml", "kind = 'prefab'")], &files[1..]].concat())
}

pub fn started(files: &[(&str, &str)]) -> World {
    let mut world = game(files);
    let entity = world.spawn((Script::new("a.lua"),));
    world.set_name(entity, "a").expect("the name is good");
    world
}

#[track_caller]
pub fn ask<T: serde::de::DeserializeOwned>(world: &mut World, function: &str) -> T {
    world.call(world.find("a").expect("it is there"), function, ()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn warnings(world: &mut World) -> Vec<String> {
    world.take_warnings().iter().map(Error::to_string).collect()
}

/// Saves after 5 ticks, and gives the state 40 ticks later, which a restore must not change in any world.
#[track_caller]
pub fn survives(files: &[(&str, &str)]) -> String {
    let (mut unsaved, mut same) = (started(files), started(files));
    run(&mut unsaved, 45);
    let wanted: String = ask(&mut unsaved, "state");
    run(&mut same, 5);
    let text = same.to_toml().expect("it can be saved");
    run(&mut same, 17);
    for mut world in [same, game(files)] {
        world.restore_toml(&text).expect("it can be restored");
        assert_eq!(world.to_toml().expect("it can be saved"), text);
        run(&mut world, 40);
        assert_eq!(ask::<String>(&mut world, "state"), wanted, "{text}");
        assert_eq!(warnings(&mut world), [""; 0]);
    }
    wanted
}

/// Saves one version of a script after 5 ticks, and restores that under another.
pub fn updated(before: &str, after: &str) -> World {
    let (mut old, mut new) = (started(&[("", before)]), game(&[("", after)]));
    run(&mut old, 5);
    new.restore_toml(&old.to_toml().expect("it can be saved")).expect("an update refuses nothing");
    new
}

#[test]
fn changed_globals_and_top_level_locals_come_back() {
    let script = "gold, key = 100, 'brass' local steps, log = 0, { 'a', 'b', deep = { n = 0 } }
        local function counter() local n = 0 return function() n = n + 1 return n end end
        local one, two = counter(), counter()
        function init() key, late = nil, {} table.remove(log) function string.twice(text) return text .. text end end
        function tick(self)
            gold, steps, log.deep.n, late[#late + 1] = gold - 1, steps + 2, log.deep.n + 3, one()
            self.seen = { gold, steps, log, key or 'none', two() + two(), #late, ('x'):twice() }
        end";
    assert!(survives(&[("", script)]).contains("1=55 2=90 3=@6 4=\"none\" 5=179 6=45 7=\"xx\""));
}

#[test]
fn shared_and_cyclic_tables_stay_so() {
    let script = "export { route = { 1, 2 }, spare = { 3 } }
        function init(self)
            local gun = { ammo = 50 }
            self.items, self.held, gun.owner, gun.itself, game.gun = { gun }, gun, self, gun, gun
            self.at = vec(1, 2) self.also_at = self.at
            scene.route, self.world = self.route, game
        end
        function tick(self) self.held.ammo, self.at.x = self.held.ammo - 1, (self.at * 2).y end";
    assert!(survives(&[("", script)]).contains("\"ammo\"=5 "));
}

#[test]
fn any_key_and_any_bytes_come_back() {
    survives(&[(
        "",
        r#"function init(self)
            self.keys = { ["[1]"] = 1, [1] = 2, ["1"] = 3, ["\xfe"] = 4, ["\xff"] = 5, [2.5] = 6, [true] = 7, [false] = 8, [0] = 9,
                [math.huge] = 10, [math.mininteger] = 11, [self] = 12, [{ id = 1 }] = { id = 2 }, [tick] = 13, [""] = 14 }
            self.values = { 1.0, -0.0, 0 / 0, 1e308, 5e-324, math.maxinteger, "@x", "@", "\0\r\n\x7f", ("Zoë"):sub(1, 3),
                ("é"):rep(99), ("\x80"):rep(99), {}, { 1, nil, 3 }, false, math.sin, string, self.despawn }
            self[true], self[self], self.format = 1, 2, 3
        end
        function tick(self) self.found = { self.keys[tick], self.values[16] == math.sin, self.values[18] == self.despawn } end"#,
    )]);
}

#[test]
fn a_scripts_own_classes_and_those_that_it_makes_later_come_back() {
    let script = "local Bag = include 'bag.lua'
        function init(self)
            self.bag = setmetatable({ 1, 2 }, Bag)
            self.grid = setmetatable({}, { __index = function(_, key) return key * self.n end })
            self.sack = setmetatable({}, setmetatable({ __index = self.bag }, Bag))
        end
        function tick(self) self.bag:add() self.n = self.bag:count() self.cell = self.grid[2] + self.sack[1] end";
    let bag = "local Bag = {} Bag.__index = Bag Bag.added = 0
        function Bag:count() return #self + Bag.added end function Bag:add() Bag.added = Bag.added + 1 end return Bag";
    assert!(survives(&[("", script), ("bag.lua", bag)]).contains("\"cell\"=95 "));
}

#[test]
fn functions_that_the_game_has_made_keep_the_locals_that_they_share() {
    let script = "local total = 0
        function init(self)
            local n = 0
            local function fact(k) return k < 2 and 1 or k * fact(k - 1) end
            self.add = function() n, total = n + 1, total + 10 return function() return n end end
            self.get = function() return n + fact(3) end
            self.all = {} for i = 1, 3 do self.all[i] = function() i = i + 1 return i end end
        end
        function tick(self) self.inner = self.inner or self.add() self.add() self.seen = { self.get(), self.inner(), total, self.all[3]() } end";
    assert!(survives(&[("", script)]).contains("1=52 2=46 3=460 4=48"));
}

#[test]
fn what_top_levels_put_into_game_and_take_from_it_is_as_before() {
    let script = "game.gold, game.loads = 100, (game.loads or 0) + 1
        game.stock = game.stock or { nails = 0 } local stock = game.stock
        game.tools = { sums = { calls = 0 } } local hidden = 0
        function game.tools.sums.next() hidden = hidden + 1 return hidden end
        if not game.kinds then game.kinds = { 'a' } end
        function init() game.config = { speed = 4 } game.friend = spawn('b.toml') end
        function tick(self) game.gold, stock.nails, self.n = game.gold - 1, stock.nails + 1, game.tools.sums.next() end";
    let later = "local speed, next = game.config.speed, game.tools.sums.next table.insert(game.kinds, 'b')
        function tick(self) self.far = (self.far or 0) + speed next() end";
    let state =
        survives(&[("", script), ("b.lua", later), ("b.toml", "kind = 'prefab'\nscript.path = 'b.lua'")]);
    assert!(
        state.contains("\"gold\"=55 ") && state.contains("\"nails\"=45") && state.contains("\"far\"=180"),
        "{state}"
    );
}

#[test]
fn a_script_that_was_first_used_after_the_save_starts_afresh() -> Result<()> {
    let later = "game.shop = { open = 0 } function init() game.shop.open = game.shop.open + 1 end";
    let mut world = started(&[("", ""), ("b.lua", later)]);
    let text = world.to_toml()?;
    for _ in 0..2 {
        world.spawn((Script::new("b.lua"),));
        run(&mut world, 1);
        assert_eq!(world.variable::<Value>(Scope::Game, "shop")?.to_string(), "{ open = 1 }");
        world.restore_toml(&text)?;
    }
    Ok(())
}

#[test]
fn despawned_entities_stay_apart_and_pairs_goes_through_entities_by_age() {
    let script = "function init(self)
            spawn('e.toml'):despawn() spawn('e.toml'):despawn()
            self:call_after(0.02, function()
                self.set_of = {}
                for id = 1, 6 do
                    local entity = spawn('e.toml')
                    entity.id, self.set_of[entity] = id, true
                    if id % 3 ~= 0 then entity:despawn() end
                    if id == 2 then self.second = entity self:set('health.healer', entity) end
                end
            end)
        end
        function tick(self)
            self.order = ''
            for entity in pairs(self.set_of or {}) do self.order = self.order .. entity.id .. (entity:exists() and '+' or '-') end
            self.is_same = self.second and self:get('health.healer') == self.second
        end";
    let state = survives(&[("", script)]);
    assert!(state.contains("\"1-2-3+4-5-6+\"") && state.contains("\"is_same\"=true"), "{state}");
}

#[test]
fn seeded_graphs_of_tables_and_functions_come_back_and_go_on_alike() {
    for seed in 0..25 {
        let script = format!(
            r#"local pool, count = {{ {{ id = 0 }} }}, 0
            local Class = {{ id = -1 }} Class.__index = Class
            local function any(self)
                local kind = math.random(9)
                if kind < 4 then return pool[math.random(#pool)] end
                return ({{ math.random(-2, 4), math.random(8) / 4, string.char(math.random(120, 135)), math.random(2) == 1, self,
                    ("long"):rep(20) }})[kind - 3]
            end
            function init() math.randomseed({seed}) end
            function tick(self)
                for _ = 1, 12 do
                    local owner, deed = pool[math.random(#pool)], math.random(10)
                    if deed < 3 then
                        count = count + 1
                        pool[math.random(#pool + 1)] = setmetatable({{ id = count }}, deed == 1 and Class or math.random(2) == 1 and owner or nil)
                    elseif deed == 3 then
                        local held = any(self)
                        owner.swap = function(new) held, new = new, held return new end
                    elseif deed == 4 and rawget(owner, "swap") then
                        owner.swapped = owner.swap(any(self))
                    elseif deed == 5 then
                        rawset(({{ self, game, scene, Class }})[math.random(4)], "k" .. math.random(3), math.random(4) > 1 and any(self) or nil)
                    else
                        owner[any(self)] = deed > 6 and any(self) or nil
                    end
                end
            end
            function state(self) return show({{ self, game, scene, pool, Class }}) end"#
        );
        assert!(survives(&[("", &script)]).len() > 1000);
    }
}

#[test]
fn a_deep_list_and_a_text_that_is_there_often_make_a_small_save() -> Result<()> {
    let script = "local top for _ = 1, 20000 do top = { top } end
        local function length(list) local n = 0 while list do n, list = n + 1, list[1] end return n end
        function init(self)
            local last = top while last[1] do last = last[1] end
            self.last, self.texts = last, {}
            for i = 1, 20000 do self.list, self.texts[i] = { self.list }, self.texts[1] or ('x'):rep(1e6) end
        end
        function lengths(self) self.last[1] = {} return { length(top), length(self.list), #self.texts[20000] } end";
    let (mut world, mut loaded) = (started(&[("", script)]), game(&[("", script)]));
    run(&mut world, 1);
    let text = world.to_toml()?;
    assert!(text.len() < 3_000_000, "{}", text.len());
    loaded.restore_toml(&text)?;
    assert_eq!(ask::<[u32; 3]>(&mut loaded, "lengths"), [20_001, 20_000, 1_000_000]);
    Ok(())
}

#[test]
fn what_the_game_never_changed_follows_an_update() {
    let version = |n: u8| {
        format!(
            "export {{ speed = {n}, home = vec({n}, 0), path = {{ {n} }}, hp = {n}, key = {n} }}
            price, gold, pass = {n}, {n}, {n} local limit, count = {n}, {n} local shop = {{ axe = {n}, bow = {n} }}
            local deck = {{ {} }} local Bag = {{}} Bag.__index = Bag function Bag.size() return {n} end
            game.Tool = {{ use = function() return {n} end }} game.v{n} = {n}
            function init(self)
                self.hp, self.key, gold, pass, count, shop.bow = 7, nil, 7, nil, 7, 7
                self.bag, self.size, self.made = setmetatable({{}}, Bag), Bag.size, function() return limit end
                table.remove(deck)
            end
            function all(self)
                return {{ self.speed, self.home.x, self.path[1], price, limit, shop.axe, self.bag.size(), self.size(), self.made(),
                    game.Tool.use(), v2, self.hp, gold, count, shop.bow, self.key or 0, pass or 0, #deck }}
            end",
            "0, ".repeat(n.into())
        )
    };
    let mut world =
        updated(&version(1), &format!("\n\nlocal added = 0 function aa() return added end {}", version(2)));
    assert_eq!(ask::<Vec<f32>>(&mut world, "all"), [&[2.0; 11][..], &[7.0; 4], &[0.0; 3]].concat());
    assert_eq!(warnings(&mut world), [""; 0]);
}

#[test]
fn what_an_update_has_lost_is_dropped_with_a_report() {
    let before = "gold = 1 local count = 0 local Bag = {} Bag.__index = Bag function gone() end
        function init(self) gold, count, self.bag = 2, 2, setmetatable({ 5 }, Bag) self:call_after(0.2, 'gone')
            self.made = function() return 1 end end";
    let after = "function init(self)\n\nself.made = function() return 2 end end
        function all(self) return { self.bag[1], gold or 0, self.made and 1 or 0 } end";
    let mut world = updated(before, after);
    run(&mut world, 20);
    assert_eq!(ask::<[u8; 3]>(&mut world, "all"), [5, 0, 0]);
    let lost =
        |name| format!("a.lua: the script no longer has `{name}`, so what the save holds of it is dropped");
    let changed =
        "a.lua:3:1: the save holds a function that was at this line and has changed, so it is dropped";
    let step = "a.lua: a step of a timer is left out, as the script no longer has `gone`";
    assert_eq!(warnings(&mut world), [changed.into(), lost("Bag"), lost("gold"), lost("count"), step.into()]);
}

#[test]
fn init_runs_for_a_script_that_an_update_has_changed_added_or_given_one() -> Result<()> {
    let scene = |own: &str| {
        format!(
            "kind = 'scene'\nentities.same.script.path = 'a.lua'\nentities.bare.script.path = 'c.lua'\n{own}"
        )
    };
    let init = "function init() game.inits = (game.inits or 0) + 1 end";
    let (before, after) = (
        scene("entities.other.script.path = 'a.lua'\nentities.plain = {}"),
        scene("entities.other.script.path = 'b.lua'\nentities.plain.script.path = 'a.lua'"),
    );
    let mut old = game(&[("", init), ("c.lua", ""), ("s.toml", &before)]);
    old.load_scene("s.toml")?;
    run(&mut old, 1);
    let mut new = game(&[("", init), ("b.lua", init), ("c.lua", init), ("s.toml", &after)]);
    new.restore_toml(&old.to_toml()?)?;
    run(&mut new, 1);
    assert_eq!(new.variable(Scope::Game, "inits"), Ok(2 + 3));
    Ok(())
}

#[test]
fn classes_and_functions_from_before_a_reload_are_restored_as_todays() -> Result<()> {
    let script = "local Bag = {} Bag.__index = Bag function Bag.size() return 1 end local START = { 4 }
        function init(self) self.bag, self.size, self.start = setmetatable({}, Bag), Bag.size, START START[2] = 5 end
        function all(self) return { self.bag.size(), self.size(), #self.start, #START, Bag.size() } end";
    let folder = Folder::new(&[("a.lua", script)]);
    let mut world = world_in(&folder.files());
    let entity = world.spawn((Script::new("a.lua"),));
    world.set_name(entity, "a")?;
    run(&mut world, 1);
    folder.edit("a.lua", "return 1", "return 2");
    world.reload()?;
    let text = world.to_toml()?;
    // A file that has a mistake now changes nothing, as in a reload.
    folder.write("a.lua", "mistake");
    world.restore_toml(&text)?;
    run(&mut world, 1);
    assert_eq!(ask::<[u8; 5]>(&mut world, "all"), [2, 2, 2, 1, 2]);
    Ok(())
}

#[test]
fn a_run_that_has_ended_does_not_begin_again() {
    let state = survives(&[(
        "",
        "function run(self) self.runs = (self.runs or 0) + 1 self:call_every(0.1, 'beat') end
        function beat(self) self.beats = (self.beats or 0) + 1 end",
    )]);
    assert!(state.contains("\"beats\"=7 \"runs\"=1"), "{state}");
}

#[test]
fn a_damaged_save_is_refused_whole_or_restored_and_never_panics() -> Result<()> {
    let script = "local Bag, n = { 1 }, 0 Bag.__index = Bag
        function init(self)
            local own, gone = { '\\xff' }, spawn('e.toml') gone:despawn()
            n, Bag[2], self.bag, self.gone, self.at = 1, 2, setmetatable({}, Bag), gone, vec(1, 2)
            self.made = function() return own, n end
            self.timer = self:start_sequence { 0.1, self.made, { wait_until = self.made }, { wait_event = 'e' }, loop = true }
            for i = 1, 9 do for _ in pairs(self) do pcall(function(...) wait_until(function() return own[i] end) end, 1) end end
        end";
    let mut world = started(&[("", script)]);
    run(&mut world, 2);
    let (text, mut random) = (world.to_toml()?, fastrand::Rng::with_seed(15));
    let start = text.find("scripts").expect("the save has a part for them");
    let ends =
        Vec::from_iter(text.match_indices([',', '[', ']', '=']).map(|it| it.0).filter(|&at| at > start));
    let parts = [
        "0",
        "1",
        "2",
        "7",
        "-1",
        "1.5",
        "[0]",
        "[1]",
        "[3]",
        "[5]",
        "[[0]]",
        "[[2]]",
        "[]",
        "{}",
        "true",
        "\"@\"",
        "\"@0\"",
        "\"@=NaN\"",
        "\"local\"",
        "\"table\"",
        "\"timer\"",
        "\"despawned\"",
        "\"__gc\"",
        "{ text = 0 }",
        "9999999999",
    ];
    let (mut refused, mut taken) = (0, 0);
    for _ in 0..600 {
        let at = random.usize(..ends.len() - 1);
        let damaged =
            format!("{}{}{}", &text[..=ends[at]], parts[random.usize(..parts.len())], &text[ends[at + 1]..]);
        if let Err(error) = world.restore_toml(&damaged) {
            refused += usize::from(error.message().contains("damaged"));
            assert_eq!(world.to_toml()?, text, "{error}");
        } else {
            taken += 1;
            (0..8).for_each(|_| world.tick(TICK));
            world.to_toml()?;
            world.restore_toml(&text)?;
        }
    }
    assert!(refused > 30 && taken > 30, "{refused} refused and {taken} taken");
    Ok(())
}

#[test]
fn a_save_cannot_give_a_table_a_finaliser() -> Result<()> {
    let script = "function init(self)
            local late = {} self.held = setmetatable({}, late) late.__gc = function() game.was_run = true end
        end
        function churn(self) self.held = nil for _ = 1, 200000 do local _ = {} end return game.was_run end";
    assert_eq!(ask::<Option<bool>>(&mut updated(script, script), "churn"), None);
    Ok(())
}

#[test]
fn a_save_of_format_1_opens_with_all_that_it_holds() -> Result<()> {
    let text = r#"kind = "save"
format = 1
game = { gold = 7, seen = { "@by_entity" = [["@0", 3]] } }
scene = { door = "@@x" }
ticks = 5
time = 0.5

[[entities]]
name = "a"
state = "active"
variables = { "@begun" = ["key", "speed"], bag = [1, 2.0, { "[5]" = { "@vec" = [0.5, "@=inf"] }, "6" = true, me = "@0" }], speed = 9 }
script = { fields = {}, path = "a.lua" }
"#;
    let script = "export { speed = 1, key = 1, new = 4 } game.gold = 100
        function init() error('it has run') end function run(self) self.ran = true end
        function all(self)
            local last = self.bag[3]
            return table.concat({ gold, game.seen[self], door, self.speed, self.new, tostring(self.key), self.bag[1], self.bag[2],
                tostring(last[5] * 2), tostring(last['6']), tostring(last.me == self), tostring(self.ran) }, ' ')
        end";
    let mut world = game(&[("", script)]);
    world.restore_toml(text)?;
    run(&mut world, 1);
    assert_eq!(ask::<String>(&mut world, "all"), "7 3 @x 9 4 nil 1 2.0 (1, inf) true true true");
    Ok(())
}
