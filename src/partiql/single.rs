//! Statements that name one item: every write, and every read in a batch or a transaction.

use std::rc::Rc;

use smallvec::SmallVec;

use super::ranges::key_tests;
use super::syntax::Returning;
use super::{Columns, Statement, Verb};
use crate::database::{Edit, Write, Written};
use crate::error::{Error, Result, StatementError};
use crate::expression::{Comparator, Condition, KeyTest, Operand, Path};
use crate::table::{KeyAttribute, KeySchema, Table};
use crate::value::{Item, Key, OwnedValue, Value};

/// How to word the result of a statement's write.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    is_insert: bool,
    returning: Option<Returning>,
}

impl Statement {
    /// The key of a statement that says nothing but a sound primary key, as most do. It needs no plan.
    pub(super) fn whole_key(&self, table: &Table) -> Option<Key> {
        let schema = &table.definition.key;
        let parts = match self.filter.as_ref().filter(|_| self.index.is_none())? {
            Condition::And(parts) => parts.as_slice(),
            one => std::slice::from_ref(one),
        };
        let mut key = SmallVec::<[_; 2]>::new();
        for part in parts {
            let Condition::Compare(Operand::Path(path), Comparator::Equal, Operand::Value(value)) = part else {
                return None;
            };
            key.push((!path.is_nested()).then(|| (path.root(), value.view()))?);
        }
        (key.len() == schema.attributes().count()).then(|| schema.key(&Item::new(key)).ok())?
    }

    /// The item that a SELECT reads, when `operation` allows it nothing but the whole primary key.
    pub fn into_get(self, table: &Table, operation: &'static str) -> Result<(Key, Columns)> {
        self.check_index_key(table)?;
        let (schema, whole_key) = (&table.definition.key, self.whole_key(table));
        let not_one = || StatementError::NotOneItem(operation).into();
        let (Verb::Select { columns, .. }, None) = (self.verb, self.index) else { return Err(not_one()) };
        let columns = columns?;
        if let Some(key) = whole_key {
            return Ok((key, columns));
        }
        match split(schema, self.filter) {
            Ok((key, rest)) if rest.is_empty() => Ok((schema.key(&key)?, columns)),
            Err(error)
                if !matches!(*error, Error::Statement(StatementError::NoKey | StatementError::KeyRepeated(_))) =>
            {
                Err(error)
            }
            _ => Err(not_one()),
        }
    }

    /// What the rest of the WHERE clause says becomes the write's condition.
    pub fn into_write(self, table: &Table, returns_on_failure: bool) -> Result<(Write, Outcome)> {
        let schema = &table.definition.key;
        let outcome = Outcome { is_insert: matches!(self.verb, Verb::Insert(_)), returning: self.returning };
        let partition_key = || Path::attribute(schema.partition[0].name.clone());
        let existing = |mut rest: Vec<Condition>| {
            rest.push(Condition::Exists(partition_key()));
            Some(Condition::And(rest))
        };
        let (edit, condition) = match self.verb {
            Verb::Insert(item) => {
                for attribute in schema.attributes() {
                    let value = item.get(&attribute.name);
                    check_key_value(
                        attribute,
                        value.ok_or_else(|| StatementError::KeyMissing(attribute.name.clone()))?,
                    )?;
                }
                (Edit::Put(item), Some(Condition::NotExists(partition_key())))
            }
            Verb::Update(update) => {
                let (key, rest) = split(schema, self.filter)?;
                (Edit::Update(key, update), existing(rest))
            }
            // Deleting what is not there succeeds, whatever the clause says of it.
            Verb::Delete => {
                let (key, rest) = split(schema, self.filter)?;
                let or_absent = |rest| Condition::Or(vec![Condition::NotExists(partition_key()), Condition::And(rest)]);
                (Edit::Delete(key), Some(rest).filter(|rest| !rest.is_empty()).map(or_absent))
            }
            Verb::Exists | Verb::Select { .. } => match split(schema, self.filter) {
                Ok((key, rest)) if !rest.is_empty() => (Edit::Check(key), existing(rest)),
                Err(error) if !matches!(*error, Error::Statement(StatementError::NoKey)) => return Err(error),
                _ => return Err(StatementError::ExistsShape.into()),
            },
        };
        Ok((Write { condition, returns_on_failure, ..Write::new(table, edit)? }, outcome))
    }
}

impl Outcome {
    /// An INSERT's only condition is that its key is free.
    pub fn error(&self, error: Rc<Error>) -> Rc<Error> {
        match *error {
            Error::ConditionFailed { .. } if self.is_insert => Error::DuplicateItem.into(),
            _ => error,
        }
    }

    /// What RETURNING asks for, unless that is nothing at all.
    pub fn item(&self, write: &Write, written: Written) -> Option<Item> {
        let Returning { all, old } = self.returning?;
        let item = if old { written.old } else { written.new }?;
        match &write.edit {
            Edit::Update(_, update) if !all => Some(update.touched().apply(&item)).filter(|item| !item.is_empty()),
            _ => Some(item),
        }
    }
}

pub(super) fn check_key_value(attribute: &KeyAttribute, value: Value) -> Result<()> {
    match value.kind {
        kind if kind == attribute.kind => Ok(()),
        kind if kind.is_ordered() => Err(StatementError::KeyType(attribute.name.clone()).into()),
        kind => Err(StatementError::KeyNotScalar(attribute.name.clone(), kind).into()),
    }
}

/// Parts a WHERE clause into the key attributes that it fixes and its other conditions.
fn split(schema: &KeySchema, clause: Option<Condition>) -> Result<(Item, Vec<Condition>)> {
    let mut key: Vec<(&KeyAttribute, OwnedValue)> = Vec::with_capacity(2);
    let (mut pending, mut rest) = (Vec::from_iter(clause), Vec::new());
    while let Some(condition) = pending.pop() {
        if let Condition::And(parts) = condition {
            pending.extend(parts);
        } else if let Some((attribute, value)) = key_equality(schema, &condition) {
            if key.iter().any(|(known, _)| *known == attribute) {
                return Err(StatementError::KeyRepeated(attribute.name.clone()).into());
            }
            key.push((attribute, value));
        } else {
            rest.push(condition);
        }
    }
    if key.len() < schema.attributes().count() {
        return Err(StatementError::NoKey.into());
    }
    key.iter().rev().try_for_each(|(attribute, value)| check_key_value(attribute, value.view()))?;
    rest.reverse();
    Ok((Item::new(key.iter().map(|(attribute, value)| (&*attribute.name, value.view()))), rest))
}

fn key_equality<'a>(schema: &'a KeySchema, condition: &Condition) -> Option<(&'a KeyAttribute, OwnedValue)> {
    let (name, tests) = key_tests(condition)?;
    let [KeyTest::Compare(Comparator::Equal, value)] = &tests[..] else { return None };
    Some((schema.attributes().find(|attribute| &*attribute.name == name)?, value.clone()))
}
