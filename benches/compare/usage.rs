//! What a process has used, from Linux's `/proc`.

use std::{
    fs,
    time::{Duration, Instant},
};

use crate::apiserver::Process;

/// The unit of times in `/proc`, which the kernel fixes for user programs.
const TICK: Duration = Duration::from_millis(10);

/// The cost of some verdicts.
#[derive(Clone, Copy)]
pub struct Usage {
    verdicts: usize,
    cpu: Duration,
    wall: Duration,
}

impl Usage {
    /// The CPU time, user and system, that a server spends while `work` gets verdicts from it and counts them.
    pub fn of(server: &Process, work: impl FnOnce() -> usize) -> Self {
        Self::measure(&server.0.id().to_string(), 11, work)
    }

    /// The same for the programs that `work` runs to their end.
    pub fn of_children(work: impl FnOnce() -> usize) -> Self {
        Self::measure("self", 13, work)
    }

    fn measure(process: &str, first_field: usize, work: impl FnOnce() -> usize) -> Self {
        let cpu = || {
            let stat = fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
            let fields = stat.rsplit_once(')').unwrap().1.split_whitespace();
            TICK * fields.skip(first_field).take(2).map(|ticks| ticks.parse::<u32>().unwrap()).sum()
        };
        let (before, started) = (cpu(), Instant::now());
        let verdicts = work();
        Self { verdicts, wall: started.elapsed(), cpu: cpu() - before }
    }

    pub fn cpu_micros(self) -> f64 {
        self.cpu.as_secs_f64() * 1e6 / self.verdicts as f64
    }

    pub fn per_second(self) -> f64 {
        self.verdicts as f64 / self.wall.as_secs_f64()
    }

    pub fn busy_cores(self) -> f64 {
        self.cpu.div_duration_f64(self.wall)
    }
}

pub fn resident_mebibytes(process: &Process) -> f64 {
    let status = fs::read_to_string(format!("/proc/{}/status", process.0.id())).unwrap();
    let line = status.lines().find(|line| line.starts_with("VmRSS:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1024.0
}
