//! How the requests of one kind of traffic ended.

use crate::database::Watch;
use crate::error::Error;
use crate::json::{Object, ToJson};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Count {
    Sent,
    Ok,
    Throttled,
    ConditionFailed,
    Conflicts,
    Failed,
    Retries,
    Dropped,
    Stale,
    ReadUnits,
    WriteUnits,
    ItemsRead,
    ItemsReturned,
}

/// In the order of `Count`.
const NAMES: [&str; 13] = [
    "sent",
    "ok",
    "throttled",
    "conditionFailed",
    "conflicts",
    "failed",
    "retries",
    "dropped",
    "stale",
    "readUnits",
    "writeUnits",
    "itemsRead",
    "itemsReturned",
];

impl Count {
    /// A cancelled transaction counts as its first reason.
    pub fn of(error: &Error) -> Self {
        match error {
            Error::Throttled(_) => Self::Throttled,
            Error::ConditionFailed { .. } | Error::DuplicateItem => Self::ConditionFailed,
            Error::TransactionConflict => Self::Conflicts,
            Error::TransactionCanceled(reasons) => {
                reasons.iter().flatten().next().map_or(Self::Failed, |error| Self::of(error))
            }
            _ => Self::Failed,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Outcomes([f64; NAMES.len()]);

impl Outcomes {
    pub fn count(&mut self, count: Count) {
        self.0[count as usize] += 1.0;
    }

    pub fn add_request(&mut self, outcome: Count, watch: &Watch) {
        let items = watch.items.unwrap_or_default();
        for (count, amount) in [
            (Count::Sent, 1.0),
            (outcome, 1.0),
            (Count::Stale, f64::from(u8::from(watch.is_stale && outcome == Count::Ok))),
            (Count::ReadUnits, watch.units[0]),
            (Count::WriteUnits, watch.units[1]),
            (Count::ItemsRead, items.read as f64),
            (Count::ItemsReturned, items.kept as f64),
        ] {
            self.0[count as usize] += amount;
        }
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] + other.0[at]))
    }
}

impl ToJson for Outcomes {
    fn write_json(&self, out: &mut Vec<u8>) {
        let mut out = Object::new(out);
        NAMES.iter().zip(self.0).for_each(|(name, amount)| _ = out.field(name, amount));
    }
}
