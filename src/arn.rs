//! The names of a database's resources. A database is one account in one region.

use std::rc::Rc;

pub const REGION: &str = "us-east-1";
pub const ACCOUNT: &str = "123456789012";

pub fn table(name: &str) -> String {
    format!("arn:aws:dynamodb:{REGION}:{ACCOUNT}:table/{name}")
}

pub fn index(table_name: &str, name: &str) -> String {
    part(table_name, "index", name).to_string()
}

/// An index, a stream or a backup of a table.
pub fn part(table_name: &str, kind: &str, id: &str) -> Rc<str> {
    format!("{}/{kind}/{id}", table(table_name)).into()
}

/// The time that ends a stream's ARN.
pub fn label(arn: &str) -> &str {
    arn.rsplit('/').next().unwrap_or_default()
}
