//! Ids as columns and as parameters, for sqlx and for SeaORM.

use sea_orm::sea_query::postgres_array::NotU8;
use sea_orm::sea_query::{ArrayType, ColumnType, Nullable, ValueType, ValueTypeErr};
use sea_orm::{ColIdx, DbErr, QueryResult, TryFromU64, TryGetError, TryGetable, Value};
use sqlx::encode::IsNull;
use sqlx::error::BoxDynError;
use sqlx::postgres::{PgArgumentBuffer, PgHasArrayType, PgTypeInfo, PgValueRef};
use sqlx::{Decode, Encode, Postgres, Type};

macro_rules! columns {
    ($($name:ident($number:ty),)*) => {$(
        impl Type<Postgres> for crate::$name {
            fn type_info() -> PgTypeInfo {
                <$number as Type<Postgres>>::type_info()
            }
        }

        impl PgHasArrayType for crate::$name {
            fn array_type_info() -> PgTypeInfo {
                <$number>::array_type_info()
            }
        }

        impl Encode<'_, Postgres> for crate::$name {
            fn encode_by_ref(&self, buffer: &mut PgArgumentBuffer) -> Result<IsNull, BoxDynError> {
                Encode::<Postgres>::encode_by_ref(&self.0, buffer)
            }
        }

        impl Decode<'_, Postgres> for crate::$name {
            fn decode(value: PgValueRef<'_>) -> Result<Self, BoxDynError> {
                Decode::<Postgres>::decode(value).map(Self)
            }
        }

        impl From<crate::$name> for Value {
            fn from(id: crate::$name) -> Self {
                id.0.into()
            }
        }

        impl ValueType for crate::$name {
            fn try_from(value: Value) -> Result<Self, ValueTypeErr> {
                ValueType::try_from(value).map(Self)
            }

            fn type_name() -> String {
                stringify!($name).to_owned()
            }

            fn array_type() -> ArrayType {
                <$number>::array_type()
            }

            fn column_type() -> ColumnType {
                <$number>::column_type()
            }
        }

        impl Nullable for crate::$name {
            fn null() -> Value {
                <$number>::null()
            }
        }

        impl TryGetable for crate::$name {
            fn try_get_by<I: ColIdx>(row: &QueryResult, column: I) -> Result<Self, TryGetError> {
                TryGetable::try_get_by(row, column).map(Self)
            }
        }

        impl TryFromU64 for crate::$name {
            fn try_from_u64(number: u64) -> Result<Self, DbErr> {
                TryFromU64::try_from_u64(number).map(Self)
            }
        }

        impl NotU8 for crate::$name {}
    )*};
}

columns! {
    BlockId(i64),
    DeliveryId(i64),
    DomainId(i32),
    InvitationId(i64),
    JobId(i64),
    KeyId(i64),
    LinkId(i64),
    ReportId(i64),
    RevisionId(i64),
    MassEditId(i64),
    ShareId(i64),
    UploadId(i64),
    UserId(i64),
    WebhookId(i64),
    WorkspaceId(i64),
}
