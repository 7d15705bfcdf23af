//! Which of DynamoDB's two validation layers words the refusal of a request on items.
//!
//! The newer one reads a request first. What it cannot read, because a required member is missing or the JSON is very
//! deep, goes to the older one. Only refusals come here.

use std::rc::Rc;

use crate::error::{Constraint, Error, Invalid};
use crate::json::Json;

const NEWER_DEPTH_MAX: usize = 128;

pub fn is_too_deep_for_newer(request: Json) -> bool {
    !fits(request, NEWER_DEPTH_MAX)
}

fn fits(json: Json, levels: usize) -> bool {
    let mut children = json.elements().chain(json.members().map(|(_, value)| value));
    levels > 0 && children.all(|child| fits(child, levels - 1))
}

/// Takes what a shape found, in the older layer's words. The newer has words of its own for two enums, and names no
/// member in them.
pub fn reword(operation: &str, request: Json, error: Rc<Error>) -> Rc<Error> {
    let ("PutItem" | "UpdateItem" | "DeleteItem" | "Query", Error::Constraints(found)) = (operation, &*error) else {
        return error;
    };
    if found.iter().any(|violation| violation.constraint == Constraint::Required) || is_too_deep_for_newer(request) {
        return error;
    }
    let values: &[_] = match &found[..] {
        [only] if only.path == "returnValues" => &["ALL_OLD", "UPDATED_OLD", "ALL_NEW", "UPDATED_NEW", "NONE"],
        // "ALL" is DynamoDB's slip for AND.
        _ if found.iter().any(|violation| violation.path == "conditionalOperator") => &["ALL", "OR"],
        _ => return error,
    };
    let error = Rc::<Error>::from(Invalid::Unnamed(Constraint::OneOf(values)));
    if operation == "Query" { error } else { error.enveloped() }
}
