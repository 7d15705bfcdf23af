//! Whether memory has room for work that grows with a whole table, such as filling a new index. Running out would trap.

use std::cell::Cell;

use super::{Definition, IndexDefinition, Projected};
use crate::error::ResourceError;
use crate::value::Item;

/// A generous bound on a place in a map, and on the change that fills it.
const ENTRY_BYTES: usize = 200;

thread_local! {
    /// Whether this many more bytes fit. Only the host's allocator knows.
    pub static HAS_ROOM: Cell<fn(f64) -> bool> = const { Cell::new(|_| true) };
}

impl Definition {
    /// Refuses if what this table keeps for `items` would not fit, leaving out what it kept as `before`.
    pub fn check_room(
        &self,
        before: Option<&Self>,
        items: &mut dyn Iterator<Item = &Item>,
    ) -> Result<(), ResourceError> {
        let had = |index: &IndexDefinition| before.is_some_and(|it| it.every_index().any(|old| old.name == index.name));
        let had_expiry = before.is_some_and(|before| before.settings.ttl_attribute.is_some());
        let places = usize::from(before.is_none()) + usize::from(self.settings.ttl_attribute.is_some() && !had_expiry);
        if places == 0 && self.every_index().all(had) {
            return Ok(());
        }
        let mut bytes = 0.0;
        for item in items {
            bytes += (places * ENTRY_BYTES) as f64;
            for index in self.indexes.iter().filter(|index| !had(index)) {
                bytes += self.entry_bytes(index, index.projected != Projected::All, item) as f64;
            }
            for vector in self.settings.vectors.iter().filter(|vector| !had(&vector.index)) {
                bytes += (self.entry_bytes(&vector.index, true, item) + size_of::<f32>() * vector.dimensions) as f64;
            }
        }
        if HAS_ROOM.get()(bytes) { Ok(()) } else { Err(ResourceError::NoRoom) }
    }

    fn entry_bytes(&self, index: &IndexDefinition, is_copy: bool, item: &Item) -> usize {
        let mut bytes = ENTRY_BYTES;
        for (name, value) in item.attributes() {
            let is_key = index.key.has(name) || self.key.has(name);
            let copies = usize::from(is_key) + usize::from(is_copy && index.projects(name, &self.key));
            bytes += copies * (name.len() + value.payload.len());
        }
        bytes
    }
}
