//! On-demand backups, and the setting for continuous ones.

use std::rc::Rc;

use super::shapes::{LONG_ARN, PAGE_LIMIT};
use super::{NAMED, TABLE_NAME, Timestamp, alter, describe, find, options, page, table_name, text_of};
use crate::api::Operation;
use crate::api::arn::{self, Arn};
use crate::api::shape::{NAME, Shape, integer, optional, required};
use crate::change::Change;
use crate::database::{Backup, Database};
use crate::error::{BackupError, Result};
use crate::json::{Json, Object};
use crate::table::settings::Status;
use crate::table::{Definition, Table};

const RECOVERY_DAYS_MAX: i64 = 35;

const BY_ARN: Shape = Shape::Struct(&[required("BackupArn", &LONG_ARN)]);
const RECOVERY: Shape = Shape::Struct(&[
    required("PointInTimeRecoveryEnabled", &Shape::Bool),
    optional("RecoveryPeriodInDays", &integer(1, RECOVERY_DAYS_MAX)),
]);

pub const OPERATIONS: &[Operation] = &[
    Operation {
        name: "CreateBackup",
        shape: &Shape::Struct(&[TABLE_NAME, required("BackupName", &NAME)]),
        run: create,
    },
    Operation { name: "DescribeBackup", shape: &BY_ARN, run: describe_backup },
    Operation { name: "DeleteBackup", shape: &BY_ARN, run: delete },
    Operation {
        name: "ListBackups",
        shape: &Shape::Struct(&[
            TABLE_NAME,
            optional("Limit", &PAGE_LIMIT),
            optional("TimeRangeLowerBound", &Shape::Double),
            optional("TimeRangeUpperBound", &Shape::Double),
            optional("ExclusiveStartBackupArn", &LONG_ARN),
            optional("BackupType", &Shape::Enum(&["USER", "SYSTEM", "AWS_BACKUP", "ALL"])),
        ]),
        run: list,
    },
    Operation {
        name: "UpdateContinuousBackups",
        shape: &Shape::Struct(&[TABLE_NAME, required("PointInTimeRecoverySpecification", &RECOVERY)]),
        run: update_continuous,
    },
    Operation { name: "DescribeContinuousBackups", shape: &NAMED, run: describe_continuous },
];

/// These operations have errors of their own for a table that is missing or not yet active.
pub(super) fn source<'a>(database: &'a Database, name: &str) -> Result<&'a Table> {
    let table = find(database, name).map_err(|_| BackupError::NoTable(name.into()))?;
    let is_ready = table.definition.settings.phase.status != Status::Creating;
    if is_ready { Ok(table) } else { Err(BackupError::TableNotReady(name.into()).into()) }
}

pub(super) fn backup(database: &Database, request: Json) -> Result<Rc<Backup>> {
    let arn = parse_arn(&text_of(request, "BackupArn"))?;
    Ok(database.state.backups().find(|backup| backup.arn == arn).ok_or(BackupError::NotFound(arn.clone()))?.clone())
}

fn parse_arn(text: &str) -> Result<Rc<str>> {
    Arn::of_part(text, "backup").ok_or(BackupError::Arn)?
}

/// The change that makes a backup. Its id counts on from the last backup's, so that ids are in order.
pub(super) fn plan(database: &mut Database, table: &Rc<str>, name: &str, is_system: bool) -> Change {
    let last =
        database.state.backups().last().and_then(|backup| id_of(&backup.arn).split('-').next()?.parse::<i64>().ok());
    let time = database.now().wall.max(last.map_or(0, |last| last.saturating_add(1)));
    let arn = arn::part(table, "backup", &format!("{time:014}-{:08x}", options::identify(database, table) as u32));
    Change::CreateBackup { table: table.clone(), arn, name: name.into(), is_system }
}

fn id_of(arn: &str) -> &str {
    arn.rsplit('/').next().unwrap_or_default()
}

fn create(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let table = source(database, table_name(request)?)?.definition.name.clone();
    let change = plan(database, &table, &text_of(request, "BackupName"), false);
    database.commit(vec![change]);
    if let Some(backup) = database.state.backups().last() {
        details(backup, "CREATING", &mut response.object("BackupDetails"));
    }
    Ok(())
}

fn describe_backup(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    description(&*backup(database, request)?, "AVAILABLE", response);
    Ok(())
}

fn delete(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let backup = backup(database, request)?;
    if backup.expires.is_some() {
        return Err(BackupError::System(backup.arn.clone()).into());
    }
    description(&backup, "DELETED", response);
    database.commit(vec![Change::DeleteBackup(backup.arn.clone())]);
    Ok(())
}

fn list(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let table = request.get("TableName").present().map(|_| table_name(request)).transpose()?;
    let after = request.get("ExclusiveStartBackupArn").str().map(parse_arn).transpose()?;
    let from = Timestamp::read(request.get("TimeRangeLowerBound")).unwrap_or(i64::MIN);
    let until = Timestamp::read(request.get("TimeRangeUpperBound")).unwrap_or(i64::MAX);
    if from > until {
        return Err(BackupError::TimeRange.into());
    }
    let wanted = request.get("BackupType").str().unwrap_or("USER");
    let mut backups = database.state.backups().filter(|backup| {
        table.is_none_or(|table| &*backup.definition.name == table)
            && after.as_ref().is_none_or(|after| id_of(&backup.arn) > id_of(after))
            && (from..until).contains(&backup.created)
            && (wanted == "ALL" || wanted == kind(backup))
    });
    let (backups, last) = page(&mut backups, request.get("Limit"));
    response.optional("LastEvaluatedBackupArn", last.map(|backup| &backup.arn));
    let mut list = response.list("BackupSummaries");
    for backup in backups {
        let out = &mut list.object();
        identity(&backup.definition, out);
        details(backup, "AVAILABLE", out);
    }
    Ok(())
}

fn kind(backup: &Backup) -> &'static str {
    if backup.expires.is_some() { "SYSTEM" } else { "USER" }
}

fn identity(definition: &Definition, out: &mut Object) {
    out.field("TableName", &definition.name)
        .field("TableId", &definition.settings.id)
        .field("TableArn", arn::table(&definition.name));
}

fn details(backup: &Backup, status: &str, out: &mut Object) {
    out.field("BackupArn", &backup.arn)
        .field("BackupName", &backup.name)
        .field("BackupSizeBytes", backup.store.bytes())
        .field("BackupStatus", status)
        .field("BackupType", kind(backup))
        .field("BackupCreationDateTime", Timestamp(backup.created))
        .optional("BackupExpiryDateTime", backup.expires.map(Timestamp));
}

fn description(backup: &Backup, status: &str, response: &mut Object) {
    let (definition, settings) = (&backup.definition, &backup.definition.settings);
    let mut out = response.object("BackupDescription");
    details(backup, status, &mut out.object("BackupDetails"));
    {
        let table = &mut out.object("SourceTableDetails");
        identity(definition, table);
        table
            .field("TableSizeBytes", backup.store.bytes())
            .field("ItemCount", backup.store.count())
            .field("TableCreationDateTime", Timestamp(settings.created))
            .field("BillingMode", describe::billing_mode(definition.throughput));
        describe::key_schema(&definition.key, table);
        describe::units(definition.throughput, &mut table.object("ProvisionedThroughput"));
        describe::on_demand(&settings.capacity, Json::default(), table);
    }
    let features = &mut out.object("SourceTableFeatureDetails");
    describe::backed_up_indexes(definition, features);
    describe::stream("StreamDescription", settings, features);
    describe::encryption(settings, features);
    if settings.ttl_attribute.is_some() {
        describe::time_to_live(settings, features);
    }
}

fn update_continuous(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let specification = request.get("PointInTimeRecoverySpecification");
    let mut definition = Definition::clone(&source(database, table_name(request)?)?.definition);
    let days = specification.get("RecoveryPeriodInDays").int();
    definition.settings.recovery_days = match specification.get("PointInTimeRecoveryEnabled").is_true() {
        true => Some(days.unwrap_or(RECOVERY_DAYS_MAX) as u32),
        false if days.is_some() => return Err(BackupError::NeedlessPeriod.into()),
        false => None,
    };
    alter(database, definition)?;
    describe_continuous(database, request, response)
}

fn describe_continuous(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let name = table_name(request)?;
    let table = find(database, name).map_err(|_| BackupError::NoTable(name.into()))?;
    let (history, wall) = (table.features.history.as_ref(), database.now().wall);
    let status = |is_enabled| if is_enabled { "ENABLED" } else { "DISABLED" };
    response
        .object("ContinuousBackupsDescription")
        .field("ContinuousBackupsStatus", status(source(database, name).is_ok()))
        .object("PointInTimeRecoveryDescription")
        .field("PointInTimeRecoveryStatus", status(history.is_some()))
        .optional("RecoveryPeriodInDays", table.definition.settings.recovery_days)
        .optional("EarliestRestorableDateTime", history.map(|history| Timestamp(history.earliest(wall))))
        .optional("LatestRestorableDateTime", history.map(|history| Timestamp(history.latest(wall))));
    Ok(())
}
