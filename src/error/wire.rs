//! An error as the wire carries it.

use std::rc::Rc;

use super::Error;
use crate::json::{Object, ToJson};

impl Error {
    pub fn status(&self) -> u16 {
        match self.exception() {
            "InternalServerError" => 500,
            "RequestEntityTooLargeException" => 413,
            _ => 400,
        }
    }

    /// What this error is called as one action's reason, in a transaction or a batch of statements.
    pub fn reason_code(&self) -> &'static str {
        match self.exception() {
            "ValidationException" => "ValidationError",
            "ThrottlingException" => "ThrottlingError",
            other => other.trim_end_matches("Exception"),
        }
    }

    /// Writes this error's members as one action's reason.
    pub fn write_reason(&self, reason: &mut Object) {
        reason.field("Code", self.reason_code()).field("Message", self.to_string());
        if let Self::ConditionFailed { item } = self {
            reason.optional("Item", item.as_ref());
        }
    }

    fn namespace(&self) -> &'static str {
        match self.exception() {
            "ValidationException" => "com.amazon.coral.validate",
            "SerializationException" | "UnknownOperationException" | "AccessDeniedException" => {
                "com.amazon.coral.service"
            }
            "ThrottlingException" => "com.amazon.coral.availability",
            _ => "com.amazonaws.dynamodb.v20120810",
        }
    }
}

impl ToJson for Error {
    fn write_json(&self, out: &mut Vec<u8>) {
        let mut body = Object::new(out);
        body.field("__type", format!("{}#{}", self.namespace(), self.exception()));
        let name = match self.exception() {
            "SerializationException" | "TransactionCanceledException" | "IdempotentParameterMismatchException" => {
                "Message"
            }
            _ => "message",
        };
        body.optional(name, Some(self.to_string()).filter(|message| !message.is_empty()));
        match self {
            Self::ConditionFailed { item: Some(item) } => {
                body.field("Item", item);
            }
            Self::Throttled(throttle) => throttle.write_reasons(&mut body),
            Self::TransactionCanceled(reasons) => {
                let mut list = body.list("CancellationReasons");
                for reason in reasons {
                    match reason {
                        Some(error) => error.write_reason(&mut list.object()),
                        None => _ = list.object().field("Code", "None"),
                    }
                }
            }
            _ => {}
        }
    }
}

pub(super) fn codes(reasons: &[Option<Rc<Error>>]) -> String {
    reasons.iter().map(|reason| reason.as_deref().map_or("None", Error::reason_code)).collect::<Vec<_>>().join(", ")
}
