-- It walks to a wall or a ledge, thinks, and turns round.
include "foe.lua"
export { speed = 22, heading = -1 }

---@param self Entity
---@return boolean
local function is_blocked(self)
    local ahead = self:position() + vec(7 * self.heading, 0)
    local ground = ray(ahead, ahead + vec(0, 14), { groups = "default", except = self })
    return self:get("character.on_wall") or self:get("character.on_floor") and not ground
end

---@param self Entity
local function walk(self)
    self:set("sprite.flip_x", self.heading < 0)
    self:set("character.velocity.x", self.speed * self.heading)
end

---@param self Entity
local function turn(self)
    self.heading = -self.heading
end

---@param self Entity
function run(self)
    self:start_sequence {
        { wait_until = "is_unbeaten" },
        walk, 0.1,
        { wait_until = is_blocked },
        { "set", "character.velocity.x", 0 }, 0.5,
        turn,
        loop = true,
    }
end
