//! What every kind of expression shares: tokens, paths, values, function names and limits.
//!
//! A syntax error ends parsing at once. Any other problem is only noted, and the first is reported if the syntax turns
//! out to be sound, which is DynamoDB's order.

use std::rc::Rc;

use smallvec::smallvec;

use super::lexer::{self, Lexeme, Token};
use super::{CONDITION_FUNCTIONS, Path, Placeholders, Projection, Step, UPDATE_FUNCTIONS, is_reserved};
use crate::error::{Error, ExpressionError, ExpressionKind, Result};
use crate::value::{DEPTH_MAX, OwnedValue, Value};

const TEXT_BYTES_MAX: usize = 4096;
const OPERATORS_MAX: usize = 300;
/// Each pair of parentheses needs an operator of its own, or it is redundant; so no valid expression is deeper.
const NESTING_MAX: usize = OPERATORS_MAX + 1;

pub(super) type Parsed<T> = Result<T, ExpressionError>;

pub(super) struct Parser<'p, 'a> {
    text: &'p str,
    placeholders: &'p mut Placeholders<'a>,
    previous: Option<Lexeme>,
    current: Lexeme,
    problem: Option<ExpressionError>,
    operators: usize,
    nesting: usize,
}

impl<'a> Placeholders<'a> {
    pub fn projection(&mut self, text: &str) -> Result<Projection> {
        let paths = self.parse(ExpressionKind::Projection, text, |parser| parser.separated(Parser::path))?;
        Projection::new(paths).map_err(|problem| Error::Expression(ExpressionKind::Projection, problem).into())
    }

    pub(super) fn parse<T>(
        &mut self,
        kind: ExpressionKind,
        text: &str,
        grammar: fn(&mut Parser<'_, 'a>) -> Parsed<T>,
    ) -> Result<T> {
        let parsed = match text.len() {
            0 => Err(ExpressionError::Empty),
            1..=TEXT_BYTES_MAX => {
                let current = lexer::next(text, 0);
                let mut parser = Parser {
                    text,
                    placeholders: self,
                    previous: None,
                    current,
                    problem: None,
                    operators: 0,
                    nesting: 0,
                };
                grammar(&mut parser).and_then(|tree| parser.finish().map(|()| tree))
            }
            _ if kind == ExpressionKind::Update => Err(ExpressionError::UpdateTooLong),
            length => Err(ExpressionError::TooLong(length)),
        };
        parsed.map_err(|problem| Error::Expression(kind, problem).into())
    }
}

impl<'p> Parser<'p, '_> {
    fn finish(mut self) -> Parsed<()> {
        self.expect(Token::End)?;
        if self.operators > OPERATORS_MAX {
            return Err(ExpressionError::TooManyOperators(self.operators));
        }
        self.problem.map_or(Ok(()), Err)
    }

    pub fn peek(&self) -> Token {
        self.current.token
    }

    /// Moves past the current token, and gives its text.
    pub fn take(&mut self) -> &'p str {
        let taken = self.current;
        (self.previous, self.current) = (Some(taken), lexer::next(self.text, taken.end));
        &self.text[taken.start..taken.end]
    }

    pub fn accept(&mut self, token: Token) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.take();
        }
        is_next
    }

    /// As [`Self::accept`], and counts towards the limit on operators.
    pub fn accept_operator(&mut self, token: Token) -> bool {
        let is_next = self.accept(token);
        self.operators += usize::from(is_next);
        is_next
    }

    pub fn expect(&mut self, token: Token) -> Parsed<()> {
        if self.accept(token) { Ok(()) } else { Err(self.syntax_error()) }
    }

    /// Names the current token, between its neighbours.
    pub fn syntax_error(&self) -> ExpressionError {
        let Lexeme { token, start, end } = self.current;
        let near = &self.text[self.previous.map_or(start, |previous| previous.start)..lexer::next(self.text, end).end];
        let token = if token == Token::End { "<EOF>" } else { &self.text[start..end] };
        ExpressionError::Syntax { token: token.into(), near: near.trim_end().into() }
    }

    pub fn note(&mut self, problem: ExpressionError) {
        self.problem.get_or_insert(problem);
    }

    /// What was built, or `stand_in` once the problem is noted.
    pub fn or_note<T>(&mut self, checked: Parsed<T>, stand_in: T) -> T {
        checked.map_err(|problem| self.note(problem)).unwrap_or(stand_in)
    }

    /// Runs a rule that may lead back to itself, within the bound on nesting.
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == NESTING_MAX {
            return Err(match self.operators {
                0..=OPERATORS_MAX => ExpressionError::RedundantParentheses,
                count => ExpressionError::TooManyOperators(count),
            });
        }
        self.nesting += 1;
        let parsed = rule(self);
        self.nesting -= 1;
        parsed
    }

    /// One or more of `rule`, with commas between.
    pub fn separated<T>(&mut self, rule: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut parsed = vec![rule(self)?];
        while self.accept(Token::Symbol(',')) {
            parsed.push(rule(self)?);
        }
        Ok(parsed)
    }

    /// A list in parentheses.
    pub fn arguments<T>(&mut self, rule: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect(Token::Symbol('('))?;
        let arguments = self.nested(|parser| parser.separated(rule))?;
        self.expect(Token::Symbol(')'))?;
        Ok(arguments)
    }

    /// Takes a function's name if a call is next. An unknown one is noted, and comes back empty.
    pub fn function(&mut self) -> Option<&'static str> {
        if self.peek() != Token::Word || lexer::next(self.text, self.current.end).token != Token::Symbol('(') {
            return None;
        }
        self.operators += 1;
        let name = self.take();
        let known = CONDITION_FUNCTIONS.into_iter().chain(UPDATE_FUNCTIONS).find(|known| *known == name);
        if known.is_none() {
            self.note(ExpressionError::UnknownFunction(name.into()));
        }
        Some(known.unwrap_or_default())
    }

    pub fn value(&mut self) -> Parsed<OwnedValue> {
        if self.peek() != Token::Value {
            return Err(self.syntax_error());
        }
        let key = self.take();
        Ok(self.placeholders.value(key).unwrap_or_else(|| {
            self.note(ExpressionError::UndefinedValue(key.into()));
            Value::NULL.to_owned()
        }))
    }

    pub fn path(&mut self) -> Parsed<Path> {
        let mut steps = smallvec![Step::Name(self.name()?)];
        loop {
            if self.accept(Token::Symbol('.')) {
                steps.push(Step::Name(self.name()?));
            } else if self.accept(Token::Symbol('[')) {
                steps.push(Step::Index(self.index()?));
                self.expect(Token::Symbol(']'))?;
            } else {
                break;
            }
        }
        let path = Path(steps);
        if path.0.len() > DEPTH_MAX {
            self.note(ExpressionError::PathTooDeep(path.0.len()));
        }
        Ok(path)
    }

    fn name(&mut self) -> Parsed<Rc<str>> {
        let token = self.peek();
        if token != Token::Word && token != Token::Name {
            return Err(self.syntax_error());
        }
        let text = self.take();
        let found = if token == Token::Name { self.placeholders.name(text) } else { None };
        Ok(found.unwrap_or_else(|| {
            if token == Token::Name {
                self.note(ExpressionError::UndefinedName(text.into()));
            } else if is_reserved(text) {
                self.note(ExpressionError::Reserved(text.into()));
            }
            text.into()
        }))
    }

    fn index(&mut self) -> Parsed<usize> {
        if self.peek() != Token::Digits {
            return Err(self.syntax_error());
        }
        let digits = self.take();
        Ok(digits.parse::<i32>().unwrap_or_else(|_| {
            self.note(ExpressionError::IndexTooLarge(digits.into()));
            0
        }) as usize)
    }
}
