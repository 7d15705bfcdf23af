//! What a reader that is behind still sees.
//!
//! A store always holds the newest version of everything, so that is what gets saved. Beside it we keep, for each key
//! with a write on its way, the version that is still shown, and a queue of arrivals:
//!
//! ```text
//! store    a=3  b=1  c=7
//! shown    a=1       c=nothing
//! queue    40 ms: a=2    55 ms: c=7    90 ms: a=3
//! ```
//!
//! Each write has its own delay, so writes to different items overtake one another. Writes to one item never do.
//!
//! Writes that wait for `settle()` can pile up without limit, so a read of a range must not step over each. For those
//! we also keep the partitions as they were, which share their nodes with the store.

use std::collections::BTreeMap;
use std::ops::{Bound, ControlFlow};
use std::rc::Rc;

use im::OrdMap;

use super::{KeyRange, Partition, Store};
use crate::capacity::timeline::Backlog;
use crate::value::{Item, Key};

/// The arrival time of a write that shows only once the database settles.
pub const NEVER: u64 = u64::MAX;

/// What one write does to one key of a store.
pub struct Version {
    pub key: Key,
    pub old: Option<Item>,
    pub new: Option<Item>,
}

#[derive(Clone)]
struct Shown {
    item: Option<Item>,
    /// When the last write to it arrives.
    until_ms: u64,
}

#[derive(Clone)]
struct Arrival {
    written_ms: u64,
    table_key: Key,
    /// Two when an index entry moves.
    versions: Vec<(Key, Option<Item>)>,
}

#[derive(Clone, Default)]
pub struct Lagging {
    shown: OrdMap<Key, Shown>,
    /// By the table's key, which an item keeps as its index entry moves.
    items: OrdMap<Key, Shown>,
    /// By arrival, and then in the order written.
    queue: BTreeMap<(u64, u64), Arrival>,
    written: u64,
    /// The store when it last settled, if its writes never arrive by themselves.
    settled: Option<Rc<Store>>,
}

impl Store {
    /// When the last write to this item arrives, if one is on its way.
    pub fn lags_until(&self, table_key: &Key) -> Option<u64> {
        Some(self.lagging.as_ref()?.items.get(table_key)?.until_ms)
    }

    /// Hides one write until `until_ms`, which is no earlier than `lags_until`.
    pub fn hold_back(&mut self, table_key: &Key, versions: Vec<Version>, now_ms: u64, until_ms: u64) {
        let lagging = Rc::make_mut(self.lagging.get_or_insert_default());
        for Version { key, old, new } in &versions {
            let shown = lagging.shown.entry(key.clone()).or_insert_with(|| Shown { item: old.clone(), until_ms });
            shown.until_ms = until_ms;
            if until_ms == NEVER && shown.item == *new {
                lagging.shown.remove(key);
            }
        }
        if until_ms == NEVER {
            let partitions = &self.partitions;
            lagging
                .settled
                .get_or_insert_with(|| Rc::new(Self { partitions: partitions.clone(), meter: None, lagging: None }));
        } else {
            lagging.items.insert(table_key.clone(), Shown { item: None, until_ms });
            lagging.written += 1;
            let versions = versions.into_iter().map(|version| (version.key, version.new)).collect();
            let arrival = Arrival { written_ms: now_ms, table_key: table_key.clone(), versions };
            lagging.queue.insert((until_ms, lagging.written), arrival);
        }
    }

    pub fn next_arrival_ms(&self) -> Option<u64> {
        Some(self.lagging.as_ref()?.queue.first_key_value()?.0.0)
    }

    /// Shows the writes that have arrived.
    pub fn catch_up(&mut self, now_ms: u64) {
        let Some(lagging) = self.lagging.as_mut().map(Rc::make_mut) else { return };
        let forget = |map: &mut OrdMap<Key, Shown>, key: &Key, item| match map.get_mut(key) {
            Some(shown) if shown.until_ms > now_ms => shown.item = item,
            _ => _ = map.remove(key),
        };
        while let Some(first) = lagging.queue.first_entry().filter(|first| first.key().0 <= now_ms) {
            let arrival = first.remove();
            forget(&mut lagging.items, &arrival.table_key, None);
            arrival.versions.into_iter().for_each(|(key, item)| forget(&mut lagging.shown, &key, item));
        }
        if lagging.shown.is_empty() {
            self.lagging = None;
        }
    }

    /// The writes that were still on their way at `at_ms`.
    pub fn backlog(&self, at_ms: u64) -> Backlog {
        let waiting = self.lagging.iter().flat_map(|lagging| &lagging.queue).filter(|((due_ms, _), _)| *due_ms > at_ms);
        waiting.fold(Backlog::default(), |backlog, (_, arrival)| Backlog {
            updates: backlog.updates + 1,
            lag_ms: backlog.lag_ms.max(at_ms.saturating_sub(arrival.written_ms)),
        })
    }

    /// What a reader that is behind finds at `key`, if a write to it is on its way.
    pub fn shown(&self, key: &Key) -> Option<Option<&Item>> {
        Some(self.lagging.as_ref()?.shown.get(key)?.item.as_ref())
    }

    /// Walks the partition at `place` as a reader that is behind sees it. Sets `is_stale` if that made a difference.
    pub fn walk_behind<'a>(
        &'a self,
        place: usize,
        range: &KeyRange,
        is_forward: bool,
        is_stale: &mut bool,
        visit: &mut dyn FnMut(&'a Key, &'a Item) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let partition = &self.partitions[place];
        let start = (&range.start).max(&partition.start);
        let end = range.end.iter().chain(self.partitions.get(place + 1).map(|next| &next.start)).min();
        let Some(lagging) = self.lagging.as_ref().filter(|_| end.is_none_or(|end| start < end)) else {
            return partition.walk(range, is_forward, visit);
        };
        let mut older =
            lagging.shown.range::<_, Key>((Bound::Included(start), end.map_or(Bound::Unbounded, Bound::Excluded)));
        let mut older = std::iter::from_fn(|| if is_forward { older.next() } else { older.next_back() }).peekable();
        if let Some(settled) = &lagging.settled {
            let (range, mut last) = (KeyRange { start: start.clone(), end: end.cloned() }, None);
            let mut walk = |partition: &'a Partition| {
                partition.walk(&range, is_forward, |key, item| {
                    last = Some(key);
                    visit(key, item)
                })
            };
            let mut partitions = settled.partitions[settled.covering(&range)].iter();
            let flow =
                if is_forward { partitions.try_for_each(&mut walk) } else { partitions.rev().try_for_each(walk) };
            let stop = last.filter(|_| flow.is_break());
            *is_stale |= older.next().is_some_and(|(key, _)| is_reached(key, stop, is_forward));
            return flow;
        }
        // Visits the older versions up to `current`, and then `current` unless one of them stood in for it.
        let mut step = |current: Option<(&'a Key, &'a Item)>| {
            let stop = current.map(|(key, _)| key);
            while let Some((key, shown)) = older.next_if(|(key, _)| is_reached(key, stop, is_forward)) {
                let replaced = current.filter(|(at, _)| *at == key).map(|(_, item)| item);
                *is_stale |= shown.item.as_ref() != replaced;
                if let Some(item) = &shown.item {
                    visit(key, item)?;
                }
                if replaced.is_some() {
                    return ControlFlow::Continue(());
                }
            }
            current.map_or(ControlFlow::Continue(()), |(key, item)| visit(key, item))
        };
        partition.walk(range, is_forward, |key, item| step(Some((key, item))))?;
        step(None)
    }
}

/// Whether a walk that goes as far as `stop`, or to the end, meets `key`.
fn is_reached(key: &Key, stop: Option<&Key>, is_forward: bool) -> bool {
    stop.is_none_or(|stop| if is_forward { key <= stop } else { key >= stop })
}
