-- A foe hurts the hero, unless he comes down on it.

---@param self Entity
---@param contact Contact
function on_contact(self, contact)
    if contact.collider ~= "sting" or contact.phase == "end" or self.is_beaten then return end
    local hero = contact.other
    if hero:velocity().y <= 0 or hero:position().y > self:position().y - 2 then
        hero:hurt()
        return
    end
    self.is_beaten = true
    hero:set_velocity(vec(hero:velocity().x, -200))
    play("../sounds/thud.toml", { at = self:position() })
    self:set_velocity(vec())
    self:set("sprite.size", vec(16))
    self:animate("sprite.size", vec(22, 2), 0.15, "quad_out")
    self:call_after(0.2, "despawn")
end

---@param self Entity
---@return boolean
function is_unbeaten(self)
    return not self.is_beaten
end
