//! The few conditions that a key's order can answer.

use std::rc::Rc;

use super::{Comparator, Condition, Operand};
use crate::error::{Error, ExpressionError, ExpressionKind, Invalid, Result};
use crate::value::OwnedValue;

#[derive(Clone, Debug, PartialEq)]
pub enum KeyTest {
    /// Never `NotEqual`.
    Compare(Comparator, OwnedValue),
    Between(OwnedValue, OwnedValue),
    BeginsWith(OwnedValue),
}

/// At most one test for each attribute.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeyCondition(pub Vec<(String, KeyTest)>);

impl KeyCondition {
    pub fn new(condition: Condition) -> Result<Self> {
        let mut tests = Self::default();
        tests.add(condition)?;
        Ok(tests)
    }

    pub fn test(&self, attribute: &str) -> Option<&KeyTest> {
        self.0.iter().find(|(name, _)| name == attribute).map(|(_, test)| test)
    }

    fn add(&mut self, condition: Condition) -> Result<()> {
        let refuse = |operator| Err(Invalid::KeyOperator(operator).into());
        let (key, test) = match condition {
            Condition::And(conditions) => return conditions.into_iter().try_for_each(|condition| self.add(condition)),
            Condition::Compare(_, Comparator::NotEqual, _) => return refuse("<>"),
            Condition::Compare(Operand::Value(value), comparator, key) => {
                (key, KeyTest::Compare(comparator.flipped(), value))
            }
            Condition::Compare(key, comparator, value) => (key, KeyTest::Compare(comparator, constant(value)?)),
            Condition::Between(Operand::Value(_), ..) => return Err(invalid(ExpressionError::KeyNotFirst("BETWEEN"))),
            Condition::Between(key, low, high) => (key, KeyTest::Between(constant(low)?, constant(high)?)),
            Condition::BeginsWith(Operand::Value(_), _) => {
                return Err(invalid(ExpressionError::KeyNotFirst("begins_with")));
            }
            Condition::BeginsWith(key, prefix) => (key, KeyTest::BeginsWith(constant(prefix)?)),
            Condition::In(..) => return refuse("IN"),
            Condition::Exists(_) => return refuse("attribute_exists"),
            Condition::NotExists(_) => return refuse("attribute_not_exists"),
            Condition::HasType(..) => return refuse("attribute_type"),
            Condition::Contains(..) => return refuse("contains"),
            Condition::Not(_) => return refuse("NOT"),
            Condition::Or(_) => return refuse("OR"),
        };
        Err(invalid(match key {
            Operand::Value(_) => ExpressionError::KeyNoAttribute,
            Operand::Size(_) => ExpressionError::KeyOperation,
            Operand::Path(path) if path.is_nested() => ExpressionError::KeyNested,
            Operand::Path(path) if self.test(path.root()).is_some() => ExpressionError::KeyRepeated,
            Operand::Path(path) => {
                self.0.push((path.root().into(), test));
                return Ok(());
            }
        }))
    }
}

fn constant(operand: Operand) -> Result<OwnedValue> {
    match operand {
        Operand::Value(value) => Ok(value),
        Operand::Path(_) => Err(invalid(ExpressionError::KeyTwoAttributes)),
        Operand::Size(_) => Err(invalid(ExpressionError::KeyOperation)),
    }
}

fn invalid(problem: ExpressionError) -> Rc<Error> {
    Error::Expression(ExpressionKind::KeyCondition, problem).into()
}
