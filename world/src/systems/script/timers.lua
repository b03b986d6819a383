-- Checks and copies the steps of a timer. `timers.rs` takes them in turn.
--
-- A timer is the list of its steps, with its `entity` and `loop`. A step is seconds, `{ action, arguments..., n = n }`,
-- `{ wait_event = name }` or `{ wait_until = action }`.

---@type PreludeHost
local host = ...
local pack, unpack = host.table.pack, host.table.unpack
local timer_methods = { cancel = host.cancel_timer }
local timer = host.timer
timer.__index, timer.__metatable = timer_methods, timer_methods
local MOST_ARGUMENTS = 100

---@param self Entity
---@param action any
local function check_action(self, action)
    if type(action) == "string" and type(self[action]) ~= "function" then
        error("the entity has no function `" .. action .. "`", 0)
    elseif type(action) ~= "string" and type(action) ~= "function" then
        error("an action is a function or the name of one, and not " .. type(action), 0)
    end
end

---@param self Entity
---@param ... any
---@return table
local function call(self, ...)
    check_action(self, (...))
    if select("#", ...) > 1 + MOST_ARGUMENTS then
        error("an action has " .. MOST_ARGUMENTS .. " arguments at most", 0)
    end
    return pack(...)
end

---@param seconds any
---@return number
local function pause(seconds)
    if type(seconds) ~= "number" or seconds ~= seconds then error("a timer takes a number of seconds", 0) end
    return seconds
end

---@param self Entity
---@param step any
---@return table|number
local function copy(self, step)
    if type(step) == "number" then return pause(step) end
    if type(step) ~= "table" then return call(self, step) end
    local event, condition = step.wait_event, step.wait_until
    if event ~= nil then
        if type(event) ~= "string" or #event > 1024 then error("`wait_event` takes a name of 1024 bytes at most", 0) end
        return { wait_event = event }
    elseif condition ~= nil then
        check_action(self, condition)
        return { wait_until = condition }
    end
    -- An argument can be nil.
    local last = 1
    for key in next, step do last = math.type(key) == "integer" and key > last and key or last end
    return call(self, unpack(step, 1, last > MOST_ARGUMENTS and MOST_ARGUMENTS + 2 or last))
end

---@param name string
---@param make fun(self: Entity, ...: any): table
local function add(name, make)
    host.methods[name] = function(self, ...)
        if not host.ids[self] then error("`" .. name .. "`: call it with a colon, as `self:" .. name .. "(..)`", 0) end
        local made = setmetatable(make(self, ...), timer)
        made.entity = self
        host.start_timer(made)
        return made
    end
end

add("call_after", function(self, seconds, ...) return { pause(seconds), call(self, ...) } end)
add("call_every", function(self, seconds, ...) return { pause(seconds), call(self, ...), loop = true } end)
add("start_sequence", function(self, steps)
    if type(steps) ~= "table" then error("`start_sequence` takes a list of steps", 0) end
    local made = { loop = steps.loop and true or nil }
    for index = 1, #steps do made[index] = copy(self, steps[index]) end
    return made
end)
