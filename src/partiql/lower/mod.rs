//! Turns what was written into the trees that expressions use, and refuses the PartiQL that DynamoDB does not run.

mod condition;
mod update;
mod value;

use std::rc::Rc;

use super::syntax::{self, Effect, Expression, Form, Returning, Select, Span, Write};
use super::{Columns, Statement, Verb, parser};
use crate::error::{ExpressionError, Position, Result, StatementError};
use crate::expression::{Path, Step};
use crate::value::{DEPTH_MAX, OwnedValue};

struct Lowering<'a> {
    text: &'a str,
    parameters: &'a [OwnedValue],
}

/// Reads the statements of one request. They are often one text with different parameters, which is parsed once.
#[derive(Default)]
pub struct Statements<'a> {
    /// A text, its tree, and how many parameters it takes.
    last: Option<(&'a str, (Expression<'a>, usize))>,
}

impl<'a> Statements<'a> {
    /// The caller bounds the length of `text`.
    pub fn parse(&mut self, text: &'a str, parameters: &[OwnedValue]) -> Result<Statement> {
        let (_, (tree, count)) = match &mut self.last {
            Some(last) if last.0 == text => last,
            last => last.insert((text, parser::parse(text).map_err(StatementError::Syntax)?)),
        };
        if *count != parameters.len() {
            return Err(StatementError::ParameterCount.into());
        }
        let lowering = Lowering { text, parameters };
        match &tree.form {
            Form::Select(select) => lowering.select(select),
            Form::Write(write) => lowering.write(write),
            Form::Call("exists", arguments) => match &arguments[..] {
                [Expression { form: Form::Select(select), .. }] => {
                    Ok(Statement { verb: Verb::Exists, ..lowering.select(select)? })
                }
                _ => Err(StatementError::ExistsShape.into()),
            },
            _ => Err(StatementError::Operation(tree.name()).into()),
        }
    }
}

impl Lowering<'_> {
    fn select(&self, select: &Select) -> Result<Statement> {
        if let Some((clause, span)) = select.foreign {
            return Err(StatementError::Clause(clause, self.at(span)).into());
        }
        let (table, index) = self.source(&select.source, select.aliased)?;
        let filter = select.filter.as_ref().map(|filter| self.condition(filter)).transpose()?;
        let mut order = Vec::new();
        for (key, descends) in &select.order {
            order.push((self.path(key)?, *descends));
        }
        let columns =
            select.columns.iter().map(|column| self.path(column)).collect::<Result<_>>().and_then(Columns::new);
        Ok(Statement { table, index, filter, verb: Verb::Select { columns, order }, returning: None })
    }

    fn write(&self, write: &Write) -> Result<Statement> {
        let (table, index) = self.source(&write.target, write.aliased)?;
        let verb = match (&write.effect, write.returning) {
            (Effect::InsertMany, _) => Err(StatementError::InsertMany),
            (Effect::Insert(_), _) if index.is_some() => Err(StatementError::InsertIntoIndex),
            (Effect::Insert(_), Some(_)) => Err(StatementError::InsertReturning),
            (Effect::Insert(item), None) => Ok(Verb::Insert(self.item(item)?)),
            _ if index.is_some() => Err(StatementError::WritesIndex),
            (Effect::Update(assignments), _) => Ok(Verb::Update(self.update(assignments)?)),
            (Effect::Delete, None | Some(Returning { all: true, old: true })) => Ok(Verb::Delete),
            (Effect::Delete, Some(Returning { all, old })) => Err(StatementError::DeleteReturning { all, old }),
        }?;
        let filter = write.filter.as_ref().map(|filter| self.condition(filter)).transpose()?;
        Ok(Statement { table, index, filter, verb, returning: write.returning })
    }

    /// The table, and the index if one is named.
    fn source(&self, source: &Expression, aliased: bool) -> Result<(Rc<str>, Option<Rc<str>>)> {
        let unexpected = || Err(StatementError::Source(self.at(source.span)).into());
        let Form::Path(table, steps) = &source.form else { return unexpected() };
        let index = match &steps[..] {
            _ if aliased => return Err(StatementError::Alias.into()),
            [] => None,
            [syntax::Step::Field(index)] => Some(name(index)?),
            [_] => return unexpected(),
            _ => return Err(StatementError::SourceTooLong.into()),
        };
        Ok((name(table)?, index))
    }

    fn path(&self, expression: &Expression) -> Result<Path> {
        let unexpected = |span| Err(StatementError::PathComponent(self.at(span)).into());
        let Form::Path(root, steps) = &expression.form else { return unexpected(expression.span) };
        if steps.len() >= DEPTH_MAX {
            return Err(StatementError::from(ExpressionError::PathTooDeep(steps.len() + 1)).into());
        }
        let mut path = Path::attribute(name(root)?);
        for step in steps {
            path.0.push(match step {
                syntax::Step::Field(field) => Step::Name(name(field)?),
                syntax::Step::Index(index) => Step::Index(*index as usize),
                syntax::Step::Computed(span) => return unexpected(*span),
            });
        }
        Ok(path)
    }

    fn unknown_function(&self, call: &Expression) -> StatementError {
        StatementError::Function(call.name(), self.at(call.span))
    }

    fn at(&self, span: Span) -> Position {
        span.position(self.text)
    }
}

fn name(text: &str) -> Result<Rc<str>> {
    if text.is_empty() { Err(StatementError::EmptyName.into()) } else { Ok(text.into()) }
}

/// The one of `names` that a function is called by, in any case.
fn function(written: &str, names: &[&'static str]) -> Option<&'static str> {
    names.iter().copied().find(|name| name.eq_ignore_ascii_case(written))
}

/// Statements share their checks on operands with expressions, and word them without a prefix.
fn checked<T>(result: Result<T, ExpressionError>) -> Result<T> {
    result.map_err(|error| StatementError::Expression(error).into())
}
