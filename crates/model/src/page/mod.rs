//! What the server and the browser agree on about pages.

mod form;
mod frame;
mod paths;
mod query;

pub use form::{ACCOUNT_FIELD, ACTION_FIELD, Done, KEY_FIELD, Outcome, TOKEN_FIELD, Undo};
pub use frame::{Frame, Showing, Zone, language_name};
pub use paths::{
    FUNCTIONS, MEMBERS_DOOR, TEAM_CALLS, WORKSPACE_PARAMETER, in_workspace, is_admin_page, is_download, is_public,
    is_workspace_page, language_href, named_workspace, sign_in_href,
};
pub(crate) use query::decoded;
pub use query::{address, encoded, parameters};
