//! A ban and a deactivation are two facts about an account. Its `state` shows the graver one.

use duan_model::moderation::{UserChange, UserState};
use duan_model::text::moderation as text;
use duan_model::{Error, Result};

use crate::db::entities::user;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct AccountStanding {
    pub banned: bool,
    pub deactivated: bool,
}

impl AccountStanding {
    pub fn of(user: &user::Model) -> Self {
        Self::stored(&user.state, user.also_deactivated)
    }

    pub fn stored(state: &str, also_deactivated: bool) -> Self {
        let banned = state == UserState::Banned.name();
        Self { banned, deactivated: state == UserState::Deactivated.name() || (banned && also_deactivated) }
    }

    pub fn state(self) -> UserState {
        match self {
            Self { banned: true, .. } => UserState::Banned,
            Self { deactivated: true, .. } => UserState::Deactivated,
            _ => UserState::Active,
        }
    }

    pub fn changed(self, change: &UserChange) -> Result<Self> {
        Ok(match change.state {
            None => Self {
                banned: change.banned.unwrap_or(self.banned),
                deactivated: change.deactivated.unwrap_or(self.deactivated),
            },
            Some(_) if change.banned.is_some() || change.deactivated.is_some() => {
                return Err(Error::invalid("state", text::state_or_facts()));
            }
            Some(UserState::Banned) => Self { banned: true, ..self },
            Some(state) => Self { banned: false, deactivated: state == UserState::Deactivated },
        })
    }
}
