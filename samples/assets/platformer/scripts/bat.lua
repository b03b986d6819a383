-- It hangs until the hero is near, swoops at where he was, and flies home.
include "foe.lua"
export { sight = 80, prey = false }

---@param self Entity
function init(self)
    self.perch = self:get("transform.position")
end

---@param self Entity
function run(self)
    while not self.is_beaten do
        self:animate("transform.position", self.perch, 1.2, "sine_in_out")
        wait(2)
        wait_until(function() return (self.prey:position() - self:position()):length() < self.sight end)
        play("../sounds/jump.toml", { params = { pitch = 3 }, gain = 0.4, at = self:position() })
        wait(0.3)
        self:animate("transform.position", self.perch + self.prey:position() - self:position(), 0.8, "sine_in_out")
        wait_event("end:transform_position")
    end
end
