//! The one place where a request is let through, and metered.
//!
//! A table must have the tokens now. A global index may owe some seconds of them, which is its backlog; past that, it
//! refuses the write to its table.

use std::rc::Rc;

use super::{Charge, Database, Mode};
use crate::capacity::{Access, Demand, Limit, Model};
use crate::error::{Error, Result, Throttle};
use crate::table::Table;

impl Database {
    /// Admits all of `charges` or none.
    pub fn admit(&mut self, charges: &[Charge]) -> Result<()> {
        if let Some(verdict) = self.divert(charges) {
            return verdict;
        }
        let (is_enforced, now_ms) = (self.mode == Mode::Realistic, self.now().elapsed);
        let refusal = if is_enforced { self.first_refusal(charges) } else { None };
        self.watch_charges(charges, refusal);
        if let Some((at, limit)) = refusal {
            return Err(self.refuse(charges, at, limit).into());
        }
        if !is_enforced && !self.model.metering {
            return Ok(());
        }
        for charges in charges.chunk_by(|a, b| a.table == b.table) {
            let Some(table) = self.state.table_mut(&charges[0].table) else { continue };
            for charge in charges {
                let (payer, demand) = demand(table, charge, &self.model);
                let meter = table.meter_mut(payer, &self.model, now_ms);
                if is_enforced {
                    meter.take(&demand, &self.model, now_ms);
                }
                meter.count(&demand, None, &self.model, now_ms);
            }
        }
        Ok(())
    }

    /// The position of the first charge that a limit refuses.
    fn first_refusal(&self, charges: &[Charge]) -> Option<(usize, Limit)> {
        let now_ms = self.now().elapsed;
        charges.iter().enumerate().find_map(|(at, charge)| {
            let table = self.state.tables.get(&charge.table)?;
            let (payer, demand) = demand(table, charge, &self.model);
            // A meter that has not started has all its tokens.
            Some((at, table.entries(payer).meter.as_ref()?.refusal(&demand, &self.model, now_ms)?))
        })
    }

    /// Counts the refusal of the charge at `at`. An index's refusal is counted for its table too.
    fn refuse(&mut self, charges: &[Charge], at: usize, limit: Limit) -> Error {
        let (charge, now_ms) = (&charges[at], self.now().elapsed);
        let Some(table) = self.state.table_mut(&charge.table) else {
            return Error::TableNotFound { table: charge.table.clone() };
        };
        let (payer, is_write) = (table.payer(charge.index), charge.access == Access::Write);
        // An item's charges start with the one for its table.
        let items = charges[..=at].iter().filter(|charge| charge.index.is_none());
        let held_back = items.clone().next_back().filter(|_| payer.is_some() && is_write);
        for (charge, limit) in [(charge, limit)].into_iter().chain(held_back.map(|charge| (charge, Limit::Index))) {
            let (payer, mut demand) = demand(table, charge, &self.model);
            if is_write && charge.index.is_none() {
                demand.units += local_index_units(table, charges, charge);
            }
            table.meter_mut(payer, &self.model, now_ms).count(&demand, Some(limit), &self.model, now_ms);
        }
        Error::Throttled(Throttle {
            item: items.count().saturating_sub(1),
            ..throttle(table, payer, charge.access, limit)
        })
    }

    /// How many items of a batch may be served. Strict mode hands a quarter back, so that one retry is not enough.
    pub(super) fn batch_share(&self, items: usize) -> usize {
        if self.mode == Mode::Strict && items > 1 { items - (items / 4).max(1) } else { items }
    }

    /// Why an item of a batch was not served, when no limit refused it.
    pub(super) fn hand_back(&mut self, table: &str, access: Access) -> Rc<Error> {
        self.note(|watch| watch.is_refused = true);
        self.table(table).map_or_else(
            |error| error,
            |table| Error::Throttled(throttle(table, None, access, Limit::Partition)).into(),
        )
    }
}

/// The refusal of the table, or of its global index at position `payer`.
pub fn throttle(table: &Table, payer: Option<usize>, access: Access, limit: Limit) -> Throttle {
    Throttle {
        table: table.definition.name.clone(),
        index: table.index_name(payer).cloned(),
        limit,
        is_write: access == Access::Write,
        is_provisioned: table.definition.throughput.is_some(),
        item: 0,
    }
}

/// What the write that `own` pays for also asks of its partition, for local indexes.
fn local_index_units(table: &Table, charges: &[Charge], own: &Charge) -> f64 {
    let after = charges.iter().skip_while(|charge| !std::ptr::eq(*charge, own)).skip(1);
    let indexes = after.take_while(|charge| charge.index.is_some());
    indexes.filter(|charge| table.payer(charge.index).is_none()).map(|charge| charge.units.to_f64()).sum()
}

/// Whose capacity a charge is taken from, and what it asks of that.
#[inline]
fn demand<'a>(table: &Table, charge: &'a Charge, model: &Model) -> (Option<usize>, Demand<'a>) {
    let payer = table.payer(charge.index);
    let is_queued = payer.is_some() && charge.access == Access::Write;
    let demand = Demand {
        place: table.entries(payer).locate(&charge.key),
        access: charge.access,
        units: charge.units.to_f64(),
        eventual: charge.is_eventual,
        key: (!charge.is_scan).then_some(&charge.key),
        is_item: !charge.is_range && payer == charge.index,
        credit_seconds: if is_queued { model.index_backlog_seconds } else { 0.0 },
    };
    (payer, demand)
}
