//! A table: its definition, its items on their partitions, and its indexes. All of it is persistent data.

mod collection;
mod definition;
pub mod expiry;
mod features;
mod history;
mod index;
mod lagging;
mod metered;
mod range;
pub mod room;
mod schema;
pub mod settings;
mod split;
mod store;
pub mod stream;
pub mod vector;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use definition::{Definition, IndexDefinition, ON_DEMAND_START, Projected, Scope, Throughput};
pub use features::Features;
pub use index::{Index, IndexUpdate};
pub use lagging::{NEVER, Version};
pub use range::KeyRange;
pub use schema::{KeyAttribute, KeySchema};
pub use settings::{IndexSettings, Settings};
pub use split::HASHES;
pub use store::{Partition, Store};

use crate::error::Invalid;
use crate::value::{Item, Key};

#[derive(Clone, Serialize, Deserialize)]
pub struct Table {
    pub definition: Rc<Definition>,
    pub store: Store,
    /// In the order of the definition's.
    pub indexes: Vec<Index>,
    pub features: Features,
}

impl Table {
    pub fn new(definition: Rc<Definition>) -> Self {
        let store = Store::new(definition.initial_partitions(None));
        let mut table =
            Self { definition: definition.clone(), store, indexes: Vec::new(), features: Features::default() };
        table.alter(definition);
        table
    }

    /// Takes a new definition. Indexes are matched by name: those it lacks go, and new ones are filled from the items.
    pub fn alter(&mut self, definition: Rc<Definition>) {
        let mut old = std::mem::take(&mut self.indexes);
        for wanted in &definition.indexes {
            let index = match old.iter().position(|index| index.definition.name == wanted.name) {
                Some(at) => Index { definition: wanted.clone(), ..old.swap_remove(at) },
                None => {
                    let mut store = Store::new(definition.initial_partitions(Some(wanted)));
                    for (key, entry) in
                        self.store.iter().filter_map(|(key, item)| wanted.entry(&definition.key, key, item))
                    {
                        store.set(&key, Some(entry));
                    }
                    Index { definition: wanted.clone(), store, queue: im::Vector::new() }
                }
            };
            self.indexes.push(index);
        }
        self.definition = definition;
    }

    /// Puts or removes an item at elapsed time `at`, and gives the one that was there.
    pub fn write(&mut self, key: &Key, item: Option<&Item>, at: u64) -> Option<Item> {
        let old = self.store.set(key, item.cloned());
        for index in &mut self.indexes {
            let Some(update) = index.definition.update(&self.definition.key, key, old.as_ref(), item, at) else {
                continue;
            };
            match index.definition.scope {
                Scope::Local => index.apply(update),
                Scope::Global => index.queue.push_back(update),
            }
        }
        old
    }

    /// The position of the index called `name`, if it can be queried and scanned.
    pub fn index(&self, name: &str) -> Result<usize, Invalid> {
        match self.definition.every_index().enumerate().find(|(_, index)| &*index.name == name) {
            None => Err(Invalid::NoSuchIndex(name.into())),
            Some((at, _)) if at >= self.indexes.len() => Err(Invalid::IndexType("Scan")),
            Some((_, index)) if index.settings.phase.is_building() => Err(Invalid::IndexBackfilling(name.into())),
            Some((at, _)) => Ok(at),
        }
    }

    /// The key of an index, or of the table itself.
    pub fn schema(&self, index: Option<usize>) -> &KeySchema {
        index.map_or(&self.definition.key, |at| &self.indexes[at].definition.key)
    }

    /// The entries of an index, or the table's own items.
    pub fn entries(&self, index: Option<usize>) -> &Store {
        index.map_or(&self.store, |at| &self.indexes[at].store)
    }

    /// The attributes that say where a read stopped: the table's key and the index's.
    pub fn cursor(&self, index: Option<usize>, item: &Item) -> Item {
        item.retain(|name| self.definition.key.has(name) || self.schema(index).has(name))
    }

    /// The key that a cursor stands for.
    pub fn resume(&self, index: Option<usize>, cursor: &Item) -> Result<Key, Invalid> {
        let invalid = |cause: Invalid| Invalid::StartKey(Box::new(cause.as_key_mismatch()));
        let Some(at) = index else { return self.definition.key.key(cursor).map_err(invalid) };
        let mut attributes = self.definition.key.attributes().chain(self.schema(index).attributes());
        if self.cursor(index, cursor) != *cursor || attributes.any(|attribute| cursor.get(&attribute.name).is_none()) {
            return Err(Invalid::StartKeySize);
        }
        let key = self.definition.key.key_of_item(cursor).map_err(invalid)?;
        self.indexes[at].definition.key_of(&key, cursor).ok_or_else(|| invalid(Invalid::KeyMismatch))
    }
}
