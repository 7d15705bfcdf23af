//! The API model's constraints, as data, and the check that every request passes first.
//!
//! JSON of the wrong type ends the check at once. Broken constraints are collected and reported together, in the order
//! of the members. After it an operation can read its request without checking types again.

use crate::error::{Constraint, Error, Result, Violation};
use crate::json::{Json, JsonKind};

/// An echo of what was sent, and the list of what is wrong with it, both stop growing here.
pub const ECHO_BYTES_MAX: usize = 16 * 1024;
const VIOLATIONS_MAX: usize = 100;

pub enum Shape {
    Bool,
    /// Also a timestamp.
    Double,
    Integer {
        min: i64,
        max: i64,
    },
    /// Lengths are in characters.
    Text {
        min: usize,
        max: usize,
        pattern: Option<&'static Pattern>,
    },
    Enum(&'static [&'static str]),
    List {
        of: &'static Shape,
        min: usize,
        max: usize,
    },
    Map {
        key: &'static Shape,
        of: &'static Shape,
        min: usize,
        max: usize,
    },
    Struct(&'static [Member]),
    /// An attribute value or a map of them, checked when it is converted.
    Attributes,
}

/// A regular expression as AWS quotes it, and the same rule as code.
pub struct Pattern {
    pub source: &'static str,
    pub matches: fn(&str) -> bool,
}

pub struct Member {
    name: &'static str,
    shape: &'static Shape,
    is_required: bool,
}

pub const fn required(name: &'static str, shape: &'static Shape) -> Member {
    Member { name, shape, is_required: true }
}

pub const fn optional(name: &'static str, shape: &'static Shape) -> Member {
    Member { name, shape, is_required: false }
}

pub const UNBOUNDED: usize = usize::MAX;

pub const fn text(min: usize, max: usize) -> Shape {
    Shape::Text { min, max, pattern: None }
}

pub const fn integer(min: i64, max: i64) -> Shape {
    Shape::Integer { min, max }
}

pub const fn list(of: &'static Shape, min: usize, max: usize) -> Shape {
    Shape::List { of, min, max }
}

pub const fn map(of: &'static Shape) -> Shape {
    Shape::Map { key: &TEXT, of, min: 0, max: UNBOUNDED }
}

pub const TEXT: Shape = text(0, UNBOUNDED);
pub const NAME_PATTERN: Pattern = Pattern {
    source: "[a-zA-Z0-9_.-]+",
    matches: |name| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte)),
};
/// The name of a table, an index or a backup.
pub const NAME: Shape = Shape::Text { min: 3, max: 255, pattern: Some(&NAME_PATTERN) };
/// A table's name or its ARN.
pub const TABLE: Shape = text(1, 1024);

impl Shape {
    pub fn check(&self, json: Json) -> Result<()> {
        let mut found = Vec::new();
        self.visit(json, &Trail::Root, &mut found)?;
        if found.is_empty() { Ok(()) } else { Err(Error::Constraints(found).into()) }
    }

    fn visit(&self, json: Json, trail: &Trail, found: &mut Vec<Violation>) -> Result<()> {
        self.check_type(json)?;
        self.each_broken(json, &mut |constraint| report(json, trail, constraint, found));
        self.visit_children(json, trail, found)
    }

    fn visit_children(&self, json: Json, trail: &Trail, found: &mut Vec<Violation>) -> Result<()> {
        match self {
            Self::Struct(members) => {
                for member in *members {
                    let trail = Trail::Member(trail, member.name);
                    match json.get(member.name).present() {
                        Some(value) => member.shape.visit(value, &trail, found)?,
                        None if member.is_required => report(Json::default(), &trail, Constraint::Required, found),
                        None => {}
                    }
                }
            }
            Self::List { of, .. } => {
                if of.any_broken(json.elements())? {
                    report(json, trail, Constraint::Elements(of.constraints()), found);
                }
                for (at, element) in json.elements().enumerate() {
                    of.visit_children(element, &Trail::Element(trail, at + 1), found)?;
                }
            }
            Self::Map { key, of, .. } => {
                let mut has_bad_key = false;
                json.members().for_each(|(name, _)| key.each_broken_by_text(name, &mut |_| has_bad_key = true));
                if has_bad_key {
                    report(json, trail, Constraint::MapKeys(key.constraints()), found);
                }
                if of.any_broken(json.members().map(|(_, value)| value))? {
                    report(json, trail, Constraint::MapValues(of.constraints()), found);
                }
                for (name, value) in json.members() {
                    of.visit_children(value, &Trail::Entry(trail, name), found)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn check_type(&self, json: Json) -> Result<()> {
        let (expected, target) = match self {
            Self::Bool => (JsonKind::Bool, "Boolean"),
            Self::Double => (JsonKind::Number, "Double"),
            Self::Integer { max: i64::MAX, .. } => (JsonKind::Number, "Long"),
            Self::Integer { .. } => (JsonKind::Number, "Integer"),
            Self::Text { .. } | Self::Enum(_) => (JsonKind::Text, "String"),
            Self::List { .. } => (JsonKind::Array, ""),
            Self::Map { .. } | Self::Struct(_) | Self::Attributes => (JsonKind::Object, ""),
        };
        match json.kind() {
            JsonKind::Absent => Ok(()),
            found if found == expected => Ok(()),
            found => Err(Error::WrongJsonType { found, expected, target }.into()),
        }
    }

    fn any_broken<'a>(&self, values: impl Iterator<Item = Json<'a>>) -> Result<bool> {
        let mut is_broken = false;
        for value in values {
            self.check_type(value)?;
            self.each_broken(value, &mut |_| is_broken = true);
        }
        Ok(is_broken)
    }

    /// The constraints on a value itself, not on what it holds.
    fn each_broken(&self, json: Json, broken: &mut dyn FnMut(Constraint)) {
        match *self {
            Self::Integer { min, max } => match json.int().unwrap_or(min) {
                number if number < min => broken(Constraint::MinValue(min)),
                number if number > max => broken(Constraint::MaxValue(max)),
                _ => {}
            },
            Self::List { min, max, .. } | Self::Map { min, max, .. } => check_length(json.count(), min, max, broken),
            _ => self.each_broken_by_text(json.str().unwrap_or_default(), broken),
        }
    }

    fn each_broken_by_text(&self, text: &str, broken: &mut dyn FnMut(Constraint)) {
        match *self {
            Self::Text { min, max, pattern } => {
                if let Some(pattern) = pattern.filter(|pattern| !(pattern.matches)(text)) {
                    broken(Constraint::Pattern(pattern.source));
                }
                check_length(if text.is_ascii() { text.len() } else { text.chars().count() }, min, max, broken);
            }
            Self::Enum(values) if !values.contains(&text) => broken(Constraint::OneOf(values)),
            _ => {}
        }
    }

    /// Every constraint, which AWS lists when one element of a collection breaks any.
    pub fn constraints(&self) -> Vec<Constraint> {
        let lengths = |min, max| {
            (max < UNBOUNDED).then_some(Constraint::MaxLength(max)).into_iter().chain([Constraint::MinLength(min)])
        };
        match *self {
            Self::Integer { min, max } => vec![Constraint::MaxValue(max), Constraint::MinValue(min)],
            Self::Text { min, max, pattern } => {
                lengths(min, max).chain(pattern.map(|pattern| Constraint::Pattern(pattern.source))).collect()
            }
            Self::List { min, max, .. } | Self::Map { min, max, .. } => lengths(min, max).collect(),
            Self::Enum(values) => vec![Constraint::OneOf(values)],
            _ => Vec::new(),
        }
    }
}

fn check_length(length: usize, min: usize, max: usize, broken: &mut dyn FnMut(Constraint)) {
    if length < min {
        broken(Constraint::MinLength(min));
    } else if length > max {
        broken(Constraint::MaxLength(max));
    }
}

/// The way to a value, kept on the stack and spelled out only for an error.
enum Trail<'a> {
    Root,
    Member(&'a Trail<'a>, &'a str),
    Element(&'a Trail<'a>, usize),
    Entry(&'a Trail<'a>, &'a str),
}

impl Trail<'_> {
    fn path(&self) -> String {
        match self {
            Self::Root => String::new(),
            Self::Member(Self::Root, name) => member_path(name),
            Self::Member(parent, name) => format!("{}.{}", parent.path(), member_path(name)),
            Self::Element(parent, position) => format!("{}.{position}.member", parent.path()),
            Self::Entry(parent, name) => format!("{}.{name}.member", parent.path()),
        }
    }
}

/// A member's name as the older validation layer spells it.
pub fn member_path(name: &str) -> String {
    name[..1].to_ascii_lowercase() + &name[1..]
}

fn report(json: Json, trail: &Trail, constraint: Constraint, found: &mut Vec<Violation>) {
    if found.len() < VIOLATIONS_MAX {
        let mut value = String::new();
        echo(json, &mut value);
        found.push(Violation { value: Some(value), path: trail.path(), constraint });
    }
}

/// Spells a value as Java prints collections, which is how AWS echoes it.
pub fn echo(json: Json, out: &mut String) {
    let mut each = |open, close, entries: &mut dyn Iterator<Item = (Option<&str>, Json)>| {
        out.push(open);
        for (at, (name, value)) in entries.enumerate() {
            if out.len() > ECHO_BYTES_MAX {
                break;
            }
            out.extend((at > 0).then_some(", ").into_iter().chain(name).chain(name.map(|_| "=")));
            echo(value, out);
        }
        out.push(close);
    };
    match json.kind() {
        JsonKind::Array => each('[', ']', &mut json.elements().map(|element| (None, element))),
        JsonKind::Object => each('{', '}', &mut json.members().map(|(name, value)| (Some(name), value))),
        JsonKind::Text => out.extend(json.str().unwrap_or_default().chars().take(ECHO_BYTES_MAX)),
        _ => out.push_str(&String::from_utf8_lossy(&crate::json::ToJson::to_json(&json))),
    }
}
