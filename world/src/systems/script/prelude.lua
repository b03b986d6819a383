-- The part of a script's surroundings that is written in Lua. It runs once, with all of the base library.

---@class PreludeHost
---@field caught fun(error: any): any
---@field placed fun(error: any): any
---@field table table<string, function> As Lua has them, with no count of their steps.
---@field string table<string, function>
---@field debug table<string, function>
---@field random fun(): number
---@field mode string The key that makes a table weak. `__mode` does not.
---@field metatables table<table, integer> Those that scripts have set, and how often.
---@field candidates table<table, true> The tables that a script may mean to be weak.
---@field ids table<table, integer> The bits of each entity.
---@field methods table<string, function>
---@field reach_shared fun()
---@field timer table The metatable of timers.
---@field start_timer fun(timer: table)
---@field place fun(): string?, integer? The file and line of the script that calls.
---@field cancel_timer fun(timer: table): boolean

---@type PreludeHost
local host = ...
local yield = coroutine.yield
local type, next, rawget, rawset, setmetatable = type, next, rawget, rawset, setmetatable
local floor, sqrt, tointeger, format = math.floor, math.sqrt, math.tointeger, string.format

--- No value of ours leads to a key, so Lua collects these in linear time.
---@param mode string
---@return table
local function weak(mode)
    return setmetatable({}, { [host.mode] = mode })
end

local metatables, candidates, methods = weak("k"), weak("k"), {}
host.metatables, host.candidates, host.ids, host.methods = metatables, candidates, weak("k"), methods

-- Vectors

-- Scripts see only the methods. With the metatable in hand, one could give every new vector a `__gc`.
local vector_methods = {}
---@type table<string, any>
local vector = { __index = vector_methods, __metatable = vector_methods }

---@param x number?
---@param y number?
---@return Vector
local function vec(x, y)
    return setmetatable({ x = x or 0, y = y or x or 0 }, vector)
end

---@param a Vector|number
---@param b Vector|number
function vector.__add(a, b)
    if type(b) == "number" then return setmetatable({ x = a.x + b, y = a.y + b }, vector) end
    if type(a) == "number" then return setmetatable({ x = a + b.x, y = a + b.y }, vector) end
    return setmetatable({ x = a.x + b.x, y = a.y + b.y }, vector)
end

---@param a Vector|number
---@param b Vector|number
function vector.__sub(a, b)
    if type(b) == "number" then return setmetatable({ x = a.x - b, y = a.y - b }, vector) end
    if type(a) == "number" then return setmetatable({ x = a - b.x, y = a - b.y }, vector) end
    return setmetatable({ x = a.x - b.x, y = a.y - b.y }, vector)
end

---@param a Vector|number
---@param b Vector|number
function vector.__mul(a, b)
    if type(b) == "number" then return setmetatable({ x = a.x * b, y = a.y * b }, vector) end
    if type(a) == "number" then return setmetatable({ x = a * b.x, y = a * b.y }, vector) end
    return setmetatable({ x = a.x * b.x, y = a.y * b.y }, vector)
end

---@param a Vector|number
---@param b Vector|number
function vector.__div(a, b)
    if type(b) == "number" then return setmetatable({ x = a.x / b, y = a.y / b }, vector) end
    if type(a) == "number" then return setmetatable({ x = a / b.x, y = a / b.y }, vector) end
    return setmetatable({ x = a.x / b.x, y = a.y / b.y }, vector)
end

---@param self Vector
function vector.__unm(self) return vec(-self.x, -self.y) end

---@param self Vector
---@param other Vector
function vector.__eq(self, other) return self.x == other.x and self.y == other.y end

---@param self Vector
function vector.__tostring(self) return format("(%g, %g)", self.x, self.y) end

---@param self Vector
---@param other Vector
function vector_methods.dot(self, other) return self.x * other.x + self.y * other.y end

---@param self Vector
function vector_methods.length(self) return sqrt(self.x * self.x + self.y * self.y) end

---@param self Vector
function vector_methods.normalized(self)
    local length = self:length()
    return length > 0 and vec(self.x / length, self.y / length) or vec()
end

-- Scopes

local game = {}
local scene = setmetatable({}, { __index = game, __metatable = "scene" })

--- The metatable of the entities that run a script, whose globals are `own`.
---@param own table
---@return table
local function class(own)
    -- Lua finds a method in a table far sooner than through a function. Those that a global hides are taken out.
    local unhidden = setmetatable({}, {
        __index = function(_, key)
            local found = rawget(own, key)
            if found == nil then found = methods[key] end
            if found == nil then found = scene[key] end
            return found
        end,
    })
    for name, method in next, methods do
        if rawget(own, name) == nil then unhidden[name] = method end
    end
    return {
        __index = unhidden,
        __tostring = function(self) return "entity " .. methods.name(self) end,
        __metatable = "entity",
    }
end

-- Globals

local globals = { vec = vec, game = game, scene = scene, math = math, string = string, table = table, utf8 = utf8 }
for name in ("assert error getmetatable ipairs next rawequal rawget rawlen rawset select tonumber tostring type")
    :gmatch("%a+") do
    globals[name] = _G[name]
end
setmetatable(globals, { __index = scene })
getmetatable("").__metatable = "string"
rawset(string, "dump", nil)

---@param seconds number?
function globals.wait(seconds)
    if type(seconds or 0) ~= "number" or seconds ~= seconds then error("`wait` takes a number of seconds", 2) end
    yield(seconds or 0)
end

--- It starts by waiting, so that a restore can call it with no effect.
---@param condition fun(): any
---@return any
local function poll(condition)
    while true do
        yield(0)
        local outcome = condition()
        if outcome then return outcome end
    end
end

---@param condition fun(): any
---@return any
function globals.wait_until(condition)
    if type(condition) ~= "function" then error("`wait_until` takes a function", 2) end
    local outcome = condition()
    if outcome then return outcome end
    return poll(condition)
end

---@param name string
---@return Event
function globals.wait_event(name)
    if type(name) ~= "string" then error("`wait_event` takes the name of an event", 2) end
    if #name > 1024 then error("`wait_event` takes a name of 1024 bytes at most", 2) end
    local _, data, source, other = yield(name)
    return { name = name, data = data, source = source, other = other }
end

--- Catching an error must not keep a script going that has reached a limit.
---@param is_ok boolean
---@param ... any
local function unless_spent(is_ok, ...)
    if is_ok then return true, ... end
    return false, host.caught((...))
end

---@param call function
---@param ... any
function globals.pcall(call, ...)
    return unless_spent(xpcall(call, host.placed, ...))
end

---@param handler function
---@param problem any
local function handle(handler, problem)
    return false, handler(problem)
end

--- Lua would run the handler where instructions are not counted.
---@param call function
---@param handler function
---@param ... any
function globals.xpcall(call, handler, ...)
    return (function(is_ok, ...)
        if is_ok then return true, ... end
        return handle(handler, (...))
    end)(unless_spent(xpcall(call, host.placed, ...)))
end

--- `__mode` can be set later too. That is looked for among the first objects of each metatable.
local FIRST_USES = 100
--- Those that are past that. `metatables.rs` sets them by itself, and calls the function here for all else.
local familiar = weak("k")

--- Notes what the limits and the collector have to know of a metatable.
---@param object table
---@param metatable table
local function note(object, metatable)
    local uses = metatables[metatable] or 0
    if uses < FIRST_USES then
        metatables[metatable], candidates[object] = uses + 1, true
    elseif rawget(metatable, "__mode") ~= nil then
        candidates[object] = true
    else
        familiar[metatable] = true
    end
end

--- The same holds for finalisers.
---@param object table
---@param metatable table?
function globals.setmetatable(object, metatable)
    if type(metatable) ~= "table" or type(object) ~= "table" then return setmetatable(object, metatable) end
    if rawget(metatable, "__gc") ~= nil then error("a script cannot use `__gc`", 3) end
    if rawget(metatable, "__close") ~= nil then error("a script cannot use `__close`", 3) end
    note(object, metatable)
    return setmetatable(object, metatable)
end

--- `pairs.rs` takes its place for a table with no `__pairs`, and calls it for all else.
---@param object table
function globals.pairs(object)
    if type(object) ~= "table" then error("`pairs` takes a table, and got " .. type(object), 3) end
    return pairs(object)
end

--- The host has a quick way for the usual numbers, and calls this for all else.
---@param low integer?
---@param high integer?
---@return number
rawset(math, "random", function(low, high)
    if not low then return host.random() end
    if not high then low, high = 1, low end
    if not (tointeger(low) and tointeger(high) and low <= high) then
        error("`math.random` takes whole numbers, the lower first", 3)
    end
    return floor(low + host.random() * (high + 1.0 - low) // 1)
end)

--- The metatable of a script's globals while its top level runs.
local loading = { __metatable = "script" }

--- A save has to tell what the top level makes from what it finds in `game` and `scene`.
---@param key any
function loading.__index(_, key)
    local found = globals[key]
    if key == "game" or key == "scene" or found ~= nil and rawget(globals, key) == nil then host.reach_shared() end
    return found
end

--- Gives the metatables of a script's entities, and of its globals once its top level has run.
---@param own table
---@return table, table
local function finish_loading(own)
    local entities = class(own)
    -- In a callback, a name that is read from a wider scope is written there too.
    local function assign(_, key, value)
        rawset(rawget(scene, key) ~= nil and scene or rawget(game, key) ~= nil and game or own, key, value)
        if rawget(own, key) ~= nil then rawset(entities.__index, key, nil) end
    end
    return entities, { __index = globals, __newindex = assign, __metatable = "script" }
end

--- For `save/stack.rs`.
---@type table<any, any>
local resumable = { [xpcall] = "inside_pcall", next = next, [handle] = "handle", handle = handle }
for _, name in ipairs({ "wait", "wait_until", "wait_event", "pcall", "xpcall" }) do
    local call = name == "wait_until" and poll or globals[name]
    resumable[name], resumable[call] = call, name
end

--- What it gives makes a tail call, and so leaves no frame of its own.
---@param call function
---@param ... any
---@return function
function resumable.bind(call, ...)
    local arguments = host.table.pack(...)
    return function() return call(host.table.unpack(arguments, 1, arguments.n)) end
end

return {
    resumable = resumable,
    -- What these loops call has no global, and needs a name to be saved by.
    iterators = { ipairs = ipairs({}), codes = utf8.codes("") },
    globals = globals,
    plain = class({}),
    vector = vector,
    loading = loading,
    finish_loading = finish_loading,
    note = note,
    familiar = familiar,
    ages = weak("k"),
    scopes = weak("v"),
    names = weak("k"),
    named = weak("v"),
    private = weak("k"),

    -- Lua makes these tables far sooner than the host can.
    hear_event = function(callback, self, name, data, source, other)
        return callback(self, { name = name, data = data, source = source, other = other })
    end,
    hear_contact = function(callback, self, normal_x, normal_y, x, y, phase, other, collider, other_collider, trigger)
        return callback(self, {
            phase = phase,
            other = other,
            collider = collider,
            other_collider = other_collider,
            normal = vec(normal_x, normal_y),
            point = vec(x, y),
            trigger = trigger,
        })
    end,
}
