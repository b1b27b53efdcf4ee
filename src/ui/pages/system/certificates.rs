//! Certificates, as the System page lists them and the Domains page explains them.

use duan_model::system::{CertificateStatus, HostCertificate};
use duan_model::text::{link_pages, system as text};

use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "list-certificates")]
async fn list_certificates() -> Result<Vec<HostCertificate>> {
    let (app, scope) = crate::http::call::signed_in().await?;
    Ok(app.certifier.statuses(scope.admin()?))
}

#[server(prefix = "/app/fn", endpoint = "order-certificate")]
async fn order_certificate(host: String) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    app.certifier.try_again(scope.admin()?, &host).await?;
    Ok(Done::default())
}

/// Follows orders as they go.
pub fn load_certificates() -> Data<Vec<HostCertificate>> {
    let all = load(list_certificates);
    all.poll_while(|all| is_any_on_order(all), || false);
    all
}

pub(super) fn is_any_on_order(all: &[HostCertificate]) -> bool {
    all.iter().any(|certificate| certificate.status == CertificateStatus::Ordering)
}

fn badge(status: CertificateStatus) -> AnyView {
    let (label, tone) = match status {
        CertificateStatus::Valid => (text::valid(), Tone::Success),
        CertificateStatus::Ordering => (text::ordering(), Tone::Neutral),
        CertificateStatus::AtRisk => (text::at_risk(), Tone::Warning),
        CertificateStatus::Missing => (text::missing(), Tone::Danger),
    };
    view! { <Badge label=t(label) tone/> }.into_any()
}

fn dates(HostCertificate { status, expires_at, due_at, .. }: &HostCertificate) -> String {
    let next = due_at.and_then(|due| match status {
        CertificateStatus::Valid => Some(text::renews_on(date(due))),
        CertificateStatus::Ordering => None,
        CertificateStatus::AtRisk | CertificateStatus::Missing => Some(text::next_try(date_time(due))),
    });
    let sentences = expires_at.map(|end| text::valid_until(date(end))).into_iter().chain(next);
    sentences.map(t).collect::<Vec<_>>().join(" ")
}

/// For the System page.
pub(super) fn card(all: Vec<HostCertificate>) -> AnyView {
    if all.is_empty() {
        return view! {
            <Card title=t(text::certificates())>
                <p class="muted">{t(text::no_https())}" "<code>"duan serve --domain s.example.com"</code></p>
            </Card>
        }
        .into_any();
    }
    let row = |certificate: HostCertificate| {
        let (status, dates) = (badge(certificate.status), dates(&certificate));
        let help = certificate.trouble.map(|_| {
            view! { <a class="small" href=scoped("/app/admin/domains")>{t(text::what_to_do())}</a> }
        });
        view! {
            <tr>
                <th scope="row">{certificate.host}</th>
                <td><div class="row">{status}<span class="muted small">{dates}</span>{help}</div></td>
            </tr>
        }
    };
    view! {
        <Card title=t(text::certificates()) class="flush">
            <Table label=t(text::certificates())>
                {table_head(vec![link_pages::host(), text::state()], false)}
                <tbody>{all.into_iter().map(row).collect_view()}</tbody>
            </Table>
        </Card>
    }
    .into_any()
}

/// For a domain's card: where its certificate stands and, if that is not well, what to do.
pub fn explained(all: &[HostCertificate], host: &str) -> Option<AnyView> {
    let certificate = all.iter().find(|certificate| certificate.host == host)?.clone();
    let (status, dates) = (badge(certificate.status), dates(&certificate));
    let HostCertificate { host, trouble, said, .. } = certificate;
    let was_ordered = said.is_some();
    let record = was_ordered.then(|| dns_record(host.clone(), all[0].host.clone()));
    let retry = was_ordered.then(|| {
        view! {
            <Form action=OrderCertificate::PATH key=host.clone() class="inline">
                <Hidden name="host" value=host/>
                <Submit label=t(text::try_now()) class="small"/>
            </Form>
        }
    });
    let said = said.map(|said| view! { <p class="muted small anywhere" lang="en">{said}</p> });
    let explained = view! {
        <div class="certificate stack tight">
            <div class="row between">
                <p class="row" role="status">{status}<span class="muted small">{dates}</span></p>
                {retry}
            </div>
            {trouble.map(|trouble| view! { <p>{t(trouble)}</p> })}
            {said}
            {record}
        </div>
    };
    Some(explained.into_any())
}

fn dns_record(host: String, default_host: String) -> AnyView {
    let (kind, value, note) = if host == default_host {
        ("A / AAAA", t(text::public_address()).into_any(), None)
    } else {
        let note = view! { <p class="muted small">{t(text::bare_domain(&default_host))}</p> };
        ("CNAME", view! { <code>{default_host}</code> }.into_any(), Some(note))
    };
    view! {
        <dl class="dns-record" aria-label=t(text::dns_record())>
            <div><dt>{t(text::record_type())}</dt><dd><code>{kind}</code></dd></div>
            <div><dt>{t(text::record_name())}</dt><dd><code>{host}</code></dd></div>
            <div><dt>{t(text::record_value())}</dt><dd>{value}</dd></div>
        </dl>
        {note}
    }
    .into_any()
}
