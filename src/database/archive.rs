//! What outlives a table: its backups and its closed streams.
//!
//! A backup is a clone of the table's store, so it shares every item that the table has not since replaced.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::State;
use crate::arn;
use crate::change::Time;
use crate::table::settings::DAY_MS;
use crate::table::stream::{Stream, has_aged};
use crate::table::{Definition, Store, Table};

const SYSTEM_BACKUP_MS: i64 = 35 * DAY_MS as i64;
/// A test suite may make and delete a table for each test, on a clock that never reaches the next day.
const CLOSED_STREAMS_MAX: usize = 1_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Archive {
    /// Oldest first.
    pub backups: Rc<Vec<Rc<Backup>>>,
    /// In the order of their closing.
    pub streams: Rc<Vec<Rc<Stream>>>,
    /// The latest label of the streams that went early, for their number. No new stream may take their ARNs.
    #[serde(default)]
    pub dropped_label: Rc<str>,
}

#[derive(Serialize, Deserialize)]
pub struct Backup {
    pub arn: Rc<str>,
    pub name: Rc<str>,
    /// Wall time.
    pub created: i64,
    /// Wall time. Only the backups that DynamoDB makes of its own accord expire.
    pub expires: Option<i64>,
    pub definition: Rc<Definition>,
    pub store: Store,
}

impl Backup {
    fn has_expired(&self, now: Time) -> bool {
        self.expires.is_some_and(|expires| expires <= now.wall)
    }
}

fn is_gone(stream: &Stream, now: Time) -> bool {
    stream.closed.is_some_and(|closed| has_aged(closed, now.elapsed))
}

impl Archive {
    fn keep_stream(&mut self, stream: Option<Stream>) {
        if let Some(stream) = stream {
            let streams = Rc::make_mut(&mut self.streams);
            streams.push(Rc::new(stream));
            if streams.len() > CLOSED_STREAMS_MAX {
                self.dropped_label = arn::label(&streams.remove(0).arn).max(&self.dropped_label).into();
            }
        }
    }

    pub(super) fn delete_backup(&mut self, arn: &str) {
        Rc::make_mut(&mut self.backups).retain(|backup| &*backup.arn != arn);
    }

    pub(super) fn needs_trim(&self, now: Time) -> bool {
        self.streams.first().is_some_and(|stream| is_gone(stream, now))
            || self.backups.iter().any(|backup| backup.has_expired(now))
    }

    pub(super) fn trim(&mut self, now: Time) {
        Rc::make_mut(&mut self.streams).retain(|stream| !is_gone(stream, now));
        Rc::make_mut(&mut self.backups).retain(|backup| !backup.has_expired(now));
    }
}

impl State {
    /// Oldest first.
    pub fn backups(&self) -> impl Iterator<Item = &Rc<Backup>> {
        self.archive.backups.iter().filter(|backup| !backup.has_expired(self.time))
    }

    /// Every stream that can be read. Those of one table come oldest first.
    pub fn streams(&self) -> impl Iterator<Item = &Stream> {
        self.closed_streams().chain(self.tables.values().filter_map(|table| table.features.stream.as_ref()))
    }

    /// The streams of tables called `name`, oldest first.
    pub fn streams_of(&self, name: &str) -> impl Iterator<Item = &Stream> {
        let open = self.tables.get(name).and_then(|table| table.features.stream.as_ref());
        self.closed_streams().filter(move |stream| &*stream.table == name).chain(open)
    }

    fn closed_streams(&self) -> impl Iterator<Item = &Stream> {
        self.archive.streams.iter().map(|stream| &**stream).filter(|stream| !is_gone(stream, self.time))
    }

    pub(super) fn back_up(&mut self, table: &str, arn: &Rc<str>, name: &Rc<str>, is_system: bool, at: Time) {
        let Some(table) = self.tables.get(table) else { return };
        Rc::make_mut(&mut self.archive.backups).push(Rc::new(Backup {
            arn: arn.clone(),
            name: name.clone(),
            created: at.wall,
            expires: is_system.then(|| at.wall.saturating_add(SYSTEM_BACKUP_MS)),
            definition: table.definition.clone(),
            store: Store { meter: None, lagging: None, ..table.store.clone() },
        }));
    }

    /// A new table: empty, or with the items of the origin that its settings name.
    pub(super) fn create_table(&mut self, definition: &Rc<Definition>, at: Time) {
        let items = definition.settings.origin.as_ref().and_then(|origin| match &origin.backup {
            Some(arn) => {
                self.archive.backups.iter().find(|backup| backup.arn == *arn).map(|backup| backup.store.clone())
            }
            None => self.tables.get(&origin.table).map(|source| source.items_at(origin.time)),
        });
        let mut table = Table::new(definition.clone());
        for (key, item) in items.iter().flat_map(Store::iter) {
            table.store.set(key, Some(item.clone()));
        }
        // Taking the definition anew fills the indexes.
        table.indexes.clear();
        table.alter(definition.clone());
        table.follow_settings(at);
        self.tables.insert(definition.name.clone(), Rc::new(table));
        self.quiet = 0..0;
    }

    pub(super) fn alter_table(&mut self, definition: &Rc<Definition>, at: Time) {
        let Some(table) = self.table_mut(&definition.name) else { return };
        table.alter(definition.clone());
        let closed = table.follow_settings(at);
        self.quiet = 0..0;
        self.archive.keep_stream(closed);
    }

    pub(super) fn drop_table(&mut self, name: &str, at: Time) {
        let closed = self.tables.remove(name).and_then(|mut table| Rc::make_mut(&mut table).features.take_stream(at));
        self.archive.keep_stream(closed);
    }
}
