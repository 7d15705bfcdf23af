//! What can be wrong with a PartiQL statement.

use std::rc::Rc;

use super::{Error, ExpressionError};
use crate::value::Kind;

/// A token's place in a statement.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{line}:{column}:{length}")]
pub struct Position {
    pub line: u32,
    pub column: u32,
    pub length: u32,
}

/// Why text is not PartiQL.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Syntax {
    /// It cannot be cut into tokens.
    #[error("")]
    Unreadable,
    #[error("Expected {0}")]
    Expected(&'static str),
    #[error("Unexpected {0}")]
    Unexpected(&'static str),
    #[error("Unexpected token after expression")]
    Leftover,
    #[error("Unexpected token after semicolon. (Only one query is allowed.)")]
    SecondStatement,
    #[error("Missing right-hand side expression of infix operator")]
    NoRightOperand,
    #[error("Invalid path dot component")]
    PathDot,
    #[error("Other expressions may not be present in the select list when '*' is used without dot notation.")]
    StarAmongColumns,
    #[error("Expression is nested too deeply")]
    TooDeep,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StatementError {
    #[error("Statement wasn't well formed, can't be processed: {0}")]
    Syntax(#[from] Syntax),
    #[error("Number of parameters in request and statement don't match.")]
    ParameterCount,
    #[error(transparent)]
    Expression(#[from] ExpressionError),

    // PartiQL that DynamoDB does not run.
    #[error("Unsupported operation: {0}")]
    Operation(String),
    #[error(
        "Unsupported operation: Inserting multiple items in a single statement is not supported, use \"INSERT INTO tableName VALUE item\" instead"
    )]
    InsertMany,
    #[error("Unsupported clause: {0} at {1}")]
    Clause(&'static str, Position),
    #[error("Aliasing is not supported")]
    Alias,
    #[error("Unrecognized function: {0} at {1}")]
    Function(String, Position),
    #[error("Unsupported token in expression: {0}")]
    Token(String),
    #[error("Unsupported operator in Condition Expression. Operator: {0}")]
    ConditionOperator(String),
    #[error("Unsupported operator in Update Expression. Operator: {0}")]
    UpdateOperator(String),
    #[error(
        "IN operator must have a left-hand argument of type Variable Reference and right-hand argument of type Seq with at least one member"
    )]
    InOperands,
    #[error(
        "Unsupported data type for IS operator: {0}. Supported data types are [MISSING, NULL, BOOLEAN, BLOB, STRING, NUMERIC, STRUCT, TUPLE, LIST]"
    )]
    IsType(String),

    // Names.
    #[error("Unexpected from source at {0}")]
    Source(Position),
    #[error("A path may contain at most 2 components in the FROM clause")]
    SourceTooLong,
    #[error("FROM clause may only contain a single table name in data manipulation statements")]
    InsertIntoIndex,
    #[error("Path component cannot be an empty string")]
    EmptyName,
    #[error("Unexpected path component at {0}")]
    PathComponent(Position),
    #[error("Duplicate identifiers in select clause: {0}")]
    RepeatedColumn(String),

    // Values. `trail` leads from an attribute's own value, "root", to the part at fault.
    #[error("{cause} under root{trail}")]
    Number { cause: Rc<Error>, trail: String },
    #[error("Unsupported data type: {name} under key root{trail} at {at}")]
    ValueType { name: String, trail: String, at: Position },
    #[error("Empty bags are not supported")]
    EmptyBag,
    #[error("Unsupported data type in Bag. DynamoDB only supports either numbers or strings in bags")]
    BagType,
    #[error("{0} must have exactly two arguments at {1}")]
    SetArguments(&'static str, Position),
    #[error("The first argument to {0} must equal the assignment value at {1}")]
    SetTarget(&'static str, Position),
    #[error("The second argument to {0} must be a value with type SET at {1}")]
    SetMembers(&'static str, Position),

    // Keys and indexes.
    #[error("Where clause does not contain a mandatory equality on all key attributes")]
    NoKey,
    #[error("Multiple conditions on same key {0}. Only single item Update/Insert/Delete are supported")]
    KeyRepeated(Rc<str>),
    #[error("Key attribute should be present in the item: Key {0}")]
    KeyMissing(Rc<str>),
    #[error("Key attribute's data type should match its data type in table's schema: Key {0}")]
    KeyType(Rc<str>),
    #[error("Key value must be of type S, N, or B. Key name: {0}, Key type: {1}")]
    KeyNotScalar(Rc<str>, Kind),
    #[error("Overlapping conditions with range keys are not supported in where clause")]
    Overlap,
    #[error("Too many decomposed read operations for a given query.")]
    TooManyReads,
    #[error("The table does not have the specified index")]
    NoSuchIndex,
    #[error("This operation is not supported on an index")]
    WritesIndex,
    #[error("Strongly consistent read is not supported on Global Secondary Indexes")]
    ConsistentGlobalRead,
    #[error(
        "PartiQL statements cannot be executed on tables with multi-attribute HASH keys or multi-attribute RANGE keys."
    )]
    MultiAttributeKey,

    // Order, pages and results.
    #[error("Must have WHERE clause in the statement when using ORDER BY clause.")]
    OrderWithoutWhere,
    #[error("Must have at least one non-optional hash key condition in WHERE clause when using ORDER BY clause.")]
    OrderOfScan,
    #[error("Must have hash key in ORDER BY clause when more than one hash key condition specified in WHERE clause.")]
    OrderAcrossPartitions,
    #[error("Variable reference {0} in ORDER BY clause must be part of the primary key")]
    OrderByOther(String),
    #[error("Invalid NextToken")]
    TokenInvalid,
    #[error("NextToken does not match request")]
    TokenMismatch,
    #[error("RETURNING is not supported in INSERT")]
    InsertReturning,
    #[error(
        "Invalid returning clause: RETURNING {} {} *. Only RETURNING ALL OLD * is allowed in DELETE statements.",
        if *all { "ALL" } else { "MODIFIED" },
        if *old { "OLD" } else { "NEW" }
    )]
    DeleteReturning { all: bool, old: bool },

    // Batches and transactions.
    #[error("Validation failed in TransactStatements[{0}]: {1}")]
    InTransaction(usize, Rc<Error>),
    #[error("Select statements within {0} must specify the primary key in the where clause.")]
    NotOneItem(&'static str),
    #[error("Read and write requests together in the same batch is not supported.")]
    MixedBatch,
    #[error("ExecuteTransaction API does not support both read and write operations in the same request.")]
    MixedTransaction,
    #[error("Reads on indices are not supported within transactions.")]
    IndexInTransaction,
    #[error("RETURNING clause is not supported in ExecuteTransaction.")]
    ReturningInTransaction,
    #[error("EXISTS can only be used in ExecuteTransaction write requests.")]
    ExistsMisplaced,
    #[error("EXISTS() must contain a single item read with additional condition")]
    ExistsShape,
}
