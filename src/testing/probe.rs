//! Follows one request at a time: strikes it with a fault if one is aimed at it, and logs it.

use super::faults::{is_transaction, pays};
use super::{Fault, FaultError, Injection, Log, Logged};
use crate::api::arn;
use crate::capacity::{Access, Limit};
use crate::database::{Charge, Database, throttle};
use crate::error::{Error, Result, Throttle};
use crate::json::Json;

/// The status that tells the host to drop the connection instead of answering.
const STATUS_LOST: u16 = 0;

#[derive(Default)]
pub struct Probe {
    pub log: Log,
    /// Oldest first.
    injections: Vec<Injection>,
    /// `None` for work that no client asked for, such as a load or simulated traffic.
    request: Option<Followed>,
}

#[derive(Default)]
struct Followed {
    logged: Logged,
    /// The one fault that has struck it.
    fault: Option<Injection>,
    /// How many more of a batch's items the fault lets through.
    spared: usize,
}

impl Probe {
    pub fn inject(&mut self, injection: Injection) -> Result<(), FaultError> {
        injection.check()?;
        self.injections.push(injection);
        Ok(())
    }

    pub fn clear_faults(&mut self) {
        self.injections.clear();
    }

    pub fn begin(&mut self, operation: &'static str) {
        self.request = Some(Followed { logged: Logged::of(operation), ..Followed::default() });
    }

    /// Logs the request, and gives the status to answer it with.
    pub fn end(&mut self, error: Option<&Error>) -> u16 {
        let status = error.map_or(200, Error::status);
        let Some(Followed { mut logged, fault, .. }) = self.request.take() else { return status };
        let is_lost = fault.is_some_and(|injection| injection.fault == Fault::LostResponse);
        logged.error = if is_lost { Some("LostResponse") } else { error.map(Error::exception) };
        self.log.push(logged);
        if is_lost { STATUS_LOST } else { status }
    }

    /// The fault that has struck the request, after using up the oldest that `fits` if none had yet.
    fn strike(&mut self, fits: &dyn Fn(&Injection) -> bool) -> Option<&mut Followed> {
        let request = self.request.as_mut()?;
        if request.fault.is_none() {
            let at = self.injections.iter().position(|each| each.aims_at(request.logged.operation) && fits(each))?;
            self.injections[at].times -= 1;
            let is_spent = self.injections[at].times == 0;
            request.fault = Some(if is_spent { self.injections.remove(at) } else { self.injections[at].clone() });
        }
        Some(request)
    }
}

impl Database {
    /// Sees a request that has the right shape, before it runs.
    pub fn probe_request(&mut self, request: Json) -> Result<()> {
        let Some(Followed { logged, .. }) = &mut self.probe.request else { return Ok(()) };
        if pays(logged.operation) {
            // A batch pays item by item, so its half has to be counted beforehand.
            let items_in = |injection: &Injection| -> usize {
                let shares = request.get("RequestItems").members();
                let covered = shares.filter(|(table, _)| injection.covers(arn::table_of(table).unwrap_or(table)));
                covered.map(|(_, share)| share.get("Keys").present().unwrap_or(share).count()).sum()
            };
            if let Some(struck) = self.probe.strike(&|each| each.fault == Fault::Unprocessed && items_in(each) > 1) {
                struck.spared = struck.fault.as_ref().map_or(0, items_in) / 2;
            }
            return Ok(());
        }
        let table = request.get("TableName").str().and_then(|name| arn::table_of(name).ok()).unwrap_or_default();
        logged.tables.extend((!table.is_empty()).then(|| table.into()));
        match self.probe.strike(&|each| each.covers(table)).and_then(|struck| Some(struck.fault.as_ref()?.fault)) {
            Some(Fault::Throttle) => Err(Error::RateExceeded.into()),
            Some(Fault::InternalError) => Err(Error::Internal.into()),
            _ => Ok(()),
        }
    }

    /// As [`Database::admit`], for charges that a fault may refuse and the log counts.
    pub fn admit_probed(&mut self, charges: &[Charge]) -> Result<()> {
        if let Some(Followed { logged, .. }) = &mut self.probe.request {
            for charge in charges {
                logged.touch(&charge.table);
                if charge.index.is_some() && charge.access == Access::Read {
                    let table = self.state.tables.get(&charge.table);
                    logged.index = table.and_then(|table| table.index_name(charge.index).cloned());
                }
            }
        }
        if let Some(error) = self.injected_refusal(charges) {
            return Err(error.into());
        }
        self.admit(charges)?;
        if let Some(Followed { logged, .. }) = &mut self.probe.request {
            charges.iter().for_each(|charge| logged.spend(charge.access, charge.units));
        }
        Ok(())
    }

    fn injected_refusal(&mut self, charges: &[Charge]) -> Option<Error> {
        let is_transaction = is_transaction(self.probe.request.as_ref()?.logged.operation);
        let target = |injection: &Injection| {
            let can_conflict = |charge: &Charge| is_transaction || charge.access == Access::Write;
            let fits = |charge| injection.fault != Fault::Conflict || can_conflict(charge);
            charges.iter().position(|charge| injection.covers(&charge.table) && fits(charge))
        };
        let struck = self.probe.strike(&|each| each.fault != Fault::Unprocessed && target(each).is_some())?;
        let (fault, at) = struck.fault.as_ref().and_then(|injection| Some((injection.fault, target(injection)?)))?;
        if let Some(fewer) = struck.spared.checked_sub(1) {
            struck.spared = fewer;
            return None;
        }

        // Each action's charges start with the one for its table.
        let actions = |charges: &[Charge]| charges.iter().filter(|charge| charge.index.is_none()).count();
        let item = actions(&charges[..at]);
        Some(match fault {
            Fault::Throttle | Fault::Unprocessed => {
                let table = self.table(&charges[at].table).ok()?;
                let payer = table.payer(charges[at].index);
                Error::Throttled(Throttle { item, ..throttle(table, payer, charges[at].access, Limit::Partition) })
            }
            Fault::Conflict if is_transaction => Error::TransactionCanceled(
                (0..actions(charges)).map(|each| (each == item).then(|| Error::TransactionConflict.into())).collect(),
            ),
            Fault::Conflict => Error::TransactionConflict,
            Fault::InternalError => Error::Internal,
            Fault::LostResponse => return None,
        })
    }
}
