-- Collects garbage with the weakness that scripts have asked for, in linear time. To Lua, their tables are strong.
--
-- For the one collection, each such table borrows a metatable that is weak. Weak keys alone would be quadratic, so the
-- values are weak too, and each key holds its values by itself: a table through a metatable that it borrows.

---@type PreludeHost
local host = ...
local MODE, candidates = host.mode, host.candidates
local get_metatable, set_metatable, find = host.debug.getmetatable, host.debug.setmetatable, host.string.find

--- A function can hold nothing, so Lua's own weak keys serve for this many. More are kept, with their values.
local MOST_FUNCTIONS = 2000

---@param mode string
---@return table
local function weak(mode)
    return setmetatable({}, { [MODE] = mode })
end

---@param object table
---@return string? mode "k", "v" or "kv"
local function mode_of(object)
    local metatable = get_metatable(object)
    local mode = metatable and rawget(metatable, "__mode")
    if type(mode) ~= "string" or #mode > 40 then return nil end
    mode = (find(mode, "k", 1, true) and "k" or "") .. (find(mode, "v", 1, true) and "v" or "")
    return mode ~= "" and mode or nil
end

---@param value any
---@return boolean
local function is_object(value)
    local kind = type(value)
    return kind == "table" or kind == "function"
end

--- Lends the metatables. Each has the real one first, and then the values that its borrower holds.
---@param loans table<table, table>
---@param by_function table<function, table>
local function lend(loans, by_function)
    local function loan(object)
        loans[object] = loans[object] or { get_metatable(object) or false }
        return loans[object]
    end
    local functions = 0
    for object in next, candidates do
        local mode = mode_of(object)
        if mode then loan(object)[MODE] = mode == "v" and "v" or "kv" end
        for key, value in next, mode == "k" and object or {} do
            if is_object(value) then
                local holder
                if type(key) == "function" and (by_function[key] or functions < MOST_FUNCTIONS) then
                    functions = functions + (by_function[key] and 0 or 1)
                    holder = by_function[key] or {}
                    by_function[key] = holder
                else
                    holder = loan(type(key) == "table" and key or object)
                end
                holder[#holder + 1] = value
            end
        end
    end
    for object, metatable in next, loans do set_metatable(object, metatable) end
end

---@param object table
---@param metatable table|false
local function give_back(object, metatable)
    -- One that a script has slipped in since would now count.
    local finaliser = metatable and rawget(metatable, "__gc")
    if finaliser ~= nil and metatable then rawset(metatable, "__gc", nil) end
    set_metatable(object, metatable or nil)
    if finaliser ~= nil and metatable then rawset(metatable, "__gc", finaliser) end
end

---@return true? has_collected
return function()
    local loans, by_function = weak("kv"), weak("k")
    collectgarbage("stop")
    lend(loans, by_function)
    local has_weak_tables = next(loans) ~= nil
    if has_weak_tables then collectgarbage() end
    for object, metatable in next, loans do give_back(object, metatable[1]) end
    -- What was lent must not count as memory in use.
    if has_weak_tables then collectgarbage() end
    collectgarbage("restart")
    return has_weak_tables or nil
end
