//! An allocator for targets that have none.

use core::alloc::{GlobalAlloc, Layout};
use core::cell::RefCell;
use core::ptr::{NonNull, null_mut};

use linked_list_allocator::Heap;

const SIZE: usize = 3 << 20;

static mut MEMORY: [u8; SIZE] = [0; SIZE];

#[global_allocator]
static ALLOCATOR: Allocator = Allocator(RefCell::new(None));

struct Allocator(RefCell<Option<Heap>>);

// SAFETY: the program has one thread and no interrupts.
unsafe impl Sync for Allocator {}

// SAFETY: `Heap` keeps the contract, and is the only user of `MEMORY`.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let mut heap = self.0.borrow_mut();
        let heap = heap.get_or_insert_with(|| unsafe { Heap::new((&raw mut MEMORY).cast(), SIZE) });
        heap.allocate_first_fit(layout).map_or(null_mut(), NonNull::as_ptr)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if let (Some(heap), Some(block)) = (&mut *self.0.borrow_mut(), NonNull::new(block)) {
            unsafe { heap.deallocate(block, layout) };
        }
    }
}
