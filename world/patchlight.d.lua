---@meta
-- What a script can use, for the Lua language server: add this file to `workspace.library`.

---@class Vector
---@field x number
---@field y number
---@field dot fun(self: Vector, other: Vector): number
---@field length fun(self: Vector): number
---@field normalized fun(self: Vector): Vector
---@operator add(Vector|number): Vector
---@operator sub(Vector|number): Vector
---@operator mul(Vector|number): Vector
---@operator div(Vector|number): Vector
---@operator unm: Vector

--- An entity is the table of its variables. What it lacks comes from its script, from `scene` and from `game`.
---@class Entity
---@field [string] any
---@field get fun(self: Entity, field: string): any A copy of a component, or of a part such as "body.velocity.x".
---@field set fun(self: Entity, field: string, value: any)
---@field has fun(self: Entity, component: string): boolean
---@field remove fun(self: Entity, component: string): boolean
---@field exists fun(self: Entity): boolean
---@field despawn fun(self: Entity): boolean
---@field name fun(self: Entity): string
---@field parent fun(self: Entity): Entity?
---@field set_parent fun(self: Entity, parent: Entity?)
---@field child fun(self: Entity, path: string): Entity?
---@field set_state fun(self: Entity, state: "active"|"paused"|"hidden")
---@field keep fun(self: Entity, is_kept: boolean?) Lets it outlast a change of scene.
---@field start fun(self: Entity, task: function, ...: any) As `start`, for a task that lasts as long as this entity.
---@field call_after fun(self: Entity, seconds: number, action: Action, ...: any): Timer A save holds it.
---@field call_every fun(self: Entity, seconds: number, action: Action, ...: any): Timer Once in a tick at most.
---@field start_sequence fun(self: Entity, steps: { [integer]: Step, loop: boolean? }): Timer It begins at once.
---@field send fun(self: Entity, event: string, data: any?) Sends an event to this entity alone.
---@field position fun(self: Entity): Vector In the world.
---@field teleport fun(self: Entity, position: Vector)
---@field velocity fun(self: Entity): Vector That of its character, or else of its body.
---@field set_velocity fun(self: Entity, velocity: Vector)
---@field apply_impulse fun(self: Entity, impulse: Vector)
---@field animate fun(self: Entity, field: string, to: any, seconds: number, ease: string?)
---@field enter fun(self: Entity, state: string): boolean
---@field exit fun(self: Entity, state: string): boolean
---@field is fun(self: Entity, state: string): boolean

--- A function, or the name of one of the entity's functions or methods. It is given the entity first.
---@alias Action string|fun(self: Entity, ...: any): any

--- Seconds, an action, a list of an action and its arguments, or a wait.
---@alias Step number|Action|any[]|{ wait_event: string }|{ wait_until: Action }

---@class Timer
---@field cancel fun(self: Timer): boolean Says whether it was still running.

---@class Event
---@field name string
---@field data any
---@field source Entity? The trigger or the script that sent it.
---@field other Entity? What entered that trigger.

---@class Contact
---@field phase "start"|"continue"|"end"
---@field other Entity
---@field collider string
---@field other_collider string
---@field normal Vector Out of the other. It is zero for a trigger, and at the end.
---@field point Vector
---@field trigger boolean

---@class Hit
---@field entity Entity
---@field collider string
---@field point Vector
---@field normal Vector
---@field fraction number

---@alias ColliderFilter { groups: (string|string[])?, except: Entity?, triggers: boolean? }
---@alias Shape "point"|{ circle: number }|{ box: Vector }|{ capsule: Vector }|{ segment: Vector[] }|{ polygon: Vector[] }

---@type table<string, any>
game = {}
---@type table<string, any>
scene = {}

---@param x number?
---@param y number? The same as x if left out.
---@return Vector
function vec(x, y) end

--- At the top level: declares the fields that prefabs can set, with their defaults. `false` also takes an entity.
---@param fields table<string, any>
function export(fields) end

--- At the top level: runs another file with this one's globals, once, and gives what it returns.
---@param path string
---@return any
function include(path) end

---@param seconds number? Without it, until the next tick.
function wait(seconds) end

--- Asks now and in each tick.
---@generic T
---@param condition fun(): T?
---@return T
function wait_until(condition) end

---@param name string
---@return Event
function wait_event(name) end

--- Runs a function that can wait without holding up its caller.
---@param task function
---@param ... any
function start(task, ...) end

--- The new entity has its script's fields and functions at once. Its `init` runs when this round of callbacks is over.
---@param prefab string
---@param position Vector?
---@param overrides table<string, any>?
---@return Entity
function spawn(prefab, position, overrides) end

--- The scene changes when the tick is over.
---@param path string
function load_scene(path) end

---@param path string
---@return Entity?
function find(path) end

---@param path string
---@return Entity[]
function find_all(path) end

---@param event string
---@param data any?
function emit(event, data) end

---@param field string
---@return any
function singleton(field) end

---@param field string
---@param value any
function set_singleton(field, value) end

--- The rows of a table file, by name.
---@param path string
---@return table<string, any>
function rows(path) end

---@return number seconds
function time() end

---@param path string
---@param options { gain: number?, speed: number?, params: table<string, number>?, at: Vector? }?
function play(path, options) end

---@param from Vector
---@param to Vector
---@param filter ColliderFilter?
---@return Hit?
function ray(from, to, filter) end

---@param shape Shape
---@param at Vector
---@param motion Vector
---@param filter ColliderFilter?
---@return Hit?
function sweep(shape, at, motion, filter) end

---@param shape Shape
---@param at Vector
---@param filter ColliderFilter?
---@return Entity[]
function overlapping(shape, at, filter) end

---@alias Asking<T> fun(action: string, player: integer?): T

---@type Asking<boolean>
held = nil
---@type Asking<boolean>
pressed = nil
---@type Asking<boolean>
released = nil
---@type Asking<number>
axis = nil
---@type Asking<Vector>
direction = nil

--- Where the pointer is in the world.
---@return Vector?
function pointer() end
