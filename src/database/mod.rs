//! The database: its tables, its clocks, and the one path by which they change.
//!
//! ```text
//! plan (reads, a Change, a Bill) ── admit ── commit ── State::apply
//!                                              └────── the journal
//! ```

mod admit;
mod archive;
mod bill;
mod chores;
mod conflicts;
mod detour;
mod lag;
mod pace;
mod read;
mod state;
mod status;
mod tokens;
mod transact;
mod unsaved;
mod watch;
mod write;

use std::rc::Rc;

pub use admit::throttle;
pub use archive::Backup;
pub use bill::{Bill, Charge};
pub use conflicts::{Locks, cancelled};
pub use detour::Detour;
pub use read::{Page, Read};
use serde::{Deserialize, Serialize};
pub use state::State;
pub use transact::{Token, Transacted, check_distinct};
pub use unsaved::Unsaved;
pub use watch::{Details, Watch};
pub use write::{Edit, Write, Written};

use crate::capacity::Model;
use crate::change::{Change, Commit, Time};
use crate::error::{Error, Result};
use crate::table::settings::Status;
use crate::table::{NEVER, Table};
use crate::testing::Probe;

/// When due work runs, and what is refused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    #[default]
    Instant,
    Realistic,
    Strict,
}

pub struct Database {
    pub state: State,
    pub mode: Mode,
    pub model: Rc<Model>,
    /// Whether replicas are simulated outside, so that their lag and a transaction's time need not be modelled here.
    pub has_replicas: bool,
    pub detour: Option<Detour>,
    pub locks: Locks,
    pub watch: Option<Watch>,
    pub probe: Probe,
    /// Commits that the host has yet to save; `None` for a database in memory.
    pub journal: Option<Unsaved>,
    /// The host's clock when it last called.
    host_time: i64,
}

impl Database {
    pub fn new(state: State, mode: Mode, host_time: i64) -> Self {
        let mut database = Self {
            state,
            mode,
            model: Rc::default(),
            has_replicas: false,
            detour: None,
            locks: Locks::default(),
            watch: None,
            probe: Probe::default(),
            journal: None,
            host_time,
        };
        database.tick(host_time);
        database
    }

    pub fn now(&self) -> Time {
        self.state.time
    }

    /// A table whose items can be read and written, which one that is still being created is not.
    pub fn table(&self, name: &str) -> Result<&Table> {
        let table =
            self.state.tables.get(name).filter(|table| table.definition.settings.phase.status != Status::Creating);
        table.map(|table| &**table).ok_or_else(|| Error::TableNotFound { table: name.into() }.into())
    }

    /// Catches up with the host's clock, and runs the work that has fallen due. Every call starts here.
    pub fn tick(&mut self, host_time: i64) {
        let step = host_time.saturating_sub(self.host_time).max(0) as u64;
        self.host_time = host_time;
        self.state.time = Time {
            wall: host_time.saturating_add(self.state.offset),
            elapsed: self.now().elapsed.saturating_add(step),
        };
        self.without_urgency(Self::run_due);
    }

    pub fn advance(&mut self, milliseconds: u64) {
        self.commit(vec![Change::Advance { milliseconds }]);
        self.run_due();
    }

    fn run_due(&mut self) {
        self.keep_pace();
        self.run_chores();
    }

    /// Does now whatever would otherwise take time.
    pub fn settle(&mut self) {
        self.do_chores(true);
        self.drain_indexes();
        self.catch_up(NEVER);
        self.forgive_indexes();
    }

    pub fn set_mode(&mut self, mode: Mode) {
        if std::mem::replace(&mut self.mode, mode) != mode {
            self.settle();
        }
    }

    pub fn restore(&mut self, state: State, host_time: i64) {
        (self.state, self.host_time) = (State { quiet: 0..0, ..state }, host_time);
        self.restored();
        if self.mode != Mode::Strict {
            self.drain_indexes();
        }
        self.tick(host_time);
    }

    /// A copy in memory.
    pub fn fork(&self) -> Self {
        Self {
            state: self.state.clone(),
            model: self.model.clone(),
            detour: None,
            locks: Locks::default(),
            probe: Probe::default(),
            watch: None,
            journal: None,
            ..*self
        }
    }

    /// Applies `changes` as one. Outside strict mode the index updates that they queue are part of the same commit.
    pub fn commit(&mut self, mut changes: Vec<Change>) {
        if let Some(Detour::Routing(_)) = self.detour {
            return;
        }
        let at = self.now();
        for change in &changes {
            if self.mode != Mode::Instant {
                self.hold_back(change);
            }
            self.state.apply(change, at);
        }
        let strained = self.weigh(&changes);
        if self.mode != Mode::Strict {
            let mut last: Option<Rc<str>> = None;
            for written in 0..changes.len() {
                let Change::Write { table, .. } = &changes[written] else { continue };
                if last.replace(table.clone()).is_none_or(|last| last != *table) {
                    let (table, first) = (self.state.tables.get(table), changes.len());
                    changes.extend(table.into_iter().flat_map(|table| drains(table)));
                    changes[first..].iter().for_each(|change| self.state.apply(change, at));
                }
            }
        }
        if let Some(journal) = self.journal.as_mut().filter(|_| !changes.is_empty()) {
            journal.push(Commit { at, changes });
        }
        if let Some(altered) = strained {
            self.repartition(&altered);
        }
    }

    fn drain_indexes(&mut self) {
        self.commit(self.state.tables.values().flat_map(|table| drains(table)).collect());
    }
}

/// The changes that empty a table's index queues.
fn drains(table: &Table) -> impl Iterator<Item = Change> {
    let waiting = table.indexes.iter().map(|index| index.queue.len()).enumerate().filter(|(_, count)| *count > 0);
    waiting.map(|(index, count)| Change::DrainIndex { table: table.definition.name.clone(), index, count })
}
