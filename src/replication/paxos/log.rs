//! A replica's write-ahead log, and the state that its chosen prefix implies.
//!
//! ```text
//!   dropped | chosen, kept for slow peers | accepted, not yet chosen |
//!         base                       state.slot                     end
//! ```

use super::Members;
use crate::replication::Node;
use std::collections::VecDeque;
use std::hash::Hash;

/// A position in a log. The first entry is in slot 1.
pub type Slot = u64;

/// Chosen entries kept; a peer further behind is sent the state instead.
pub const CHOSEN_ENTRIES_MAX: u64 = 64;
/// Entries that a leader lets wait for a quorum before it refuses more.
pub const OPEN_ENTRIES_MAX: u64 = 1_024;

/// What a log can carry.
pub trait Payload: Clone + Hash {}
impl<P: Clone + Hash> Payload for P {}

pub fn checksum(value: &impl Hash) -> u32 {
    let mut hasher = std::hash::DefaultHasher::new();
    value.hash(&mut hasher);
    std::hash::Hasher::finish(&hasher) as u32
}

/// One attempt to lead. No two nodes ever use the same ballot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ballot {
    pub round: u32,
    pub node: Node,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value<P> {
    Command(P),
    Members(Members),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Entry<P> {
    pub slot: Slot,
    /// The ballot in which the entry was last accepted.
    pub ballot: Ballot,
    pub value: Value<P>,
    pub checksum: u32,
}

impl<P: Payload> Entry<P> {
    pub fn new(slot: Slot, ballot: Ballot, value: Value<P>) -> Entry<P> {
        Entry { slot, ballot, checksum: checksum(&(slot, &value)), value }
    }

    pub fn is_intact(&self) -> bool {
        self.checksum == checksum(&(self.slot, &self.value))
    }
}

/// What applying a log up to `slot` leaves behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub slot: Slot,
    pub members: Members,
    /// Chains the checksum of every entry applied.
    digest: u32,
    /// Silent damage to the stored items. The protocol never reads it, and so
    /// copies it along with the rest; what it means is the host's business.
    pub damage: Option<u32>,
}

impl State {
    pub fn founding(members: Members) -> State {
        State { slot: 0, members, digest: 0, damage: None }
    }

    pub fn apply<P>(&mut self, entry: &Entry<P>) {
        self.slot = entry.slot;
        self.digest = checksum(&(self.digest, entry.checksum));
        if let Value::Members(members) = entry.value
            && members.epoch == self.members.epoch + 1
        {
            self.members = members;
        }
    }

    /// What a scrub computes by reading everything that the replica stores.
    pub fn fingerprint(&self) -> u32 {
        checksum(self)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Log<P> {
    base: Slot,
    entries: VecDeque<Entry<P>>,
    pub state: State,
}

impl<P: Payload> Log<P> {
    pub fn new(state: State) -> Log<P> {
        Log { base: state.slot, entries: VecDeque::new(), state }
    }

    /// The last slot whose entry has been dropped.
    pub fn base(&self) -> Slot {
        self.base
    }

    pub fn chosen(&self) -> Slot {
        self.state.slot
    }

    pub fn end(&self) -> Slot {
        self.base + self.entries.len() as Slot
    }

    pub fn after(&self, slot: Slot) -> impl Iterator<Item = &Entry<P>> {
        self.entries.range((slot.clamp(self.base, self.end()) - self.base) as usize..)
    }

    /// Stores an entry for an open slot, at most one past the end.
    pub fn accept(&mut self, entry: Entry<P>) {
        match self.entries.get_mut((entry.slot - self.base - 1) as usize) {
            Some(stored) => *stored = entry,
            None => self.entries.push_back(entry),
        }
    }

    /// Applies the first open entry, now known to be chosen.
    pub fn choose_next(&mut self) -> Option<Entry<P>> {
        let entry = self.after(self.chosen()).next()?.clone();
        self.state.apply(&entry);
        self.drop_through(entry.slot.saturating_sub(CHOSEN_ENTRIES_MAX));
        Some(entry)
    }

    /// Jumps to a peer's later state. Entries beyond it stay: they are votes.
    pub fn install(&mut self, state: State) {
        if state.slot > self.chosen() {
            self.state = state;
            self.drop_through(state.slot);
        }
    }

    /// Verifies the chosen entries after `slot`, and drops the log up to the
    /// last bad one: the state already holds their effects. Says if any was bad.
    pub fn drop_corrupt_after(&mut self, slot: Slot) -> bool {
        let chosen = self.after(slot).take_while(|entry| entry.slot <= self.chosen());
        let bad = chosen.filter(|entry| !entry.is_intact()).last().map(|entry| entry.slot);
        bad.inspect(|&slot| self.drop_through(slot)).is_some()
    }

    /// Flips a bit in the newest chosen entry, if one is kept.
    pub fn corrupt(&mut self) -> bool {
        let chosen = self.chosen();
        let entry = self.entries.iter_mut().find(|entry| entry.slot == chosen);
        entry.map(|entry| entry.checksum = checksum(&(entry.slot, &entry.value)) ^ 1).is_some()
    }

    fn drop_through(&mut self, slot: Slot) {
        while self.entries.front().is_some_and(|entry| entry.slot <= slot) {
            self.entries.pop_front();
        }
        self.base = self.base.max(slot);
    }
}
