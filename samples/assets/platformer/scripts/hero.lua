export { speed = 110, grip = 900, jump = 265 }

--- A jump still counts this long after leaving a ledge, and this long before landing.
local GRACE = 0.1

---@param self Entity
function init(self)
    self.home = self:position()
    self.since_floor, self.since_jump = GRACE, GRACE
end

---@param self Entity
---@param delta number
function tick(self, delta)
    local is_free = not self:is("fallen") and not self:is("home")
    local velocity, on_floor = self:velocity(), self:get("character.on_floor")
    local stick = is_free and direction("walk") or vec()
    local change = self.grip * delta
    velocity.x = velocity.x + math.max(-change, math.min(change, stick.x * self.speed - velocity.x))

    self.since_floor = on_floor and 0 or self.since_floor + delta
    self.since_jump = is_free and pressed("jump") and 0 or self.since_jump + delta
    if self.since_floor < GRACE and self.since_jump < GRACE then
        self.since_floor, self.since_jump = GRACE, GRACE
        if stick.y > 0.5 then
            self:set("character.drop_through", true)
        else
            velocity.y = -self.jump
            play("../sounds/jump.toml")
        end
    elseif released("jump") and velocity.y < 0 then
        velocity.y = velocity.y / 2
    end
    self:set_velocity(velocity)

    if stick.x ~= 0 then self:set("sprite.flip_x", stick.x < 0) end
    if not self:is("fallen") then
        self:set("animation.clip", not on_floor and "jump" or stick.x ~= 0 and "run" or "idle")
    end
    self:set("sprite.opacity", self:is("safe") and 0.6 or 1)
    if self:position().y > 300 then self:hurt() end
    if self:is("home") and pressed("again") then load_scene("../level.toml") end
end

---@param self Entity
function hurt(self)
    if not self:enter("fallen") then return end
    play("../sounds/hurt.toml")
    set_singleton("score.falls", singleton("score.falls") + 1)
    self:set_velocity(vec(0, -150))
    assert(find("camera")):set("camera.shake", 5)
end

---@param semitones number
local function chime(_, semitones)
    play("../sounds/chime.toml", { params = { freq = 523.25 * 2 ^ (semitones / 12) } })
end

---@param self Entity
local function finish(self)
    if singleton("score.finish") then return end
    set_singleton("score.finish", time() - scene.started)
    print(("home with %d coins and %d falls"):format(singleton("score.coins"), singleton("score.falls")))
    self:start_sequence { { chime, 0 }, 0.133, { chime, 4 }, 0.133, { chime, 7 }, 0.133, { chime, 12 } }
end

---@param self Entity
function run(self)
    scene.started = scene.started or time()
    self:start_sequence { { wait_until = function() return self:is("home") end }, finish }
end

---@param self Entity
---@param event Event
function on_event(self, event)
    if event.name == "step" then
        play("../sounds/thud.toml", { gain = 0.15, params = { pitch = 1.5 + math.random() } })
    elseif event.name == "checkpoint" then
        self.home = event.source:position()
    elseif event.name == "spikes" and event.other == self then
        self:hurt()
    elseif event.name == "exit:fallen" then
        self:teleport(self.home)
        self:set_velocity(vec())
    end
end
