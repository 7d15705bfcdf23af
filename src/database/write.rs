//! Writes to one item. Put, update, delete, batches, transactions and statements are all planned here.

use std::rc::Rc;

use super::{Bill, Database};
use crate::capacity::{Access, Model, Units};
use crate::change::Change;
use crate::error::{Error, Invalid, Result};
use crate::expression::{Action, Condition, Formula, Update};
use crate::table::{Scope, Table};
use crate::value::{ITEM_SIZE_BYTES_MAX, Item, Key, Value};

/// What to do to an item. All but `Put` hold the item's key attributes.
#[derive(Clone, Debug)]
pub enum Edit {
    Put(Item),
    Update(Item, Update),
    Delete(Item),
    /// Only the condition.
    Check(Item),
}

/// An edit that fits its table.
#[derive(Clone, Debug)]
pub struct Write {
    pub table: Rc<str>,
    pub key: Key,
    pub edit: Edit,
    pub condition: Option<Condition>,
    /// Whether a failed condition's error holds the stored item.
    pub returns_on_failure: bool,
}

/// The item before and after.
#[derive(Clone, Debug, Default)]
pub struct Written {
    pub old: Option<Item>,
    pub new: Option<Item>,
}

impl Edit {
    /// The item to put, or the key attributes.
    pub fn item(&self) -> &Item {
        let (Self::Put(item) | Self::Update(item, _) | Self::Delete(item) | Self::Check(item)) = self;
        item
    }
}

impl Write {
    /// Checks whatever does not depend on the stored item. The write has no condition yet.
    pub fn new(table: &Table, edit: Edit) -> Result<Self, Invalid> {
        let schema = &table.definition.key;
        let key = if let Edit::Put(item) = &edit { schema.key_of_item(item)? } else { schema.key(edit.item())? };
        match &edit {
            Edit::Put(item) => {
                check_index_keys(table, &|name| item.get(name))?;
                check_size(table, &key, item, Invalid::ItemTooLarge)?;
            }
            Edit::Update(_, update) => {
                if let Some((path, _)) = update.actions().iter().find(|(path, _)| schema.has(path.root().as_bytes())) {
                    return Err(Invalid::UpdatesKey(path.root().into()));
                }
                let assigned = |name: &str| {
                    update.actions().iter().find_map(|(path, action)| match action {
                        Action::Set(Formula::Value(value)) if path.root() == name && !path.is_nested() => {
                            Some(value.view())
                        }
                        _ => None,
                    })
                };
                check_index_keys(table, &assigned).map_err(as_update)?;
            }
            Edit::Delete(_) | Edit::Check(_) => {}
        }
        Ok(Self { table: table.definition.name.clone(), key, edit, condition: None, returns_on_failure: false })
    }

    /// Works out the result and its cost, and changes nothing. A write that fails has a cost too.
    pub(super) fn plan(&self, table: &Table, model: &Model, charges: &mut Bill) -> Result<Written> {
        let old = table.store.get(&self.key);
        let new = self.result(table, old);
        let attempted = match (&new, &self.edit) {
            (Ok(new), _) => new.as_ref(),
            (Err(_), Edit::Put(item)) => old.and(Some(item)),
            (Err(_), _) => None,
        };
        let size = |item: Option<&Item>| item.map_or(0, Item::size);
        let billed = old.into_iter().chain(attempted).map(|item| table.definition.billed_size(item)).max();
        let mut own = table.charge(None, &self.key, Access::Write, Units::of_write(billed.unwrap_or(0)));
        if let Ok(new) = &new {
            own.vectors = table.definition.vector_write_bytes(&self.key, old, new.as_ref());
        }
        charges.push(own);

        let new = new?;
        if table.overfills_collection(&self.key, old, new.as_ref(), model.item_collection_bytes as u64) {
            return Err(Error::CollectionTooLarge.into());
        }
        for (at, index) in table.definition.indexes.iter().enumerate() {
            let Some(update) = index.update(&table.definition.key, &self.key, old, new.as_ref(), 0) else { continue };
            let mut charge =
                |key, bytes| charges.push(table.charge(Some(at), key, Access::Write, Units::of_write(bytes)));
            let removed = update.removed().inspect(|(key, entry)| charge(key, entry.size()));
            if let Some((key, entry)) = &update.new {
                let replaced = update.old.as_ref().filter(|_| removed.is_none()).map(|(_, entry)| entry);
                charge(key, entry.size().max(size(replaced)));
            }
        }
        Ok(Written { old: old.cloned(), new })
    }

    fn result(&self, table: &Table, old: Option<&Item>) -> Result<Option<Item>> {
        if self.condition.as_ref().is_some_and(|condition| !condition.holds(old)) {
            return Err(Error::ConditionFailed { item: old.filter(|_| self.returns_on_failure).cloned() }.into());
        }
        Ok(match &self.edit {
            Edit::Put(item) => Some(item.clone()),
            Edit::Delete(_) => None,
            Edit::Check(_) => old.cloned(),
            // Its paths must be sound all the same.
            Edit::Update(key, update) if old.is_none() && !update.creates_item() => update.apply(key).map(|_| None)?,
            Edit::Update(key, update) => {
                let old = old.unwrap_or(key);
                let new = update.apply(old)?;
                // An item that an index has skipped may still be updated elsewhere.
                let changed = |name: &str| {
                    update.actions().iter().find(|(path, _)| path.root() == name)?;
                    new.get(name).filter(|value| old.get(name) != Some(*value))
                };
                check_index_keys(table, &changed).map_err(as_update)?;
                check_size(table, &self.key, &new, Invalid::UpdatedItemTooLarge)?;
                Some(new)
            }
        })
    }

    /// `None` if the item stays as it is.
    pub(super) fn change(&self, written: &Written) -> Option<Change> {
        let item = (written.old != written.new).then(|| written.new.clone())?;
        Some(Change::Write { table: self.table.clone(), key: self.key.clone(), item, expired: false })
    }
}

impl Database {
    pub fn write(&mut self, write: &Write, bill: &mut Bill) -> Result<Written> {
        let written = self.prepare(write, bill)?;
        self.commit(write.change(&written).into_iter().collect());
        Ok(written)
    }

    /// Writes to distinct items, each of which is admitted or not on its own.
    fn write_each(&mut self, writes: &[Write], bill: &mut Bill) -> Vec<Result<Written>> {
        let results: Vec<_> = writes.iter().map(|write| self.prepare(write, bill)).collect();
        self.commit(
            writes.iter().zip(&results).filter_map(|(write, result)| write.change(result.as_ref().ok()?)).collect(),
        );
        results
    }

    /// As `write_each`, for a request that can hand items back unprocessed.
    pub fn write_batch(&mut self, writes: &[Write], bill: &mut Bill) -> Vec<Result<Written>> {
        let (served, left) = writes.split_at(self.batch_share(writes.len()));
        let mut results = self.write_each(served, bill);
        results.extend(left.iter().map(|write| Err(self.hand_back(&write.table, Access::Write))));
        results
    }

    fn prepare(&mut self, write: &Write, bill: &mut Bill) -> Result<Written> {
        let mut charges = Bill::new();
        self.check_unlocked(&write.table, &write.key)?;
        self.watch_conditions([write]);
        let planned = write.plan(self.table(&write.table)?, &self.model, &mut charges);
        self.pay(charges, bill)?;
        planned
    }
}

fn check_index_keys<'a>(table: &Table, written: &dyn Fn(&str) -> Option<Value<'a>>) -> Result<(), Invalid> {
    table.definition.indexes.iter().try_for_each(|index| index.check(written))?;
    table.definition.settings.vectors.iter().try_for_each(|vector| vector.check(written))
}

fn as_update(error: Invalid) -> Invalid {
    if let Invalid::IndexKeyEmpty { kind, .. } = error { Invalid::IndexKeyEmptied(kind) } else { error }
}

/// An item's entries in local indexes count towards its limit.
fn check_size(table: &Table, key: &Key, item: &Item, too_large: Invalid) -> Result<(), Invalid> {
    // Even with five whole copies, a smaller item is within the limit.
    if item.size() <= ITEM_SIZE_BYTES_MAX / 6 {
        return Ok(());
    }
    let locals = table.definition.indexes.iter().filter(|index| index.scope == Scope::Local);
    let entries = locals.filter_map(|index| index.entry(&table.definition.key, key, item));
    if item.size() + entries.map(|(_, entry)| entry.size()).sum::<usize>() > ITEM_SIZE_BYTES_MAX {
        return Err(too_large);
    }
    Ok(())
}
