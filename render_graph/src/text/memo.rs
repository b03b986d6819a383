use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::HashMap;

/// About how many characters each of the two generations holds.
const BUDGET: usize = 1 << 17;
/// What an entry counts for, beside its characters.
const OVERHEAD: usize = 8;

/// What was lately made of some texts, each in some setting.
///
/// When the recent entries fill the budget they become the older ones, and those not used by the next time are lost.
pub(super) struct Memo<Setting, Made> {
    recent: HashMap<u64, Entry<Setting, Made>>,
    older: HashMap<u64, Entry<Setting, Made>>,
    spent: usize,
    hasher: foldhash::fast::RandomState,
}

struct Entry<Setting, Made> {
    text: Box<str>,
    setting: Setting,
    made: Arc<Made>,
}

impl<Setting: Copy + Eq + std::hash::Hash, Made> Memo<Setting, Made> {
    pub fn get(&mut self, text: &str, setting: Setting) -> Option<Arc<Made>> {
        let key = self.hasher.hash_one((text, setting));
        let fits = |entry: &Entry<Setting, Made>| entry.setting == setting && *entry.text == *text;
        if let Some(entry) = self.recent.get(&key).filter(|entry| fits(entry)) {
            return Some(entry.made.clone());
        }
        let entry = self.older.remove(&key).filter(fits)?;
        Some(self.keep(key, entry))
    }

    pub fn insert(&mut self, text: &str, setting: Setting, made: Made) -> Arc<Made> {
        self.keep(
            self.hasher.hash_one((text, setting)),
            Entry { text: text.into(), setting, made: made.into() },
        )
    }

    fn keep(&mut self, key: u64, entry: Entry<Setting, Made>) -> Arc<Made> {
        if self.spent > BUDGET {
            (self.older, self.spent) = (std::mem::take(&mut self.recent), 0);
        }
        self.spent += entry.text.len() + OVERHEAD;
        let made = entry.made.clone();
        self.recent.insert(key, entry);
        made
    }
}

impl<Setting, Made> Default for Memo<Setting, Made> {
    fn default() -> Self {
        Self { recent: HashMap::default(), older: HashMap::default(), spent: 0, hasher: Default::default() }
    }
}
