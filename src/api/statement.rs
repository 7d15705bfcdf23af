//! ExecuteStatement, BatchExecuteStatement and ExecuteTransaction.

use std::rc::Rc;

use super::Operation;
use super::consumed::{Layout, write_capacity};
use super::members::{CLIENT_TOKEN, CONSISTENT_READ, RETURN_CAPACITY, RETURN_ON_FAILURE};
use super::parameters::table_named;
use super::shape::{Member, Shape, UNBOUNDED, integer, list, optional, required, text};
use super::transaction::{ACTIONS_MAX, as_reason, check_payload, fingerprint, token};
use crate::database::{Bill, Database, Write, check_distinct};
use crate::error::{Error, Invalid, Result, StatementError, Wording};
use crate::json::{Json, Object};
use crate::partiql::{Columns, Outcome, Paging, Statement, Statements};
use crate::value::{Item, Key, OwnedValue};

const BATCH_MAX: usize = 25;

const STATEMENT: Member = required("Statement", &text(1, 8192));
const PARAMETERS: Member = optional("Parameters", &list(&Shape::Attributes, 1, UNBOUNDED));

pub const OPERATIONS: &[Operation] = &[
    Operation {
        name: "ExecuteStatement",
        shape: &Shape::Struct(&[
            RETURN_CAPACITY,
            optional("NextToken", &text(1, 32_768)),
            STATEMENT,
            optional("Limit", &integer(1, i64::MAX)),
            RETURN_ON_FAILURE,
            PARAMETERS,
            CONSISTENT_READ,
        ]),
        run: execute_statement,
    },
    Operation {
        name: "BatchExecuteStatement",
        shape: &Shape::Struct(&[
            RETURN_CAPACITY,
            required(
                "Statements",
                &list(&Shape::Struct(&[STATEMENT, RETURN_ON_FAILURE, PARAMETERS, CONSISTENT_READ]), 1, BATCH_MAX),
            ),
        ]),
        run: execute_batch,
    },
    Operation {
        name: "ExecuteTransaction",
        shape: &Shape::Struct(&[
            RETURN_CAPACITY,
            CLIENT_TOKEN,
            required(
                "TransactStatements",
                &list(&Shape::Struct(&[STATEMENT, RETURN_ON_FAILURE, PARAMETERS]), 1, ACTIONS_MAX),
            ),
        ]),
        run: execute_transaction,
    },
];

fn parameters(request: Json) -> Result<Vec<OwnedValue>> {
    let values: Result<_, _> = request.get("Parameters").elements().map(OwnedValue::from_json).collect();
    values.map_err(|error| Error::Value(error, Wording::Older).into())
}

/// The request's statement, with its table by name even if it was given by ARN.
fn parse<'a>(texts: &mut Statements<'a>, request: Json<'a>, parameters: &[OwnedValue]) -> Result<Statement> {
    let mut statement = texts.parse(request.get("Statement").str().unwrap_or_default(), parameters)?;
    let name = table_named(&statement.table)?;
    if name.len() < statement.table.len() {
        statement.table = name.into();
    }
    Ok(statement)
}

/// As [`parse`], anywhere but in a transaction.
fn parse_alone<'a>(texts: &mut Statements<'a>, request: Json<'a>) -> Result<Statement> {
    let statement = parse(texts, request, &parameters(request)?)?;
    if statement.is_exists() { Err(StatementError::ExistsMisplaced.into()) } else { Ok(statement) }
}

fn bind_write(database: &Database, request: Json, statement: Statement) -> Result<(Write, Outcome)> {
    let table = database.table(&statement.table)?;
    statement.into_write(table, request.get("ReturnValuesOnConditionCheckFailure").str() == Some("ALL_OLD"))
}

fn bind_get(database: &Database, statement: Statement, operation: &'static str) -> Result<((Rc<str>, Key), Columns)> {
    let table = database.table(&statement.table)?;
    let (key, columns) = statement.into_get(table, operation)?;
    Ok(((table.definition.name.clone(), key), columns))
}

fn execute_statement(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let statement = parse_alone(&mut Statements::default(), request)?;
    let token = request.get("NextToken").str();
    let mut bill = Bill::new();
    if statement.is_select() {
        let paging = Paging {
            is_consistent: request.get("ConsistentRead").is_true(),
            limit: request.get("Limit").int().and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX),
            token,
            fingerprint: &|| fingerprint(request.get("Statement")).wrapping_add(fingerprint(request.get("Parameters"))),
        };
        let (items, next) = statement.select(database, &paging, &mut bill)?;
        response.field("Items", items).optional("NextToken", next);
    } else if token.is_some() {
        return Err(StatementError::TokenMismatch.into());
    } else {
        let (write, outcome) = bind_write(database, request, statement)?;
        let written = database.write(&write, &mut bill).map_err(|error| outcome.error(error))?;
        response.list("Items").extend(outcome.item(&write, written));
    }
    write_capacity(database, request, &bill, Layout::Single, response);
    Ok(())
}

/// A batch member that was refused, or one that reached its table and what came of it there.
type Answer = Result<(Rc<str>, Result<Option<Item>>)>;

/// A statement's own faults are its answer, and the others run all the same.
fn execute_batch(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let mut texts = Statements::default();
    let members: Vec<_> =
        request.get("Statements").elements().map(|member| (member, parse_alone(&mut texts, member))).collect();
    for (_, statement) in &members {
        // JSON of the wrong type is a fault of the whole request.
        statement.as_ref().err().filter(|error| !error.is_validation()).map_or(Ok(()), |error| Err(error.clone()))?;
    }
    let mut bill = Bill::new();
    let statements = members.iter().filter_map(|(_, statement)| statement.as_ref().ok());
    let run = if are_reads(statements, StatementError::MixedBatch)? { batch_reads } else { batch_writes };
    let answers = run(database, members, &mut bill)?;

    let mut responses = response.list("Responses");
    for answer in answers {
        let mut member = responses.object();
        let result = answer.and_then(|(table, result)| {
            member.field("TableName", table);
            result
        });
        match result {
            Ok(item) => _ = member.optional("Item", item),
            Err(error) => error.write_reason(&mut member.object("Error")),
        }
    }
    drop(responses);
    write_capacity(database, request, &bill, Layout::Batch, response);
    Ok(())
}

fn batch_reads(
    database: &mut Database,
    members: Vec<(Json, Result<Statement>)>,
    bill: &mut Bill,
) -> Result<Vec<Answer>> {
    let bind = |(member, statement): (Json, Result<_>)| {
        Ok((bind_get(database, statement?, "BatchExecuteStatement")?, member.get("ConsistentRead").is_true()))
    };
    let gets: Vec<Result<_>> = members.into_iter().map(bind).collect();
    check_distinct(gets.iter().flatten().map(|(((table, key), _), _)| (table, key)), Invalid::BatchRepeatsKey)?;
    let places = gets.iter().flatten().map(|(((table, key), _), is_consistent)| (&**table, key, *is_consistent));
    let mut results = database.get_each(places, usize::MAX, bill)?.into_iter();
    let answers = gets.into_iter().map(|get| {
        let (((table, _), columns), _) = get?;
        let found = results.next().unwrap_or(Ok(None));
        Ok((table, found.map(|item| item.map(|item| columns.apply(item)))))
    });
    Ok(answers.collect())
}

fn batch_writes(
    database: &mut Database,
    members: Vec<(Json, Result<Statement>)>,
    bill: &mut Bill,
) -> Result<Vec<Answer>> {
    let (mut writes, mut outcomes) = (Vec::new(), Vec::new());
    for (member, statement) in members {
        let bound = statement.and_then(|statement| bind_write(database, member, statement));
        outcomes.push(bound.map(|(write, outcome)| {
            writes.push(write);
            (writes.len() - 1, outcome)
        }));
    }
    check_distinct(writes.iter().map(|write| (&write.table, &write.key)), Invalid::BatchRepeatsKey)?;
    let results = database.write_batch(&writes, bill);
    let answers = outcomes.into_iter().map(|bound| {
        let (at, outcome) = bound?;
        let result = results[at].clone().map(|written| outcome.item(&writes[at], written));
        Ok((writes[at].table.clone(), result.map_err(|error| outcome.error(error))))
    });
    Ok(answers.collect())
}

fn execute_transaction(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let members = request.get("TransactStatements");
    let values = members.elements().map(parameters).collect::<Result<Vec<_>>>()?;
    let (mut texts, mut statements) = (Statements::default(), Vec::with_capacity(values.len()));
    for (at, (member, values)) in members.elements().zip(&values).enumerate() {
        let statement = parse(&mut texts, member, values).and_then(check_transactable);
        statements.push(statement.map_err(|error| in_transaction(at, error))?);
    }

    let mut bill = Bill::new();
    if are_reads(statements.iter(), StatementError::MixedTransaction)? {
        let items = transact_reads(database, statements, &mut bill)?;
        let mut responses = response.list("Responses");
        items.into_iter().for_each(|item| _ = responses.object().optional("Item", item));
    } else {
        let text_bytes = members.elements().filter_map(|member| member.get("Statement").str()).map(str::len);
        check_payload(text_bytes.chain(values.iter().flatten().map(|value| value.view().size())).sum())?;
        transact_writes(database, request, statements, &mut bill)?;
        response.list("Responses");
    }
    write_capacity(database, request, &bill, Layout::Transaction, response);
    Ok(())
}

fn check_transactable(statement: Statement) -> Result<Statement> {
    match statement.index {
        Some(_) => Err(StatementError::IndexInTransaction.into()),
        None if statement.has_returning() => Err(StatementError::ReturningInTransaction.into()),
        None => Ok(statement),
    }
}

fn transact_reads(database: &mut Database, statements: Vec<Statement>, bill: &mut Bill) -> Result<Vec<Option<Item>>> {
    let (mut gets, mut columns) = (Vec::new(), Vec::new());
    for (at, statement) in statements.into_iter().enumerate() {
        let (get, chosen) =
            bind_get(database, statement, "ExecuteTransaction").map_err(|error| in_transaction(at, error))?;
        gets.push(Ok(get));
        columns.push(chosen);
    }
    let items = database.transact_get(&gets, bill)?;
    check_payload(items.iter().flatten().map(Item::size).sum())?;
    Ok(items.into_iter().zip(&columns).map(|(item, columns)| item.map(|item| columns.apply(item))).collect())
}

fn transact_writes(database: &mut Database, request: Json, statements: Vec<Statement>, bill: &mut Bill) -> Result<()> {
    let members = request.get("TransactStatements");
    let (mut writes, mut outcomes) = (Vec::new(), Vec::new());
    for (at, (member, statement)) in members.elements().zip(statements).enumerate() {
        let bound = as_reason(bind_write(database, member, statement)).map_err(|error| in_transaction(at, error))?;
        outcomes.push(bound.as_ref().ok().map(|(_, outcome)| *outcome));
        writes.push(bound.map(|(write, _)| write));
    }
    let mut result = database.transact_write(&writes, token(request, members), bill);
    if let Err(error) = &mut result
        && let Some(Error::TransactionCanceled(reasons)) = Rc::get_mut(error)
    {
        for (reason, outcome) in reasons.iter_mut().zip(outcomes) {
            *reason = reason.take().map(|error| outcome.unwrap_or_default().error(error));
        }
    }
    result.map(drop)
}

/// Whether the statements all read. It is an error for some to read and some to write.
fn are_reads<'a>(mut statements: impl Iterator<Item = &'a Statement>, mixed: StatementError) -> Result<bool> {
    let reads = statements.next().is_some_and(Statement::is_select);
    if statements.all(|statement| statement.is_select() == reads) { Ok(reads) } else { Err(mixed.into()) }
}

/// Says which statement a fault of PartiQL's is in.
fn in_transaction(at: usize, error: Rc<Error>) -> Rc<Error> {
    if let Error::Statement(_) = *error { StatementError::InTransaction(at, error).into() } else { error }
}
