//! What a collection keeps and frees, in a heap whose only root is the stack.

#![allow(unsafe_code)]

use std::hint::black_box;
use std::rc::Rc;

use gbc_heap::*;

/// The stack is read conservatively, so stale words may keep this many dead cells.
const STRAYS: usize = 16;

struct StackOnly;

impl Model for StackOnly {
    fn trace_cell(&self, _: Gc<Header>, _: &mut Tracer) {}
    fn trace_stacks(&self, _: &mut Tracer) {}
    fn trace_roots(&self, _: &mut Tracer) {}
    fn forget_dead(&self, _: &Tracer) {}
}

struct Link {
    next: Field<Option<Gc<Managed<Link>>>>,
    _token: Rc<()>,
}

impl Trace for Link {
    fn trace(&self, tracer: &mut Tracer) {
        self.next.trace(tracer);
    }
}

fn with_heap(limit: Option<usize>, body: impl FnOnce(&Heap)) {
    let region = Region::reserve().unwrap();
    let (place, options) = (region.base().cast::<Heap>(), HeapOptions { stress: false, limit });
    // SAFETY: the heap is placed at the base of its region, and dropped there after its last use.
    unsafe {
        place.write(Heap::new(&region, options, |heap, collection| heap.collect(&StackOnly, collection)));
        place.as_ref().enter(|| body(place.as_ref()));
        place.drop_in_place();
    }
}

/// Each cell of the chain holds the token.
#[inline(never)]
fn chain(heap: &Heap, token: &Rc<()>, length: usize) -> Option<Gc<Managed<Link>>> {
    (0..length)
        .fold(None, |next, _| Some(heap.manage(Link { next: Field::new(next), _token: token.clone() })))
}

fn holders(token: &Rc<()>) -> usize {
    Rc::strong_count(token) - 1
}

#[test]
fn a_local_keeps_a_long_chain_and_garbage_is_dropped() {
    with_heap(None, |heap| {
        let (kept, lost) = (Rc::new(()), Rc::new(()));
        let head = chain(heap, &kept, 100_000);
        (0..1000).for_each(|_| _ = chain(heap, &lost, 1));
        heap.collect(&StackOnly, Collection::Full);
        assert_eq!(holders(&kept), 100_000);
        assert!(holders(&lost) <= STRAYS);
        black_box(head);
    });
}

#[test]
fn a_store_into_an_old_cell_is_remembered() {
    with_heap(None, |heap| {
        let token = Rc::new(());
        let owner = chain(heap, &token, 1).unwrap();
        heap.collect(&StackOnly, Collection::Minor);
        assert_eq!(owner.header().age(), Age::Old);
        owner.next.set(chain(heap, &token, 100));
        assert_eq!(owner.header().age(), Age::Remembered);
        heap.collect(&StackOnly, Collection::Minor);
        assert_eq!((holders(&token), owner.header().age()), (101, Age::Old));
    });
}

#[test]
fn the_heap_drops_its_cells_with_it() {
    let token = Rc::new(());
    with_heap(None, |heap| _ = chain(heap, &token, 10));
    assert_eq!(holders(&token), 0);
}

#[test]
fn live_cells_count_towards_the_limit() {
    with_heap(Some(4 << 20), |heap| {
        assert!(heap.has_room_for(3 << 20));
        let large = heap.plain_slice(3 << 20, 0u8);
        assert!(!heap.has_room_for(3 << 20));
        large.keep_alive();
    });
}

#[test]
fn each_small_size_has_an_aligned_class_that_holds_it() {
    for size in 1..=8192 {
        let (_, cell_size) = size_class(size).unwrap();
        assert!(cell_size >= size && cell_size.is_multiple_of(16), "{size}");
    }
    assert_eq!(size_class(8193), None);
}

#[test]
fn a_little_old_garbage_is_freed_by_much_allocation() {
    with_heap(None, |heap| {
        let token = Rc::new(());
        for _ in 0..100 {
            let link = chain(heap, &token, 1);
            heap.collect(&StackOnly, Collection::Minor);
            black_box(link);
        }
        assert_eq!(holders(&token), 100);
        (0..2_000_000).for_each(|_| _ = heap.plain_slice(120, 0u8));
        assert!(holders(&token) <= STRAYS);
    });
}
