//! What processes use, from /proc.

use std::fs;

use anyhow::{Context, Result};

/// /proc counts in hundredths of a second on every Linux.
const TICKS_A_SECOND: f64 = 100.0;

/// The CPU time of a process and all below it, those that have ended too.
pub fn cpu_seconds(root: u32) -> Result<f64> {
    // Process id, parent, ticks.
    let mut all: Vec<(u32, u32, f64)> = Vec::new();
    for entry in fs::read_dir("/proc")? {
        let stat = fs::read_to_string(entry?.path().join("stat")).unwrap_or_default();
        if let Some((id, rest)) =
            stat.split_once(' ').and_then(|(id, rest)| Some((id.parse().ok()?, rest.rsplit_once(") ")?.1)))
        {
            let fields: Vec<&str> = rest.split(' ').collect();
            all.push((
                id,
                fields[1].parse()?,
                fields[11..15].iter().map(|ticks| ticks.parse::<f64>()).sum::<Result<f64, _>>()?,
            ));
        }
    }
    // /proc/self and /proc/thread-self are this process again.
    all.sort_by_key(|process| process.0);
    all.dedup_by_key(|process| process.0);
    let (mut waiting, mut ticks) = (vec![root], 0.0);
    while let Some(id) = waiting.pop() {
        ticks += all.iter().find(|process| process.0 == id).map_or(0.0, |process| process.2);
        waiting.extend(all.iter().filter(|process| process.1 == id).map(|process| process.0));
    }
    Ok(ticks / TICKS_A_SECOND)
}

/// A process's resident memory in MB (millions of bytes): `VmRSS` for now, `VmHWM` for its peak.
pub fn megabytes(id: u32, field: &str) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{id}/status"))?;
    let line = status.lines().find(|line| line.starts_with(field)).context("the process has ended")?;
    Ok(line.split_whitespace().nth(1).unwrap_or_default().parse::<f64>()? * 1024.0 / 1e6)
}
