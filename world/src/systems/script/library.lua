-- Lua counts a call of its libraries as one instruction, however long it takes. Here each function that loops is
-- wrapped in one that pays for its steps. The original still does the work and checks the arguments, and keeps its
-- name in a local, which is the name that its errors give.

---@type table<string, function>
local host = ...
local type, select, getmetatable, setmetatable, rawequal = type, select, getmetatable, setmetatable, rawequal
local tointeger, min, max = math.tointeger, math.min, math.max

local owed = 0

--- Small sums gather here, as a call of the host costs more than they do.
---@param steps number
local function spend(steps)
    owed = owed + steps
    if owed > 1000 then
        steps, owed = owed, 0
        host.charge(steps)
    end
end

---@param text any
---@return integer
local function size(text)
    return type(text) == "string" and #text or 0
end

--- How many whole numbers lie from one to the other.
---@param first any
---@param last any
---@return number
local function range(first, last)
    first, last = tointeger(first), tointeger(last)
    return first and last and first <= last and last + 1.0 - first or 0
end

--- The same for places in a text, which count from its end if they are negative.
---@param text any
---@param first any
---@param last any
---@return number
local function span(text, first, last)
    local length = size(text)
    first, last = tointeger(first) or 1, tointeger(last) or length
    if first < 0 then first = length + first + 1 end
    if last < 0 then last = length + last + 1 end
    return range(max(first, 1), min(last, length))
end

---@param text string
---@return string
local function made(text)
    spend(#text)
    return text
end

-- Patterns

local find, match, gmatch, gsub = string.find, string.match, string.gmatch, string.gsub
local try_find, try_match, try_gmatch, try_gsub = host.find, host.match, host.gmatch, host.gsub

rawset(string, "find", function(text, pattern, init, is_plain)
    try_find(text, pattern, init, is_plain)
    return find(text, pattern, init, is_plain)
end)

rawset(string, "match", function(text, pattern, init)
    try_match(text, pattern, init)
    return match(text, pattern, init)
end)

rawset(string, "gmatch", function(text, pattern, init)
    local following, last_end = gmatch(text, pattern, init), nil
    return function()
        last_end = try_gmatch(text, pattern, init, last_end)
        return following()
    end
end)

rawset(string, "gsub", function(text, pattern, replacement, most)
    spend(try_gsub(text, pattern, most) * (10.0 + size(replacement)))
    if type(replacement) == "table" and getmetatable(replacement) ~= nil then
        return gsub(text, pattern, function(key) return replacement[key] end, most)
    end
    return gsub(text, pattern, replacement, most)
end)

-- Other text

do
    local byte, format, lower, upper, reverse, rep =
        string.byte, string.format, string.lower, string.upper, string.reverse, string.rep
    local pack, packsize, unpack = string.pack, string.packsize, string.unpack
    local len, codepoint, offset, tonumber = utf8.len, utf8.codepoint, utf8.offset, tonumber

    rawset(string, "lower", function(text) return made(lower(text)) end)
    rawset(string, "upper", function(text) return made(upper(text)) end)
    rawset(string, "reverse", function(text) return made(reverse(text)) end)

    rawset(string, "byte", function(text, first, last)
        if last then spend(2 * span(text, first, last)) end
        return byte(text, first, last)
    end)

    rawset(string, "rep", function(text, count, separator)
        -- Lua would loop over nothing, however often it is told to.
        if text == "" and (separator or "") == "" and tointeger(count) then count = 0 end
        local repeated = rep(text, count, separator)
        if repeated ~= "" then spend(count) end
        return repeated
    end)

    rawset(string, "format", function(layout, ...)
        spend(size(layout))
        return made(format(layout, ...))
    end)

    rawset(string, "pack", function(layout, ...)
        spend(4 * size(layout))
        return made(pack(layout, ...))
    end)

    rawset(string, "packsize", function(layout)
        spend(4 * size(layout))
        return packsize(layout)
    end)

    rawset(string, "unpack", function(layout, text, place)
        spend(4 * size(layout))
        return unpack(layout, text, place)
    end)

    rawset(utf8, "len", function(text, first, last, is_lax)
        spend(span(text, first, last))
        return len(text, first, last, is_lax)
    end)

    rawset(utf8, "codepoint", function(text, first, last, is_lax)
        if last then spend(2 * span(text, first, last)) end
        return codepoint(text, first, last, is_lax)
    end)

    rawset(utf8, "offset", function(text, count, from)
        local found = offset(text, count, from)
        -- It has walked from its start to what it found, or else to an end of the text.
        local is_back = tointeger(count) < 0
        local start, stop = from or is_back and -1 or 1, found or is_back and 1 or -1
        spend(span(text, start, stop) + span(text, stop, start))
        return found
    end)

    rawset(_G, "tonumber", function(value, base)
        spend(size(value))
        return tonumber(value, base)
    end)
end

-- Lists

local LIST = {}
local PROXY = {
    __index = function(proxy, index) return proxy[LIST][index] end,
    __newindex = function(proxy, index, item) proxy[LIST][index] = item end,
    __len = function(proxy) return #proxy[LIST] end,
    __eq = function(one, other) return one[LIST] == other[LIST] end,
}

--- A list with a metatable can claim any length, and take any time for an item. Through this stand-in, each access
--- runs Lua instructions, which are counted.
---@param list any
---@return table
local function proxy(list)
    return setmetatable({ [LIST] = list }, PROXY)
end

local concat, insert, remove, move, sort, unpack =
    table.concat, table.insert, table.remove, table.move, table.sort, table.unpack

--- Pays for shifting a list's items from a place on, and gives the list to shift.
---@param list any
---@param place any
---@return any
local function shifting(list, place)
    if type(list) ~= "table" then return list end
    if getmetatable(list) ~= nil then return proxy(list) end
    place = tointeger(place)
    if place and place > 0 and place < #list then spend(2.0 * (#list - place)) end
    return list
end

rawset(table, "insert", function(list, ...)
    if select("#", ...) == 2 then list = shifting(list, (...)) end
    return insert(list, ...)
end)

rawset(table, "remove", function(list, place)
    if place then list = shifting(list, place) end
    return remove(list, place)
end)

rawset(table, "concat", function(list, separator, first, last)
    if type(list) == "table" then
        if getmetatable(list) ~= nil then
            list = proxy(list)
        else
            spend(20 * range(first or 1, last or #list))
        end
    end
    return concat(list, separator, first, last)
end)

rawset(table, "unpack", function(list, first, last)
    if getmetatable(list) ~= nil then
        list = proxy(list)
    elseif last or type(list) == "table" then
        -- Lua refuses more than a million at once.
        spend(2 * min(range(first or 1, last or #list), 1e6))
    end
    return unpack(list, first, last)
end)

rawset(table, "move", function(from, first, last, place, to)
    spend(2 * range(first, last))
    local target = to == nil and from or to
    local source = getmetatable(from) ~= nil and proxy(from) or from
    if rawequal(target, from) then
        move(source, first, last, place)
    else
        move(source, first, last, place, type(to) == "table" and getmetatable(to) ~= nil and proxy(to) or to)
    end
    return target
end)

---@param one any
---@param other any
---@return boolean
local function less(one, other)
    if type(one) == "string" then spend(min(#one, size(other))) end
    return one < other
end

rawset(table, "sort", function(list, order)
    if host.pay_for_sort(list, order) then return sort(list, order) end
    return sort(list, order and function(one, other) return order(one, other) end or less)
end)
