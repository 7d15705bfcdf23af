//! The remaining refusals: of ARNs, tags, resource policies and Contributor Insights, and dynaglass's own.

use std::rc::Rc;

use super::invalid::WERE_INVALID;

type Name = Rc<str>;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ResourceError {
    #[error("Invalid TableArn: Invalid ResourceArn provided as input {0}")]
    Arn(Name),
    #[error("{WERE_INVALID} ARNs must start with 'arn:': {0}")]
    NotArn(Name),
    #[error("Access is denied to resource: {0}, which does not belong to DynamoDB")]
    OtherService(Name),
    #[error("Access is denied to resource: {arn}, which does not belong to account {own}")]
    OtherAccount { arn: Name, own: &'static str },
    #[error("Requested resource not found: ResourceArn: {0} not found")]
    NotFound(Name),
    #[error("Invalid NextToken")]
    NextToken,
    #[error("invalid type: null, expected {expected} at line 1 column {column}")]
    NullMember { expected: &'static str, column: usize },

    #[error("Atleast one Tag needs to be provided as Input.")]
    NoTags,
    #[error("Atleast one Tag Key needs to be provided as Input.")]
    NoTagKeys,
    #[error("The Tag Key provided is invalid, Key: {0}")]
    TagKey(Name),
    #[error("The Tag Value provided is invalid, Value: {0}")]
    TagValue(Name),
    #[error("{WERE_INVALID} Tag Key cannot be prefixed with aws:, Key: {0}")]
    TagReserved(Name),
    #[error("Duplicate Tag Keys provided as input: Duplicate Tag Key found {0}")]
    TagRepeated(Name),
    #[error("{WERE_INVALID} Number of Tags exceed the current limit for the provided ResourceArn")]
    TooManyTags,
    #[error("{WERE_INVALID} Tag set size {size} bytes is above max size limit of {max} bytes")]
    TagsTooLarge { size: usize, max: usize },

    #[error("{WERE_INVALID} Invalid policy document: {0}")]
    Policy(&'static str),
    #[error("{WERE_INVALID} Maximum policy size of {0} bytes exceeded")]
    PolicyTooLarge(usize),
    #[error("Resource-based policy not found for the provided ResourceArn: {0}")]
    NoPolicy(Name),

    #[error("Requested resource not found: Index: {index} not found for table: {table}")]
    InsightsIndex { table: Name, index: Name },

    #[error("dynaglass: too little of WebAssembly's memory is left for this. The data is intact.")]
    NoRoom,
    #[error("{0} is not emulated by dynaglass. Its docs/compatibility.md lists what is.")]
    OperationNotEmulated(&'static str),
    #[error("{0} belongs to global tables, which are not emulated by dynaglass. Leave it out.")]
    ParameterNotEmulated(&'static str),
}

impl ResourceError {
    pub(super) fn exception(&self) -> &'static str {
        match self {
            Self::OtherAccount { .. } | Self::OtherService(_) => "AccessDeniedException",
            Self::NotFound(_) | Self::InsightsIndex { .. } => "ResourceNotFoundException",
            Self::NoPolicy(_) => "PolicyNotFoundException",
            Self::OperationNotEmulated(_) => "UnknownOperationException",
            Self::NullMember { .. } => "SerializationException",
            _ => "ValidationException",
        }
    }
}
