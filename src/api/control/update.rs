//! UpdateTable: which changes may share a request, and the table's own settings.

use super::shapes::{self, any_number};
use super::throughput::{self, Request};
use super::{alter, describe, draft, find, indexes, options, table_name, update_indexes};
use crate::api::shape::{NAME, Shape, optional, required};
use crate::change::Time;
use crate::database::Database;
use crate::error::{Result, TableError};
use crate::json::{Json, Object};
use crate::table::settings::{DAY_MS, Phase, Status, View};
use crate::table::{Definition, Settings};

const DELETE_INDEX: Shape = Shape::Struct(&[required("IndexName", &NAME)]);
const UPDATE_INDEX: Shape = Shape::Struct(&[
    required("IndexName", &NAME),
    optional("ProvisionedThroughput", &shapes::PROVISIONED),
    optional("OnDemandThroughput", &shapes::ON_DEMAND),
    optional("WarmThroughput", &shapes::WARM),
]);
const GLOBAL_UPDATE: Shape = Shape::Struct(&[
    optional("Update", &UPDATE_INDEX),
    optional("Create", &shapes::GLOBAL_INDEX),
    optional("Delete", &DELETE_INDEX),
]);
const VECTOR_UPDATE: Shape =
    Shape::Struct(&[optional("Create", &shapes::VECTOR_INDEX), optional("Delete", &DELETE_INDEX)]);
const SHAPE: Shape = Shape::Struct(&[
    optional("AttributeDefinitions", &shapes::ATTRIBUTE_DEFINITIONS),
    optional("BillingMode", &shapes::BILLING_MODE),
    optional("ProvisionedThroughput", &shapes::PROVISIONED),
    optional("GlobalSecondaryIndexUpdates", &any_number(&GLOBAL_UPDATE)),
    optional("VectorIndexUpdates", &any_number(&VECTOR_UPDATE)),
    optional("StreamSpecification", &shapes::STREAM),
    optional("SSESpecification", &shapes::ENCRYPTION),
    optional("TableClass", &shapes::TABLE_CLASS),
    optional("DeletionProtectionEnabled", &Shape::Bool),
    optional("OnDemandThroughput", &shapes::ON_DEMAND),
    optional("WarmThroughput", &shapes::WARM),
]);

pub fn update_table(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let (name, now) = (table_name(request)?, database.now());
    options::refuse_global_tables(request)?;
    SHAPE.check(request)?;
    let actions = update_indexes::Actions::read(request)?;
    check_combination(request, &actions)?;
    let view = options::stream_view(request.get("StreamSpecification"), TableError::NeedlessView)?;
    let encryption_key = options::encryption_key(request.get("SSESpecification"))?;

    let mut definition = draft(database, name)?;
    let before = find(database, name)?.clone();
    set_throughput(&mut definition, request, now)?;
    if request.get("ProvisionedThroughput").is_present() && actions.is_online() {
        return Err(TableError::CannotCombine("create or delete index", "updating table IOPS").into());
    }
    actions.apply(&mut definition, request.get("AttributeDefinitions"), now)?;
    indexes::check_together(&definition)?;
    if request.get("StreamSpecification").is_present() {
        set_stream(database, &mut definition, view)?;
    }
    let settings = &mut definition.settings;
    if request.get("SSESpecification").is_present() {
        if settings.encryption_key == encryption_key {
            return Err(encryption_key.map_or(TableError::EncryptedByDefault, |_| TableError::SameKey).into());
        }
        settings.encryption_key = encryption_key;
    }
    if let Some(class) = request.get("TableClass").str() {
        set_class(settings, class, now)?;
    }
    settings.is_protected = request.get("DeletionProtectionEnabled").bool().unwrap_or(settings.is_protected);

    alter(database, definition)?;
    let (after, maximum) = (find(database, name)?, request.get("OnDemandThroughput"));
    describe::updated_table(after, Some(&before), maximum, now, &mut response.object("TableDescription"));
    database.move_statuses(false);
    Ok(())
}

pub fn updating(now: Time) -> Phase {
    Phase { status: Status::Updating, since: now.elapsed }
}

fn check_combination(request: Json, actions: &update_indexes::Actions) -> Result<()> {
    let has = |member| request.get(member).is_present();
    let [stream, encryption, class] = ["StreamSpecification", "SSESpecification", "TableClass"].map(has);
    let throughput = has("BillingMode") || !Request::new_table(request, false, 0).is_empty();
    let kinds = [stream, encryption, class, throughput, has("DeletionProtectionEnabled"), !actions.is_empty()];
    let fault = match kinds.into_iter().filter(|is_given| *is_given).count() {
        0 => TableError::NothingToUpdate,
        2.. if encryption => TableError::MustBeAlone("Server-Side Encryption"),
        2.. if class => TableError::MustBeAlone("TableClass"),
        _ if stream && has("ProvisionedThroughput") => {
            TableError::CannotCombine("modify stream status", "updating table IOPS")
        }
        _ if stream && actions.is_online() => {
            TableError::CannotCombine("create or delete index", "changing stream status")
        }
        _ => return Ok(()),
    };
    Err(fault.into())
}

fn set_throughput(definition: &mut Definition, json: Json, now: Time) -> Result<()> {
    let (before, settings, mode) = (definition.throughput, &mut definition.settings, json.get("BillingMode").str());
    let request =
        Request::new_table(json, mode.map_or(before.is_none(), |mode| mode != "PROVISIONED"), now.wall).existing();
    if mode == Some("PROVISIONED") && !request.provisioned.is_present() {
        return Err(TableError::SwitchWithoutThroughput.into());
    }
    request.check_differs(before)?;
    throughput::set(&mut definition.throughput, &mut settings.capacity, &request)?;
    if definition.throughput == before {
        return Ok(());
    }
    if settings.phase.status == Status::Updating {
        return Err(TableError::BeingUpdated(definition.name.clone()).into());
    }
    if request.is_on_demand && !note_time(&mut settings.became_on_demand, now.wall, 4, DAY_MS) {
        return Err(TableError::TooManySwitches.into());
    }
    settings.phase = updating(now);
    Ok(())
}

fn set_stream(database: &Database, definition: &mut Definition, view: Option<View>) -> Result<()> {
    let (name, settings) = (definition.name.clone(), &mut definition.settings);
    match (view, settings.stream.as_mut().filter(|stream| stream.is_enabled)) {
        (Some(_), Some(_)) => return Err(TableError::StreamEnabled(name).into()),
        (None, None) => return Err(TableError::NoStream(name).into()),
        (None, Some(stream)) => stream.is_enabled = false,
        (Some(view), None) => settings.stream = Some(options::new_stream(database, &name, view)),
    }
    settings.phase = updating(database.now());
    Ok(())
}

fn set_class(settings: &mut Settings, class: &str, now: Time) -> Result<()> {
    if settings.class.as_deref().unwrap_or("STANDARD") != class {
        if !note_time(&mut settings.class_changed, now.wall, 2, 30 * DAY_MS) {
            return Err(TableError::TooManyClassChanges.into());
        }
        settings.phase = updating(now);
    }
    settings.class = Some(class.into());
    Ok(())
}

/// Adds `wall` to the times of something that may happen `max` times in a window, and says whether there was room.
fn note_time(times: &mut Vec<i64>, wall: i64, max: usize, window_ms: u64) -> bool {
    times.retain(|time| wall.abs_diff(*time) < window_ms);
    times.push(wall);
    times.len() <= max
}
