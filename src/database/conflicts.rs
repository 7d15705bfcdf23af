//! In realistic mode a transaction takes time, and holds its items meanwhile.
//!
//! It is applied when it arrives and answered when it ends, which no client can tell from a commit at any other moment
//! between the two. Writes and transactions that want its items in that time lose. Plain reads never do.

use std::collections::VecDeque;
use std::rc::Rc;

use super::{Database, Mode};
use crate::error::{Error, Result, Throttle};
use crate::value::Key;

#[derive(Clone, Debug, Default)]
pub struct Locks {
    /// Until when, and which table's item; the first to end is first.
    held: VecDeque<(u64, Rc<str>, Key)>,
    /// The same for the tokens of those transactions.
    tokens: VecDeque<(u64, Rc<str>)>,
    /// When the latest request may be answered, if it started a transaction.
    pub answer_ms: Option<u64>,
}

impl Database {
    #[inline]
    pub(super) fn check_unlocked(&self, table: &str, key: &Key) -> Result<()> {
        let mut held = self.locks.held.iter().rev().take_while(|(until_ms, ..)| *until_ms > self.now().elapsed);
        if held.any(|(_, name, locked)| locked == key && **name == *table) {
            Err(Error::TransactionConflict.into())
        } else {
            Ok(())
        }
    }

    pub(super) fn is_in_progress(&self, token: &str) -> bool {
        self.locks.tokens.iter().any(|(until_ms, held)| *until_ms > self.now().elapsed && **held == *token)
    }

    pub(super) fn lock<'a>(&mut self, items: impl Iterator<Item = (&'a Rc<str>, &'a Key)>, token: Option<&Rc<str>>) {
        let now_ms = self.now().elapsed;
        let until_ms = now_ms.saturating_add(self.model.transaction_milliseconds as u64);
        if self.mode == Mode::Realistic && !self.has_replicas && until_ms > now_ms {
            while self.locks.held.pop_front_if(|(until_ms, ..)| *until_ms <= now_ms).is_some() {}
            self.locks.held.extend(items.map(|(table, key)| (until_ms, table.clone(), key.clone())));
            while self.locks.tokens.pop_front_if(|(until_ms, _)| *until_ms <= now_ms).is_some() {}
            self.locks.tokens.extend(token.map(|token| (until_ms, token.clone())));
            self.locks.answer_ms = Some(until_ms);
        }
    }
}

/// A throttle cancels a transaction of `actions` items. In live captures, one of a single item that an index held back
/// got the plain exception instead.
pub fn cancelled(error: Rc<Error>, actions: usize) -> Rc<Error> {
    match &*error {
        Error::Throttled(Throttle { item, index, .. }) if actions > 1 || index.is_none() => {
            Error::TransactionCanceled((0..actions).map(|at| (at == *item).then(|| error.clone())).collect()).into()
        }
        _ => error,
    }
}
