//! GetItem, PutItem, UpdateItem and DeleteItem.

use super::Operation;
use super::consumed::{Layout, write_capacity, write_metrics};
use super::layers::is_too_deep_for_newer;
use super::members::*;
use super::parameters::{Grammar, check_read_paths, every_name_fault, item, path_into_key, projected, table_name};
use super::shape::{Member, Shape, TEXT, map, optional};
use crate::database::{Bill, Database, Edit, Write, Written};
use crate::error::{Error, Invalid, Result, Wording};
use crate::expression::Condition;
use crate::json::{Json, Object};
use crate::value::{ITEM_SIZE_BYTES_MAX, Item};

const RETURN_VALUES: Member =
    optional("ReturnValues", &Shape::Enum(&["ALL_NEW", "UPDATED_OLD", "ALL_OLD", "NONE", "UPDATED_NEW"]));
const ATTRIBUTE_UPDATE: Shape = Shape::Struct(&[
    optional("Value", &Shape::Attributes),
    optional("Action", &Shape::Enum(&["ADD", "DELETE", "PUT"])),
]);

pub const OPERATIONS: &[Operation] = &[
    Operation {
        name: "GetItem",
        shape: &Shape::Struct(&[
            RETURN_CAPACITY,
            ATTRIBUTES_TO_GET,
            TABLE_NAME,
            KEY,
            CONSISTENT_READ,
            PROJECTION,
            NAMES,
        ]),
        run: get_item,
    },
    Operation {
        name: "PutItem",
        shape: &Shape::Struct(&[
            TABLE_NAME,
            RETURN_VALUES,
            CONDITIONAL_OPERATOR,
            ITEM,
            RETURN_ON_FAILURE,
            RETURN_CAPACITY,
            RETURN_METRICS,
            EXPECTED,
            CONDITION,
            NAMES,
            VALUES,
        ]),
        run: |database, request, response| write_item(database, request, Verb::Put, response),
    },
    Operation {
        name: "UpdateItem",
        shape: &Shape::Struct(&[
            RETURN_CAPACITY,
            TABLE_NAME,
            RETURN_VALUES,
            CONDITIONAL_OPERATOR,
            RETURN_ON_FAILURE,
            RETURN_METRICS,
            KEY,
            EXPECTED,
            optional("AttributeUpdates", &map(&ATTRIBUTE_UPDATE)),
            optional("UpdateExpression", &TEXT),
            CONDITION,
            NAMES,
            VALUES,
        ]),
        run: |database, request, response| write_item(database, request, Verb::Update, response),
    },
    Operation {
        name: "DeleteItem",
        shape: &Shape::Struct(&[
            TABLE_NAME,
            RETURN_VALUES,
            CONDITIONAL_OPERATOR,
            RETURN_ON_FAILURE,
            RETURN_CAPACITY,
            RETURN_METRICS,
            KEY,
            EXPECTED,
            CONDITION,
            NAMES,
            VALUES,
        ]),
        run: |database, request, response| write_item(database, request, Verb::Delete, response),
    },
];

pub(super) const GET: Grammar =
    Grammar { expressions: &["ProjectionExpression"], legacy: &["AttributesToGet"], wording: Wording::Current };

fn get_item(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let table = table_name(request)?;
    let key = item(request.get("Key"), Wording::Current)?;
    let projection = GET.parse(request)?.projection;
    let definition = &database.table(table)?.definition;
    let key = definition.key.key(&key)?;
    check_read_paths(definition, projection.as_ref(), None)?;

    let mut bill = Bill::new();
    let found = database.get(table, &key, request.get("ConsistentRead").is_true(), &mut bill)?;
    response.optional("Item", found.map(|item| projected(&item, projection.as_ref())));
    write_capacity(database, request, &bill, Layout::Single, response);
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    Put,
    Update,
    Delete,
    Check,
}

/// A write as far as it can be checked without its table.
pub(super) struct WriteRequest<'a> {
    pub table: &'a str,
    edit: Edit,
    condition: Option<Condition>,
    returns_on_failure: bool,
    /// The size of its item or key, and of its values.
    pub bytes: usize,
}

impl<'a> WriteRequest<'a> {
    /// A transaction's actions have the older wording, and no legacy parameters.
    pub fn parse(request: Json<'a>, verb: Verb, wording: Wording) -> Result<Self> {
        let table = table_name(request)?;
        let (expressions, legacy): (&[_], &[_]) = match verb {
            Verb::Update => {
                (&["UpdateExpression", "ConditionExpression"], &["AttributeUpdates", "Expected", "ConditionalOperator"])
            }
            _ => (&["ConditionExpression"], &["Expected", "ConditionalOperator"]),
        };
        let parsed = Grammar { expressions, legacy: if wording == Wording::Current { legacy } else { &[] }, wording }
            .parse(request)?;
        let item = item(request.get(if verb == Verb::Put { "Item" } else { "Key" }), wording)?;
        Ok(Self {
            table,
            bytes: item.size() + parsed.value_bytes,
            edit: match verb {
                Verb::Put => Edit::Put(item),
                Verb::Update => Edit::Update(item, parsed.update.unwrap_or_default()),
                Verb::Delete => Edit::Delete(item),
                Verb::Check => Edit::Check(item),
            },
            condition: parsed.condition,
            returns_on_failure: request.get("ReturnValuesOnConditionCheckFailure").str() == Some("ALL_OLD"),
        })
    }

    pub fn bind(self, database: &Database) -> Result<Write> {
        if let Edit::Put(item) = &self.edit {
            check_put_size(item)?;
        }
        let table = database.table(self.table)?;
        let write = Write::new(table, self.edit)?;
        if let Edit::Update(_, update) = &write.edit
            && let Some(fault) = update.find_path(&|path| path_into_key(&table.definition, path))
        {
            return Err(fault.into());
        }
        Ok(Write { condition: self.condition, returns_on_failure: self.returns_on_failure, ..write })
    }
}

/// DynamoDB checks this before it looks for the table.
pub(super) fn check_put_size(item: &Item) -> Result<(), Invalid> {
    if item.size() > ITEM_SIZE_BYTES_MAX { Err(Invalid::ItemTooLarge) } else { Ok(()) }
}

fn write_item(database: &mut Database, request: Json, verb: Verb, response: &mut Object) -> Result<()> {
    let returns = request.get("ReturnValues").str().unwrap_or("NONE");
    let parse = |wording| {
        if verb != Verb::Update && !matches!(returns, "NONE" | "ALL_OLD") {
            return Err(Invalid::ReturnValues.into());
        }
        WriteRequest::parse(request, verb, wording)
    };
    let parsed = parse(Wording::Current).map_err(|error| match *error {
        _ if is_too_deep_for_newer(request) => parse(Wording::Older).err().unwrap_or(error),
        Error::Constraints(_) if verb == Verb::Update => every_name_fault(request),
        _ => error.enveloped(),
    })?;
    if matches!(&parsed.edit, Edit::Update(_, update) if update.statement_bytes() > ITEM_SIZE_BYTES_MAX) {
        return Err(Invalid::UpdatedItemTooLarge.into());
    }
    let write = parsed.bind(database)?;

    let mut bill = Bill::new();
    let Written { old, new } = database.write(&write, &mut bill)?;
    let attributes = match (returns, &write.edit) {
        ("ALL_OLD", _) => old,
        ("ALL_NEW", _) => new,
        ("UPDATED_OLD", Edit::Update(_, update)) => old.map(|old| update.touched().apply(&old)),
        ("UPDATED_NEW", Edit::Update(_, update)) => new.map(|new| update.touched().apply(&new)),
        _ => None,
    };
    response.optional("Attributes", attributes.filter(|attributes| !attributes.is_empty()));
    write_capacity(database, request, &bill, Layout::Single, response);
    write_metrics(database, request, [&write].into_iter(), Layout::Single, response);
    Ok(())
}
