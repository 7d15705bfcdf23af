//! Loading and exporting. A load arrives in pieces, which wait here, outside any database, under the caller's id.

use std::cell::RefCell;

use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::{Engine, from_js, js_error, memory, to_js};
use crate::transfer::{self, Load, Refusal, Target};

/// A generous bound on what committing adds to a staged item: its key, its change, and its index entries.
const COMMIT_BYTES_PER_ITEM: u64 = 600;

thread_local! {
    static LOADS: RefCell<Vec<(String, Load)>> = const { RefCell::new(Vec::new()) };
}

#[derive(Deserialize)]
struct Stage {
    load: String,
    first: usize,
    /// A `Uint8Array`: strings cross the boundary a character at a time.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    lines: JsValue,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Commit {
    load: String,
    tables: Vec<Target>,
    keep_last: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Selection {
    table: Option<String>,
    with_items: bool,
}

#[wasm_bindgen]
impl Engine {
    pub fn control_stage(&self, _now: f64, argument: JsValue) -> Result<JsValue, JsError> {
        let Stage { load: id, first, lines } = from_js(argument)?;
        let lines = js_sys::Uint8Array::new(&lines).to_vec();
        let mut load = take(&id);
        let staged = load.stage(first, &lines).and_then(|()| make_room(&load)).map(|()| Vec::<usize>::new());
        if staged.is_ok() {
            LOADS.with_borrow_mut(|loads| loads.push((id, load)));
        }
        to_js(&staged)
    }

    pub fn control_load(&mut self, now: f64, argument: JsValue) -> Result<JsValue, JsError> {
        let Commit { load, tables, keep_last } = from_js(argument)?;
        self.0.database.tick(now as i64);
        to_js(&take(&load).commit(&mut self.0.database, &tables, keep_last))
    }

    pub fn control_unstage(&self, _now: f64, id: JsValue) {
        take(&id.as_string().unwrap_or_default());
    }

    pub fn control_dump(&mut self, now: f64, argument: JsValue) -> Result<JsValue, JsError> {
        let Selection { table, with_items } = from_js(argument)?;
        self.0.database.tick(now as i64);
        to_js(&transfer::dump(&mut self.0.database, table.as_deref(), with_items).map_err(js_error)?)
    }

    pub fn control_distributions(&self) -> String {
        String::from_utf8(transfer::distributions(&self.0.database)).unwrap_or_default()
    }
}

fn take(id: &str) -> Load {
    LOADS.with_borrow_mut(|loads| {
        loads.iter().position(|(other, _)| other == id).map(|at| loads.swap_remove(at).1).unwrap_or_default()
    })
}

/// When memory is short the other loads go first, since their callers may be gone.
fn make_room(load: &Load) -> Result<(), Refusal> {
    let fits = || memory::has_room((load.count() as u64 * COMMIT_BYTES_PER_ITEM) as f64);
    if !fits() {
        LOADS.take();
    }
    if fits() { Ok(()) } else { Err(Refusal::too_many()) }
}
