//! The buttons that block a link, a URL or a host, or ban an owner. Each first says what it would stop.

use duan_model::moderation::{Forecast, Measure};
use duan_model::text::{layout, moderation as text};

use crate::ui::kit::*;

/// `place` comes back with the forecast, so that it is shown beside the button that asked.
#[server(prefix = "/app/fn", endpoint = "forecast-measure")]
pub async fn forecast_measure(place: String, measure: Measure, value: String) -> Result<(String, Forecast)> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let forecast = duan_core::moderation::measures::forecast(&app.moderation, &scope, measure, value).await?;
    Ok((place, forecast))
}

#[server(prefix = "/app/fn", endpoint = "take-measure")]
async fn take_measure(measure: Measure, value: String) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let block = duan_core::moderation::measures::take(&app.moderation, &scope, measure, &value).await?;
    Ok(match block {
        Some(block) => {
            Done::saying(text::blocked()).with_undo(super::blocks::LiftBlock::PATH, [("id", block.id.to_string())])
        }
        None if measure == Measure::Ban => Done::saying(text::banned()),
        None => Done::saying(text::blocked()),
    })
}

/// One button. `place` names the `forecast` that will answer it.
pub fn offer(place: &str, measure: Measure, value: String) -> AnyView {
    let label = match measure {
        Measure::Link => text::block_link(),
        Measure::Url => text::block_url(),
        Measure::Host => text::block_host(),
        Measure::Ban => text::ban_owner(),
    };
    let key = format!("{place}-{}", measure.name());
    let place = place.to_owned();
    view! {
        <Form action=ForecastMeasure::PATH key class="inline">
            <Hidden name="place" value=place/>
            <Hidden name="value" value/>
            <Submit label=t(label) class="small danger" name="measure" value=measure.name()/>
        </Form>
    }
    .into_any()
}

/// The last forecast, if it was asked for at `place`. Reactive.
pub fn asked_at(place: &str) -> Option<Forecast> {
    let (asked_at, forecast) = result::<ForecastMeasure>()?;
    (asked_at == place).then_some(forecast)
}

/// What the measure asked for at `place` would do, with the button that takes it.
pub fn forecast(place: String) -> AnyView {
    let shown = move || {
        let Forecast { measure, value, sentence, examples } = asked_at(&place)?;
        let label = t(if measure == Measure::Ban { text::ban_now() } else { text::block_now() });
        let examples = examples.into_iter().map(|url| view! { <li class="truncate">{url}</li> }).collect_view();
        let key = place.clone();
        Some(view! {
            <Notice tone=Tone::Danger>
                // Without JavaScript the page loads anew, and this brings it back to the answer.
                <p class="anywhere" tabindex="-1" autofocus>{t(sentence)}</p>
                <ul class="examples">{examples}</ul>
                <Form action=TakeMeasure::PATH key class="row">
                    <Hidden name="value" value/>
                    <Submit label class="small danger solid" name="measure" value=measure.name()/>
                    <button type="button" class="button small with-script" on:click=|_| dismiss()>{t(layout::cancel())}</button>
                </Form>
            </Notice>
        })
    };
    shown.into_any()
}

/// Why the last measure was not taken. Its form is gone by then, so a page shows this once, at its top.
pub fn refusal() -> AnyView {
    let shown =
        || failure(TakeMeasure::PATH).map(|error| view! { <Notice tone=Tone::Danger>{t(*error.detail)}</Notice> });
    shown.into_any()
}

/// A destination in full, as text and never as a link, with the buttons that block it.
pub fn destination(place: String, label: Text, url: String) -> AnyView {
    view! {
        <div class="report-target">
            <div><p class="muted small">{t(label)}</p><code title=url.clone()>{url.clone()}</code></div>
            <div class="row">{offer(&place, Measure::Url, url.clone())}{offer(&place, Measure::Host, url)}</div>
        </div>
        {forecast(place)}
    }
    .into_any()
}
