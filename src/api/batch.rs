//! BatchGetItem and BatchWriteItem. A batch is checked as a whole; then each item is served, or handed back.

use super::Operation;
use super::consumed::{Layout, write_capacity, write_metrics};
use super::item::{GET, check_put_size};
use super::members::*;
use super::parameters::{check_read_paths, item, projected, table_named};
use super::shape::{ECHO_BYTES_MAX, NAME, Shape, TABLE, UNBOUNDED, echo, list, member_path, optional, required};
use crate::database::{Bill, Database, Edit, Write, check_distinct};
use crate::error::{Constraint, Error, Invalid, Result, Violation, Wording};
use crate::expression::Projection;
use crate::json::{Json, Object, ToJson};
use crate::value::{Item, Key};

const GETS_MAX: usize = 100;
const WRITES_MAX: usize = 25;
/// The "16 MB" of a response, as AWS's example has it: 52 items of 300 KB.
const RESPONSE_BYTES_MAX: usize = 16_000_000;

const KEYS_AND_ATTRIBUTES: Shape = Shape::Struct(&[
    required("Keys", &list(&Shape::Attributes, 0, UNBOUNDED)),
    ATTRIBUTES_TO_GET,
    CONSISTENT_READ,
    PROJECTION,
    NAMES,
]);
const WRITE_REQUEST: Shape = Shape::Struct(&[
    optional("PutRequest", &Shape::Struct(&[ITEM])),
    optional("DeleteRequest", &Shape::Struct(&[KEY])),
]);

const fn by_table(of: &'static Shape) -> Shape {
    Shape::Map { key: &TABLE, of, min: 0, max: UNBOUNDED }
}

pub const OPERATIONS: &[Operation] = &[
    Operation {
        name: "BatchGetItem",
        shape: &Shape::Struct(&[optional("RequestItems", &by_table(&KEYS_AND_ATTRIBUTES))]),
        run: batch_get,
    },
    Operation {
        name: "BatchWriteItem",
        shape: &Shape::Struct(&[
            RETURN_CAPACITY,
            RETURN_METRICS,
            optional("RequestItems", &by_table(&list(&WRITE_REQUEST, 1, WRITES_MAX))),
        ]),
        run: batch_write,
    },
];

/// One table's share of a BatchGetItem.
struct Gets<'a> {
    /// The name or ARN, as it was sent.
    label: &'a str,
    request: Json<'a>,
    table: &'a str,
    projection: Option<Projection>,
    keys: Vec<Item>,
}

fn batch_get(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let tables = request.get("RequestItems");
    check_get_members(request)?;
    check_gets(tables)?;
    let shares = tables.members().map(|(label, request)| Gets::parse(label, request)).collect::<Result<Vec<_>>>()?;
    // Equal keys are equal bytes, so repeats are found before any table is looked for, as on AWS.
    let sent = shares.iter().flat_map(|gets| gets.keys.iter().map(|key| (gets.table, key.bytes())));
    check_distinct(sent, Invalid::BatchRepeatsKey)?;
    let keys = shares.iter().map(|gets| gets.bind(database)).collect::<Result<Vec<_>>>()?;

    let mut bill = Bill::new();
    let places = shares.iter().zip(&keys).flat_map(|(gets, keys)| {
        let is_consistent = gets.request.get("ConsistentRead").is_true();
        keys.iter().map(move |key| (gets.table, key, is_consistent))
    });
    let mut results = any_served(database.get_each(places, RESPONSE_BYTES_MAX, &mut bill)?)?.into_iter();

    let mut unprocessed = Vec::new();
    let mut found = response.object("Responses");
    for gets in &shares {
        let (mut items, mut left) = (found.list(gets.label), Vec::new());
        for (key, result) in gets.request.get("Keys").elements().zip(&mut results) {
            match result {
                Ok(item) => items.extend(item.map(|item| projected(&item, gets.projection.as_ref()))),
                Err(_) => left.push(key),
            }
        }
        unprocessed.extend((!left.is_empty()).then_some((gets, left)));
    }
    drop(found);
    write_unprocessed_keys(&unprocessed, &mut response.object("UnprocessedKeys"));
    write_capacity(database, request, &bill, Layout::Batch, response);
    Ok(())
}

/// A bad table name is reported together with a bad enum.
fn check_get_members(request: Json) -> Result<()> {
    let names =
        check_table_names(request.get("RequestItems"), |tables| String::from_utf8_lossy(&tables.to_json()).into());
    match (names, Shape::Struct(&[RETURN_CAPACITY]).check(request)) {
        (Err(names), Err(others)) => Err(match (&*names, &*others) {
            (Error::Constraints(names), Error::Constraints(more)) => {
                Error::Constraints([&names[..], more].concat()).into()
            }
            _ => others,
        }),
        (names, others) => others.and(names),
    }
}

/// The checks that span tables, and the lengths, which BatchGetItem words as the newer validation layer does.
fn check_gets(tables: Json) -> Result<()> {
    if tables.count() == 0 {
        return Err(Constraint::MinLength(1).at("RequestItems").into());
    }
    let mut count = 0;
    for (label, gets) in tables.members() {
        let broken = match gets.get("Keys").count() {
            0 => Constraint::MinLength(1),
            keys @ ..=GETS_MAX => {
                count += keys;
                continue;
            }
            _ => Constraint::MaxLength(GETS_MAX),
        };
        return Err(broken.at(format!("RequestItems.{label}.member.Keys")).into());
    }
    let [legacy, expressions] = ["AttributesToGet", "ProjectionExpression"];
    if [legacy, expressions].iter().all(|name| tables.members().any(|(_, gets)| gets.get(name).is_present())) {
        return Err(Invalid::MixedStyles { legacy: legacy.into(), expressions: expressions.into() }.into());
    }
    if count > GETS_MAX { Err(Invalid::BatchTooLarge("BatchGetItem").into()) } else { Ok(()) }
}

/// A bad ARN has an error of its own.
fn check_table_names(tables: Json, spell: fn(Json) -> String) -> Result<()> {
    if tables.members().all(|(label, _)| !matches!(table_named(label).err().as_deref(), Some(Error::Constraints(_)))) {
        return Ok(());
    }
    let value = Some(spell(tables).chars().take(ECHO_BYTES_MAX).collect());
    let constraint = Constraint::MapKeys(NAME.constraints());
    Err(Error::Constraints(vec![Violation { value, path: "requestItems".into(), constraint }]).into())
}

impl<'a> Gets<'a> {
    fn parse(label: &'a str, request: Json<'a>) -> Result<Self> {
        let table = table_named(label)?;
        let keys =
            request.get("Keys").elements().map(|key| item(key, Wording::Current)).collect::<Result<Vec<Item>>>()?;
        Ok(Self { label, request, table, projection: GET.parse(request)?.projection, keys })
    }

    fn bind(&self, database: &Database) -> Result<Vec<Key>> {
        let definition = &database.table(self.table)?.definition;
        let keys = self.keys.iter().map(|key| definition.key.key(key)).collect::<Result<_, _>>()?;
        check_read_paths(definition, self.projection.as_ref(), None)?;
        Ok(keys)
    }
}

/// What is handed back can be sent again as it is.
fn write_unprocessed_keys(unprocessed: &[(&Gets, Vec<Json>)], out: &mut Object) {
    for (gets, keys) in unprocessed {
        let mut share = out.object(gets.label);
        for (name, value) in gets.request.members().filter(|(name, _)| *name != "Keys") {
            share.field(name, value);
        }
        share.field("Keys", keys);
    }
}

fn batch_write(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let tables = request.get("RequestItems");
    match tables.members().map(|(_, writes)| writes.count()).sum() {
        0 => return Err(Invalid::BatchEmpty.into()),
        1..=WRITES_MAX => {}
        _ => return Err(Invalid::BatchTooLarge("BatchWriteItem").into()),
    }
    check_table_names(tables, spell_writes)?;
    let shares = tables
        .members()
        .map(|(label, requests)| Ok((table_named(label)?, requests.elements().map(edit).collect::<Result<Vec<_>>>()?)));
    let mut writes = Vec::with_capacity(WRITES_MAX);
    for (name, edits) in shares.collect::<Result<Vec<_>>>()? {
        let table = database.table(name)?;
        for edit in edits {
            writes.push(Write::new(table, edit).map_err(Invalid::as_key_mismatch)?);
        }
    }
    check_distinct(writes.iter().map(|write| (&write.table, &write.key)), Invalid::BatchRepeatsKey)?;

    let mut bill = Bill::new();
    let results = any_served(database.write_batch(&writes, &mut bill))?;

    let (mut unprocessed, mut outcomes) = (response.object("UnprocessedItems"), results.iter());
    for (label, requests) in tables.members() {
        let left: Vec<_> = requests
            .elements()
            .zip(&mut outcomes)
            .filter(|(_, result)| result.is_err())
            .map(|(request, _)| request)
            .collect();
        unprocessed.optional(label, (!left.is_empty()).then_some(left));
    }
    drop(unprocessed);
    write_capacity(database, request, &bill, Layout::Batch, response);
    let written = writes.iter().zip(&results).filter(|(_, result)| result.is_ok()).map(|(write, _)| write);
    write_metrics(database, request, written, Layout::Batch, response);
    Ok(())
}

/// BatchWriteItem echoes its requests as Java prints them.
fn spell_writes(tables: Json) -> String {
    let part = |request: Json, class: &str, member: &str| {
        let Some(action) = request.get(class).present() else { return "null".into() };
        let mut text = format!("{class}({}=", member_path(member));
        echo(action.get(member), &mut text);
        text + ")"
    };
    let write = |request: Json| {
        let (put, delete) = (part(request, "PutRequest", "Item"), part(request, "DeleteRequest", "Key"));
        format!("WriteRequest(putRequest={put}, deleteRequest={delete})")
    };
    let share = |(label, requests): (&str, Json)| {
        format!("{label}=[{}]", Vec::from_iter(requests.elements().map(write)).join(", "))
    };
    format!("{{{}}}", Vec::from_iter(tables.members().map(share)).join(", "))
}

fn edit(request: Json) -> Result<Edit> {
    match (request.get("PutRequest").present(), request.get("DeleteRequest").present()) {
        (Some(put), None) => {
            let item = item(put.get("Item"), Wording::Older)?;
            check_put_size(&item)?;
            Ok(Edit::Put(item))
        }
        (None, Some(delete)) => item(delete.get("Key"), Wording::Older).map(Edit::Delete),
        (Some(_), Some(_)) => Err(Invalid::BatchSeveralActions.into()),
        (None, None) => Err(Invalid::BatchNoAction.into()),
    }
}

/// A batch fails only if none of its items was served.
fn any_served<T>(results: Vec<Result<T>>) -> Result<Vec<Result<T>>> {
    match results.first() {
        Some(Err(error)) if results.iter().all(Result::is_err) => Err(error.clone()),
        _ => Ok(results),
    }
}
