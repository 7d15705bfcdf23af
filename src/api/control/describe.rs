//! Descriptions of tables and indexes, with the members that AWS gives and without those it leaves out.

use std::rc::Rc;

use super::Timestamp;
use super::throughput::{MAXIMUM, PROVISIONED, WARM, pair};
use crate::api::arn;
use crate::change::Time;
use crate::json::{Json, Object};
use crate::table::settings::{CapacitySettings, Status};
use crate::table::vector::VectorDefinition;
use crate::table::{Definition, IndexDefinition, KeySchema, Projected, Scope, Settings, Store, Table, Throughput};

pub fn table(table: &Table, now: Time, out: &mut Object) {
    updated_table(table, None, Json::default(), now, out);
}

/// As UpdateTable answers: an index that `before` had is still there, being deleted, and a maximum of -1 is echoed.
pub fn updated_table(table: &Table, before: Option<&Table>, maximum: Json, now: Time, out: &mut Object) {
    let (definition, settings) = (&table.definition, &table.definition.settings);
    summary(table, status_name(settings.phase.status), now, out);
    out.field("CreationDateTime", Timestamp(settings.created));
    key_schema(&definition.key, out);
    {
        let mut list = out.list("AttributeDefinitions");
        for attribute in definition.attributes() {
            list.object().field("AttributeName", &attribute.name).field("AttributeType", attribute.kind.name());
        }
    }
    on_demand(&settings.capacity, maximum, out);
    warm(&settings.capacity, settings.phase.status, out);
    if let Some(origin) = &settings.origin {
        out.object("RestoreSummary")
            .optional("SourceBackupArn", origin.backup.as_ref())
            .field("SourceTableArn", arn::table(&origin.table))
            .field("RestoreDateTime", Timestamp(origin.time))
            .field("RestoreInProgress", settings.phase.status == Status::Creating);
    }

    let mut shown = indexes_of(table, false);
    let is_gone = |old: &Shown| definition.every_index().all(|index| index.name != old.index.name);
    shown.extend(before.into_iter().flat_map(|before| indexes_of(before, true)).filter(is_gone));
    index_lists(&shown, out, &|shown, out| index_state(&definition.name, shown, now, out));
}

/// DeleteTable's answer has no keys, indexes or creation time.
pub fn deleted_table(table: &Table, now: Time, out: &mut Object) {
    summary(table, "DELETING", now, out);
    on_demand(&table.definition.settings.capacity, Json::default(), out);
}

/// The indexes as a backup's description has them: what they are, without their state.
pub fn backed_up_indexes(definition: &Definition, out: &mut Object) {
    let secondary = definition.indexes.iter().map(|index| (&**index, None));
    let all = secondary.chain(definition.settings.vectors.iter().map(|vector| (&vector.index, Some(&**vector))));
    let shown: Vec<_> = all.map(|(index, vector)| Shown { index, vector, store: None, is_deleted: false }).collect();
    index_lists(&shown, out, &|shown, out| {
        if shown.member() == GLOBALS {
            units(shown.index.throughput, &mut out.object("ProvisionedThroughput"));
            on_demand(&shown.index.settings.capacity, Json::default(), out);
        }
    });
}

fn summary(table: &Table, status: &str, now: Time, out: &mut Object) {
    let Definition { name, throughput, settings, .. } = &*table.definition;
    out.field("TableName", name)
        .field("TableStatus", status)
        .field("TableArn", arn::table(name))
        .field("TableId", &settings.id)
        .field("TableSizeBytes", table.store.bytes())
        .field("ItemCount", table.store.count())
        .field("DeletionProtectionEnabled", settings.is_protected);
    provisioned(*throughput, &settings.capacity, now, out);
    // A table that has always been provisioned has no summary.
    if let Some(&since) = settings.became_on_demand.last() {
        out.object("BillingModeSummary")
            .field("BillingMode", billing_mode(*throughput))
            .field("LastUpdateToPayPerRequestDateTime", Timestamp(since));
    }
    if let Some(class) = &settings.class {
        let changed = settings.class_changed.last().copied().map(Timestamp);
        out.object("TableClassSummary").field("TableClass", class).optional("LastUpdateDateTime", changed);
    }
    stream("StreamSpecification", settings, out);
    if let Some(stream) = &settings.stream {
        out.field("LatestStreamLabel", arn::label(&stream.arn)).field("LatestStreamArn", &stream.arn);
    }
    encryption(settings, out);
}

const LOCALS: &str = "LocalSecondaryIndexes";
const GLOBALS: &str = "GlobalSecondaryIndexes";
const VECTORS: &str = "VectorIndexes";

/// An index of any kind.
struct Shown<'a> {
    index: &'a IndexDefinition,
    vector: Option<&'a VectorDefinition>,
    store: Option<&'a Store>,
    is_deleted: bool,
}

impl Shown<'_> {
    fn member(&self) -> &'static str {
        match (self.vector, self.index.scope) {
            (Some(_), _) => VECTORS,
            (None, Scope::Local) => LOCALS,
            (None, Scope::Global) => GLOBALS,
        }
    }
}

fn indexes_of(table: &Table, is_deleted: bool) -> Vec<Shown<'_>> {
    let secondary = table.indexes.iter().map(|index| (&*index.definition, None, &index.store));
    let vectors = table.features.vectors.iter().map(|it| (&it.definition.index, Some(&*it.definition), &it.store));
    secondary
        .chain(vectors)
        .map(|(index, vector, store)| Shown { index, vector, store: Some(store), is_deleted })
        .collect()
}

/// A list for each kind of index that there is. `finish` adds to each entry.
fn index_lists(all: &[Shown], out: &mut Object, finish: &dyn Fn(&Shown, &mut Object)) {
    for member in [LOCALS, GLOBALS, VECTORS].into_iter().filter(|member| all.iter().any(|it| it.member() == *member)) {
        let mut list = out.list(member);
        for shown in all.iter().filter(|shown| shown.member() == member) {
            let out = &mut list.object();
            out.field("IndexName", &shown.index.name);
            projection(&shown.index.projected, out);
            match shown.vector {
                Some(vector) => vector_schema(vector, out),
                None => key_schema(&shown.index.key, out),
            }
            finish(shown, out);
        }
    }
}

fn index_state(table: &str, shown: &Shown, now: Time, out: &mut Object) {
    let IndexDefinition { name, throughput, settings, .. } = shown.index;
    let store = shown.store.filter(|_| !settings.phase.is_building());
    out.field("IndexArn", arn::index(table, name))
        .field("IndexSizeBytes", store.map_or(0, Store::bytes))
        .field("ItemCount", store.map_or(0, Store::count));
    let status = settings.phase.status;
    if shown.member() != LOCALS {
        out.field("IndexStatus", if shown.is_deleted { "DELETING" } else { status_name(status) })
            .optional("Backfilling", settings.phase.is_building().then_some(status == Status::Backfilling));
    }
    if shown.member() == GLOBALS {
        provisioned(*throughput, &settings.capacity, now, out);
        on_demand(&settings.capacity, Json::default(), out);
        warm(&settings.capacity, status, out);
    }
}

fn status_name(status: Status) -> &'static str {
    match status {
        Status::Creating | Status::Allocating | Status::Backfilling => "CREATING",
        Status::Updating => "UPDATING",
        Status::Active => "ACTIVE",
    }
}

pub fn billing_mode(throughput: Option<Throughput>) -> &'static str {
    if throughput.is_some() { "PROVISIONED" } else { "PAY_PER_REQUEST" }
}

pub fn key_schema(key: &KeySchema, out: &mut Object) {
    elements(key, ["KeySchema", "KeyType", "RANGE"], out);
}

fn vector_schema(vector: &VectorDefinition, out: &mut Object) {
    out.field("Dimensions", vector.dimensions).field("DistanceFunction", vector.distance.name());
    out.object("VectorAttribute").field("AttributeName", &vector.attribute);
    if vector.index.key.attributes().next().is_some() {
        elements(&vector.index.key, ["SearchSchema", "SearchSchemaElementType", "INLINE_FILTER"], out);
    }
}

fn elements(key: &KeySchema, [member, role_member, second_role]: [&str; 3], out: &mut Object) {
    let mut list = out.list(member);
    for (at, attribute) in key.attributes().enumerate() {
        let role = if at < key.partition.len() { "HASH" } else { second_role };
        list.object().field("AttributeName", &attribute.name).field(role_member, role);
    }
}

fn projection(projected: &Projected, out: &mut Object) {
    let (kind, included): (_, Option<&Vec<Rc<str>>>) = match projected {
        Projected::All => ("ALL", None),
        Projected::KeysOnly => ("KEYS_ONLY", None),
        Projected::Include(names) => ("INCLUDE", Some(names)),
    };
    out.object("Projection").field("ProjectionType", kind).optional("NonKeyAttributes", included);
}

/// Zeros for on-demand.
pub fn units(throughput: Option<Throughput>, out: &mut Object) {
    let [read, write] = pair(throughput.unwrap_or_default());
    out.field(PROVISIONED[0], read).field(PROVISIONED[1], write);
}

fn provisioned(throughput: Option<Throughput>, capacity: &CapacitySettings, now: Time, out: &mut Object) {
    let out = &mut out.object("ProvisionedThroughput");
    out.optional("LastIncreaseDateTime", capacity.increased.map(Timestamp))
        .optional("LastDecreaseDateTime", capacity.decreased.map(Timestamp))
        .field("NumberOfDecreasesToday", capacity.decreases_on_day_of(now.wall));
    units(throughput, out);
}

pub fn on_demand(capacity: &CapacitySettings, echoed: Json, out: &mut Object) {
    let [read, write] =
        [0, 1].map(|at| capacity.maximum[at].map(|units| units as i64).or(echoed.get(MAXIMUM[at]).int()));
    if read.or(write).is_some() {
        out.object("OnDemandThroughput").optional(MAXIMUM[0], read).optional(MAXIMUM[1], write);
    }
}

fn warm(capacity: &CapacitySettings, status: Status, out: &mut Object) {
    out.object("WarmThroughput")
        .field(WARM[0], capacity.warm.read)
        .field(WARM[1], capacity.warm.write)
        .field("Status", status_name(status));
}

pub fn stream(member: &str, settings: &Settings, out: &mut Object) {
    if let Some(stream) = settings.enabled_stream() {
        out.object(member).field("StreamEnabled", true).field("StreamViewType", stream.view.name());
    }
}

pub fn encryption(settings: &Settings, out: &mut Object) {
    if let Some(key) = &settings.encryption_key {
        out.object("SSEDescription").field("Status", "ENABLED").field("SSEType", "KMS").field("KMSMasterKeyArn", key);
    }
}

pub fn time_to_live(settings: &Settings, out: &mut Object) {
    let status = if settings.ttl_attribute.is_some() { "ENABLED" } else { "DISABLED" };
    out.object("TimeToLiveDescription")
        .field("TimeToLiveStatus", status)
        .optional("AttributeName", settings.ttl_attribute.as_ref());
}
