//! How much memory this process has, and how much more it can get.

use rustix::process::{Resource, getrlimit};
use sysinfo::{CGroupLimits, ProcessRefreshKind, ProcessesToUpdate, System};

/// In bytes.
pub struct ProcessMemory {
    pub resident: u64,
    /// The least of what the machine, a container and `ulimit -v` leave.
    pub free: u64,
}

/// `None` where `/proc` cannot be read.
pub fn measure() -> Option<ProcessMemory> {
    let pid = sysinfo::get_current_pid().ok()?;
    let mut system = System::new();
    system.refresh_memory();
    let only_memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, only_memory);
    let process = system.process(pid)?;
    let machine_total = Some(system.total_memory()).filter(|total| *total > 0)?;

    let in_machine = system.available_memory() + system.free_swap();
    // A container sees its own control group as the root, and a systemd service is in one further down.
    let groups = [system.cgroup_limits(), process.cgroup_limits()];
    let in_groups = groups.iter().flatten().filter_map(|group| free_in_group(group, machine_total));
    let in_address_space = getrlimit(Resource::As).current.map(|limit| limit.saturating_sub(process.virtual_memory()));
    let free = in_groups.chain(in_address_space).fold(in_machine, u64::min);
    Some(ProcessMemory { resident: process.memory(), free })
}

/// `None` for a group with no limit. Cached files count as free, since the kernel drops them on demand.
fn free_in_group(group: &CGroupLimits, machine_total: u64) -> Option<u64> {
    (group.total_memory < machine_total).then(|| group.total_memory.saturating_sub(group.rss))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_container_has_its_limit_less_what_its_processes_hold_however_much_is_cached() {
        let full_of_cached_files = CGroupLimits { total_memory: 4000, free_memory: 0, free_swap: 0, rss: 500 };
        assert_eq!(free_in_group(&full_of_cached_files, 64_000), Some(3500));
        assert_eq!(free_in_group(&full_of_cached_files, 4000), None);
    }
}
