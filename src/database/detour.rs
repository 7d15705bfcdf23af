//! What admission does differently while a request passes through the cluster.

use std::rc::Rc;

use super::{Bill, Charge, Database};
use crate::capacity::Access;
use crate::error::{Error, Result};
use crate::table::{KeyRange, Scope};

/// Ranges of keys, each with its table.
pub type Places = Vec<(Rc<str>, KeyRange)>;

pub enum Detour {
    /// A dry run: every charge is noted and let through, and nothing is committed, to learn which partitions the request needs.
    Routing(Bill),
    /// The real run. It may not read where no replica answered, and may write only where a quorum has prepared.
    Arrived { unanswered: Places, prepared: Places },
}

impl Database {
    /// The verdict on `charges`, if it is not admission's to give.
    #[inline]
    pub(super) fn divert(&mut self, charges: &[Charge]) -> Option<Result<()>> {
        if let Detour::Routing(noted) = self.detour.as_mut()? {
            noted.extend_from_slice(charges);
            return Some(Ok(()));
        }
        let Some(Detour::Arrived { unanswered, prepared }) = &self.detour else { return None };
        let is_barred = |charge: &&Charge| {
            let is_in = |places: &Places| {
                places.iter().any(|(table, keys)| *table == charge.table && keys.contains(&charge.key))
            };
            is_in(unanswered) || charge.access == Access::Write && !is_in(prepared)
        };
        let mut barred = charges.iter().filter(is_barred);
        barred.any(|charge| self.partition_charged(charge).is_some()).then_some(Err(Error::Internal.into()))
    }

    /// The position of the table's partition that does the work; `None` if a global index does it.
    pub fn partition_charged(&self, charge: &Charge) -> Option<usize> {
        let table = self.state.tables.get(&charge.table)?;
        let is_global = charge.index.is_some_and(|at| table.indexes[at].definition.scope == Scope::Global);
        (!is_global).then(|| table.store.locate(&charge.key))
    }
}
