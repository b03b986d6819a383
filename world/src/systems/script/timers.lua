-- Checks and copies the steps of a timer. `timers.rs` takes them in turn.
--
-- A timer is the list of its steps, with its `entity` and `loop`. A step is seconds, `{ action, arguments..., n = n }`,
-- `{ wait_event = name }` or `{ wait_until = action }`. One that calls a method has its `file` and `line` too.

---@type PreludeHost
local host = ...
local pack, unpack = host.table.pack, host.table.unpack
local timer_methods = { cancel = host.cancel_timer }
local timer = host.timer
timer.__index, timer.__metatable = timer_methods, timer_methods
local MOST_ARGUMENTS = 100
local methods = host.methods

---@param self Entity
---@param action any
local function check_action(self, action)
    if type(action) == "string" and type(self[action]) ~= "function" then
        error("the entity has no function `" .. action .. "`", 0)
    elseif type(action) ~= "string" and type(action) ~= "function" then
        error("an action is a function or the name of one, and not " .. type(action), 0)
    end
end

--- An error in a method has no line. `despawn`, the most usual, cannot fail.
---@param self Entity
---@param action any
---@param step table
---@return table
local function placed(self, action, step)
    if action ~= "despawn" and methods[action] and methods[action] == self[action] then
        step.file, step.line = host.place()
    end
    return step
end

---@param self Entity
---@param ... any
---@return table
local function call(self, ...)
    check_action(self, (...))
    if select("#", ...) > 1 + MOST_ARGUMENTS then
        error("an action has " .. MOST_ARGUMENTS .. " arguments at most", 0)
    end
    return placed(self, (...), pack(...))
end

---@param seconds any
---@return number
local function pause(seconds)
    if type(seconds) ~= "number" or seconds ~= seconds then error("a timer takes a number of seconds", 0) end
    return seconds
end

---@param self Entity
---@param step any
---@param index integer
---@return table|number
local function copy(self, step, index)
    if step == nil then error("step " .. index .. " is nil", 0) end
    if type(step) == "number" then return pause(step) end
    if type(step) ~= "table" then return call(self, step) end
    -- An argument can be nil.
    local last = 1
    for key in next, step do
        if math.type(key) == "integer" then
            last = key > last and key or last
        elseif key ~= "wait_event" and key ~= "wait_until" and key ~= "n" then
            error(("step %d has the key `%s`; a step can have `wait_event` or `wait_until`"):format(index, key), 0)
        end
    end
    local event, condition = step.wait_event, step.wait_until
    if event ~= nil then
        if type(event) ~= "string" or #event > 1024 then error("`wait_event` takes a name of 1024 bytes at most", 0) end
        return { wait_event = event }
    elseif condition ~= nil then
        check_action(self, condition)
        return placed(self, condition, { wait_until = condition })
    end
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
    local last = #steps
    for key in next, steps do
        if math.type(key) == "integer" then
            last = key > last and key or last
        elseif key ~= "loop" and key ~= "n" then
            error(("a sequence has the key `%s`; beside its steps, it can have `loop`"):format(key), 0)
        end
    end
    for index = 1, last do made[index] = copy(self, steps[index], index) end
    return made
end)
