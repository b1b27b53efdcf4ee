//! The machine that duan runs on, which its defaults follow.

use std::sync::LazyLock;

use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System, get_current_pid};

const WHERE_UNKNOWN_MIB: u64 = 1024;

/// All of it, or the limit of duan's container or service if that is less.
pub fn memory_mib() -> usize {
    static MIB: LazyLock<Option<u64>> = LazyLock::new(|| memory_bytes().map(|bytes| bytes >> 20));
    MIB.filter(|&mib| mib > 0).unwrap_or(WHERE_UNKNOWN_MIB) as usize
}

fn memory_bytes() -> Option<u64> {
    let (mut system, pid) = (System::new().ok()?, get_current_pid().ok()?);
    system.refresh_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, ProcessRefreshKind::nothing());
    let limits = system.process(pid).and_then(Process::cgroup_limits);
    Some(limits.map_or(system.total_memory(), |limits| limits.total_memory))
}

pub fn host_name() -> String {
    System::host_name().unwrap_or_default()
}
