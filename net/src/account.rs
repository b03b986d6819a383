/// An account's number, which no other ever gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AccountId(pub i64);

/// Who is logged in.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Account {
    /// Its number.
    pub id: AccountId,
    /// Its name, in the letter case that it was registered in.
    pub name: String,
    /// It has no password, and lasts as long as its session.
    pub is_guest: bool,
}
