//! The account's limits and endpoint, and the operations that need other services or regions.

use std::rc::Rc;

use super::throughput::{ACCOUNT_UNITS_MAX, TABLE_UNITS_MAX};
use crate::api::Operation;
use crate::api::shape::Shape;
use crate::database::Database;
use crate::error::{Error, ResourceError, Result};
use crate::json::{Json, Object};

pub const OPERATIONS: &[Operation] = &[
    Operation { name: "DescribeLimits", shape: &Shape::Struct(&[]), run: describe_limits },
    Operation { name: "DescribeEndpoints", shape: &Shape::Struct(&[]), run: describe_endpoints },
];

const NOT_EMULATED: [&str; 22] = [
    "CancelBulkOperation",
    "CreateGlobalTable",
    "DescribeBulkOperation",
    "DescribeExport",
    "DescribeGlobalTable",
    "DescribeGlobalTableSettings",
    "DescribeImport",
    "DescribeKinesisStreamingDestination",
    "DescribeTableReplicaAutoScaling",
    "DisableKinesisStreamingDestination",
    "EnableKinesisStreamingDestination",
    "ExportTableToPointInTime",
    "ImportTable",
    "ListBulkOperations",
    "ListExports",
    "ListGlobalTables",
    "ListImports",
    "StartBulkPutItems",
    "UpdateGlobalTable",
    "UpdateGlobalTableSettings",
    "UpdateKinesisStreamingDestination",
    "UpdateTableReplicaAutoScaling",
];

/// The error for an operation that has no implementation.
pub fn unknown(operation: &str) -> Rc<Error> {
    let known = NOT_EMULATED.into_iter().find(|name| *name == operation);
    known.map_or(Error::UnknownOperation.into(), |name| ResourceError::OperationNotEmulated(name).into())
}

fn describe_limits(_: &mut Database, _: Json, response: &mut Object) -> Result<()> {
    response
        .field("AccountMaxReadCapacityUnits", ACCOUNT_UNITS_MAX)
        .field("AccountMaxWriteCapacityUnits", ACCOUNT_UNITS_MAX)
        .field("TableMaxReadCapacityUnits", TABLE_UNITS_MAX)
        .field("TableMaxWriteCapacityUnits", TABLE_UNITS_MAX);
    Ok(())
}

/// A client that follows this address must never arrive at AWS.
fn describe_endpoints(_: &mut Database, _: Json, response: &mut Object) -> Result<()> {
    response.list("Endpoints").object().field("Address", "localhost").field("CachePeriodInMinutes", 1440);
    Ok(())
}
