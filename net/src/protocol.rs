use crate::Message;

/// What a game's client and server say to each other. Use `()` for what it does not need.
pub trait Protocol: 'static {
    /// The game and its version, such as `"orchard 3"`. A client and a server have to agree on it.
    const VERSION: &'static str;

    /// The reliable messages and requests of a client. Usually a union.
    type ToServer: Message;
    /// The reliable messages and replies of the server.
    type ToClient: Message;
    /// How a player steers during one tick.
    type Input: Message;
    /// What players see of an entity of the shared world. It can have up to 65,535 bytes.
    type State: State;
}

/// What players see of an entity.
pub trait State: Message + Clone + PartialEq {
    /// Where it is, for only those near it to get it. With `None`, all do.
    fn position(&self) -> Option<[f32; 2]>;

    /// What to show at a share from 0 to 1 of the way to the next state. By default, it jumps there at the end.
    fn blend(&self, next: &Self, share: f32) -> Self {
        if share < 1.0 { self.clone() } else { next.clone() }
    }
}

impl State for () {
    fn position(&self) -> Option<[f32; 2]> {
        None
    }
}

/// An entity of the shared world. The server and all its clients know it by the same number, which is never 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(pub u32);
