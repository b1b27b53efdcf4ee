//! The `certificates` table.

use duan_edge::certificates::Certification;
use sea_orm::entity::prelude::*;

#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "certificates")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub directory: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub host: String,
    pub chain: Option<String>,
    pub private_key: Option<String>,
    pub challenge: Option<String>,
    pub due_at: DateTimeUtc,
    pub failure: Option<Json>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl From<Model> for Certification {
    fn from(Model { host, chain, private_key, challenge, due_at, failure, .. }: Model) -> Self {
        let failure = failure.and_then(|json| serde_json::from_value(json).ok());
        Self { host, pem: chain.zip(private_key), challenge, due_at, failure }
    }
}
