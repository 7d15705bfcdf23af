//! Transactions: every action is planned before any is applied, and all commit as one.

use std::rc::Rc;

use super::{Bill, Database, Write, Written, cancelled};
use crate::change::Change;
use crate::error::{Error, Invalid, Result};
use crate::sort::sort;
use crate::value::{Item, Key};

/// A client's token, with a fingerprint of the rest of its request.
pub struct Token {
    pub token: Rc<str>,
    pub fingerprint: u64,
}

pub enum Transacted {
    Applied(Vec<Written>),
    /// The token had been used for the same request, so the items were only read.
    Repeated,
}

impl Database {
    /// An action that is an error already cancels the transaction, with that error as its reason.
    pub fn transact_write(
        &mut self,
        writes: &[Result<Write>],
        token: Option<Token>,
        bill: &mut Bill,
    ) -> Result<Transacted> {
        let places = || writes.iter().flatten().map(|write| (&write.table, &write.key));
        check_distinct(places(), Invalid::TransactionRepeatsKey)?;
        if let Some(Token { token, fingerprint }) = &token
            && let Some(known) = self.state.tokens.fingerprint(token, self.now().elapsed)
        {
            if known != *fingerprint {
                return Err(Error::TokenReused.into());
            }
            if self.is_in_progress(token) {
                return Err(Error::TransactionInProgress.into());
            }
            self.get_together(places().map(|(table, key)| (table.clone(), key.clone())).collect(), bill)?;
            return Ok(Transacted::Repeated);
        }
        let writes = all_or_cancel(writes.iter().map(|write| write.as_ref().map_err(Clone::clone)))?;

        all_or_cancel(writes.iter().map(|write| self.check_unlocked(&write.table, &write.key)))?;
        self.watch_conditions(writes.iter().copied());

        let mut charges = Bill::new();
        let planned: Vec<_> =
            writes.iter().map(|write| write.plan(self.table(&write.table)?, &self.model, &mut charges)).collect();
        // Each item is prepared and then committed; its indexes are written once.
        charges
            .iter_mut()
            .filter(|charge| charge.index.is_none())
            .for_each(|charge| charge.units = charge.units.doubled());
        self.pay(charges, bill).map_err(|error| cancelled(error, writes.len()))?;
        let written = all_or_cancel(planned.into_iter())?;
        self.lock(places(), token.as_ref().map(|it| &it.token));

        let changes = writes.iter().zip(&written).filter_map(|(write, written)| write.change(written));
        self.commit(
            changes.chain(token.map(|Token { token, fingerprint }| Change::Token { token, fingerprint })).collect(),
        );
        Ok(Transacted::Applied(written))
    }

    pub fn transact_get(&mut self, gets: &[Result<(Rc<str>, Key)>], bill: &mut Bill) -> Result<Vec<Option<Item>>> {
        check_distinct(gets.iter().flatten().map(|(table, key)| (table, key)), Invalid::TransactionRepeatsKey)?;
        let unlocked =
            gets.iter().map(|get| get.clone().and_then(|get| self.check_unlocked(&get.0, &get.1).map(|()| get)));
        self.get_together(all_or_cancel(unlocked)?, bill)
    }

    fn get_together(&mut self, gets: Vec<(Rc<str>, Key)>, bill: &mut Bill) -> Result<Vec<Option<Item>>> {
        let (mut items, mut charges) = (Vec::new(), Bill::new());
        for (table, key) in &gets {
            let table = self.table(table)?;
            let item = table.store.get(key);
            let mut charge = table.charge_get(key, item, true);
            charge.units = charge.units.doubled();
            charges.push(charge);
            items.push(item.cloned());
        }
        self.pay(charges, bill).map_err(|error| cancelled(error, gets.len()))?;
        Ok(items)
    }
}

/// Refuses a request that names one item twice.
pub fn check_distinct<Name: Ord, K: Ord>(places: impl Iterator<Item = (Name, K)>, repeated: Invalid) -> Result<()> {
    let mut places: Vec<_> = places.map(|(table, key)| (key, table)).collect();
    sort(&mut places);
    if places.windows(2).any(|pair| pair[0] == pair[1]) { Err(repeated.into()) } else { Ok(()) }
}

fn all_or_cancel<T>(results: impl Iterator<Item = Result<T>>) -> Result<Vec<T>> {
    let results: Vec<_> = results.collect();
    if results.iter().any(Result::is_err) {
        return Err(Error::TransactionCanceled(results.into_iter().map(Result::err).collect()).into());
    }
    results.into_iter().collect()
}
