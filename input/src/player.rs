use std::fmt;

/// One of up to sixteen people at this machine. It prints as `player 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Player(u8);

impl Player {
    /// The first player.
    pub const ONE: Self = Self(1);
    /// The second player.
    pub const TWO: Self = Self(2);
    /// The third player.
    pub const THREE: Self = Self(3);
    /// The fourth player.
    pub const FOUR: Self = Self(4);

    pub(crate) const LIMIT: usize = 16;

    /// The player with this number, from 1 to 16.
    pub fn new(number: usize) -> Option<Self> {
        (1..=Self::LIMIT).contains(&number).then_some(Self(number as u8))
    }

    /// Players 1 to `count`, or all that there can be.
    pub fn first(count: usize) -> impl Iterator<Item = Self> + Clone {
        (1..=count.min(Self::LIMIT) as u8).map(Self)
    }

    /// Its number, from 1.
    pub fn number(self) -> usize {
        self.0.into()
    }

    /// Its place in a list of players, from 0.
    pub fn index(self) -> usize {
        self.number() - 1
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "player {}", self.0)
    }
}
