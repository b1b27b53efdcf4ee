//! What processes use, from /proc.

use std::fs;

use anyhow::{Context, Result};

/// /proc counts in hundredths of a second on every Linux.
const TICKS_A_SECOND: f64 = 100.0;

pub struct Process {
    pub id: u32,
    parent: u32,
    /// Its own, and those of its children that have ended.
    ticks: u64,
}

fn process(id: u32) -> Option<Process> {
    let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
    let fields: Vec<u64> = stat.rsplit_once(") ")?.1.split(' ').map(|field| field.parse().unwrap_or(0)).collect();
    Some(Process { id, parent: fields[1] as u32, ticks: fields[11..15].iter().sum() })
}

/// A process and all below it.
pub fn family(root: u32) -> Result<Vec<Process>> {
    let ids = fs::read_dir("/proc")?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    let mut others: Vec<Process> = ids.filter_map(process).collect();
    let mut family: Vec<Process> = others.extract_if(.., |process| process.id == root).collect();
    let mut next = 0;
    while let Some(parent) = family.get(next).map(|process| process.id) {
        family.extend(others.extract_if(.., |process| process.parent == parent));
        next += 1;
    }
    Ok(family)
}

/// The CPU time of a process and all below it, those that have ended too.
pub fn cpu_seconds(root: u32) -> Result<f64> {
    Ok(family(root)?.iter().map(|process| process.ticks).sum::<u64>() as f64 / TICKS_A_SECOND)
}

/// A process's resident memory in MB (millions of bytes): `VmRSS` for now, `VmHWM` for its peak.
pub fn megabytes(id: u32, field: &str) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{id}/status"))?;
    let line = status.lines().find(|line| line.starts_with(field)).context("the process has ended")?;
    Ok(line.split_whitespace().nth(1).unwrap_or_default().parse::<f64>()? * 1024.0 / 1e6)
}
