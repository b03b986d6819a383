---@param self Entity
function on_contact(self)
    if not self:remove("body") then return end
    set_singleton("score.coins", singleton("score.coins") + 1)
    play("../sounds/chime.toml")
    self:animate("transform.position.y", self:get("transform.position.y") - 16, 0.3, "quad_out")
    self:animate("sprite.opacity", 0, 0.3)
    self:call_after(0.3, "despawn")
end
