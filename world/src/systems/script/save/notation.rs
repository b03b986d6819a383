//! Between what a save holds and a [`Value`](crate::Value).
//!
//! | in a save | is |
//! | --- | --- |
//! | `[3]`, `[[3]]`, `{ text = 3 }` | the entry 3 of `objects`, of `names`, and of `texts`, which has long text and other bytes |
//! | `[items, pairs, metatable]` | a table: its list, its other keys and values in turn, and its metatable. Empty ends are left out. |
//! | `["table", items, ..]` | the same as an object. Others start with `vector`, `timer`, `despawned`, `pairs`, `function` or `local`. |
//! | `[keys, kind, literal]` | what a top level found in `game` or `scene` |
//! | `[file, line, frames, waiter, argument]` | a callback that waits. A frame is `[hash, function, call, registers, varargs, shared]`. |

mod reading;
mod writing;

pub(super) use self::reading::read;
pub(super) use self::writing::write;
use super::super::tasks::Role;
use super::model::{Finding, Sort};

const SORTS: [(&str, Sort); 5] = [
    ("table", Sort::Plain),
    ("vector", Sort::Vector),
    ("timer", Sort::Timer),
    ("despawned", Sort::Despawned),
    ("pairs", Sort::Iterator),
];

/// Any other is a `literal`.
const FINDINGS: [(&str, Finding); 3] =
    [("function", Finding::Function), ("table", Finding::Table), ("part", Finding::PartOfTable)];

/// Any other is left out.
const ROLES: [(&str, Role); 4] =
    [("init", Role::Init), ("from_init", Role::FromInit), ("run", Role::Run), ("tick", Role::Tick)];
