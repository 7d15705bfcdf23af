//! Reads the parameters that the operations on items share: table names, items and expressions, in either style.

use std::rc::Rc;

use super::arn;
use super::shape::NAME_PATTERN;
use crate::error::{Constraint, Error, ExpressionKind, Invalid, Result, Violation, Wording};
use crate::expression::{Condition, KeyCondition, Path, Placeholders, Projection, Update, legacy};
use crate::json::Json;
use crate::table::Definition;
use crate::value::Item;

/// The name in a request's `TableName`, which may be an ARN.
pub fn table_name<'a>(request: Json<'a>) -> Result<&'a str> {
    table_named(request.get("TableName").str().unwrap_or_default())
}

/// The operations on items count characters, and report the first fault.
pub fn table_named(text: &str) -> Result<&str> {
    let name = name_in(text)?;
    name_faults(name, name.chars().count()).next().map_or(Ok(name), |fault| Err(Error::Constraints(vec![fault]).into()))
}

/// UpdateItem alone reports a name's pattern and then its length.
pub fn every_name_fault(request: Json) -> Rc<Error> {
    let text = request.get("TableName").str().unwrap_or_default();
    let name = name_in(text).unwrap_or(text);
    Error::Constraints(name_faults(name, name.chars().count()).rev().collect()).into()
}

pub fn name_in(text: &str) -> Result<&str> {
    if text.starts_with("arn:") { arn::table_of(text) } else { Ok(text) }
}

/// What is wrong with a table's name of this `length`.
pub fn name_faults(name: &str, length: usize) -> impl DoubleEndedIterator<Item = Violation> {
    let length = match length {
        ..3 => Some(Constraint::MinLength(3)),
        256.. => Some(Constraint::MaxLength(255)),
        _ => None,
    };
    let pattern = (!(NAME_PATTERN.matches)(name)).then_some(Constraint::Pattern(NAME_PATTERN.source));
    let violation = |constraint| Violation { value: Some(name.into()), path: "tableName".into(), constraint };
    length.into_iter().chain(pattern).map(violation)
}

pub fn item(json: Json, wording: Wording) -> Result<Item> {
    Item::from_json(json).map_err(|error| Error::Value(error, wording).into())
}

/// Which expressions an operation takes, and the legacy parameters that they replaced.
pub struct Grammar {
    pub expressions: &'static [&'static str],
    pub legacy: &'static [&'static str],
    pub wording: Wording,
}

#[derive(Default)]
pub struct Expressions {
    /// A write's condition, or a read's filter.
    pub condition: Option<Condition>,
    pub key_condition: Option<KeyCondition>,
    pub update: Option<Update>,
    pub projection: Option<Projection>,
    /// The size of ExpressionAttributeValues.
    pub value_bytes: usize,
}

impl Grammar {
    pub fn parse(&self, request: Json) -> Result<Expressions> {
        let given =
            |names: &'static [&'static str]| names.iter().copied().filter(move |name| request.get(name).is_present());
        let has_expressions = given(self.expressions).next().is_some();
        if has_expressions && given(self.legacy).next().is_some() {
            let [legacy, expressions] =
                [self.legacy, self.expressions].map(|names| given(names).collect::<Vec<_>>().join(", "));
            return Err(Invalid::MixedStyles { legacy, expressions }.into());
        }
        let takes_values = self.expressions != ["ProjectionExpression"];
        let names = request.get("ExpressionAttributeNames");
        let values = if takes_values { request.get("ExpressionAttributeValues") } else { Json::default() };
        if !has_expressions && names.is_present() {
            return Err(Invalid::PlaceholdersWithoutExpression("ExpressionAttributeNames").into());
        }
        if values.is_present() && given(self.expressions).all(|name| name == "ProjectionExpression") {
            return Err(match (self.wording, self.expressions) {
                (Wording::Current, _) => Invalid::PlaceholdersWithoutExpression("ExpressionAttributeValues"),
                (_, [.., last]) => Invalid::ValuesWithoutExpression(last),
                (_, []) => Invalid::ValuesWithoutExpression(""),
            }
            .into());
        }
        if has_expressions {
            self.parse_expressions(request, Placeholders::new(names, values, self.wording)?)
        } else {
            self.parse_legacy(request)
        }
    }

    fn parse_expressions(&self, request: Json, mut placeholders: Placeholders) -> Result<Expressions> {
        let mut parsed = Expressions { value_bytes: placeholders.value_bytes(), ..Expressions::default() };
        let mut key_condition = None;
        for &name in self.expressions {
            let Some(text) = request.get(name).str() else { continue };
            match name {
                "ProjectionExpression" => parsed.projection = Some(placeholders.projection(text)?),
                "UpdateExpression" => parsed.update = Some(placeholders.update(text)?),
                "KeyConditionExpression" => {
                    key_condition = Some(placeholders.condition(ExpressionKind::KeyCondition, text)?)
                }
                "FilterExpression" => parsed.condition = Some(placeholders.condition(ExpressionKind::Filter, text)?),
                _ => parsed.condition = Some(placeholders.condition(ExpressionKind::Condition, text)?),
            }
        }
        placeholders.check_all_used()?;
        parsed.key_condition = key_condition.map(KeyCondition::new).transpose()?;
        Ok(parsed)
    }

    fn parse_legacy(&self, request: Json) -> Result<Expressions> {
        let mut parsed = Expressions::default();
        let operator = request.get("ConditionalOperator");
        for &name in self.legacy {
            match (name, request.get(name).present()) {
                ("Expected", entries) => parsed.condition = legacy::expected(entries.unwrap_or_default(), operator)?,
                ("QueryFilter" | "ScanFilter", entries) => {
                    parsed.condition = legacy::condition(entries.unwrap_or_default(), operator, self.wording)?;
                }
                ("AttributesToGet", Some(names)) => parsed.projection = Some(legacy::projection(names)?),
                ("AttributeUpdates", Some(updates)) => parsed.update = Some(legacy::update(updates)?),
                ("KeyConditions", Some(entries)) => parsed.key_condition = Some(legacy::key_condition(entries)?),
                _ => {}
            }
        }
        Ok(parsed)
    }
}

/// The fault of a path that leads into a key attribute of the table or of any of its indexes.
pub fn path_into_key(definition: &Definition, path: &Path) -> Option<Invalid> {
    let name = path.is_nested().then(|| path.root())?;
    let role = if definition.key.has(name.as_bytes()) {
        "Key"
    } else {
        definition.indexes.iter().any(|index| index.key.has(name.as_bytes())).then_some("IndexKey")?
    };
    Some(Invalid::KeyNotScalar(role, name.into()))
}

/// Refuses a read whose projection or filter leads into a key attribute.
pub fn check_read_paths(
    definition: &Definition,
    projection: Option<&Projection>,
    filter: Option<&Condition>,
) -> Result<(), Invalid> {
    let mut paths =
        projection.into_iter().flat_map(Projection::paths).chain(filter.into_iter().flat_map(Condition::paths));
    paths.find_map(|path| path_into_key(definition, path)).map_or(Ok(()), Err)
}

/// The item as a request's projection leaves it.
pub fn projected(item: &Item, projection: Option<&Projection>) -> Item {
    projection.map_or_else(|| item.clone(), |projection| projection.apply(item))
}
