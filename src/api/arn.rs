//! Reads the Amazon resource names in requests.

use std::rc::Rc;

pub use crate::arn::{ACCOUNT, REGION, index, label, part, table};
use crate::error::{Invalid, ResourceError, Result};

/// A table's ARN, or that of one of its parts. The region is not kept: a client may claim any.
pub struct Arn<'a> {
    text: &'a str,
    account: &'a str,
    pub table: &'a str,
    /// The part's kind and id.
    pub part: Option<(&'a str, &'a str)>,
}

impl<'a> Arn<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut fields = text.splitn(6, ':');
        let [scheme, partition, service, region, account, resource] =
            [(); 6].map(|()| fields.next().unwrap_or_default());
        let is_account = account.len() == ACCOUNT.len() && account.bytes().all(|byte| byte.is_ascii_digit());
        if scheme != "arn" || !partition.starts_with("aws") || service != "dynamodb" || region.is_empty() || !is_account
        {
            return None;
        }
        let path = resource.strip_prefix("table/")?;
        let (table, part) = match path.split_once('/') {
            Some((table, part)) => (table, Some(part.split_once('/').filter(|(_, id)| !id.is_empty())?)),
            None => (path, None),
        };
        (!table.is_empty()).then_some(Self { text, account, table, part })
    }

    /// The ARN of a part of this kind, as the database spells it.
    pub fn of_part(text: &str, kind: &str) -> Option<Result<Rc<str>>> {
        let arn = Arn::parse(text)?;
        let (_, id) = arn.part.filter(|(own, _)| *own == kind)?;
        Some(arn.check_account().map(|()| part(arn.table, kind, id)))
    }

    pub fn check_account(&self) -> Result<()> {
        if self.account == ACCOUNT {
            return Ok(());
        }
        Err(ResourceError::OtherAccount { arn: self.text.into(), own: ACCOUNT }.into())
    }
}

/// The table that an ARN names.
pub fn table_of(text: &str) -> Result<&str> {
    let arn = Arn::parse(text).filter(|arn| arn.part.is_none()).ok_or_else(|| Invalid::TableArn(text.into()))?;
    arn.check_account().map(|()| arn.table)
}
