//! Literals and parameters, as attribute values.

use std::rc::Rc;

use super::Lowering;
use crate::error::{Error, Result, StatementError, Wording};
use crate::partiql::syntax::{Expression, Form};
use crate::value::{DEPTH_MAX, Item, Kind, OwnedValue, Value, ValueError};

type Attributes<'a> = Vec<(&'a str, OwnedValue)>;

impl Lowering<'_> {
    /// What follows an INSERT's VALUE.
    pub(super) fn item(&self, expression: &Expression) -> Result<Item> {
        let Form::Tuple(fields) = &expression.form else { return Err(StatementError::InsertMany.into()) };
        let attributes = self.attributes(fields, 0)?;
        Ok(Item::new(attributes.iter().map(|(name, value)| (*name, value.view()))))
    }

    pub(super) fn value(&self, expression: &Expression) -> Result<OwnedValue> {
        self.nested(expression, 0)
    }

    /// A value inside `depth` lists and maps.
    fn nested(&self, expression: &Expression, depth: usize) -> Result<OwnedValue> {
        Ok(match &expression.form {
            _ if depth == DEPTH_MAX => return Err(ValueError::TooDeep.into()),
            Form::Text(text) => OwnedValue::string(text),
            Form::Number(text) => OwnedValue::number(text).map_err(|error| {
                let cause = Rc::new(ValueError::Number { error, text: text.to_string() }.into());
                StatementError::Number { cause, trail: String::new() }
            })?,
            Form::Bool(flag) => Value::boolean(*flag).to_owned(),
            Form::Null => Value::NULL.to_owned(),
            // A parameter stands for a whole value, never for a part of a literal.
            Form::Parameter(at) if depth == 0 => self.parameters[*at].clone(),
            Form::Bag(members) => self.set(members, depth)?,
            Form::List(elements) => {
                let mut values = Vec::with_capacity(elements.len());
                for (at, element) in elements.iter().enumerate() {
                    values.push(self.nested(element, depth + 1).map_err(|error| under(error, &format!("[{at}]")))?);
                }
                OwnedValue::list(values.iter().map(OwnedValue::view))
            }
            Form::Tuple(fields) => {
                let attributes = self.attributes(fields, depth + 1)?;
                OwnedValue::map(attributes.iter().map(|(name, value)| (name.as_bytes(), value.view())))
            }
            _ => return Err(self.unsupported(expression)),
        })
    }

    /// The attributes of an item, at depth 0, or of a map.
    fn attributes<'e>(&self, fields: &'e [(Expression, Expression)], depth: usize) -> Result<Attributes<'e>> {
        let mut attributes = Vec::with_capacity(fields.len());
        for (name, value) in fields {
            let Form::Text(name) = &name.form else { return Err(self.unsupported(name)) };
            if name.is_empty() {
                return Err(ValueError::EmptyName.into());
            }
            let locate = |error| if depth == 0 { error } else { under(error, &format!(".{name}")) };
            attributes.push((&**name, self.nested(value, depth).map_err(locate)?));
        }
        Ok(attributes)
    }

    fn set(&self, members: &[Expression], depth: usize) -> Result<OwnedValue> {
        if members.iter().any(|member| !matches!(member.form, Form::Text(_) | Form::Number(_))) {
            return Err(StatementError::BagType.into());
        }
        let members = members.iter().map(|member| self.nested(member, depth)).collect::<Result<Vec<_>>>()?;
        let kind = match members.first().ok_or(StatementError::EmptyBag)?.kind() {
            Kind::S if members.iter().all(|member| member.kind() == Kind::S) => Kind::SS,
            Kind::N if members.iter().all(|member| member.kind() == Kind::N) => Kind::NS,
            _ => return Err(StatementError::BagType.into()),
        };
        let set = OwnedValue::set(kind, members.iter().map(OwnedValue::view));
        set.filter(|set| set.view().elements().count() == members.len()).ok_or_else(|| {
            let members = members.iter().map(|member| member.view().text().into()).collect();
            Error::Value(ValueError::RepeatedMember { kind, members, repeat: 0 }, Wording::Older).into()
        })
    }

    fn unsupported(&self, expression: &Expression) -> Rc<Error> {
        StatementError::ValueType { name: expression.name(), trail: String::new(), at: self.at(expression.span) }.into()
    }
}

/// Notes that `error` lies one step further inside a value.
fn under(mut error: Rc<Error>, step: &str) -> Rc<Error> {
    if let Some(Error::Statement(StatementError::Number { trail, .. } | StatementError::ValueType { trail, .. })) =
        Rc::get_mut(&mut error)
    {
        trail.insert_str(0, step);
    }
    error
}
