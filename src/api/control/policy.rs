//! Resource policies. They are checked for form and stored, and never enforced: there is no caller to judge.

use std::rc::Rc;

use super::labels::with_labels;
use super::text_of;
use crate::database::Database;
use crate::error::{Error, ResourceError, Result};
use crate::json::{Document, Json, JsonKind, Object};
use crate::table::settings::{Labels, Policy};

const BYTES_MAX: usize = 20 * 1024;

pub fn put(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let wall = database.now().wall;
    with_labels(database, request, &mut |labels| {
        check_revision(labels, request)?;
        attach(labels, &text_of(request, "Policy"), wall)?;
        response.optional("RevisionId", revision(labels));
        Ok(())
    })
}

pub fn get(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    with_labels(database, request, &mut |labels| {
        let policy = labels.policy.as_ref().ok_or_else(|| not_found(request))?;
        response.field("Policy", &policy.document).optional("RevisionId", revision(labels));
        Ok(())
    })
}

pub fn delete(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    with_labels(database, request, &mut |labels| {
        check_revision(labels, request)?;
        response.optional("RevisionId", revision(labels));
        labels.policy = None;
        Ok(())
    })
}

/// The same document keeps its revision.
pub fn attach(labels: &mut Labels, document: &str, wall: i64) -> Result<()> {
    if document.len() > BYTES_MAX {
        return Err(ResourceError::PolicyTooLarge(BYTES_MAX).into());
    }
    check_form(document).map_err(ResourceError::Policy)?;
    if labels.policy.as_ref().is_none_or(|policy| &*policy.document != document) {
        let revision = labels.policy.as_ref().map_or(wall, |policy| wall.max(policy.revision.saturating_add(1)));
        labels.policy = Some(Policy { document: document.into(), revision });
    }
    Ok(())
}

fn revision(labels: &Labels) -> Option<String> {
    labels.policy.as_ref().map(|policy| policy.revision.to_string())
}

fn check_revision(labels: &Labels, request: Json) -> Result<()> {
    match request.get("ExpectedRevisionId").str() {
        Some(expected) if expected != revision(labels).as_deref().unwrap_or("NO_POLICY") => Err(not_found(request)),
        _ => Ok(()),
    }
}

fn not_found(request: Json) -> Rc<Error> {
    ResourceError::NoPolicy(text_of(request, "ResourceArn")).into()
}

fn check_form(text: &str) -> Result<(), &'static str> {
    let document = Document::parse(text.as_bytes()).map_err(|_| "This policy contains invalid Json")?;
    let statements = document.root().get("Statement");
    if statements.count() == 0 {
        return Err("Missing required field Statement");
    }
    let alone = (statements.kind() == JsonKind::Object).then_some(statements);
    for statement in statements.elements().chain(alone) {
        if !matches!(statement.get("Effect").str(), Some("Allow" | "Deny")) {
            return Err("Effect must be Allow or Deny");
        }
        for (member, opposite, missing) in [
            ("Principal", "NotPrincipal", "Missing required field Principal"),
            ("Action", "NotAction", "Missing required field Action"),
            ("Resource", "NotResource", "Missing required field Resource"),
        ] {
            if !statement.get(member).is_present() && !statement.get(opposite).is_present() {
                return Err(missing);
            }
        }
    }
    Ok(())
}
