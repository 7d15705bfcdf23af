//! The allocator. WebAssembly has 4 GB, and running out would trap, so it counts the bytes in use: the memory's own
//! size never shrinks, and cannot tell whether there is room.

use std::alloc::{GlobalAlloc, Layout};
use std::arch::wasm32::memory_size;
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use dlmalloc::GlobalDlmalloc;
use wasm_bindgen::prelude::*;

const PAGE_BYTES: usize = 64 * 1024;
/// The last gigabyte is for fragmentation and the call in progress.
const DATA_BYTES_MAX: usize = 3 << 30;
/// A free block that holds a request of up to a megabyte, parsed, and the largest answer.
const CALL_BYTES: usize = 64 << 20;

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;
/// The standard library's own allocator, from its crate so that it is compiled for speed.
static HEAP: GlobalDlmalloc = GlobalDlmalloc;
static ALLOCATED_BYTES: AtomicUsize = AtomicUsize::new(0);
static KNOWN_PAGES: AtomicUsize = AtomicUsize::new(0);

// SAFETY: every call goes to `HEAP` unchanged.
unsafe impl GlobalAlloc for Counting {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        counted(unsafe { HEAP.alloc(layout) }, layout.size())
    }

    #[inline(never)]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        ALLOCATED_BYTES.fetch_sub(layout.size(), Relaxed);
        unsafe { HEAP.dealloc(pointer, layout) }
    }

    #[inline(never)]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        counted(unsafe { HEAP.realloc(pointer, layout, size) }, size.wrapping_sub(layout.size()))
    }
}

fn counted(pointer: *mut u8, added_bytes: usize) -> *mut u8 {
    if !pointer.is_null() {
        ALLOCATED_BYTES.fetch_add(added_bytes, Relaxed);
    }
    if memory_size(0) != KNOWN_PAGES.load(Relaxed) {
        grow_ahead();
    }
    pointer
}

/// `HEAP` grows the memory a page at a time, and each time the JavaScript engine may collect all its
/// garbage. So each growth is followed by one of an eighth, whose pages cost nothing until they are written.
#[cold]
fn grow_ahead() {
    is_free(memory_size(0) / 8 * PAGE_BYTES);
    KNOWN_PAGES.store(memory_size(0), Relaxed);
}

/// Whether a block this large can be had, growing the memory if need be.
fn is_free(bytes: usize) -> bool {
    let Ok(layout) = Layout::array::<u8>(bytes.max(1)) else { return false };
    // SAFETY: the layout is not empty, and the block is freed with it.
    unsafe {
        let block = black_box(HEAP.alloc(layout));
        if !block.is_null() {
            HEAP.dealloc(block, layout);
        }
        !block.is_null()
    }
}

/// Whether this many more bytes of data fit, with room left for a call.
#[wasm_bindgen]
pub fn has_room(bytes: f64) -> bool {
    let fits_beside = |taken: f64| taken + bytes < DATA_BYTES_MAX as f64;
    // Past the limit, the free memory may be in pieces too small to use.
    fits_beside(allocated_bytes() as f64)
        && (fits_beside(memory_size(0) as f64 * PAGE_BYTES as f64) || is_free(bytes as usize + CALL_BYTES))
}

/// The bytes that all databases and snapshots hold now.
#[wasm_bindgen]
pub fn allocated_bytes() -> usize {
    ALLOCATED_BYTES.load(Relaxed)
}
