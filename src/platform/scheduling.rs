//! Keeping a thread and its engines to one CPU. Only Linux is asked to do that.

#[cfg(target_os = "linux")]
use libc::{CPU_ISSET, CPU_SET, CPU_SETSIZE, cpu_set_t};

/// Returns the CPUs that this thread may run on. The list is empty if the system does not say.
#[cfg(target_os = "linux")]
pub(crate) fn allowed_cpus() -> Vec<usize> {
    // SAFETY: the set is plain data, for which zero is valid, and its true size is passed.
    unsafe {
        let mut set: cpu_set_t = std::mem::zeroed();
        libc::sched_getaffinity(0, size_of::<cpu_set_t>(), &raw mut set);
        (0..CPU_SETSIZE as usize).filter(|&cpu| CPU_ISSET(cpu, &set)).collect()
    }
}

/// Pins this thread, and the processes that it starts later, to one of the [`allowed_cpus`].
/// Batch scheduling makes them take turns there, instead of interrupting each other at every
/// line. Errors are ignored, because a refusal by the system costs only speed.
#[cfg(target_os = "linux")]
pub(crate) fn pin_to_cpu(cpu: usize) {
    // SAFETY: the set and the scheduling parameters are plain data, for which zero is valid,
    // and the true size of the set is passed.
    unsafe {
        let mut set: cpu_set_t = std::mem::zeroed();
        CPU_SET(cpu, &mut set);
        libc::sched_setaffinity(0, size_of::<cpu_set_t>(), &raw const set);
        libc::sched_setscheduler(0, libc::SCHED_BATCH, &std::mem::zeroed());
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn allowed_cpus() -> Vec<usize> {
    Vec::new()
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn pin_to_cpu(_: usize) {}
