//! The operations on tables and their settings, backups and streams.
//!
//! Nearly all of them copy a table's definition, edit the copy while refusing what AWS refuses, and commit it whole.
//! So a request that fails halfway has changed nothing.

pub mod account;
pub mod backups;
mod create;
mod describe;
mod indexes;
pub mod insights;
pub mod labels;
mod options;
mod policy;
pub mod records;
pub mod restore;
pub mod search;
mod search_condition;
mod shapes;
pub mod streams;
pub mod tables;
mod throughput;
pub mod ttl;
mod update;
mod update_indexes;

use std::rc::Rc;

use super::parameters::{name_faults, name_in};
use super::shape::{Member, Shape, TABLE, optional};
use crate::change::Change;
use crate::database::Database;
use crate::error::{Error, Result, TableError};
use crate::json::{Json, ToJson};
use crate::table::settings::Status;
use crate::table::{Definition, Table};

/// Its absence has a message of its own; see [`table_name`].
const TABLE_NAME: Member = optional("TableName", &TABLE);
/// For operations that judge the table's name before anything else.
const NAMED: Shape = Shape::Struct(&[TABLE_NAME]);

/// The name in `TableName`, which may be an ARN. Unlike the operations on items, these count UTF-16 units and report
/// every broken constraint.
fn table_name<'a>(request: Json<'a>) -> Result<&'a str> {
    let text = request.get("TableName").str().ok_or(TableError::ParameterMissing("TableName"))?;
    let name = name_in(text)?;
    let violations: Vec<_> = name_faults(name, name.encode_utf16().count()).collect();
    if violations.is_empty() { Ok(name) } else { Err(Error::Constraints(violations).into()) }
}

/// A table in any status.
fn find<'a>(database: &'a Database, name: &str) -> Result<&'a Table> {
    database.state.tables.get(name).map(|table| &**table).ok_or_else(|| TableError::NotFound(name.into()).into())
}

/// A copy of a table's definition, to edit and hand to [`alter`].
fn draft(database: &Database, name: &str) -> Result<Definition> {
    let definition = &find(database, name)?.definition;
    if definition.settings.phase.status == Status::Creating {
        return Err(TableError::BeingCreated(definition.name.clone()).into());
    }
    Ok(Definition::clone(definition))
}

fn alter(database: &mut Database, definition: Definition) -> Result<()> {
    let before = find(database, &definition.name)?;
    definition.check_room(Some(&before.definition), &mut before.store.iter().map(|(_, item)| item))?;
    database.commit(vec![Change::AlterTable(Rc::new(definition))]);
    Ok(())
}

/// A member that its shape has shown to be text, or nothing.
fn text_of(json: Json, member: &str) -> Rc<str> {
    json.get(member).str().unwrap_or_default().into()
}

fn first_repeated(names: impl Iterator<Item = Rc<str>>) -> Option<Rc<str>> {
    let mut seen = std::collections::BTreeSet::new();
    names.into_iter().find(|name| !seen.insert(name.clone()))
}

/// The first `Limit` of `all`, and the last of them if more follow.
fn page<T: Copy>(all: &mut dyn Iterator<Item = T>, limit: Json) -> (Vec<T>, Option<T>) {
    let limit = limit.int().filter(|limit| *limit > 0).map_or(100, |limit| limit as usize);
    let page: Vec<_> = all.take(limit).collect();
    let last = page.last().copied().filter(|_| page.len() == limit && all.next().is_some());
    (page, last)
}

/// Wall milliseconds, which the wire gives as seconds.
struct Timestamp(i64);

impl Timestamp {
    fn read(json: Json) -> Option<i64> {
        json.float().map(|seconds| (seconds * 1000.0).round() as i64)
    }
}

impl ToJson for Timestamp {
    fn write_json(&self, out: &mut Vec<u8>) {
        (self.0 as f64 / 1000.0).write_json(out);
    }
}
