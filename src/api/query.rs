//! Query and Scan, which differ only in how they choose a range.

use super::Operation;
use super::consumed::{Layout, write_capacity};
use super::members::*;
use super::parameters::{Expressions, Grammar, check_read_paths, item, table_name};
use super::shape::{Member, NAME, Shape, TEXT, integer, optional};
use crate::database::{Bill, Database, Read};
use crate::error::{Constraint, Invalid, Result, Wording};
use crate::expression::{Condition, Projection};
use crate::json::{Json, Object};
use crate::table::{KeyRange, Projected, Scope, Table};
use crate::value::Item;

const INT_MAX: i64 = i32::MAX as i64;
const INDEX_NAME: Member = optional("IndexName", &NAME);
const START_KEY: Member = optional("ExclusiveStartKey", &Shape::Attributes);
const FILTER: Member = optional("FilterExpression", &TEXT);
const SELECT: Member =
    optional("Select", &Shape::Enum(&["SPECIFIC_ATTRIBUTES", "COUNT", "ALL_ATTRIBUTES", "ALL_PROJECTED_ATTRIBUTES"]));

pub const OPERATIONS: &[Operation] = &[
    Operation {
        name: "Query",
        shape: &Shape::Struct(&[
            CONDITIONAL_OPERATOR,
            RETURN_CAPACITY,
            INDEX_NAME,
            ATTRIBUTES_TO_GET,
            TABLE_NAME,
            SELECT,
            CONSISTENT_READ,
            START_KEY,
            optional("Limit", &integer(-INT_MAX, INT_MAX)),
            optional("ScanIndexForward", &Shape::Bool),
            optional("KeyConditions", &CONDITIONS),
            optional("QueryFilter", &CONDITIONS),
            optional("KeyConditionExpression", &TEXT),
            FILTER,
            PROJECTION,
            NAMES,
            VALUES,
        ]),
        run: query,
    },
    Operation {
        name: "Scan",
        shape: &Shape::Struct(&[
            CONDITIONAL_OPERATOR,
            RETURN_CAPACITY,
            INDEX_NAME,
            ATTRIBUTES_TO_GET,
            TABLE_NAME,
            SELECT,
            CONSISTENT_READ,
            START_KEY,
            optional("TotalSegments", &integer(1, 1_000_000)),
            optional("Segment", &integer(0, 999_999)),
            optional("Limit", &integer(1, INT_MAX)),
            optional("ScanFilter", &CONDITIONS),
            FILTER,
            PROJECTION,
            NAMES,
            VALUES,
        ]),
        run: scan,
    },
];

const QUERY: Grammar = Grammar {
    expressions: &["KeyConditionExpression", "FilterExpression", "ProjectionExpression"],
    legacy: &["AttributesToGet", "QueryFilter", "ConditionalOperator", "KeyConditions"],
    wording: Wording::Current,
};
const SCAN: Grammar = Grammar {
    expressions: &["ProjectionExpression", "FilterExpression"],
    legacy: &["AttributesToGet", "ScanFilter", "ConditionalOperator"],
    wording: Wording::Older,
};

fn query(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    // Query alone words this as the newer validation layer does.
    if request.get("Limit").int().is_some_and(|limit| limit < 1) {
        return Err(Constraint::MinValue(1).at("Limit").into());
    }
    let paged = Paged::parse(request, &QUERY)?;
    let key_condition = paged.parsed.key_condition.as_ref().ok_or(Invalid::NoKeyCondition)?;
    let table = database.table(paged.table)?;
    let mut read = paged.plan(table)?;

    let schema = table.schema(read.index);
    let start = paged.cursor.as_ref().map(|cursor| table.resume(read.index, cursor)).transpose()?;
    (read.range, read.is_scan) = (schema.range(key_condition)?, false);
    read.is_forward = request.get("ScanIndexForward").bool().unwrap_or(true);
    if let Some(start) = start {
        if schema.partition_key(&start) != schema.partition_key(&read.range.start) {
            return Err(Invalid::StartKeyElsewhere.into());
        }
        if !read.range.contains(&start) {
            return Err(Invalid::StartKeyOutOfRange.into());
        }
        read.range = read.range.after(start, read.is_forward);
    }

    let filtered = read.filter.map(Condition::paths).unwrap_or_default();
    if let Some(path) = filtered.iter().find(|path| schema.has(path.root().as_bytes())) {
        let parameter = if request.get("QueryFilter").is_present() { "QueryFilter" } else { "Filter Expression" };
        return Err(Invalid::FilterOnKey(parameter, path.root().into()).into());
    }
    if let Some(index) = read.index.map(|at| &table.definition.indexes[at]).filter(|index| index.scope == Scope::Global)
        && let Some(missing) = index.unprojected(&table.definition.key, filtered)
    {
        return Err(Invalid::FilterNotProjected(index.name.clone(), missing).into());
    }
    paged.respond(database, &read, response)
}

fn scan(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let (segment, total) =
        match ["Segment", "TotalSegments"].map(|name| request.get(name).int().map(|number| number as u32)) {
            [None, None] => (0, 1),
            [Some(_), None] => return Err(Invalid::NoTotalSegments.into()),
            [None, Some(_)] => return Err(Invalid::NoSegment.into()),
            [Some(segment), Some(total)] if segment >= total => {
                return Err(Invalid::SegmentTooLarge { segment, total }.into());
            }
            [Some(segment), Some(total)] => (segment, total),
        };
    let paged = Paged::parse(request, &SCAN)?;
    let table = database.table(paged.table)?;
    let mut read = paged.plan(table)?;

    read.range = KeyRange::segment(segment, total);
    if let Some(cursor) = &paged.cursor {
        let start = table.resume(read.index, cursor)?;
        if !read.range.contains(&start) {
            return Err(Invalid::StartKey(Box::new(Invalid::WrongSegment { segment, total })).into());
        }
        read.range = read.range.after(start, true);
    }
    paged.respond(database, &read, response)
}

/// What Query and Scan share.
struct Paged<'a> {
    request: Json<'a>,
    table: &'a str,
    select: Option<&'a str>,
    cursor: Option<Item>,
    parsed: Expressions,
}

impl<'a> Paged<'a> {
    fn parse(request: Json<'a>, grammar: &Grammar) -> Result<Self> {
        let (table, select) = (table_name(request)?, request.get("Select").str());
        let cursor =
            request.get("ExclusiveStartKey").present().map(|cursor| item(cursor, grammar.wording)).transpose()?;
        let parsed = grammar.parse(request)?;
        let parameter =
            if request.get("AttributesToGet").is_present() { "AttributesToGet" } else { "ProjectionExpression" };
        match (select, parsed.projection.is_some()) {
            (Some("SPECIFIC_ATTRIBUTES"), false) => Err(Invalid::SelectWithoutProjection),
            (Some("SPECIFIC_ATTRIBUTES"), true) => Ok(()),
            (Some("COUNT"), true) => Err(Invalid::SelectWithProjection(parameter, "only the Count".into())),
            (Some(other), true) => Err(Invalid::SelectWithProjection(parameter, other.into())),
            (Some("ALL_PROJECTED_ATTRIBUTES"), _) if !request.get("IndexName").is_present() => {
                Err(Invalid::ProjectedWithoutIndex)
            }
            _ => Ok(()),
        }?;
        Ok(Self { request, table, select, cursor, parsed })
    }

    /// A scan of everything, on the table or the index that the request names.
    fn plan(&self, table: &Table) -> Result<Read<'_>, Invalid> {
        let index = match self.request.get("IndexName").str().map(|name| table.index(name)).transpose() {
            Err(Invalid::IndexType(_)) if self.parsed.key_condition.is_some() => Err(Invalid::IndexType("Query")),
            found => found,
        }?;
        check_read_paths(&table.definition, self.parsed.projection.as_ref(), self.parsed.condition.as_ref())?;
        let mut read = Read {
            table: self.table,
            index,
            range: KeyRange::default(),
            is_scan: true,
            is_forward: true,
            is_consistent: self.request.get("ConsistentRead").is_true(),
            limit: self.request.get("Limit").int().map_or(usize::MAX, |limit| limit as usize),
            filter: self.parsed.condition.as_ref(),
            fetches: false,
        };
        let Some(index) = read.index.map(|at| &table.definition.indexes[at]) else { return Ok(read) };
        let lacks_all = self.select == Some("ALL_ATTRIBUTES") && index.projected != Projected::All;
        let lacking = index
            .unprojected(&table.definition.key, self.parsed.projection.iter().flat_map(Projection::paths).collect());
        match (index.scope, lacking) {
            (Scope::Global, _) if read.is_consistent => return Err(Invalid::ConsistentGlobalRead),
            (Scope::Global, _) if lacks_all => return Err(Invalid::NotAllProjected(index.name.clone())),
            (Scope::Global, Some(names)) => return Err(Invalid::NotProjected(index.name.clone(), names)),
            (Scope::Global, None) => {}
            (Scope::Local, lacking) => {
                let filtered = read.filter.map(Condition::paths).unwrap_or_default();
                read.fetches =
                    lacks_all || lacking.is_some() || index.unprojected(&table.definition.key, filtered).is_some();
            }
        }
        Ok(read)
    }

    fn respond(&self, database: &mut Database, read: &Read, response: &mut Object) -> Result<()> {
        let mut bill = Bill::new();
        let page = database.read(read, &mut bill)?;
        let definition = &database.table(self.table)?.definition;
        // Items fetched only for the filter's sake are answered as the index holds them.
        let narrowed = read.index.filter(|_| read.fetches && self.select != Some("ALL_ATTRIBUTES"));
        response.field("Count", page.items.len());
        if self.select != Some("COUNT") {
            let mut items = response.list("Items");
            for item in &page.items {
                match (&self.parsed.projection, narrowed) {
                    (Some(projection), _) => items.push(projection.apply(item)),
                    (None, Some(at)) => {
                        items.push(item.retain(|name| definition.indexes[at].projects(name, &definition.key)))
                    }
                    (None, None) => items.push(item),
                };
            }
        }
        // A limit leaves a cursor even on the last item, unless the key condition names that one item.
        let is_final = |cursor: &Item| {
            read.index.is_none() && definition.key.key(cursor).is_ok_and(|key| read.range.is_only(&key))
        };
        response
            .optional("LastEvaluatedKey", page.cursor.filter(|cursor| !is_final(cursor)))
            .field("ScannedCount", page.scanned);
        write_capacity(database, self.request, &bill, Layout::Single, response);
        Ok(())
    }
}
