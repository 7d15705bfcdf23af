//! The grammar of updates: SET, REMOVE, ADD and DELETE, each at most once and in any order.

use super::lexer::Token;
use super::parser::{Parsed, Parser};
use super::{Action, Comparator, Formula, Path, Placeholders, Update};
use crate::error::{Error, ExpressionError, ExpressionKind, Result};
use crate::value::{Kind, Value};

const SECTIONS: [&str; 4] = ["SET", "REMOVE", "ADD", "DELETE"];

impl Placeholders<'_> {
    pub fn update(&mut self, text: &str) -> Result<Update> {
        let actions = self.parse(ExpressionKind::Update, text, |parser| parser.sections())?;
        Update::new(actions).map_err(|problem| Error::Expression(ExpressionKind::Update, problem).into())
    }
}

impl Parser<'_, '_> {
    fn sections(&mut self) -> Parsed<Vec<(Path, Action)>> {
        let (mut actions, mut seen) = (Vec::new(), [false; SECTIONS.len()]);
        while let Some(at) = SECTIONS.into_iter().position(|section| self.accept(Token::Keyword(section))) {
            if std::mem::replace(&mut seen[at], true) {
                self.note(ExpressionError::RepeatedSection(SECTIONS[at]));
            }
            actions.extend(self.separated(|parser| Ok((parser.path()?, parser.action(SECTIONS[at])?)))?);
        }
        if actions.is_empty() { Err(self.syntax_error()) } else { Ok(actions) }
    }

    fn action(&mut self, section: &'static str) -> Parsed<Action> {
        match section {
            "SET" => {
                self.expect(Token::Compare(Comparator::Equal))?;
                Ok(Action::Set(self.sum()?.0))
            }
            "REMOVE" => Ok(Action::Remove),
            _ => {
                let value = self.value()?;
                if value.kind().member().is_none() && (section, value.kind()) != ("ADD", Kind::N) {
                    self.note(ExpressionError::ActionType(section, value.kind()));
                }
                Ok(if section == "ADD" { Action::Add(value) } else { Action::Delete(value) })
            }
        }
    }

    /// A term, or two with `+` or `-` between; and whether the whole was in parentheses.
    fn sum(&mut self) -> Parsed<(Formula, bool)> {
        let is_parenthesized = self.peek() == Token::Symbol('(');
        let left = self.term()?;
        let is_sum = matches!(left, Formula::Plus(..) | Formula::Minus(..));
        let Some(sign) = ['+', '-'].into_iter().find(|sign| !is_sum && self.accept_operator(Token::Symbol(*sign)))
        else {
            return Ok((left, is_parenthesized));
        };
        let sum = Formula::sum(left, sign == '-', self.simple_term()?);
        Ok((self.formula(sum), false))
    }

    /// Sums do not nest.
    fn simple_term(&mut self) -> Parsed<Formula> {
        match self.term()? {
            Formula::Plus(..) | Formula::Minus(..) => Err(self.syntax_error()),
            term => Ok(term),
        }
    }

    fn term(&mut self) -> Parsed<Formula> {
        if self.accept(Token::Symbol('(')) {
            let (inner, is_parenthesized) = self.nested(Self::sum)?;
            self.expect(Token::Symbol(')'))?;
            if is_parenthesized {
                self.note(ExpressionError::RedundantParentheses);
            }
            return Ok(inner);
        }
        match self.function() {
            Some(name) => {
                self.arguments(Self::simple_term).map(|arguments| self.formula(Formula::call(name, arguments)))
            }
            None if self.peek() == Token::Value => self.value().map(Formula::Value),
            None => self.path().map(Formula::Path),
        }
    }

    fn formula(&mut self, checked: Parsed<Formula>) -> Formula {
        checked.unwrap_or_else(|problem| {
            self.note(problem);
            Formula::Value(Value::NULL.to_owned())
        })
    }
}
