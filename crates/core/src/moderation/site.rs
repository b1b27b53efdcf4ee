//! Setting the site's name and footer.

use duan_model::moderation::{FooterLink, MAX_FOOTER_LINKS, Site};
use duan_model::postgres::internal;
use duan_model::text::moderation as text;
use duan_model::{Email, Error, Result, is_label};
use sea_orm::ActiveValue::Set;
use sea_orm::{EntityTrait, TransactionTrait};
use url::Url;

use super::Moderation;
use crate::audit::{self, Action};
use crate::db::entities::site;
use crate::feed::Change;
use crate::scope::Scope;

const MAX_NAME_CHARS: usize = 60;
const MAX_URL_BYTES: usize = 2000;

/// Footer rows that are wholly empty are left out. An error names its row's field, as in `footer[2][url]`.
pub async fn save(moderation: &Moderation, scope: &Scope, typed: Site) -> Result<()> {
    let admin = scope.admin()?;
    let name = short_text("name", &typed.name)?;
    let mut footer = Vec::new();
    for (row, link) in typed.footer.iter().take(MAX_FOOTER_LINKS).enumerate() {
        if link.label.trim().is_empty() && link.url.trim().is_empty() {
            continue;
        }
        let label = short_text(&format!("footer[{row}][label]"), &link.label)?;
        let Some(url) = footer_url(&link.url) else {
            return Err(Error::invalid(&format!("footer[{row}][url]"), text::bad_footer_url()));
        };
        footer.push(FooterLink { label, url });
    }

    let txn = moderation.db.orm().begin().await?;
    let json = serde_json::to_value(&footer).map_err(internal)?;
    let saved = site::ActiveModel { name: Set(name.clone()), footer: Set(json), ..Default::default() };
    site::Entity::update_many().set(saved).exec(&txn).await?;
    let urls: Vec<&str> = footer.iter().map(|link| link.url.as_str()).collect();
    audit::record(&txn, Some(admin), Action::EditSite, &name, &urls.join(" ")).await?;
    moderation.feed.commit(txn, &[Change::Site]).await
}

fn short_text(field: &str, typed: &str) -> Result<String> {
    let typed = typed.trim();
    if is_label(typed, MAX_NAME_CHARS) {
        Ok(typed.to_owned())
    } else {
        Err(Error::invalid(field, text::one_short_line(MAX_NAME_CHARS)))
    }
}

/// A web page, an email address or a phone number: never a scheme that runs in the visitor's browser.
fn footer_url(typed: &str) -> Option<String> {
    let typed = typed.trim();
    let has_dotted_domain = |url: &Url| url.domain().is_some_and(|host| host.contains('.'));
    let url = match Url::parse(typed) {
        Ok(url) => url,
        Err(_) if Email::parse(typed).is_ok() => Url::parse(&format!("mailto:{typed}")).ok()?,
        Err(_) => Url::parse(&format!("https://{typed}")).ok().filter(has_dotted_domain)?,
    };
    let is_safe = ["https", "http", "mailto", "tel"].contains(&url.scheme());
    if is_safe && url.as_str().len() <= MAX_URL_BYTES { Some(url.into()) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_footer_link_is_a_page_a_mail_address_or_a_phone_number() {
        assert_eq!(footer_url(" abuse@example.com ").unwrap(), "mailto:abuse@example.com");
        assert_eq!(footer_url("example.com/imprint").unwrap(), "https://example.com/imprint");
        assert_eq!(footer_url("tel:+15550100").unwrap(), "tel:+15550100");
        let refused =
            ["", "imprint", "/app/report", "javascript:alert(1)", " Java\tScript:alert(1)", "data:text/html,x"];
        for typed in refused {
            assert_eq!(footer_url(typed), None, "{typed}");
        }
    }
}
