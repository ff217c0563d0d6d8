//! This machine's CPU: its name, our time on it, and whether other programs want it too.

use std::num::NonZero;
use std::thread;
use std::time::{Duration, Instant};

use sysinfo::{CpuRefreshKind, System};

/// A thread that never sleeps has had to share its core if it gets less than this of the time.
const FAIR_SHARE: f64 = 0.85;
/// A shorter wait for a core than this is only the system's own housekeeping.
const LEAST_WAIT: Duration = Duration::from_millis(20);
const PROBING_TIME: Duration = Duration::from_millis(100);

/// The model of this machine's CPU.
pub fn name() -> String {
    let name = System::new().ok().and_then(|mut system| {
        system.refresh_cpu_list(CpuRefreshKind::nothing());
        Some(system.cpus().first()?.brand().trim().to_owned())
    });
    name.filter(|name| !name.is_empty()).unwrap_or_else(|| "an unknown CPU".into())
}

/// The CPU time of this process so far, on all its threads.
pub fn time() -> Duration {
    cfg_select! {
        // There `sysinfo` counts in hundredths of a second, which is longer than many rows take.
        target_os = "linux" => {
            let time = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
            Duration::try_from(time).unwrap_or_default()
        }
        _ => {
            use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};
            let milliseconds = sysinfo::get_current_pid().ok().and_then(|pid| {
                let (mut system, kind) = (System::new().ok()?, ProcessRefreshKind::nothing());
                system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, kind.with_cpu());
                Some(system.process(pid)?.accumulated_cpu_time())
            });
            Duration::from_millis(milliseconds.unwrap_or(0))
        }
    }
}

/// Whether other programs held up work that has just used `cpu` in `elapsed`, on up to `threads`.
pub fn was_busy(cpu: Duration, elapsed: Duration, threads: NonZero<usize>) -> bool {
    let is_short_of = |cpu, due: Duration| cpu < due.mul_f64(FAIR_SHARE) && cpu + LEAST_WAIT < due;
    let threads = threads.min(thread::available_parallelism().unwrap_or(threads)).get();
    let is_short_of_one_core = is_short_of(cpu, elapsed);
    if is_short_of_one_core || threads == 1 {
        return is_short_of_one_core;
    }
    // A search may leave threads idle, so its CPU time cannot tell whether they would have had
    // cores. Threads that only spin can.
    let (before, started) = (time(), Instant::now());
    let spin = || while started.elapsed() < PROBING_TIME {};
    thread::scope(|scope| {
        (1..threads).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, spin)));
        spin();
    });
    is_short_of(time().saturating_sub(before), PROBING_TIME * threads as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_thread_is_busy_if_it_waited_for_long() {
        let busy = |cpu, elapsed| {
            was_busy(
                Duration::from_millis(cpu),
                Duration::from_millis(elapsed),
                NonZero::<usize>::MIN,
            )
        };
        assert!(busy(50, 200) && busy(150, 200));
        assert!(!busy(195, 200) && !busy(1, 5));
    }
}
