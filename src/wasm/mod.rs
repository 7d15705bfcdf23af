//! The boundary with JavaScript.
//!
//! Requests and answers cross as bytes, through two buffers that JavaScript
//! writes and reads in place. Everything else is a control call: a method
//! named `control_…` that takes the host's time and one JSON-like argument.
//! The package reaches those by name, from any thread, tab or process.

mod buffers;
mod cluster;
mod compare;
mod engine;
mod indexed_db;
mod insight;
mod journal;
mod memory;
mod panic;
mod streams;
mod testing;
mod transfer;

use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;

pub use engine::Engine;

#[wasm_bindgen(start)]
fn start() {
    panic::remember_panics();
    crate::table::room::HAS_ROOM.set(memory::has_room);
}

/// An error in the package's own voice, as opposed to one of DynamoDB's.
fn js_error(problem: impl std::fmt::Display) -> JsError {
    JsError::new(&format!("dynaglass: {problem}"))
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsError> {
    serde_wasm_bindgen::from_value(value).map_err(|error| js_error(error.to_string().trim_start_matches("Error: ")))
}

fn to_js<T: Serialize>(value: &T) -> Result<JsValue, JsError> {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).map_err(js_error)
}
