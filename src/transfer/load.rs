//! Loads many items as one commit.
//!
//! ```text
//! lines ── stage ──▶ items ── commit ──▶ rehearse the tables ─▶ check every item ─▶ one commit ─▶ settle
//! ```
//!
//! Everything that can fail happens before the commit, so a refused load leaves no trace.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::api;
use crate::change::Change;
use crate::database::{Database, Edit, Mode, Write};
use crate::error::Error;
use crate::json::{Document, JsonKind};
use crate::table::Table;
use crate::value::{Item, Key, OwnedValue};

/// Items that have been read, and belong to no table yet.
#[derive(Default)]
pub struct Load {
    items: Vec<Item>,
}

/// A table, and how many of the staged items, in order, are for it.
#[derive(Deserialize)]
pub struct Target {
    pub name: String,
    /// The operations and bodies that create it; none if it is there already.
    pub requests: Vec<(String, String)>,
    pub items: usize,
}

/// Why a load was refused. Positions count from 0, through the whole load.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Refusal {
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<usize>,
    /// A different item with the same key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earlier: Option<usize>,
}

impl Refusal {
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), ..Self::default() }
    }

    pub fn too_many() -> Self {
        Self::new("there are more items than fit in memory; pass a limit for a sample")
    }

    fn interrupted() -> Self {
        Self::new("the load was interrupted; try it again")
    }

    fn of_item(item: usize, message: impl ToString) -> Self {
        Self { item: Some(item), ..Self::new(message) }
    }
}

impl Load {
    pub fn count(&self) -> usize {
        self.items.len()
    }

    /// Reads lines as the items from position `first` on. Sending the same lines twice is harmless.
    pub fn stage(&mut self, first: usize, lines: &[u8]) -> Result<(), Refusal> {
        if first > self.items.len() {
            return Err(Refusal::interrupted());
        }
        self.items.truncate(first);
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', lines).chain([lines.len()]) {
            let line = &lines[std::mem::replace(&mut start, end + 1)..end];
            self.items.push(read_line(line).map_err(|message| Refusal::of_item(self.items.len(), message))?);
        }
        Ok(())
    }

    /// Creates the tables and writes the items, and gives the number of distinct items for each table.
    pub fn commit(self, database: &mut Database, targets: &[Target], keep_last: bool) -> Result<Vec<usize>, Refusal> {
        if targets.iter().try_fold(0_usize, |sum, target| sum.checked_add(target.items)) != Some(self.items.len()) {
            return Err(Refusal::interrupted());
        }
        let mut rehearsal = database.fork();
        rehearsal.set_mode(Mode::Instant);
        let mut changes = Vec::with_capacity(self.items.len() + targets.len());
        let mut counts = Vec::new();
        let mut items = self.items.into_iter().enumerate();
        for (position, target) in targets.iter().enumerate() {
            let in_table = |refusal| Refusal { table: Some(position), ..refusal };
            let table = rehearse(&mut rehearsal, target).map_err(|error| in_table(Refusal::new(error)))?;
            if !target.requests.is_empty() {
                changes.push(Change::CreateTable(table.definition.clone()));
            }
            let keyed = check(table, items.by_ref().take(target.items), keep_last).map_err(in_table)?;
            let room = table.definition.check_room(None, &mut keyed.iter().map(|keyed| &keyed.item));
            room.map_err(|_| in_table(Refusal::too_many()))?;
            counts.push(keyed.len());
            for Keyed { key, item, .. } in keyed {
                if table.store.get(&key) != Some(&item) {
                    let table = table.definition.name.clone();
                    changes.push(Change::Write { table, key, item: Some(item), expired: false });
                }
            }
        }
        // The new tables' ids have been drawn. Without the rehearsal, nothing has to be copied before it is written.
        database.state.random = rehearsal.state.random.clone();
        drop(rehearsal);
        // Nobody can look before the load has settled, so its lag need not be drawn.
        database.settle();
        let mode = std::mem::replace(&mut database.mode, Mode::Instant);
        database.commit(changes);
        database.mode = mode;
        database.settle();
        Ok(counts)
    }
}

fn read_line(line: &[u8]) -> Result<Item, String> {
    let document = Document::parse(line).map_err(|_| "not valid JSON")?;
    let item = document.root().get("Item");
    if item.kind() != JsonKind::Object {
        return Err(r#"expected {"Item": {…}}"#.into());
    }
    Item::from_json(item).map_err(|error| {
        let error = Error::from(error);
        match item.members().find(|(_, value)| OwnedValue::from_json(*value).is_err()) {
            Some((name, _)) => format!("attribute \"{name}\": {error}"),
            None => error.to_string(),
        }
    })
}

/// Makes the table by the ordinary operations, on a copy of the database, and gives it as they left it.
fn rehearse<'a>(rehearsal: &'a mut Database, target: &Target) -> Result<&'a Table, Rc<Error>> {
    for (operation, body) in &target.requests {
        api::run(rehearsal, operation, body.as_bytes(), &mut Vec::new())?;
        rehearsal.settle();
    }
    rehearsal.table(&target.name)
}

struct Keyed {
    key: Key,
    position: usize,
    item: Item,
}

/// Checks each item as PutItem would, and gives one for each key, in key order.
fn check(table: &Table, items: impl Iterator<Item = (usize, Item)>, keep_last: bool) -> Result<Vec<Keyed>, Refusal> {
    let mut keyed = Vec::with_capacity(items.size_hint().0);
    for (position, item) in items {
        let write = Write::new(table, Edit::Put(item.clone())).map_err(|error| Refusal::of_item(position, error))?;
        keyed.push(Keyed { key: write.key, position, item });
    }
    // The latest of equal keys comes first, which is the one that `dedup_by` keeps.
    crate::sort::sort_by(&mut keyed, |a, b| a.key.cmp(&b.key).then(b.position.cmp(&a.position)));
    let clashes = keyed.windows(2).filter(|pair| pair[0].key == pair[1].key && pair[0].item != pair[1].item);
    if let Some(pair) = clashes.min_by_key(|pair| pair[0].position).filter(|_| !keep_last) {
        let refusal = Refusal::of_item(pair[0].position, "two different items have one key");
        return Err(Refusal { earlier: Some(pair[1].position), ..refusal });
    }
    keyed.dedup_by(|a, b| a.key == b.key);
    Ok(keyed)
}
