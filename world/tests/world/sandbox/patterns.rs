//! The counted libraries, held to those of a plain Lua.

// Lua gives the results that scripts see, so a miscount could not be seen through the public API.
#[path = "../../../src/systems/script/pattern.rs"]
mod pattern;

use mlua::{Function, Lua, MultiValue, Table};
use patchlight_world::*;

use self::pattern::{Halt, Search};
use crate::rig::*;

const ITEMS: &str = "a a b b . . %a %A %d %s %S %w %p %c %x %u %l %g %z %% %. %] [ab] [^a] [a-c] []] [^]] [%]a] [a-] \
    [%a-] [a-%%] [-a] * * + + - - ? ? ( ( ) ) () (.) (a*) ^ $ %1 %2 %0 %b() %baa %b %f[a] %f[%z] %f[^a] %f [ ] % \0 é";
const LETTERS: &[u8] = b"aaaaabbbc1A .()]%-^$\0\x0b\xc3\xa9";

fn random_case(random: &mut fastrand::Rng) -> (Vec<u8>, Vec<u8>) {
    let items = Vec::from_iter(ITEMS.split_whitespace());
    let pattern = String::from_iter((0..random.usize(..6)).map(|_| items[random.usize(..items.len())]));
    let text = Vec::from_iter((0..random.usize(..12)).map(|_| LETTERS[random.usize(..LETTERS.len())]));
    (text, pattern.into_bytes())
}

/// The first two numbers that a function of Lua's gives. It is nothing if Lua fails only after its search.
fn numbers(outcome: mlua::Result<MultiValue>) -> Option<Result<Vec<usize>, Halt>> {
    match outcome {
        Ok(all) => Some(Ok(all.iter().take(2).filter_map(mlua::Value::as_usize).collect())),
        Err(error) if error.to_string().contains("unfinished capture") => None,
        Err(_) => Some(Err(Halt::Malformed)),
    }
}

#[test]
fn the_search_that_counts_steps_ends_where_luas_own_does() -> mlua::Result<()> {
    let (lua, mut random) = (Lua::new(), fastrand::Rng::with_seed(14));
    let string: Table = lua.globals().get("string")?;
    let (find, gsub): (Function, Function) = (string.get("find")?, string.get("gsub")?);
    let deep = (198..202).map(|count| (vec![b'a'; 300], b"a?".repeat(count)));
    let captures = (31..34).map(|count| (vec![b'a'; 40], b"(a)".repeat(count)));
    let cases = Vec::from_iter((0..30_000).map(|_| random_case(&mut random)).chain(deep).chain(captures));
    let (mut found, mut refused) = (0, 0);
    for (text, pattern) in cases {
        let (from, is_plain) =
            (random.usize(..3) * random.usize(..3), text.len() < 40 && random.u8(..8) == 0);
        let (ours, theirs) = (&mut |_| true, [lua.create_string(&text)?, lua.create_string(&pattern)?]);
        let mut search = Search::new(&text, &pattern, ours);
        let case = format!("{theirs:?} from {from}");

        let place = search.find(from, is_plain).map(|it| it.map_or(vec![], |it| vec![it.start + 1, it.end]));
        found += usize::from(place.as_ref().is_ok_and(|place| !place.is_empty()));
        refused += usize::from(place.is_err());
        if let Some(wanted) = numbers(find.call((&theirs[0], &theirs[1], from + 1, is_plain))) {
            assert_eq!(place, wanted, "{case}");
        }
        let mut count = 0;
        let count = search.count(usize::MAX, &mut count).map(|()| vec![count]);
        assert_eq!(Some(count), numbers(gsub.call((&theirs[0], &theirs[1], "x"))), "{case}");
        assert!(search.finish());
    }
    assert!(found > 3000 && refused > 1000, "{found} found and {refused} refused");
    Ok(())
}

/// Calls each wrapped function with seeded arguments, good and bad, and lists all that comes of it.
const TRIAL: &str = r#"
    local seed = 14
    local function pick(list)
        seed = (seed * 1103515245 + 12345) % (1 << 31)
        return list[(seed >> 8) % list.n + 1]
    end
    local function show(value)
        if type(value) ~= "table" then return type(value) == "function" and "function" or ("%q"):format(value) end
        local shown = "{"
        for index = 0, 6 do shown = shown .. show(value[index]) .. "," end
        return shown
    end
    local function backed(items)
        return setmetatable({}, { __index = items, __newindex = items, __len = function() return #items end })
    end
    local pack = table.pack
    local kinds = {
        s = function() return pick(pack("", "a", "ab ab", "né é", "12", 12, "a.b(c)", "\xa9x", "z z", true)) end,
        p = function() return pick(pack("", "a", "^a", "%a+", "(a)(b)", "()", ".-", "%b()", "[", "(", ".", 1, "b*")) end,
        n = function() return pick(pack(nil, nil, 1, 1, 2, 3, 0, -1, -2, 9, "2", 2.0, 1.5, "x")) end,
        r = function() return pick(pack("<%0>", "%1", "%2", "%", 7, { a = "A" }, backed({ a = false, b = 1 }), string.upper, nil)) end,
        l = function() return pick(pack({}, { 3, 1, 2 }, { "b", "a" }, { 1, "a" }, backed({ 5, 4, 6 }), 7, nil)) end,
        o = function() return pick(pack(nil, nil, math.ult, function(a, b) return a > b end, 3)) end,
        f = function() return pick(pack("%s", "%d", "%5s|%q", "i2", "z", "s1", "c2", "%", "")) end,
        b = function() return pick(pack(nil, false, true)) end,
    }
    local calls = pack(
        { string.find, "spnb" }, { string.match, "spn" }, { string.gmatch, "spn" }, { string.gsub, "sprn" },
        { string.byte, "snn" }, { string.rep, "sns" }, { string.rep, "sn" }, { string.upper, "s" }, { string.lower, "s" },
        { string.reverse, "s" }, { string.format, "fss" }, { string.pack, "fs" }, { string.packsize, "f" },
        { string.unpack, "fsn" }, { utf8.len, "snnb" }, { utf8.codepoint, "snnb" }, { utf8.offset, "snn" },
        { tonumber, "sn" }, { table.concat, "lsnn" }, { table.insert, "ls" }, { table.insert, "lns" },
        { table.remove, "ln" }, { table.unpack, "lnn" }, { table.move, "lnnnl" }, { table.sort, "lo" })

    function trial(_, count)
        local lines = {}
        for line = 1, count do
            local call, arguments = pick(calls), {}
            for index = 1, #call[2] do arguments[index] = kinds[call[2]:sub(index, index)]() end
            local results = pack(pcall(call[1], table.unpack(arguments, 1, #call[2])))
            if type(results[2]) == "function" then
                local following = results[2]
                results = pack(pcall(function() return following(), following(), following() end))
            end
            -- The place, and the name under which the function was called, are not the same.
            if not results[1] then results[2] = results[2]:gsub("^[%w.]+:%d+: ", ""):gsub("to '[%w.]+'", "") end
            lines[line] = (call[2] .. show(arguments) .. " gives " .. show(results)):gsub("[\x80-\xff]", string.byte)
        end
        return lines
    end"#;

#[test]
fn the_counted_libraries_give_what_those_of_a_plain_lua_give() -> mlua::Result<()> {
    let (lua, mut world) = (Lua::new(), world(&[("trial.lua", TRIAL)]));
    lua.load(TRIAL).set_name("@trial.lua").exec()?;
    let (trial, entity) = (lua.globals().get::<Function>("trial")?, world.spawn((Script::new("trial.lua"),)));
    for _ in 0..12 {
        let wanted: Vec<String> = trial.call((0, 500))?;
        let found: Vec<String> = world.call(entity, "trial", (500,)).unwrap();
        assert_eq!(found.len(), 500);
        found.iter().zip(&wanted).for_each(|(found, wanted)| assert_eq!(found, wanted));
    }
    Ok(())
}

#[test]
fn an_error_of_a_library_names_its_function_and_the_scripts_line() {
    for (line, message) in [
        ("string.find('a', '[a')", "malformed pattern (missing ']')"),
        ("table.insert({}, 5, 0)", "bad argument #2 to 'insert' (position out of bounds)"),
        ("string.rep('', {})", "bad argument #2 to 'rep' (number expected, got table)"),
    ] {
        assert_eq!(super::fault_of(line), format!("bad.lua:2:5: {message}"));
    }
}
