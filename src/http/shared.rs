//! The cookie with which a browser has been let into a shared page that has a password.

use axum::http::request::Parts;
use cookie::time::Duration;
use duan_core::stats::sharing::Opened;
use duan_model::Result;

use super::cookies;
use super::session::Browser;

const LIFETIME: Duration = Duration::days(30);

fn cookie_name(token: &str) -> String {
    format!("duan_shared_{}", token.get(..8).unwrap_or_default())
}

impl Browser {
    /// None if the page wants its password first.
    pub async fn open_shared(&self, request: &Parts, token: &str) -> Result<Option<Opened>> {
        let pass = cookies::read(&self.app.config, &request.headers, &cookie_name(token));
        self.app.usher.open(token, pass.as_deref()).await
    }

    pub async fn unlock_shared(&self, token: &str, password: &str) -> Result<()> {
        if let Some(pass) = self.app.usher.unlock(token, self.caller.network, password).await? {
            self.set_cookie(&cookie_name(token), pass, LIFETIME);
        }
        Ok(())
    }
}
