use hecs::Entity;

/// Where the variables of scripts live. One that lacks a variable has that of the next wider one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scope {
    /// `game`, which lasts as long as the world.
    Game,
    /// `scene`, which is emptied when the world is cleared.
    Scene,
    /// An entity's own: `self` in its script.
    Entity(Entity),
}

impl From<Entity> for Scope {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}
