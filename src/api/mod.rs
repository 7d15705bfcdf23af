//! The wire protocol. A request is parsed, checked against its shape, and run by one function; each family of
//! operations has a file.

pub mod arn;
mod batch;
mod consumed;
mod control;
mod engine;
pub mod gateway;
mod item;
mod layers;
mod members;
mod parameters;
mod query;
pub mod shape;
mod statement;
mod transaction;

pub use control::records::Bookmark;
pub use engine::{Engine, Options, Reply, Snapshot};
use shape::Shape;

use crate::database::Database;
use crate::error::{Error, Result};
use crate::json::{Document, Json, Object, ReadError, ToJson};
use crate::value::ValueError;

pub const BODY_BYTES_MAX: usize = 16 * 1024 * 1024;

pub struct Operation {
    pub name: &'static str,
    pub shape: &'static Shape,
    /// Reads a request that has passed `shape`, and writes the members of its response.
    pub run: fn(&mut Database, Json, &mut Object) -> Result<()>,
}

const FAMILIES: &[&[Operation]] = &[
    item::OPERATIONS,
    query::OPERATIONS,
    batch::OPERATIONS,
    transaction::OPERATIONS,
    statement::OPERATIONS,
    control::tables::OPERATIONS,
    control::streams::OPERATIONS,
    control::search::OPERATIONS,
    control::ttl::OPERATIONS,
    control::labels::OPERATIONS,
    control::backups::OPERATIONS,
    control::restore::OPERATIONS,
    control::insights::OPERATIONS,
    control::account::OPERATIONS,
];

/// Runs a request at the database's present time, and gives its status. `out` takes the response or the error.
pub fn answer(database: &mut Database, operation: &str, body: &[u8], out: &mut Vec<u8>) -> u16 {
    let error = find(operation)
        .and_then(|operation| {
            database.probe.begin(operation.name);
            operation.perform(database, body, out)
        })
        .err();
    if let Some(error) = &error {
        refuse(error, out);
    }
    database.probe.end(error.as_deref())
}

pub fn refuse(error: &Error, out: &mut Vec<u8>) -> u16 {
    out.clear();
    error.write_json(out);
    error.status()
}

/// As [`answer`], but leaves an error unwritten, and is neither logged nor struck by injected faults.
pub fn run(database: &mut Database, operation: &str, body: &[u8], out: &mut Vec<u8>) -> Result<()> {
    find(operation)?.perform(database, body, out)
}

fn find(name: &str) -> Result<&'static Operation> {
    FAMILIES.iter().copied().flatten().find(|known| known.name == name).ok_or_else(|| control::account::unknown(name))
}

impl Operation {
    fn perform(&self, database: &mut Database, body: &[u8], out: &mut Vec<u8>) -> Result<()> {
        out.clear();
        if body.len() > BODY_BYTES_MAX {
            return Err(Error::BodyTooLarge { max: BODY_BYTES_MAX }.into());
        }
        let document = Document::parse(body).map_err(|error| match error {
            ReadError::Malformed => Error::Malformed,
            ReadError::TooDeep => ValueError::TooDeep.into(),
        })?;
        if !document.root().is_present() {
            return Err(Error::Malformed.into());
        }
        self.shape.check(document.root()).map_err(|error| layers::reword(self.name, document.root(), error))?;
        database.probe_request(document.root())?;
        (self.run)(database, document.root(), &mut Object::new(out))
    }
}
