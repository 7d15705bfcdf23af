//! TransactWriteItems and TransactGetItems.

use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_64;

use super::Operation;
use super::consumed::{Layout, write_capacity, write_metrics};
use super::item::{Verb, WriteRequest};
use super::members::*;
use super::parameters::{Grammar, check_read_paths, item, projected, table_name};
use super::shape::{Shape, TEXT, list, member_path, optional, required};
use crate::database::{Bill, Database, Edit, Token};
use crate::error::{Error, Invalid, Result, Wording};
use crate::json::{Json, JsonKind, Object};
use crate::value::Item;

pub(super) const ACTIONS_MAX: usize = 100;
const PAYLOAD_BYTES_MAX: usize = 4 * 1024 * 1024;

const WRITE: Shape = Shape::Struct(&[
    optional(
        "ConditionCheck",
        &Shape::Struct(&[KEY, TABLE_NAME, required("ConditionExpression", &TEXT), NAMES, VALUES, RETURN_ON_FAILURE]),
    ),
    optional("Put", &Shape::Struct(&[ITEM, TABLE_NAME, CONDITION, NAMES, VALUES, RETURN_ON_FAILURE])),
    optional("Delete", &Shape::Struct(&[KEY, TABLE_NAME, CONDITION, NAMES, VALUES, RETURN_ON_FAILURE])),
    optional(
        "Update",
        &Shape::Struct(&[
            KEY,
            required("UpdateExpression", &TEXT),
            TABLE_NAME,
            CONDITION,
            NAMES,
            VALUES,
            RETURN_ON_FAILURE,
        ]),
    ),
]);
const GET: Shape = Shape::Struct(&[required("Get", &Shape::Struct(&[KEY, TABLE_NAME, PROJECTION, NAMES]))]);

pub const OPERATIONS: &[Operation] = &[
    Operation {
        name: "TransactWriteItems",
        shape: &Shape::Struct(&[
            CLIENT_TOKEN,
            RETURN_CAPACITY,
            RETURN_METRICS,
            required("TransactItems", &list(&WRITE, 1, ACTIONS_MAX)),
        ]),
        run: transact_write,
    },
    Operation {
        name: "TransactGetItems",
        shape: &Shape::Struct(&[RETURN_CAPACITY, required("TransactItems", &list(&GET, 1, ACTIONS_MAX))]),
        run: transact_get,
    },
];

fn transact_write(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let actions = request.get("TransactItems");
    let parsed = actions.elements().enumerate().map(action).collect::<Result<Vec<_>>>()?;
    check_payload(parsed.iter().map(|action| action.bytes).sum())?;
    let writes = parsed.into_iter().map(|action| as_reason(action.bind(database))).collect::<Result<Vec<_>>>()?;

    let mut bill = Bill::new();
    database.transact_write(&writes, token(request, actions), &mut bill)?;
    write_capacity(database, request, &bill, Layout::Transaction, response);
    let written = writes.iter().flatten().filter(|write| !matches!(write.edit, Edit::Check(_)));
    write_metrics(database, request, written, Layout::Transaction, response);
    Ok(())
}

fn action((at, action): (usize, Json)) -> Result<WriteRequest> {
    let verbs =
        [("ConditionCheck", Verb::Check), ("Put", Verb::Put), ("Delete", Verb::Delete), ("Update", Verb::Update)];
    let mut given = verbs.into_iter().filter_map(|(name, verb)| Some((name, action.get(name).present()?, verb)));
    match (given.next(), given.next()) {
        (Some((name, request, verb)), None) => {
            WriteRequest::parse(request, verb, Wording::Older).map_err(|error| in_action(at, name, error))
        }
        (Some(_), Some(_)) => Err(Invalid::TransactionSeveralActions.into()),
        (None, _) => Err(Invalid::TransactionNoAction.into()),
    }
}

/// Says which action holds a member that breaks a constraint.
fn in_action(at: usize, name: &str, mut error: Rc<Error>) -> Rc<Error> {
    if let Some(Error::Constraints(violations)) = Rc::get_mut(&mut error) {
        let action = format!("transactItems.{}.member.{}.", at + 1, member_path(name));
        violations.iter_mut().for_each(|violation| violation.path.insert_str(0, &action));
    }
    error
}

fn transact_get(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    const GRAMMAR: Grammar = Grammar { expressions: &["ProjectionExpression"], legacy: &[], wording: Wording::Older };
    let parsed = request.get("TransactItems").elements().enumerate().map(|(at, action)| {
        let get = action.get("Get");
        let table = table_name(get).map_err(|error| in_action(at, "Get", error))?;
        Ok((table, GRAMMAR.parse(get)?.projection, item(get.get("Key"), Wording::Older)?))
    });
    let parsed = parsed.collect::<Result<Vec<_>>>()?;
    let gets = parsed.iter().map(|(table, projection, key)| {
        let definition = &database.table(table)?.definition;
        check_read_paths(definition, projection.as_ref(), None)?;
        as_reason(definition.key.key(key).map(|key| (definition.name.clone(), key)).map_err(Rc::from))
    });
    let gets = gets.collect::<Result<Vec<_>>>()?;

    let mut bill = Bill::new();
    let items = database.transact_get(&gets, &mut bill)?;
    check_payload(items.iter().flatten().map(Item::size).sum())?;
    let mut responses = response.list("Responses");
    for (item, (_, projection, _)) in items.iter().zip(&parsed) {
        let item = item.as_ref().map(|item| projected(item, projection.as_ref()));
        responses.object().optional("Item", item.filter(|item| !item.is_empty()));
    }
    drop(responses);
    write_capacity(database, request, &bill, Layout::Transaction, response);
    Ok(())
}

/// A key that is too large or does not fit the schema cancels the transaction as that action's reason. Other faults
/// refuse it outright.
pub(super) fn as_reason<T>(result: Result<T>) -> Result<Result<T>> {
    use Invalid::*;
    match result.as_ref().err().map(|error| &**error) {
        None
        | Some(Error::Invalid(KeyMismatch | KeyMissing(_) | KeyType { .. } | IndexKeyType { .. }))
        | Some(Error::Invalid(PartitionKeyTooLarge | SortKeyTooLarge | IndexKeyTooLarge { .. })) => Ok(result),
        Some(_) => result.map(Ok),
    }
}

pub(super) fn check_payload(bytes: usize) -> Result<(), Invalid> {
    if bytes > PAYLOAD_BYTES_MAX { Err(Invalid::TransactionTooLarge(bytes)) } else { Ok(()) }
}

/// The request's token, tied to its `actions`.
pub(super) fn token(request: Json, actions: Json) -> Option<Token> {
    request
        .get("ClientRequestToken")
        .str()
        .map(|token| Token { token: token.into(), fingerprint: fingerprint(actions) })
}

/// The order of an object's members makes no difference.
pub(super) fn fingerprint(json: Json) -> u64 {
    let mix = |a: u64, b: u64| xxh3_64(&(u128::from(a) << 64 | u128::from(b)).to_le_bytes());
    match json.kind() {
        JsonKind::Object => json
            .members()
            .map(|(name, value)| mix(xxh3_64(name.as_bytes()), fingerprint(value)))
            .fold(0, u64::wrapping_add),
        JsonKind::Array => json.elements().map(fingerprint).fold(1, mix),
        JsonKind::Text => xxh3_64(json.str().unwrap_or_default().as_bytes()),
        _ => json.float().map_or(u64::from(json.is_true()), f64::to_bits),
    }
}
