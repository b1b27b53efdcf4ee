//! A role as a text column, for SeaORM.

use sea_orm::sea_query::{ArrayType, ColumnType, Nullable, ValueType, ValueTypeErr};
use sea_orm::{ColIdx, DbErr, QueryResult, TryGetError, TryGetable, Value};

use crate::workspace::Role;

impl From<Role> for Value {
    fn from(role: Role) -> Self {
        role.name().into()
    }
}

impl ValueType for Role {
    fn try_from(value: Value) -> Result<Self, ValueTypeErr> {
        <String as ValueType>::try_from(value)?.parse().or(Err(ValueTypeErr))
    }

    fn type_name() -> String {
        "Role".to_owned()
    }

    fn array_type() -> ArrayType {
        ArrayType::String
    }

    fn column_type() -> ColumnType {
        ColumnType::Text
    }
}

impl Nullable for Role {
    fn null() -> Value {
        String::null()
    }
}

impl TryGetable for Role {
    fn try_get_by<I: ColIdx>(row: &QueryResult, column: I) -> Result<Self, TryGetError> {
        let name = String::try_get_by(row, column)?;
        name.parse().map_err(|_| DbErr::Type(format!("{name} is no role")).into())
    }
}
