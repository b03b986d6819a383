/// The latest result of a costly function of some inlets, which mostly stand still.
#[derive(Clone, Debug)]
pub(super) struct Memo<Key, Value>(Option<(Key, Value)>);

impl<Key, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        Self(None)
    }
}

impl<Key: Copy + PartialEq, Value> Memo<Key, Value> {
    /// `work` must depend on nothing that changes but the key.
    #[inline]
    pub fn get(&mut self, key: Key, work: impl FnOnce(Key) -> Value) -> &Value {
        self.0.take_if(|(known, _)| *known != key);
        &self.0.get_or_insert_with(|| (key, work(key))).1
    }
}
