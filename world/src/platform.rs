//! What Lua, which is C, needs in a browser. `patchlight pack` finds the libraries.
#![expect(unsafe_code, reason = "C calls these")]

use std::alloc::{self, Layout};

#[link(name = "c", kind = "static", modifiers = "-bundle")]
unsafe extern "C" {}
#[link(name = "wasi-emulated-process-clocks", kind = "static", modifiers = "-bundle")]
unsafe extern "C" {}

// The C library's own allocator would claim the same free memory as Rust's, so these take its place. Lua's heap does
// not come through here.

/// Before each block stands its size, in as many bytes as C's strictest alignment.
const HEADER: usize = 16;

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.checked_add(HEADER)?, HEADER).ok()
}

#[unsafe(no_mangle)]
extern "C" fn malloc(size: usize) -> *mut u8 {
    let Some(layout) = layout(size) else { return std::ptr::null_mut() };
    // SAFETY: the layout is not empty, and its block has room for the header.
    unsafe {
        let start = alloc::alloc_zeroed(layout);
        if start.is_null() {
            return start;
        }
        start.cast::<usize>().write(size);
        start.add(HEADER)
    }
}

#[unsafe(no_mangle)]
extern "C" fn calloc(count: usize, size: usize) -> *mut u8 {
    malloc(count.saturating_mul(size))
}

/// # Safety
///
/// `block` is null, or has come from these functions and has not been freed.
#[unsafe(no_mangle)]
unsafe extern "C" fn free(block: *mut u8) {
    // SAFETY: the caller has promised a block with a header, which gives the layout that it was made with.
    unsafe {
        if !block.is_null()
            && let Some(layout) = layout(block.sub(HEADER).cast::<usize>().read())
        {
            alloc::dealloc(block.sub(HEADER), layout);
        }
    }
}

/// # Safety
///
/// As for [`free`].
#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(block: *mut u8, size: usize) -> *mut u8 {
    let new = malloc(size);
    if !block.is_null() && !new.is_null() {
        // SAFETY: the caller has promised a block with a header, and both blocks have the smaller size.
        unsafe {
            new.copy_from_nonoverlapping(block, size.min(block.sub(HEADER).cast::<usize>().read()));
            free(block);
        }
    }
    new
}
