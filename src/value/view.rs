//! Reads encoded values in place.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{DEPTH_MAX, Encoder, NumberError, number};
use crate::json::ToJson;
use crate::sort::sort_by;

/// The ten attribute types. Their numbers are stored, and must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    S = 0,
    N = 1,
    B = 2,
    Bool = 3,
    Null = 4,
    L = 5,
    M = 6,
    SS = 7,
    NS = 8,
    BS = 9,
}

impl Kind {
    const ALL: [Self; 10] =
        [Self::S, Self::N, Self::B, Self::Bool, Self::Null, Self::L, Self::M, Self::SS, Self::NS, Self::BS];

    /// The name on the wire.
    pub fn name(self) -> &'static str {
        ["S", "N", "B", "BOOL", "NULL", "L", "M", "SS", "NS", "BS"][self as usize]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        match name.as_bytes() {
            [b'S'] => Some(Self::S),
            [b'N'] => Some(Self::N),
            _ => Self::ALL.into_iter().find(|kind| kind.name() == name),
        }
    }

    /// Whether values of this type have an order, and may be keys.
    pub fn is_ordered(self) -> bool {
        matches!(self, Self::S | Self::N | Self::B)
    }

    /// The type of a set's members; `None` for other types.
    pub fn member(self) -> Option<Self> {
        match self {
            Self::SS => Some(Self::S),
            Self::NS => Some(Self::N),
            Self::BS => Some(Self::B),
            _ => None,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A value, borrowed from an item or an [`OwnedValue`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value<'a> {
    pub kind: Kind,
    pub payload: &'a [u8],
}

impl<'a> Value<'a> {
    pub const NULL: Value<'static> = Value { kind: Kind::Null, payload: &[] };

    pub fn string(text: &'a str) -> Self {
        Self { kind: Kind::S, payload: text.as_bytes() }
    }

    pub fn binary(bytes: &'a [u8]) -> Self {
        Self { kind: Kind::B, payload: bytes }
    }

    pub fn boolean(flag: bool) -> Self {
        Self { kind: Kind::Bool, payload: if flag { &[1] } else { &[0] } }
    }

    /// A string as it is, a number in decimal, and anything else as its JSON.
    pub fn text(self) -> Cow<'a, str> {
        match self.kind {
            Kind::S => String::from_utf8_lossy(self.payload),
            Kind::N => number::to_string(self.payload).into(),
            _ => String::from_utf8_lossy(&self.to_json()).into_owned().into(),
        }
    }

    pub fn to_f64(self) -> Option<f64> {
        (self.kind == Kind::N).then(|| number::to_f64(self.payload))
    }

    /// The elements of a list or the members of a set; nothing for other types.
    pub fn elements(self) -> impl Iterator<Item = Value<'a>> + Clone {
        let mut rest = if self.kind == Kind::L || self.kind.member().is_some() { self.payload } else { &[] };
        std::iter::from_fn(move || take_value(&mut rest))
    }

    /// The attributes of a map in order of name; nothing for other types.
    pub fn attributes(self) -> impl Iterator<Item = (&'a [u8], Value<'a>)> + Clone {
        Attributes(if self.kind == Kind::M { self.payload } else { &[] })
    }

    pub fn get(self, name: &str) -> Option<Self> {
        let (name, mut rest) = (name.as_bytes(), if self.kind == Kind::M { self.payload } else { &[] });
        loop {
            let other = take_bytes(&mut rest)?;
            if other.len() == name.len() && other.first() == name.first() && other == name {
                return take_value(&mut rest);
            }
            rest = rest.get(1..)?;
            take_bytes(&mut rest)?;
        }
    }

    /// The element of a list at `index`.
    pub fn at(self, index: usize) -> Option<Self> {
        (self.kind == Kind::L).then(|| self.elements().nth(index))?
    }

    /// DynamoDB's order, which exists only between strings, numbers or binaries of one type.
    pub fn compare(self, other: Value) -> Option<Ordering> {
        (self.kind == other.kind && self.kind.is_ordered()).then(|| self.payload.cmp(other.payload))
    }

    /// The bytes that AWS counts.
    pub fn size(self) -> usize {
        match self.kind {
            Kind::S | Kind::N | Kind::B => self.payload.len(),
            Kind::Bool | Kind::Null => 1,
            Kind::SS | Kind::NS | Kind::BS => self.elements().map(|member| member.payload.len()).sum(),
            Kind::L => 3 + self.elements().map(|element| 1 + element.size()).sum::<usize>(),
            Kind::M => 3 + self.attributes().map(|(name, value)| 1 + name.len() + value.size()).sum::<usize>(),
        }
    }

    /// Whether this value, counted as one level, has at most `levels`.
    pub fn fits_depth(self, levels: usize) -> bool {
        levels > 0
            && match self.kind {
                Kind::L => self.elements().all(|element| element.fits_depth(levels - 1)),
                Kind::M => self.attributes().all(|(_, value)| value.fits_depth(levels - 1)),
                _ => true,
            }
    }

    /// Whether bytes from outside are a value as [`Encoder`] writes it.
    pub(super) fn is_well_formed(self, depth: usize) -> bool {
        let (mut rest, mut previous) = (self.payload, None);
        let mut ascends = |bytes| previous.replace(bytes).is_none_or(|previous| previous < bytes);
        match self.kind {
            Kind::S => return str::from_utf8(rest).is_ok(),
            Kind::N => return number::is_well_formed(rest),
            Kind::B => return true,
            Kind::Bool => return matches!(rest, [0 | 1]),
            Kind::Null => return rest.is_empty(),
            _ => {}
        }
        while !rest.is_empty() {
            let is_named = self.kind != Kind::M
                || take_bytes(&mut rest).is_some_and(|name| str::from_utf8(name).is_ok() && ascends(name));
            let Some(child) = take_value(&mut rest).filter(|_| is_named) else { return false };
            let is_valid = match self.kind.member() {
                Some(kind) => child.kind == kind && ascends(child.payload),
                None => depth < DEPTH_MAX,
            };
            if !is_valid || !child.is_well_formed(depth + 1) {
                return false;
            }
        }
        true
    }

    pub fn to_owned(self) -> OwnedValue {
        OwnedValue { kind: self.kind, payload: self.payload.into() }
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.to_json()))
    }
}

#[derive(Clone)]
struct Attributes<'a>(&'a [u8]);

impl<'a> Iterator for Attributes<'a> {
    type Item = (&'a [u8], Value<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        Some((take_bytes(&mut self.0)?, take_value(&mut self.0)?))
    }
}

#[inline(always)]
fn take_bytes<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let mut length = usize::from(*rest.split_off_first()?);
    if length >= 0x80 {
        length = take_long_length(length, rest)?;
    }
    rest.split_off(..length)
}

/// The rest of a LEB128 length.
#[cold]
fn take_long_length(first: usize, rest: &mut &[u8]) -> Option<usize> {
    let mut length = first & 0x7f;
    for shift in [7, 14, 21] {
        let byte = usize::from(*rest.split_off_first()?);
        length |= (byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(length);
        }
    }
    None
}

#[inline(always)]
pub(super) fn take_value<'a>(rest: &mut &'a [u8]) -> Option<Value<'a>> {
    let kind = *Kind::ALL.get(usize::from(*rest.split_off_first()?))?;
    Some(Value { kind, payload: take_bytes(rest)? })
}

/// A value that stands alone, such as a constant in an expression. Cheap to clone.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct OwnedValue {
    kind: Kind,
    payload: Rc<[u8]>,
}

impl OwnedValue {
    pub fn view(&self) -> Value<'_> {
        Value { kind: self.kind, payload: &self.payload }
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn string(text: &str) -> Self {
        Value::string(text).to_owned()
    }

    pub fn number(text: &str) -> Result<Self, NumberError> {
        Ok(number::parse(text)?.view().to_owned())
    }

    pub fn integer(integer: i64) -> Self {
        number::from_integer(integer).view().to_owned()
    }

    pub fn list<'a>(elements: impl IntoIterator<Item = Value<'a>>) -> Self {
        let mut encoder = Encoder::default();
        elements.into_iter().for_each(|element| encoder.value(element));
        encoder.finish(Kind::L)
    }

    /// Of attributes with one name, the last is kept.
    pub fn map<'a>(attributes: impl IntoIterator<Item = (&'a [u8], Value<'a>)>) -> Self {
        Encoder::of_attributes(attributes).finish(Kind::M)
    }

    /// A set of type `kind`, without repeats; `None` if it would be empty. Members must be of its member type.
    pub fn set<'a>(kind: Kind, members: impl IntoIterator<Item = Value<'a>>) -> Option<Self> {
        let mut members: Vec<_> = members.into_iter().collect();
        sort_by(&mut members, |a, b| a.payload.cmp(b.payload));
        members.dedup();
        (!members.is_empty()).then(|| Self { kind, ..Self::list(members) })
    }
}

impl fmt::Debug for OwnedValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.view().fmt(f)
    }
}
