//! Watches Lua's allocator: how much is in use, whose it is, and how much text has been copied.
//!
//! Lua counts `a .. b` as one instruction however long the two are, and does not know which script an object belongs
//! to. Its allocator is the one place where both can be seen.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicPtr, AtomicU32, AtomicUsize};

use foldhash::HashMap;
use mlua::{Lua, ffi};

use super::local::Local;

/// Shorter strings may be shared with one that is not collected yet, so their count would differ from run to run.
const LONG_STRING: usize = 128;
const BUCKETS: usize = 1 << 14;

/// Lua runs on one thread at a time, so its counters are loaded and stored, which is cheaper than adding atomically.
pub(super) struct Heap {
    /// mlua's own allocator and its data, which do the allocating.
    inner: (ffi::lua_Alloc, AtomicPtr<c_void>),
    used: AtomicUsize,
    most_used: AtomicUsize,
    /// The bytes of the long strings that were made since they were last asked for.
    copied: AtomicUsize,
    most_copied: AtomicUsize,

    /// The script that new blocks are put down to.
    owner: AtomicUsize,
    /// As in a heap profiler, one block in so many bytes is a sample that stands for them all.
    interval: AtomicUsize,
    since_sample: AtomicUsize,
    /// By a block's address, its owner and the bytes that it stands for.
    samples: Local<HashMap<usize, (usize, usize)>>,
    /// How many samples have an address of each hash, so that freeing any other block needs no search.
    buckets: Box<[AtomicU32]>,
}

impl Heap {
    /// The owner of what the game itself puts into Lua.
    pub const NOBODY: usize = usize::MAX;

    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    /// An allocation that would go beyond either fails.
    pub fn set_most(&self, used: usize, copied: usize) {
        self.most_used.store(used, Relaxed);
        self.most_copied.store(copied, Relaxed);
    }

    pub fn copied(&self) -> usize {
        self.copied.load(Relaxed)
    }

    pub fn take_copied(&self) -> usize {
        let copied = self.copied.load(Relaxed);
        self.copied.store(0, Relaxed);
        copied
    }

    /// Gives the owner before.
    pub fn set_owner(&self, owner: usize) -> usize {
        let before = self.owner.load(Relaxed);
        self.owner.store(owner, Relaxed);
        before
    }

    pub fn sample_for(&self, limit: usize) {
        // An odd interval does not fall in step with a loop that allocates the same blocks each time.
        self.interval.store((limit / 4096).max(64) | 1, Relaxed);
    }

    /// About how many bytes each of the first `count` owners has.
    pub fn shares(&self, count: usize) -> Vec<usize> {
        let mut shares = vec![0; count];
        for &(owner, bytes) in self.samples.borrow().values() {
            if let Some(share) = shares.get_mut(owner) {
                *share += bytes;
            }
        }
        shares
    }

    fn bucket(&self, address: usize) -> &AtomicU32 {
        &self.buckets[((address >> 4) ^ (address >> 18)) % BUCKETS]
    }

    fn admits(&self, growth: usize, is_long_string: bool) -> bool {
        if is_long_string {
            let copied = self.copied.load(Relaxed).saturating_add(growth);
            self.copied.store(copied, Relaxed);
            if copied > self.most_copied.load(Relaxed) {
                return false;
            }
        }
        self.used().saturating_add(growth) <= self.most_used.load(Relaxed)
    }

    fn add(&self, address: usize, size: usize) {
        self.used.store(self.used() + size, Relaxed);
        let interval = self.interval.load(Relaxed);
        if size < interval {
            let since = self.since_sample.load(Relaxed).saturating_add(size);
            self.since_sample.store(if since < interval { since } else { since % interval }, Relaxed);
            if since < interval {
                return;
            }
        }
        self.bucket(address).fetch_add(1, Relaxed);
        self.samples.borrow().insert(address, (self.owner.load(Relaxed), size.max(interval)));
    }

    fn remove(&self, address: usize, size: usize) {
        self.used.store(self.used().saturating_sub(size), Relaxed);
        if self.bucket(address).load(Relaxed) > 0 && self.samples.borrow().remove(&address).is_some() {
            self.bucket(address).fetch_sub(1, Relaxed);
        }
    }
}

/// Keeps a [`Heap`] in front of a state's allocator for as long as it lives.
pub(super) struct Watcher {
    lua: Lua,
    pub heap: Arc<Heap>,
}

#[expect(unsafe_code, reason = "mlua has no way to watch a state's allocator")]
impl Watcher {
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        // mlua guards its own calls against a failed allocation only while it has a limit.
        lua.set_memory_limit(usize::MAX)?;
        let (mut inner, mut data) = (allocate as ffi::lua_Alloc, std::ptr::null_mut());
        // SAFETY: This only reads two fields of a live state.
        unsafe { lua.exec_raw::<()>((), |state| inner = ffi::lua_getallocf(state, &mut data)) }?;
        let heap = Arc::new(Heap {
            inner: (inner, AtomicPtr::new(data)),
            used: AtomicUsize::new(lua.used_memory()),
            most_used: AtomicUsize::new(usize::MAX),
            copied: AtomicUsize::new(0),
            most_copied: AtomicUsize::new(usize::MAX),
            owner: AtomicUsize::new(Heap::NOBODY),
            interval: AtomicUsize::new(usize::MAX),
            since_sample: AtomicUsize::new(0),
            samples: Local::default(),
            buckets: (0..BUCKETS).map(|_| AtomicU32::new(0)).collect(),
        });
        let shared = Arc::into_raw(Arc::clone(&heap)).cast_mut().cast();
        // SAFETY: The state gets a count of the `Arc` of its own. `allocate` passes every block on to the allocator
        // that made the earlier ones.
        unsafe { lua.exec_raw::<()>((), |state| ffi::lua_setallocf(state, allocate, shared)) }?;
        Ok(Self { lua: lua.clone(), heap })
    }
}

#[expect(unsafe_code, reason = "mlua frees its allocator's data only if it finds that allocator in place")]
impl Drop for Watcher {
    fn drop(&mut self) {
        self.heap.set_most(usize::MAX, usize::MAX);
        let (inner, data) = (self.heap.inner.0, self.heap.inner.1.load(Relaxed));
        // SAFETY: This is the allocator that made every block. The state's count of the `Arc` is given up only once
        // the state has let go of the pointer.
        unsafe {
            if self.lua.exec_raw::<()>((), |state| ffi::lua_setallocf(state, inner, data)).is_ok() {
                Arc::decrement_strong_count(Arc::as_ptr(&self.heap));
            }
        }
    }
}

/// Lua's `lua_Alloc`. For a new block, `old` is the type of the object and not a size.
#[expect(unsafe_code, reason = "Lua calls it")]
unsafe extern "C" fn allocate(heap: *mut c_void, block: *mut c_void, old: usize, new: usize) -> *mut c_void {
    // SAFETY: `Watcher::new` gave Lua this pointer, with a count that keeps it alive.
    let heap = unsafe { &*heap.cast::<Heap>() };
    let had = if block.is_null() { 0 } else { old };
    let is_long_string = block.is_null() && old == ffi::LUA_TSTRING as usize && new >= LONG_STRING;
    if new > had && !heap.admits(new - had, is_long_string) {
        return std::ptr::null_mut();
    }
    // SAFETY: These are Lua's own arguments, with the data that belongs to that allocator.
    let moved = unsafe { (heap.inner.0)(heap.inner.1.load(Relaxed), block, old, new) };
    if !block.is_null() && (new == 0 || !moved.is_null()) {
        heap.remove(block.addr(), had);
    }
    if !moved.is_null() {
        heap.add(moved.addr(), new);
    }
    moved
}
