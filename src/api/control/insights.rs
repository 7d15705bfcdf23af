//! Contributor Insights settings, for a table or a global index. The reports live in CloudWatch, and are not made.

use std::rc::Rc;

use super::{TABLE_NAME, Timestamp, alter, draft, find, page, table_name};
use crate::api::Operation;
use crate::api::shape::{Member, NAME, Shape, TEXT, integer, optional, required};
use crate::database::Database;
use crate::error::{ResourceError, Result};
use crate::json::{Json, Object};
use crate::table::settings::Insights;
use crate::table::{Definition, KeySchema, Scope};

const MODES: [&str; 2] = ["ACCESSED_AND_THROTTLED_KEYS", "THROTTLED_KEYS"];
const INDEX_NAME: Member = optional("IndexName", &NAME);

pub const OPERATIONS: &[Operation] = &[
    Operation {
        name: "UpdateContributorInsights",
        shape: &Shape::Struct(&[
            TABLE_NAME,
            INDEX_NAME,
            required("ContributorInsightsAction", &Shape::Enum(&["ENABLE", "DISABLE"])),
            optional("ContributorInsightsMode", &Shape::Enum(&MODES)),
        ]),
        run: update,
    },
    Operation { name: "DescribeContributorInsights", shape: &Shape::Struct(&[TABLE_NAME, INDEX_NAME]), run: describe },
    Operation {
        name: "ListContributorInsights",
        shape: &Shape::Struct(&[TABLE_NAME, optional("NextToken", &TEXT), optional("MaxResults", &integer(0, 100))]),
        run: list,
    },
];

/// A table or one of its global indexes.
#[derive(Clone, Copy)]
struct Target<'a> {
    table: &'a str,
    index: Option<&'a str>,
    key: &'a KeySchema,
    insights: Option<&'a Insights>,
}

impl<'a> Target<'a> {
    fn all(definition: &'a Definition) -> impl Iterator<Item = Self> {
        let Definition { name, key, settings, indexes, .. } = definition;
        let table = Self { table: name, index: None, key, insights: settings.insights.as_ref() };
        let globals = indexes.iter().filter(|index| index.scope == Scope::Global);
        [table].into_iter().chain(globals.map(move |index| Self {
            index: Some(&index.name),
            key: &index.key,
            insights: index.settings.insights.as_ref(),
            ..table
        }))
    }

    fn named(definition: &'a Definition, request: Json) -> Result<Self> {
        let index = request.get("IndexName").str();
        let missing =
            || ResourceError::InsightsIndex { table: definition.name.clone(), index: index.unwrap_or_default().into() };
        Ok(Self::all(definition).find(|target| target.index == index).ok_or_else(missing)?)
    }

    fn enabled(self) -> Option<&'a Insights> {
        self.insights.filter(|insights| insights.is_enabled)
    }

    /// `ending` makes the status one that is under way, or one that has been reached.
    fn write(self, ending: &str, out: &mut Object) {
        let status = format!("{}{ending}", if self.enabled().is_some() { "ENABL" } else { "DISABL" });
        out.field("TableName", self.table)
            .optional("IndexName", self.index)
            .field("ContributorInsightsStatus", status)
            .optional("ContributorInsightsMode", self.enabled().map(|it| MODES[usize::from(it.is_throttled_only)]));
    }

    fn id(self, separator: &str) -> String {
        self.index.map_or_else(|| self.table.into(), |index| format!("{}{separator}{index}", self.table))
    }
}

fn update(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let mut definition = draft(database, table_name(request)?)?;
    let name = request.get("IndexName").str();
    let index = definition.indexes.iter_mut().find(|index| Some(&*index.name) == name).map(Rc::make_mut);
    *index.map_or(&mut definition.settings.insights, |index| &mut index.settings.insights) = Some(Insights {
        is_enabled: request.get("ContributorInsightsAction").str() == Some("ENABLE"),
        is_throttled_only: request.get("ContributorInsightsMode").str() == Some(MODES[1]),
        changed: database.now().wall,
    });
    Target::named(&definition, request)?.write("ING", response);
    alter(database, definition)
}

fn describe(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let target = Target::named(&find(database, table_name(request)?)?.definition, request)?;
    target.write("ED", response);
    response.optional("LastUpdateDateTime", target.insights.map(|insights| Timestamp(insights.changed)));
    if let Some(insights) = target.enabled() {
        // Partition or sort key; counted or throttled.
        let rules = ["PKC", "SKC", "PKT", "SKT"].into_iter().filter(|rule| {
            (rule.starts_with('P') || !target.key.sort.is_empty())
                && (rule.ends_with('T') || !insights.is_throttled_only)
        });
        let name = |rule| format!("DynamoDBContributorInsights-{rule}-{}-{}", target.id("-"), insights.changed);
        response.list("ContributorInsightsRuleList").extend(rules.map(name));
    }
    Ok(())
}

fn list(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let only = request.get("TableName").present().map(|_| find(database, table_name(request)?)).transpose()?;
    let definitions = database.state.tables.values().map(|table| &table.definition);
    let wanted = definitions.filter(|definition| only.is_none_or(|table| table.definition.name == definition.name));
    let mut targets = wanted.flat_map(|definition| Target::all(definition));
    if let Some(token) = request.get("NextToken").str() {
        targets.find(|target| target.id("/") == token).ok_or(ResourceError::NextToken)?;
    }
    let (targets, last) = page(&mut targets.filter(|target| target.enabled().is_some()), request.get("MaxResults"));
    response.optional("NextToken", last.map(|target| target.id("/")));
    let mut list = response.list("ContributorInsightsSummaries");
    targets.into_iter().for_each(|target| target.write("ED", &mut list.object()));
    Ok(())
}
