//! JSON Schemas for the tools' arguments, from those of the OpenAPI document.

use rmcp::model::JsonObject;
use serde_json::{Value, json};
use utoipa::{IntoParams, ToSchema};

/// Of a request's body.
pub fn fields_of<T: ToSchema>() -> JsonObject {
    let mut components = Vec::new();
    T::schemas(&mut components);
    let components =
        components.into_iter().map(|(name, schema)| (format!("#/components/schemas/{name}"), json!(schema)));
    let mut schema = json!(T::schema());
    spell_out(&mut schema, &components.collect());
    schema["properties"].as_object().cloned().unwrap_or_default()
}

/// Of a query.
pub fn parameters_of<T: IntoParams>() -> JsonObject {
    let mut properties = JsonObject::new();
    for parameter in T::into_params(|| None) {
        let mut schema = json!(parameter.schema);
        if let Some(description) = parameter.description {
            schema["description"] = description.into();
        }
        properties.insert(parameter.name, schema);
    }
    properties
}

/// Many clients follow no `$ref`. A default of null would tell a model to clear the field.
fn spell_out(schema: &mut Value, components: &JsonObject) {
    if let Some(meant) = schema.get("$ref").and_then(Value::as_str).and_then(|name| components.get(name)) {
        *schema = meant.clone();
    }
    match schema {
        Value::Object(members) => {
            members.remove("default");
            members.values_mut().for_each(|member| spell_out(member, components));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| spell_out(item, components)),
        _ => {}
    }
}
