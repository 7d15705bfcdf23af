//! Why a request fails, as typed facts, and the only place that holds AWS's wording.
//!
//! Each family has a file. The words are DynamoDB's own, slips and all, because programs match on them.

mod backup;
mod constraint;
mod expression;
mod invalid;
mod resource;
mod statement;
mod stream;
mod table;
mod throttle;
mod value;
mod vector;
mod wire;

use std::rc::Rc;

pub use backup::BackupError;
pub use constraint::{Constraint, Violation};
pub use expression::{ExpressionError, ExpressionKind};
pub use invalid::Invalid;
pub use resource::ResourceError;
pub use statement::{Position, StatementError, Syntax};
pub use stream::StreamError;
pub use table::TableError;
pub use throttle::{Limit, Throttle};
pub use value::Wording;
pub use vector::VectorError;

use crate::json::JsonKind;
use crate::value::{Item, ValueError};

/// The error is behind a pointer: each `?` would otherwise copy it, which costs time and code.
pub type Result<T, E = Rc<Error>> = std::result::Result<T, E>;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// The body is not JSON.
    #[error("")]
    Malformed,
    #[error("{}", value::unexpected(*found, *expected, target))]
    WrongJsonType { found: JsonKind, expected: JsonKind, target: &'static str },
    #[error("")]
    UnknownOperation,
    #[error("Request size exceeded {max} bytes")]
    BodyTooLarge { max: usize },
    #[error("{}", constraint::summary(.0))]
    Constraints(Vec<Violation>),
    #[error("{}", value::message(.0, *.1))]
    Value(ValueError, Wording),
    #[error("{parameter} contains invalid value: {} for key {key}", value::message(error, Wording::Older))]
    Placeholder { parameter: &'static str, key: String, error: ValueError },
    #[error("Invalid {0}: {1}")]
    Expression(ExpressionKind, ExpressionError),
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error(transparent)]
    Statement(#[from] StatementError),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error(transparent)]
    Resource(#[from] ResourceError),
    #[error(transparent)]
    Stream(#[from] StreamError),
    #[error(transparent)]
    Backup(#[from] BackupError),
    /// PutItem, UpdateItem and DeleteItem wrap most of what they find before they look at the table.
    #[error("1 validation error detected: {0}")]
    Enveloped(Rc<Error>),

    #[error("Requested resource not found")]
    TableNotFound { table: Rc<str> },
    /// Holds the stored item if the request asked for it.
    #[error("The conditional request failed")]
    ConditionFailed { item: Option<Item> },
    /// An INSERT found its key taken.
    #[error("Duplicate primary key exists in table")]
    DuplicateItem,
    /// A reason for each action, in the request's order.
    #[error("Transaction cancelled, please refer cancellation reasons for specific reasons [{}]", wire::codes(.0))]
    TransactionCanceled(Vec<Option<Rc<Error>>>),
    #[error("Request parameters do not match those of an earlier request with the same ClientRequestToken")]
    TokenReused,
    #[error("The transaction with the given request token is already in progress")]
    TransactionInProgress,
    #[error("{0}")]
    Throttled(Throttle),
    #[error("Transaction is ongoing for the item")]
    TransactionConflict,
    #[error("Collection size exceeded.")]
    CollectionTooLarge,
    /// Too many calls of an operation that consumes no capacity.
    #[error("Rate exceeded")]
    RateExceeded,
    #[error("Internal server error")]
    Internal,
}

impl Error {
    /// The exception's name, as the SDKs show it.
    pub fn exception(&self) -> &'static str {
        match self {
            Self::Malformed
            | Self::WrongJsonType { .. }
            | Self::Value(ValueError::Unexpected { .. } | ValueError::Base64 { .. }, _) => "SerializationException",
            Self::UnknownOperation => "UnknownOperationException",
            Self::BodyTooLarge { .. } => "RequestEntityTooLargeException",
            Self::Constraints(_)
            | Self::Value(..)
            | Self::Placeholder { .. }
            | Self::Expression(..)
            | Self::Invalid(_)
            | Self::Statement(_)
            | Self::Enveloped(_) => "ValidationException",
            Self::Table(error) => error.exception(),
            Self::Resource(error) => error.exception(),
            Self::Stream(error) => error.exception(),
            Self::Backup(error) => error.exception(),
            Self::TableNotFound { .. } => "ResourceNotFoundException",
            Self::ConditionFailed { .. } => "ConditionalCheckFailedException",
            Self::DuplicateItem => "DuplicateItemException",
            Self::TransactionCanceled(_) => "TransactionCanceledException",
            Self::Throttled(throttle) => throttle.exception(),
            Self::TransactionConflict => "TransactionConflictException",
            Self::CollectionTooLarge => "ItemCollectionSizeLimitExceededException",
            Self::RateExceeded => "ThrottlingException",
            Self::Internal => "InternalServerError",
            Self::TransactionInProgress => "TransactionInProgressException",
            Self::TokenReused => "IdempotentParameterMismatchException",
        }
    }

    pub fn is_validation(&self) -> bool {
        self.exception() == "ValidationException"
    }

    pub fn enveloped(self: Rc<Self>) -> Rc<Self> {
        match *self {
            Self::Constraints(_) | Self::Enveloped(_) => self,
            // Some regions wrap these and some do not. The bare words are part of either answer.
            Self::Value(ValueError::EmptySet(_) | ValueError::NullIsFalse, _)
            | Self::Invalid(Invalid::MixedStyles { .. } | Invalid::PlaceholdersUnused(..)) => self,
            _ if self.is_validation() => Self::Enveloped(self).into(),
            _ => self,
        }
    }
}

impl From<VectorError> for Error {
    fn from(error: VectorError) -> Self {
        Self::Invalid(Invalid::Vector(Box::new(error)))
    }
}

impl From<ValueError> for Error {
    fn from(error: ValueError) -> Self {
        Self::Value(error, Wording::Current)
    }
}

/// Lets `?` take an error of each family.
macro_rules! shared {
    ($($family:ty),*) => {$(
        impl From<$family> for Rc<Error> {
            #[cold]
            fn from(error: $family) -> Self {
                Rc::new(error.into())
            }
        }
    )*};
}
shared!(BackupError, Invalid, ResourceError, StatementError, StreamError, TableError, ValueError, VectorError);
