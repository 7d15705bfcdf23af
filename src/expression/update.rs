//! Updates, and the item that one makes of another.
//!
//! Actions are sorted by path and merged with the old item in one pass. Every operand and every list position refers
//! to the item as it was before the update.

use super::path::sort_apart;
use super::{Path, Projection, Step};
use crate::error::{Error, ExpressionError, Invalid, Result};
use crate::value::{DEPTH_MAX, Encoder, ITEM_SIZE_BYTES_MAX, Item, Kind, OwnedValue, Value, ValueError, number};

/// No item within the size limit has a compact form this long, so building one can stop here.
const ENCODED_BYTES_MAX: usize = 4 * ITEM_SIZE_BYTES_MAX;

/// The right-hand side of a SET. Whoever builds one bounds its depth.
#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    Path(Path),
    Value(OwnedValue),
    IfNotExists(Path, Box<Formula>),
    ListAppend(Box<Formula>, Box<Formula>),
    Plus(Box<Formula>, Box<Formula>),
    Minus(Box<Formula>, Box<Formula>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Set(Formula),
    Remove,
    /// Adds to a number or a set; in a legacy update, also appends to a list.
    Add(OwnedValue),
    /// Takes members out of a set.
    Delete(OwnedValue),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Update {
    actions: Vec<(Path, Action)>,
    pub(super) is_legacy: bool,
}

impl Update {
    pub fn new(mut actions: Vec<(Path, Action)>) -> Result<Self, ExpressionError> {
        sort_apart(&mut actions, |(path, _)| path)?;
        Ok(Self { actions, is_legacy: false })
    }

    pub fn actions(&self) -> &[(Path, Action)] {
        &self.actions
    }

    /// The paths that the update touches, which UPDATED_OLD and UPDATED_NEW return.
    pub fn touched(&self) -> Projection {
        Projection(self.actions.iter().map(|(path, _)| path.clone()).collect())
    }

    /// Finds one among the paths that the update writes or reads.
    pub fn find_path<T>(&self, find: &dyn Fn(&Path) -> Option<T>) -> Option<T> {
        self.actions.iter().find_map(|(path, action)| match action {
            Action::Set(formula) => find(path).or_else(|| formula.find_path(find)),
            _ => find(path),
        })
    }

    /// An update that only takes away does not create its item.
    pub fn creates_item(&self) -> bool {
        let takes_away = |(_, action): &(Path, Action)| matches!(action, Action::Remove | Action::Delete(_));
        self.actions.is_empty() || !self.actions.iter().all(takes_away)
    }

    /// What UpdateItem measures against the item size limit, before it looks at the item: the attribute that each SET
    /// names and every constant that it is given, whether or not that is written.
    pub fn statement_bytes(&self) -> usize {
        let action_bytes = |(path, action): &(Path, Action)| match action {
            Action::Set(formula) if !self.is_legacy => path.root().len().saturating_add(formula.constant_bytes()),
            _ => 0,
        };
        self.actions.iter().map(action_bytes).fold(0, usize::saturating_add)
    }

    pub fn apply(&self, old: &Item) -> Result<Item> {
        let mut out = Encoder::with_capacity(old.bytes().len() + 64);
        match merge(old.view(), &self.actions, 0, old.view(), &mut out) {
            Ok(()) => Ok(out.into_item()),
            Err(error) if self.is_legacy && matches!(*error, Error::Invalid(Invalid::OperandType)) => {
                Err(Invalid::AttributeType.into())
            }
            Err(error) => Err(error),
        }
    }
}

/// Writes the payload of `container` with `actions` applied, from step `depth` of their paths on.
fn merge(container: Value, actions: &[(Path, Action)], depth: usize, item: Value, out: &mut Encoder) -> Result<()> {
    let mut attributes = container.attributes().peekable();
    let mut elements = container.elements().enumerate().peekable();
    for group in actions.chunk_by(|a, b| a.0.0[depth] == b.0.0[depth]) {
        let (path, action) = &group[0];
        let (name, old) = match (&path.0[depth], container.kind) {
            (Step::Name(name), Kind::M) => {
                let name = name.as_bytes();
                while let Some((name, value)) = attributes.next_if(|(other, _)| *other < name) {
                    out.attribute(name, value);
                }
                (Some(name), attributes.next_if(|(other, _)| *other == name).map(|(_, value)| value))
            }
            // A position past the end appends.
            (Step::Index(index), Kind::L) => {
                while let Some((_, element)) = elements.next_if(|(at, _)| at < index) {
                    out.value(element);
                }
                (None, elements.next().map(|(_, element)| element))
            }
            _ => return Err(Invalid::UpdatePath.into()),
        };

        if path.0.len() > depth + 1 {
            let inner = old.ok_or(Invalid::UpdatePath)?;
            name.inspect(|name| out.name(name));
            out.nest(inner.kind, |out| merge(inner, group, depth + 1, item, out))?;
        } else if let Some(new) = action.result(old, item)? {
            if !new.view().fits_depth(DEPTH_MAX.saturating_sub(depth)) {
                return Err(Invalid::UpdatedItemTooDeep.into());
            }
            name.inspect(|name| out.name(name));
            out.value(new.view());
        }
        if out.mark() > ENCODED_BYTES_MAX {
            return Err(Invalid::UpdatedItemTooLarge.into());
        }
    }
    attributes.for_each(|(name, value)| out.attribute(name, value));
    elements.for_each(|(_, element)| out.value(element));
    Ok(())
}

impl Action {
    /// What takes the place of `old`, if anything.
    fn result(&self, old: Option<Value>, item: Value) -> Result<Option<OwnedValue>> {
        Ok(match (self, old) {
            (Self::Set(formula), _) => Some(formula.evaluate(item)?),
            (Self::Remove, _) | (Self::Delete(_), None) => None,
            (Self::Add(value), None) => Some(value.clone()),
            (Self::Add(value) | Self::Delete(value), Some(old)) if value.kind() != old.kind => {
                return Err(Invalid::OperandType.into());
            }
            (Self::Add(value), Some(old)) => match old.kind {
                Kind::SS | Kind::NS | Kind::BS => {
                    OwnedValue::set(old.kind, old.elements().chain(value.view().elements()))
                }
                Kind::L => Some(append(old, value.view())?),
                _ => Some(add(old, value.view(), false)?),
            },
            (Self::Delete(value), Some(old)) => {
                let taken: Vec<_> = value.view().elements().map(|member| member.payload).collect();
                OwnedValue::set(old.kind, old.elements().filter(|member| taken.binary_search(&member.payload).is_err()))
            }
        })
    }
}

impl Formula {
    fn constant_bytes(&self) -> usize {
        match self {
            Self::Path(_) => 0,
            Self::Value(value) => value.view().size(),
            Self::IfNotExists(_, fallback) => fallback.constant_bytes(),
            Self::ListAppend(left, right) | Self::Plus(left, right) | Self::Minus(left, right) => {
                left.constant_bytes().saturating_add(right.constant_bytes())
            }
        }
    }

    fn find_path<T>(&self, find: &dyn Fn(&Path) -> Option<T>) -> Option<T> {
        match self {
            Self::Path(path) => find(path),
            Self::Value(_) => None,
            Self::IfNotExists(path, fallback) => find(path).or_else(|| fallback.find_path(find)),
            Self::ListAppend(left, right) | Self::Plus(left, right) | Self::Minus(left, right) => {
                left.find_path(find).or_else(|| right.find_path(find))
            }
        }
    }

    fn evaluate(&self, item: Value) -> Result<OwnedValue> {
        match self {
            Self::Path(path) => Ok(path.find(item).ok_or(Invalid::OperandMissing)?.to_owned()),
            Self::Value(value) => Ok(value.clone()),
            Self::IfNotExists(path, fallback) => {
                path.find(item).map_or_else(|| fallback.evaluate(item), |found| Ok(found.to_owned()))
            }
            Self::ListAppend(left, right) => append(left.evaluate(item)?.view(), right.evaluate(item)?.view()),
            Self::Plus(left, right) => add(left.evaluate(item)?.view(), right.evaluate(item)?.view(), false),
            Self::Minus(left, right) => add(left.evaluate(item)?.view(), right.evaluate(item)?.view(), true),
        }
    }
}

fn append(left: Value, right: Value) -> Result<OwnedValue> {
    if (left.kind, right.kind) != (Kind::L, Kind::L) {
        return Err(Invalid::OperandType.into());
    }
    if left.payload.len() + right.payload.len() > ENCODED_BYTES_MAX {
        return Err(Invalid::UpdatedItemTooLarge.into());
    }
    Ok(Value { kind: Kind::L, payload: &[left.payload, right.payload].concat() }.to_owned())
}

fn add(left: Value, right: Value, subtract: bool) -> Result<OwnedValue> {
    if (left.kind, right.kind) != (Kind::N, Kind::N) {
        return Err(Invalid::OperandType.into());
    }
    let sum = number::add(left.payload, right.payload, subtract);
    Ok(sum.map_err(|error| ValueError::Number { error, text: String::new() })?.view().to_owned())
}
