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
function run(self)
    while not self.is_beaten do
        self:set("sprite.flip_x", self.heading < 0)
        self:set("character.velocity.x", self.speed * self.heading)
        wait(0.1)
        wait_until(function() return is_blocked(self) end)
        self:set("character.velocity.x", 0)
        wait(0.5)
        self.heading = -self.heading
    end
end
