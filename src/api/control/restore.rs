//! Restores a backup or a point in time as a new table. The definition names its origin, and the items follow from that.

use std::rc::Rc;

use super::indexes::{self, Attributes};
use super::shapes::{self, any_number};
use super::throughput::{self, Request};
use super::{Timestamp, backups, create, find, options, text_of};
use crate::api::shape::{NAME, Shape, TABLE, optional, required};
use crate::api::{Operation, arn};
use crate::database::Database;
use crate::error::{BackupError, Result};
use crate::json::{Json, Object};
use crate::table::settings::{CapacitySettings, Origin};
use crate::table::{Definition, IndexDefinition, IndexSettings, Scope, Settings, Store};

const LOCALS: &str = "LocalSecondaryIndexOverride";
const GLOBALS: &str = "GlobalSecondaryIndexOverride";
const VECTORS: &str = "VectorIndexOverride";

const TARGET: Shape = Shape::Struct(&[
    required("TargetTableName", &NAME),
    optional("BillingModeOverride", &shapes::BILLING_MODE),
    optional(GLOBALS, &any_number(&shapes::GLOBAL_INDEX)),
    optional(LOCALS, &shapes::LOCAL_INDEXES),
    optional(VECTORS, &any_number(&shapes::VECTOR_INDEX)),
    optional("ProvisionedThroughputOverride", &shapes::PROVISIONED),
    optional("OnDemandThroughputOverride", &shapes::ON_DEMAND),
    optional("SSESpecificationOverride", &shapes::ENCRYPTION),
]);

pub const OPERATIONS: &[Operation] = &[
    Operation {
        name: "RestoreTableFromBackup",
        shape: &Shape::Struct(&[required("BackupArn", &shapes::LONG_ARN)]),
        run: from_backup,
    },
    Operation {
        name: "RestoreTableToPointInTime",
        shape: &Shape::Struct(&[
            optional("SourceTableArn", &TABLE),
            optional("SourceTableName", &NAME),
            optional("UseLatestRestorableTime", &Shape::Bool),
            optional("RestoreDateTime", &Shape::Double),
        ]),
        run: to_point_in_time,
    },
];

fn from_backup(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    TARGET.check(request)?;
    let backup = backups::backup(database, request)?;
    let origin =
        Origin { table: backup.definition.name.clone(), backup: Some(backup.arn.clone()), time: backup.created };
    restore(database, &backup.definition, &backup.store, origin, request, response)
}

fn to_point_in_time(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    TARGET.check(request)?;
    let name = match (request.get("SourceTableName").str(), request.get("SourceTableArn").str()) {
        (Some(name), None) => name,
        (None, Some(arn)) => arn::table_of(arn)?,
        _ => return Err(BackupError::ExactlyOne("SourceTableArn", "SourceTableName").into()),
    };
    let asked = Timestamp::read(request.get("RestoreDateTime"));
    if asked.is_some() == request.get("UseLatestRestorableTime").is_true() {
        return Err(BackupError::ExactlyOne("RestoreDateTime", "UseLatestRestorableTime").into());
    }
    let (table, wall) = (backups::source(database, name)?, database.now().wall);
    let history = table.features.history.as_ref().ok_or_else(|| BackupError::RecoveryDisabled(name.into()))?;
    let time = asked.unwrap_or(history.latest(wall));
    if !(history.earliest(wall)..=history.latest(wall)).contains(&time) {
        return Err(BackupError::RestoreTime(name.into()).into());
    }
    let (source, items) = (table.definition.clone(), table.items_at(time));
    restore(database, &source, &items, Origin { table: name.into(), backup: None, time }, request, response)
}

fn restore(
    database: &mut Database,
    source: &Definition,
    items: &Store,
    origin: Origin,
    request: Json,
    response: &mut Object,
) -> Result<()> {
    let (name, wall) = (text_of(request, "TargetTableName"), database.now().wall);
    if find(database, &name).is_ok() {
        return Err(BackupError::TableExists(name).into());
    }
    let encryption_key = match request.get("SSESpecificationOverride").present() {
        Some(specification) => options::encryption_key(specification)?,
        None => source.settings.encryption_key.clone(),
    };
    let (capacity, class) = (inherited(&source.settings.capacity), source.settings.class.clone());
    let settings = Settings { capacity, class, encryption_key, origin: Some(origin), ..Settings::default() };
    let mut target = Definition { name, key: source.key.clone(), indexes: Vec::new(), throughput: None, settings };

    let is_on_demand =
        request.get("BillingModeOverride").str().map_or(source.throughput.is_none(), |mode| mode != "PROVISIONED");
    let [provisioned, maximum] =
        ["ProvisionedThroughputOverride", "OnDemandThroughputOverride"].map(|member| request.get(member));
    let asked = Request { provisioned, maximum, ..Request::new_table(Json::default(), is_on_demand, wall) };
    target.throughput = source.throughput.filter(|_| !provisioned.is_present());
    throughput::set(&mut target.throughput, &mut target.settings.capacity, &asked)?;

    check_overrides(source, request)?;
    for index in &source.indexes {
        let Some(json) = kept(request.get(if index.scope == Scope::Local { LOCALS } else { GLOBALS }), index) else {
            continue;
        };
        let settings = IndexSettings { capacity: inherited(&index.settings.capacity), ..IndexSettings::default() };
        let mut index = IndexDefinition { settings, ..IndexDefinition::clone(index) };
        if index.scope == Scope::Global {
            let asked = Request::new_index(json, &index.name, is_on_demand, wall);
            index.throughput = index.throughput.filter(|_| !asked.provisioned.is_present());
            throughput::set(&mut index.throughput, &mut index.settings.capacity, &asked)?;
        }
        target.indexes.push(Rc::new(index));
    }
    let vectors = source.settings.vectors.iter().filter(|vector| kept(request.get(VECTORS), &vector.index).is_some());
    target.settings.vectors = vectors.cloned().collect();
    indexes::check_together(&target)?;
    target.check_room(None, &mut items.iter().map(|(_, item)| item))?;
    create::create(database, target, response)
}

fn inherited(capacity: &CapacitySettings) -> CapacitySettings {
    CapacitySettings { maximum: capacity.maximum, ..CapacitySettings::default() }
}

/// An index's entry among the overrides; `None` if they leave it out. Without overrides every index is kept.
fn kept<'a>(overrides: Json<'a>, index: &IndexDefinition) -> Option<Json<'a>> {
    match overrides.present() {
        Some(list) => list.elements().find(|json| json.get("IndexName").str() == Some(&index.name)),
        None => Some(overrides),
    }
}

/// An override may only name an index that the source has, as the source has it.
fn check_overrides(source: &Definition, request: Json) -> Result<()> {
    let attributes = Attributes(source.attributes().into_iter().cloned().collect());
    let is_same = |a: &IndexDefinition, b: &IndexDefinition| {
        a.name == b.name && a.scope == b.scope && a.key == b.key && a.projected == b.projected
    };
    let is_secondary = |json, scope| {
        indexes::secondary(json, scope, &attributes)
            .is_ok_and(|index| source.indexes.iter().any(|own| is_same(own, &index)))
    };
    let is_vector = |json| {
        indexes::vector(json, &attributes).is_ok_and(|it| {
            let shape = (&it.attribute, it.dimensions, it.distance);
            let mut vectors = source.settings.vectors.iter();
            vectors.any(|own| is_same(&own.index, &it.index) && (&own.attribute, own.dimensions, own.distance) == shape)
        })
    };
    let stranger = (request.get(LOCALS).elements().find(|json| !is_secondary(*json, Scope::Local)))
        .or_else(|| request.get(GLOBALS).elements().find(|json| !is_secondary(*json, Scope::Global)))
        .or_else(|| request.get(VECTORS).elements().find(|json| !is_vector(*json)));
    stranger.map_or(Ok(()), |json| Err(BackupError::IndexOverride(text_of(json, "IndexName")).into()))
}
