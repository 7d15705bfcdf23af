//! The smaller settings that creating, updating and restoring a table share, and the names that AWS makes up.

use std::rc::Rc;
use std::time::{Duration, UNIX_EPOCH};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::api::arn::{self, ACCOUNT, REGION};
use crate::database::Database;
use crate::error::{ResourceError, Result, TableError};
use crate::json::Json;
use crate::table::settings::{DAY_MS, Labels, StreamSettings, View};

const GLOBAL_TABLE_MEMBERS: [&str; 6] = [
    "ReplicaUpdates",
    "MultiRegionConsistency",
    "GlobalTableWitnessUpdates",
    "GlobalTableSourceArn",
    "GlobalTableSettingsReplicationMode",
    "DisassociationProtectionEnabled",
];
/// Early in the year 9999: labels have four digits for the year.
const LABEL_WALL_MAX: i64 = 253_371_000_000_000;

pub fn refuse_global_tables(request: Json) -> Result<()> {
    let given = GLOBAL_TABLE_MEMBERS.into_iter().find(|member| request.get(member).is_present());
    given.map_or(Ok(()), |member| Err(ResourceError::ParameterNotEmulated(member).into()))
}

/// The ARN of the key that an SSESpecification asks for; `None` for the one that AWS owns.
pub fn encryption_key(specification: Json) -> Result<Option<Rc<str>>> {
    let [kind, key] = ["SSEType", "KMSMasterKeyId"].map(|member| specification.get(member).str());
    let key = match (specification.get("Enabled").is_true(), kind, key) {
        (false, None, None) => return Ok(None),
        (false, Some(_), _) => Err(TableError::NeedlessEncryption("SSEType"))?,
        (false, None, Some(_)) => Err(TableError::NeedlessEncryption("KMSMasterKeyId"))?,
        (true, Some("AES256"), _) => Err(TableError::EncryptionType)?,
        (true, None, Some(_)) => Err(TableError::KeyWithoutType)?,
        (true, _, key) => key.unwrap_or("alias/aws/dynamodb"),
    };
    // There is no key service to ask, so an alias stands for a key made from its name.
    let id = match key.find("alias/") {
        Some(at) => uuid(xxh3_64(&key.as_bytes()[at..])),
        None if key.starts_with("arn:") => return Ok(Some(key.into())),
        None => key.into(),
    };
    Ok(Some(format!("arn:aws:kms:{REGION}:{ACCOUNT}:key/{id}").into()))
}

/// The view of the stream that a StreamSpecification enables.
pub fn stream_view(specification: Json, needless_view: TableError) -> Result<Option<View>> {
    match (specification.get("StreamEnabled").is_true(), specification.get("StreamViewType").str()) {
        (true, Some(view)) => Ok(View::from_name(view)),
        (true, None) => Err(TableError::NoView.into()),
        (false, Some(_)) => Err(needless_view.into()),
        (false, None) => Ok(None),
    }
}

/// A stream is labelled with its time, or with the millisecond after the table's last stream if that is later.
pub fn new_stream(database: &Database, table: &str, view: View) -> StreamSettings {
    let at = |wall: i64| UNIX_EPOCH + Duration::from_millis(wall as u64);
    let now = at(database.now().wall.clamp(0, LABEL_WALL_MAX));
    let last = database.state.streams_of(table).last().map_or("", |stream| arn::label(&stream.arn));
    let last = humantime::parse_rfc3339_weak(last.max(&database.state.archive.dropped_label)).ok();
    let time =
        last.map_or(now, |last| now.max(last.min(at(LABEL_WALL_MAX + DAY_MS as i64)) + Duration::from_millis(1)));
    let label = humantime::format_rfc3339_millis(time).to_string();
    let arn = arn::part(table, "stream", label.trim_end_matches('Z'));
    StreamSettings { arn, view, is_enabled: true, labels: Labels::default() }
}

/// A fresh number for something that belongs to a table. The name and the time keep it fresh if the seed repeats.
pub fn identify(database: &mut Database, table: &str) -> u64 {
    xxh3_64_with_seed(table.as_bytes(), database.state.random.u64(..) ^ database.now().wall as u64)
}

/// Thirty-two hexadecimal digits that a seed stands for.
pub fn hex_id(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    format!("{:016x}{:016x}", random.u64(..), random.u64(..))
}

pub fn uuid(seed: u64) -> String {
    let hex = hex_id(seed);
    format!("{}-{}-4{}-a{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}
