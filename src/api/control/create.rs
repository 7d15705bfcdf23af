//! CreateTable: from a request to a definition, with the checks in AWS's order.

use std::rc::Rc;

use super::indexes::{self, Attributes};
use super::shapes::{self, any_number};
use super::throughput::{self, Request};
use super::{describe, find, first_repeated, labels, options, policy, table_name};
use crate::api::shape::{Shape, TEXT, optional, required};
use crate::change::Change;
use crate::database::Database;
use crate::error::{Constraint, Error, Result, TableError};
use crate::json::{Json, Object};
use crate::table::settings::{Phase, Status};
use crate::table::{Definition, Scope, Settings};

const TABLES_MAX: usize = 2500;

const SHAPE: Shape = Shape::Struct(&[
    required("AttributeDefinitions", &shapes::ATTRIBUTE_DEFINITIONS),
    required("KeySchema", &shapes::KEY_SCHEMA),
    optional("BillingMode", &shapes::BILLING_MODE),
    optional("ProvisionedThroughput", &shapes::PROVISIONED),
    optional("GlobalSecondaryIndexes", &any_number(&shapes::GLOBAL_INDEX)),
    optional("LocalSecondaryIndexes", &shapes::LOCAL_INDEXES),
    optional("VectorIndexes", &any_number(&shapes::VECTOR_INDEX)),
    optional("StreamSpecification", &shapes::STREAM),
    optional("SSESpecification", &shapes::ENCRYPTION),
    optional("Tags", &shapes::TAGS),
    optional("TableClass", &shapes::TABLE_CLASS),
    optional("DeletionProtectionEnabled", &Shape::Bool),
    optional("OnDemandThroughput", &shapes::ON_DEMAND),
    optional("WarmThroughput", &shapes::WARM),
    optional("ResourcePolicy", &TEXT),
]);

pub fn create_table(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let name = table_name(request)?;
    options::refuse_global_tables(request)?;
    SHAPE.check(request).map_err(with_java_elements)?;
    let mut definition = read_schema(name, request, database.now().wall)?;
    let settings = &mut definition.settings;
    settings.is_protected = request.get("DeletionProtectionEnabled").is_true();
    settings.class = request.get("TableClass").str().map(Rc::from);
    settings.encryption_key = options::encryption_key(request.get("SSESpecification"))?;
    settings.stream = options::stream_view(request.get("StreamSpecification"), TableError::ViewOnNewTable)?
        .map(|view| options::new_stream(database, name, view));
    labels::add_tags(&mut settings.labels, request.get("Tags"))?;
    if let Some(document) = request.get("ResourcePolicy").str() {
        policy::attach(&mut settings.labels, document, database.now().wall)?;
    }
    if find(database, name).is_ok() {
        return Err(TableError::Exists(definition.name).into());
    }
    create(database, definition, response)
}

/// Gives a definition its identity and its first status, and makes the table.
pub fn create(database: &mut Database, mut definition: Definition, response: &mut Object) -> Result<()> {
    if database.state.tables.len() >= TABLES_MAX {
        return Err(TableError::TooManyTables(TABLES_MAX).into());
    }
    let (now, name) = (database.now(), definition.name.clone());
    let settings = &mut definition.settings;
    settings.id = options::uuid(options::identify(database, &name)).into();
    settings.created = now.wall;
    settings.became_on_demand.extend(definition.throughput.is_none().then_some(now.wall));
    definition.phases_mut().for_each(|phase| *phase = Phase { status: Status::Creating, since: now.elapsed });
    database.commit(vec![Change::CreateTable(Rc::new(definition))]);
    describe::table(find(database, &name)?, now, &mut response.object("TableDescription"));
    database.move_statuses(false);
    Ok(())
}

/// The keys, the indexes and their throughput.
fn read_schema(name: &str, request: Json, wall: i64) -> Result<Definition> {
    let is_on_demand = request.get("BillingMode").str() == Some("PAY_PER_REQUEST");
    let (mut provisioned, mut settings) = (None, Settings::default());
    throughput::set(&mut provisioned, &mut settings.capacity, &Request::new_table(request, is_on_demand, wall))?;

    let attributes = Attributes::read(request.get("AttributeDefinitions"))?;
    let key = attributes.key_schema(request.get("KeySchema"), Scope::Local)?;
    let mut definition = Definition { name: name.into(), key, indexes: Vec::new(), throughput: provisioned, settings };

    let members = ["LocalSecondaryIndexes", "GlobalSecondaryIndexes", "VectorIndexes"];
    let [locals, globals, vectors] = members.map(|member| request.get(member));
    if let Some(empty) =
        members.into_iter().find(|member| request.get(member).present().is_some_and(|list| list.count() == 0))
    {
        return Err(TableError::NoIndexes(empty).into());
    }
    indexes::check_counts(locals.count(), globals.count(), vectors.count())?;
    for local in locals.elements() {
        definition.indexes.push(Rc::new(indexes::local(local, &definition.key, &attributes)?));
    }
    for global in globals.elements() {
        let mut index = indexes::secondary(global, Scope::Global, &attributes)?;
        let request = Request::new_index(global, &index.name, is_on_demand, wall);
        throughput::set(&mut index.throughput, &mut index.settings.capacity, &request)?;
        definition.indexes.push(Rc::new(index));
    }
    for vector in vectors.elements() {
        definition.settings.vectors.push(Rc::new(indexes::vector(vector, &attributes)?));
    }
    if let Some(name) = first_repeated(definition.every_index().map(|index| index.name.clone())) {
        return Err(TableError::IndexRepeated(name).into());
    }
    indexes::check_together(&definition)?;
    attributes.check_all_used(&definition)?;
    Ok(definition)
}

/// AWS echoes a key schema that is too long as Java prints its elements.
fn with_java_elements(mut error: Rc<Error>) -> Rc<Error> {
    if let Some(Error::Constraints(violations)) = Rc::get_mut(&mut error) {
        let is_schema = |path: &str| path.ends_with("keySchema");
        let too_long =
            violations.iter_mut().filter(|it| is_schema(&it.path) && it.constraint == Constraint::MaxLength(2));
        for echo in too_long.filter_map(|violation| violation.value.as_mut()) {
            for (json, java) in
                [("{", "KeySchemaElement("), ("}", ")"), ("AttributeName=", "attributeName="), ("KeyType=", "keyType=")]
            {
                *echo = echo.replace(json, java);
            }
        }
    }
    error
}
