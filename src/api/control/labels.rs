//! Tags and resource policies, which attach to a table or to its latest stream by ARN.

use super::shapes::{TAG_KEY, TAGS, any_number};
use super::{alter, find, first_repeated, policy, text_of};
use crate::api::Operation;
use crate::api::arn::{self, Arn};
use crate::api::shape::{Member, Shape, TEXT, optional, required, text};
use crate::database::Database;
use crate::error::{ResourceError, Result};
use crate::json::{Json, Object};
use crate::table::Definition;
use crate::table::settings::Labels;

const TAGS_MAX: usize = 50;
const TAG_BYTES_MAX: usize = 10 * 1024;

const RESOURCE: Member = required("ResourceArn", &text(1, 1283));
const REVISION: Member = optional("ExpectedRevisionId", &text(1, 255));

pub const OPERATIONS: &[Operation] = &[
    Operation { name: "TagResource", shape: &Shape::Struct(&[RESOURCE, required("Tags", &TAGS)]), run: tag },
    Operation {
        name: "UntagResource",
        shape: &Shape::Struct(&[RESOURCE, required("TagKeys", &any_number(&TAG_KEY))]),
        run: untag,
    },
    Operation {
        name: "ListTagsOfResource",
        shape: &Shape::Struct(&[RESOURCE, optional("NextToken", &TEXT)]),
        run: list_tags,
    },
    Operation {
        name: "PutResourcePolicy",
        shape: &Shape::Struct(&[
            RESOURCE,
            required("Policy", &TEXT),
            REVISION,
            optional("ConfirmRemoveSelfResourceAccess", &Shape::Bool),
        ]),
        run: policy::put,
    },
    Operation { name: "GetResourcePolicy", shape: &Shape::Struct(&[RESOURCE]), run: policy::get },
    Operation { name: "DeleteResourcePolicy", shape: &Shape::Struct(&[RESOURCE, REVISION]), run: policy::delete },
];

fn resource(text: &str) -> Result<Arn<'_>> {
    let Some(arn) = Arn::parse(text) else {
        return Err(match text.splitn(6, ':').collect::<Vec<_>>()[..] {
            ["arn", _, service, _, _, _] if service != "dynamodb" => ResourceError::OtherService(text.into()),
            ["arn", _, ..] => ResourceError::Arn(text.into()),
            _ => ResourceError::NotArn(text.into()),
        }
        .into());
    };
    arn.check_account()?;
    if arn.part.is_none_or(|(kind, _)| kind == "stream") {
        Ok(arn)
    } else {
        Err(ResourceError::Arn(text.into()).into())
    }
}

/// Hands `edit` the labels of the request's resource, and commits what it has changed.
pub(super) fn with_labels(
    database: &mut Database,
    request: Json,
    edit: &mut dyn FnMut(&mut Labels) -> Result<()>,
) -> Result<()> {
    let text = text_of(request, "ResourceArn");
    let arn = resource(&text)?;
    let missing = || ResourceError::NotFound(text.clone());
    let stored = &find(database, arn.table).map_err(|_| missing())?.definition;
    let mut definition = Definition::clone(stored);
    edit(match arn.part {
        None => &mut definition.settings.labels,
        Some((kind, label)) => {
            let wanted = arn::part(arn.table, kind, label);
            &mut definition.settings.stream.as_mut().filter(|stream| stream.arn == wanted).ok_or_else(missing)?.labels
        }
    })?;
    if definition != **stored {
        alter(database, definition)?;
    }
    Ok(())
}

fn tag(database: &mut Database, request: Json, _: &mut Object) -> Result<()> {
    let tags = request.get("Tags");
    if tags.count() == 0 {
        return Err(ResourceError::NoTags.into());
    }
    with_labels(database, request, &mut |labels| add_tags(labels, tags))
}

fn untag(database: &mut Database, request: Json, _: &mut Object) -> Result<()> {
    let keys = request.get("TagKeys");
    if keys.count() == 0 {
        return Err(ResourceError::NoTagKeys.into());
    }
    with_labels(database, request, &mut |labels| {
        for key in keys.elements().filter_map(Json::str) {
            check_key(key)?;
            labels.tags.retain(|(own, _)| &**own != key);
        }
        Ok(())
    })
}

/// Fifty tags fit on one page, so no token is ever given out.
fn list_tags(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    with_labels(database, request, &mut |labels| {
        if request.get("NextToken").is_present() {
            return Err(ResourceError::NextToken.into());
        }
        let mut list = response.list("Tags");
        for (key, value) in &labels.tags {
            list.object().field("Key", key).field("Value", value);
        }
        Ok(())
    })
}

pub(super) fn add_tags(labels: &mut Labels, tags: Json) -> Result<()> {
    if let Some(key) = first_repeated(tags.elements().map(|tag| text_of(tag, "Key"))) {
        return Err(ResourceError::TagRepeated(key).into());
    }
    for tag in tags.elements() {
        let (key, value) = (text_of(tag, "Key"), text_of(tag, "Value"));
        check_key(&key)?;
        if !is_allowed(&value) {
            return Err(ResourceError::TagValue(value).into());
        }
        match labels.tags.iter().position(|(own, _)| *own == key) {
            Some(at) => labels.tags[at].1 = value,
            None if labels.tags.len() == TAGS_MAX => return Err(ResourceError::TooManyTags.into()),
            None => labels.tags.push((key, value)),
        }
    }
    let size = labels.tags.iter().map(|(key, value)| key.len() + value.len()).sum();
    if size > TAG_BYTES_MAX { Err(ResourceError::TagsTooLarge { size, max: TAG_BYTES_MAX }.into()) } else { Ok(()) }
}

fn check_key(key: &str) -> Result<()> {
    if !is_allowed(key) {
        Err(ResourceError::TagKey(key.into()).into())
    } else if key.get(..4).is_some_and(|prefix| prefix.eq_ignore_ascii_case("aws:")) {
        Err(ResourceError::TagReserved(key.into()).into())
    } else {
        Ok(())
    }
}

/// Letters, numbers and spaces of any script, and a few signs.
fn is_allowed(text: &str) -> bool {
    text.chars().all(|it| it.is_alphanumeric() || (it.is_whitespace() && !it.is_control()) || "+-=._:/@".contains(it))
}
