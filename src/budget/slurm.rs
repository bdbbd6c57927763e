//! The share of a node that Slurm has given to this process.
//!
//! A cluster that does not confine its tasks tells them their share only in the environment.

/// What one task may use, as far as Slurm says.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Allocation {
    pub cores: Option<usize>,
    pub memory: Option<u64>,
}

impl Allocation {
    pub fn current() -> Self {
        Self::read(|name| std::env::var(name).ok())
    }

    fn read(variable: impl Fn(&str) -> Option<String>) -> Self {
        // A memory of 0 means all there is.
        let positive = |text: &str| text.trim().parse::<u64>().ok().filter(|&number| number > 0);
        let number = |name| positive(&variable(name)?);
        // Like `2(x3),1`, and set only under `srun`: a batch script has its node's share to itself.
        let tasks = variable("SLURM_STEP_TASKS_PER_NODE")
            .and_then(|list| list.split(',').filter_map(|n| positive(n.split('(').next()?)).max())
            .unwrap_or(1);
        let cores = number("SLURM_CPUS_PER_TASK")
            .or_else(|| Some((number("SLURM_CPUS_ON_NODE")? / tasks).max(1)));
        let mebibytes = number("SLURM_MEM_PER_NODE")
            .map(|shared| shared / tasks)
            .or_else(|| Some(number("SLURM_MEM_PER_CPU")?.saturating_mul(cores.unwrap_or(1))));
        Self {
            cores: cores.and_then(|cores| cores.try_into().ok()),
            memory: mebibytes.map(|mebibytes| mebibytes.saturating_mul(1 << 20)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_ask_for_a_share_is_read() {
        for (environment, cores, mebibytes) in [
            ("", None, None),
            ("CPUS_ON_NODE=8 MEM_PER_NODE=4096", Some(8), Some(4096)),
            ("CPUS_ON_NODE=8 CPUS_PER_TASK=3 MEM_PER_CPU=100", Some(3), Some(300)),
            ("CPUS_ON_NODE=8 STEP_TASKS_PER_NODE=4(x3),1 MEM_PER_NODE=800", Some(2), Some(200)),
            ("CPUS_PER_TASK=many MEM_PER_NODE=0", None, None),
        ] {
            let found = Allocation::read(|name| {
                let mut pairs = environment.split(' ').filter_map(|pair| pair.split_once('='));
                pairs.find(|pair| name == format!("SLURM_{}", pair.0)).map(|pair| pair.1.into())
            });
            let memory = mebibytes.map(|mebibytes: u64| mebibytes << 20);
            assert_eq!(found, Allocation { cores, memory }, "{environment}");
        }
    }
}
