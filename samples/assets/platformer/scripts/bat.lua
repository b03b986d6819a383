-- It hangs until the hero is near, swoops at where he was, and flies home.
include "foe.lua"
export { sight = 80, prey = false }

---@param self Entity
function init(self)
    self.perch = self:get("transform.position")
end

---@param self Entity
local function fly_home(self)
    self:animate("transform.position", self.perch, 1.2, "sine_in_out")
end

---@param self Entity
---@return boolean
local function sees_prey(self)
    return (self.prey:position() - self:position()):length() < self.sight
end

---@param self Entity
local function screech(self)
    play("../sounds/jump.toml", { params = { pitch = 3 }, gain = 0.4, at = self:position() })
end

---@param self Entity
local function swoop(self)
    self:animate("transform.position", self.perch + self.prey:position() - self:position(), 0.8, "sine_in_out")
end

---@param self Entity
function run(self)
    self:start_sequence {
        { wait_until = "is_unbeaten" },
        fly_home, 2,
        { wait_until = sees_prey },
        screech, 0.3,
        swoop, { wait_event = "end:transform_position" },
        loop = true,
    }
end
