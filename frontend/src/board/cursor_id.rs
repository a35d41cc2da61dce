//! Names the element that has the keyboard's cursor, for `aria-activedescendant`.

use std::cell::Cell;

use leptos::prelude::StoredValue;

/// Each call gives another id, since a page may have several drawings and matrices.
pub fn new_cursor_id() -> StoredValue<String> {
    thread_local!(static NEXT: Cell<u32> = const { Cell::new(0) });
    let number = NEXT.get();
    NEXT.set(number + 1);
    StoredValue::new(format!("cursor-{number}"))
}
