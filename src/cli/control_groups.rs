//! The memory that Linux's control groups still allow. Containers, systemd and Slurm set these.
//!
//! `sysinfo` gives the least limit among nested groups but only the innermost group's use, and its
//! count of what is free takes the file cache for used.

use std::fs;
use std::path::Path;

/// The names in one version of the interface.
struct Version {
    file_system: &'static str,
    /// How `/proc/self/cgroup` and the mount's options name the hierarchy.
    controller: Option<&'static str>,
    limit: &'static str,
    used: &'static str,
    /// The keys in `memory.stat` of what the kernel can take back.
    cache: &'static [&'static str],
}

const VERSIONS: [Version; 2] = [
    Version {
        file_system: "cgroup",
        controller: Some("memory"),
        limit: "memory.limit_in_bytes",
        used: "memory.usage_in_bytes",
        cache: &["total_active_file", "total_inactive_file"],
    },
    Version {
        file_system: "cgroup2",
        controller: None,
        limit: "memory.max",
        used: "memory.current",
        cache: &["active_file", "inactive_file", "slab_reclaimable"],
    },
];

/// The least room in any group that holds this process, or `None` if none has a limit.
pub fn free_memory() -> Option<u64> {
    let read = |path| fs::read(path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    least_room(&read("/proc/self/cgroup")?, &read("/proc/self/mountinfo")?)
}

fn least_room(groups: &str, mounts: &str) -> Option<u64> {
    let rooms = |version: &Version| mounts.lines().filter_map(|it| version.under(it, groups)).min();
    VERSIONS.iter().filter_map(rooms).min()
}

impl Version {
    /// The least room from our own group up to the top of a mount, which is a line of `mountinfo`.
    fn under(&self, mount: &str, groups: &str) -> Option<u64> {
        let names = |list: &str, name| list.split(',').any(|other| other == name);
        let (place, kind) = mount.split_once(" - ")?;
        let (mut place, mut kind) = (place.split(' '), kind.split(' '));
        let (root, top, file_system, options) =
            (place.nth(3)?, Path::new(place.next()?), kind.next()?, kind.nth(1)?);
        if file_system != self.file_system || self.controller.is_some_and(|it| !names(options, it))
        {
            return None;
        }
        let own = groups.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
            names(controllers, self.controller.unwrap_or("")).then_some(Path::new(path))
        })?;
        // A container may see only its own part of the hierarchy.
        let own = own.strip_prefix(root).ok()?;
        own.ancestors().filter_map(|group| self.room(&top.join(group))).min()
    }

    /// One group's limit, less what it and the groups inside it use.
    fn room(&self, group: &Path) -> Option<u64> {
        let read = |name| fs::read_to_string(group.join(name)).ok();
        let number = |name| read(name)?.trim().parse::<u64>().ok();
        let (limit, used) = (number(self.limit)?, number(self.used)?);
        let counts = read("memory.stat").unwrap_or_default();
        let counts = counts.lines().filter_map(|line| line.split_once(' '));
        let cache = counts.filter(|(key, _)| self.cache.contains(key));
        let cache = cache.filter_map(|(_, bytes)| bytes.parse::<u64>().ok()).sum();
        Some(limit.saturating_sub(used.saturating_sub(cache)))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// The room in `/job/step`, given the limit, use and cache of `/job` and then of `/job/step`.
    fn room(version: &Version, is_contained: bool, groups: [(&str, u64, u64); 2]) -> Option<u64> {
        let top = tempfile::tempdir().unwrap();
        for (name, (limit, used, cache)) in ["job", "job/step"].into_iter().zip(groups) {
            let group = top.path().join(name);
            fs::create_dir(&group).unwrap();
            fs::write(group.join(version.limit), format!("{limit}\n")).unwrap();
            fs::write(group.join(version.used), format!("{used}\n")).unwrap();
            let counts = format!("shmem 7\n{} {cache}\n", version.cache[1]);
            fs::write(group.join("memory.stat"), counts).unwrap();
        }
        let root = if is_contained { "/job" } else { "/" };
        let (controller, kind) = (version.controller.unwrap_or(""), version.file_system);
        let top = top.path().display();
        least_room(
            &format!("5:cpu:/other\n4:{controller}:/job/step\n"),
            &format!("40 36 0:36 {root} {top}{root} rw shared:9 - {kind} cgroup rw,{controller}\n"),
        )
    }

    #[test]
    fn each_limit_is_set_against_the_use_of_its_own_group() {
        for (groups, expected) in [
            ([("1000", 900, 0), ("max", 10, 0)], Some(100)),
            ([("1000", 900, 0), ("500", 10, 0)], Some(100)),
            ([("1000", 100, 0), ("500", 10, 0)], Some(490)),
            ([("1000", 1000, 600), ("max", 10, 0)], Some(600)),
            ([("max", 600, 0), ("500", 510, 0)], Some(0)),
            ([("max", 900, 0), ("max", 10, 0)], None),
        ] {
            for version in &VERSIONS {
                assert_eq!([false, true].map(|it| room(version, it, groups)), [expected; 2]);
            }
        }
    }
}
