local Bag = {}
Bag.__index = Bag

function Bag:count() return #self end

local born = 0

function init(self)
    born = born + 1
    self.bag = setmetatable({ "\xff", 1.5 }, Bag)
    self.held = self.bag
    self:call_after(1, "despawn")
end

function run(self)
    for flap = 1, 9 do
        self.flaps = flap
        wait(0.25)
    end
end

function report(self)
    return { born, self.held == self.bag, self.bag:count(), self.bag[1]:byte(), self.flaps }
end
