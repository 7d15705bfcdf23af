//! PartiQL: statements that lower to the same reads and writes as every other operation.
//!
//! ```text
//! text ── lexer ── parser ── Statement ──┬─ select   ranges of keys, or a scan, read a page at a time
//!                  (syntax)  (lower)     └─ single   one item, alone or in a batch or a transaction
//! ```
//!
//! The steps are also the order of the errors: whatever is wrong with a statement in itself is found before its table
//! is looked up, and whatever depends on a key schema after.

mod columns;
mod keywords;
mod lexer;
mod lower;
mod next_token;
mod parser;
mod ranges;
mod select;
mod single;
mod syntax;

use std::rc::Rc;

pub use columns::Columns;
pub use lower::Statements;
pub use select::Paging;
pub use single::Outcome;

use crate::error::Result;
use crate::expression::{Condition, Path, Update};
use crate::value::Item;
use syntax::Returning;

/// A statement with its parameters in place.
pub struct Statement {
    pub table: Rc<str>,
    pub index: Option<Rc<str>>,
    /// The WHERE clause, keys and all.
    filter: Option<Condition>,
    verb: Verb,
    returning: Option<Returning>,
}

enum Verb {
    Select {
        /// DynamoDB reports what is wrong with them only once it has found the table.
        columns: Result<Columns>,
        /// Each attribute, and whether it descends.
        order: Vec<(Path, bool)>,
    },
    /// A transaction's condition on an item that it does not write.
    Exists,
    Insert(Item),
    Update(Update),
    Delete,
}

impl Statement {
    pub fn is_select(&self) -> bool {
        matches!(self.verb, Verb::Select { .. })
    }

    pub fn is_exists(&self) -> bool {
        matches!(self.verb, Verb::Exists)
    }

    pub fn has_returning(&self) -> bool {
        self.returning.is_some()
    }
}
