//! Accounts: who someone is, and how they prove it.

mod browsers;
mod invitations;
mod keyed_lock;
mod keys;
mod limits;
mod password;
mod profile;
mod recovery;
mod scopes;
pub mod secret;
pub mod sent_forms;
mod sessions;
mod sign_in;
mod sign_up;
pub mod sso;
mod tickets;
pub mod two_step;
mod users;

use std::sync::Arc;
use std::time::Duration;

use duan_edge::Edge;
use limits::AccountLimits;

use crate::config::Config;
use crate::db::Db;
use crate::tasks::Tasks;

pub use browsers::{Caller, remember_browser};
pub(crate) use invitations::{INVITATION_DAYS, mail_team_invitation};
pub use invitations::{invitations, invite, revoke_invitation};
pub use keys::{by_key, create_key, keys, revoke_key};
pub use profile::{
    adopt_time_zone, change_email, change_password, overwrite_email, security, set_time_zone, sign_out_everywhere,
    time_zones,
};
pub use recovery::{forgot_password, overwrite_password, reset_link, reset_link_email, reset_password};
pub use scopes::{by_email, by_id, user_by_email};
pub use sessions::{count_session, renew_session};
pub(crate) use sign_in::confirm;
pub use sign_in::{Pass, SignIn, by_pass, doors, sign_in};
pub use sign_up::{Newcomer, check_setup_link, set_up, setup_link, sign_up, sign_up_email};
pub(crate) use sign_up::{admits_invited, vet};
pub use tickets::revoke_issued_by;
pub use users::{NewUser, all_users, create_user, end_access, keep_an_admin, mail_admins};
pub(crate) use users::{find_user, get_user, must_be_active};

/// What this module's functions work with. Cheap to clone.
#[derive(Clone)]
pub struct Accounts {
    pub(crate) db: Db,
    pub(crate) config: Arc<Config>,
    /// For the site's name.
    edge: Arc<Edge>,
    limits: Arc<AccountLimits>,
    provider: Arc<sso::Discovered>,
}

impl Accounts {
    pub fn new(db: Db, config: Arc<Config>, edge: Arc<Edge>) -> Self {
        Self { db, config, edge, limits: Arc::default(), provider: Arc::default() }
    }

    /// Starts its background work.
    pub fn start(&self, tasks: &Tasks) {
        tasks.every(Duration::from_secs(120), "account sweep", self, |accounts| async move {
            accounts.limits.shrink();
            sessions::forget_expired(&accounts.db).await?;
            tickets::forget_expired(&accounts.db).await
        });
    }
}
