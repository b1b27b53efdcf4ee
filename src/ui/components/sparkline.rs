//! A line through some counts: alone as a trend, or filling a chart.

use std::fmt::Write;

use leptos::prelude::*;

/// A small trend line. It is decoration: the figure that it belongs to stands beside it.
#[component]
pub fn Sparkline(values: Vec<i64>) -> impl IntoView {
    let top = values.iter().copied().max().unwrap_or(0);
    let class = if top == 0 { "sparkline flat" } else { "sparkline" };
    view! { <svg class=class aria-hidden="true"><Curve values top/></svg> }
}

/// Stretches over the `<svg>` that it is put in, with `top` at the upper edge.
#[component]
pub fn Curve(values: Vec<i64>, top: i64) -> impl IntoView {
    let mut line = String::new();
    for (index, value) in values.iter().enumerate() {
        write!(line, "{}{index} {}", if index == 0 { 'M' } else { 'L' }, 1000 - value * 1000 / top.max(1)).ok();
    }
    let area = if values.is_empty() { String::new() } else { format!("{line}V1000H0z") };
    view! {
        <svg class="curve" viewBox=format!("0 0 {} 1000", values.len().max(2) - 1) preserveAspectRatio="none">
            <path class="area" d=area/>
            <path class="line" d=line/>
        </svg>
    }
}
