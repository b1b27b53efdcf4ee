//! Summing up repeated measurements.

/// The value that `share` (0 to 1) of `values` do not exceed.
pub fn percentile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[((values.len() as f64 * share).ceil() as usize).saturating_sub(1)]
}

/// `median (lowest to highest)`.
pub fn spread(values: impl IntoIterator<Item = f64> + Clone, decimals: usize) -> String {
    let [lowest, median, highest] = [0.0, 0.5, 1.0].map(|share| percentile(values.clone(), share));
    format!("{median:.decimals$} ({lowest:.decimals$} to {highest:.decimals$})")
}
