-- The part of a script's surroundings that is written in Lua. It runs once, with all of the base library.

---@class PreludeHost
---@field caught fun(error: any): any
---@field placed fun(error: any): any
---@field place fun(): string
---@field table table<string, function>
---@field random fun(): number
---@field metatables table<table, true>

---@type PreludeHost
local host = ...
local yield, sort, move = coroutine.yield, host.table.sort, host.table.move
local floor, sqrt, tointeger, format = math.floor, math.sqrt, math.tointeger, string.format

-- Vectors

-- Scripts see only the methods. With the metatable in hand, one could give every new vector a `__gc`.
local vector_methods = {}
---@type table<string, any>
local vector = { __index = vector_methods, __metatable = vector_methods }
setmetatable(host.metatables, { __mode = "k" })

---@param x number?
---@param y number?
---@return Vector
local function vec(x, y)
    return setmetatable({ x = x or 0, y = y or x or 0 }, vector)
end

---@param value Vector|number
---@return number, number
local function parts(value)
    if type(value) == "number" then return value, value end
    return value.x, value.y
end

for name, operator in pairs({
    __add = function(a, b) return a + b end,
    __sub = function(a, b) return a - b end,
    __mul = function(a, b) return a * b end,
    __div = function(a, b) return a / b end,
}) do
    vector[name] = function(one, other)
        local ax, ay = parts(one)
        local bx, by = parts(other)
        return vec(operator(ax, bx), operator(ay, by))
    end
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

---@type table<table, integer>
local ids = setmetatable({}, { __mode = "k" })
local game = {}
local scene = setmetatable({}, { __index = game, __metatable = "scene" })
local methods = {}

--- The metatable of the entities that run a script, whose globals are `own`.
---@param own table
---@return table
local function class(own)
    return {
        __index = function(_, key)
            local found = rawget(own, key)
            if found == nil then found = methods[key] end
            if found == nil then found = scene[key] end
            return found
        end,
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

---@param condition fun(): any
---@return any
function globals.wait_until(condition)
    if type(condition) ~= "function" then error("`wait_until` takes a function", 2) end
    while true do
        local outcome = condition()
        if outcome then return outcome end
        yield(0)
    end
end

---@param name string
---@return Event
function globals.wait_event(name)
    if type(name) ~= "string" then error("`wait_event` takes the name of an event", 2) end
    if #name > 1024 then error("`wait_event` takes a name of 1024 bytes at most", 2) end
    return yield(name)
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

--- Lua would run the handler where instructions are not counted.
---@param call function
---@param handler function
---@param ... any
function globals.xpcall(call, handler, ...)
    return (function(is_ok, ...)
        if is_ok then return true, ... end
        return false, handler((...))
    end)(unless_spent(xpcall(call, host.placed, ...)))
end

local FINALISERS = { "__gc", "__close" }

--- The same holds for finalisers.
---@param object table
---@param metatable table?
function globals.setmetatable(object, metatable)
    for _, name in ipairs(FINALISERS) do
        if metatable and rawget(metatable, name) ~= nil then error("a script cannot use `" .. name .. "`", 2) end
    end
    if metatable then host.metatables[metatable] = true end
    return setmetatable(object, metatable)
end

--- Lua's own order differs from run to run, and so would a replay.
---@param object table
function globals.pairs(object)
    if type(object) ~= "table" then error("`pairs` takes a table, and got " .. type(object), 2) end
    local metatable = getmetatable(object)
    if type(metatable) == "table" and metatable.__pairs then return pairs(object) end
    local keys, names, entities, others = {}, {}, {}, {}
    for key in next, object do
        local kind = type(key)
        local list = kind == "number" and keys or kind == "string" and names or ids[key] and entities or others
        list[#list + 1] = key
    end
    sort(keys)
    sort(names)
    sort(entities, function(one, other) return ids[one] < ids[other] end)
    for _, list in ipairs({ names, entities, others }) do move(list, 1, #list, #keys + 1, keys) end
    local index = 0
    return function()
        repeat index = index + 1 until keys[index] == nil or rawget(object, keys[index]) ~= nil
        return keys[index], rawget(object, keys[index])
    end
end

---@param low integer?
---@param high integer?
---@return number
rawset(math, "random", function(low, high)
    if not low then return host.random() end
    if not high then low, high = 1, low end
    if not (tointeger(low) and tointeger(high) and low <= high) then
        error("`math.random` takes whole numbers, the lower first", 2)
    end
    return floor(low + host.random() * (high + 1.0 - low) // 1)
end)

--- In a callback, a name that is read from a wider scope is written there too.
---@param own table
---@param key any
---@param value any
local function assign(own, key, value)
    rawset(rawget(scene, key) ~= nil and scene or rawget(game, key) ~= nil and game or own, key, value)
end

return {
    globals = globals,
    methods = methods,
    class = class,
    xpcall = xpcall,
    place_error = function(error) return { error, host.place() } end,
    plain = class({}),
    vector = vector,
    ids = ids,
    scopes = setmetatable({}, { __mode = "v" }),
    module = { __index = globals, __metatable = "script" },
    loaded = { __index = globals, __newindex = assign, __metatable = "script" },
}
