//! The time-to-live setting.

use super::{NAMED, TABLE_NAME, alter, describe, draft, find, table_name, text_of};
use crate::api::Operation;
use crate::api::shape::{Shape, required, text};
use crate::database::Database;
use crate::error::{Result, TableError};
use crate::json::{Json, Object};
use crate::table::settings::HOUR_MS;

const SPECIFICATION: Shape =
    Shape::Struct(&[required("Enabled", &Shape::Bool), required("AttributeName", &text(1, 255))]);

pub const OPERATIONS: &[Operation] = &[
    Operation {
        name: "UpdateTimeToLive",
        shape: &Shape::Struct(&[TABLE_NAME, required("TimeToLiveSpecification", &SPECIFICATION)]),
        run: update_time_to_live,
    },
    Operation { name: "DescribeTimeToLive", shape: &NAMED, run: describe_time_to_live },
];

fn update_time_to_live(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let specification = request.get("TimeToLiveSpecification");
    let (is_enabled, attribute) = (specification.get("Enabled").is_true(), text_of(specification, "AttributeName"));
    let mut definition = draft(database, table_name(request)?)?;
    let (settings, now) = (&mut definition.settings, database.now().elapsed);
    match &settings.ttl_attribute {
        Some(current) if *current != attribute => Err(TableError::TtlElsewhere(current.clone())),
        Some(_) if is_enabled => Err(TableError::TtlEnabled),
        None if !is_enabled => Err(TableError::TtlDisabled),
        _ if settings.ttl_changed.is_some_and(|last| now.saturating_sub(last) < HOUR_MS) => {
            Err(TableError::TtlChangedLately)
        }
        _ => Ok(()),
    }?;
    response.object("TimeToLiveSpecification").field("Enabled", is_enabled).field("AttributeName", &attribute);
    (settings.ttl_attribute, settings.ttl_changed) = (is_enabled.then_some(attribute), Some(now));
    alter(database, definition)
}

fn describe_time_to_live(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    describe::time_to_live(&find(database, table_name(request)?)?.definition.settings, response);
    Ok(())
}
