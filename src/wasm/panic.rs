//! Keeps a panic's message, which a trap does not carry.

use std::cell::Cell;

use wasm_bindgen::prelude::*;

thread_local! {
    static MESSAGE: Cell<Option<String>> = const { Cell::new(None) };
}

pub fn remember_panics() {
    std::panic::set_hook(Box::new(|panic| MESSAGE.set(Some(panic.to_string()))));
}

#[wasm_bindgen]
pub fn last_panic() -> Option<String> {
    MESSAGE.take()
}
