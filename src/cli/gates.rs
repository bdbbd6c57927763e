//! The options that limit the growth of cost between two runs.

use std::{path::Path, time::Duration};

use super::{
    Failure,
    values::{parse_duration, parse_growth},
};
use crate::compare::{Metric, Results, Rules};

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Gates {
    /// Fail if the nodes grow by more than this, in total or in geometric mean: 0, 5%, 1.5x
    #[arg(long, value_name = "GROWTH", value_parser = parse_growth)]
    max_node_growth: Option<f64>,

    /// Fail if the data show that the time grows by more than this, in total or in geometric mean: 5%, 2x
    #[arg(long, value_name = "GROWTH", value_parser = parse_growth)]
    max_slowdown: Option<f64>,

    /// The same for the processor time, which a run of `bench` has
    #[arg(long, value_name = "GROWTH", value_parser = parse_growth)]
    max_cpu_slowdown: Option<f64>,

    /// Times below this are too quick to compare [default: 10ms; 1ms between runs made with --runs]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    min_time: Option<Duration>,
}

impl Gates {
    pub fn any_given(&self) -> bool {
        self.max_node_growth.or(self.max_slowdown).or(self.max_cpu_slowdown).is_some()
            || self.min_time.is_some()
    }

    pub fn rules(&self, runs: [&Results; 2]) -> Rules {
        let mut rules = Rules::default();
        (rules.max_node_ratio, rules.max_time_ratio) = (self.max_node_growth, self.max_slowdown);
        rules.max_cpu_ratio = self.max_cpu_slowdown;
        // One hiccup of the machine does not move a median.
        if runs.iter().all(|run| run.manifest.as_ref().is_some_and(|it| it.settings.runs > 1)) {
            rules.min_time = Duration::from_millis(1);
        }
        rules.min_time = self.min_time.unwrap_or(rules.min_time);
        rules
    }

    /// Refuses a baseline that every run would pass.
    pub fn admit_baseline(&self, path: &Path, results: Results) -> Result<Results, Failure> {
        if results.is_void() {
            let path = path.display();
            return Err(Failure::new(format!(
                "{path} lists no levels: there is nothing to compare with"
            )));
        }
        self.admit(path, results)
    }

    pub fn admit(&self, path: &Path, results: Results) -> Result<Results, Failure> {
        self.check(path, &results).map(|()| results)
    }

    /// Refuses a run that would make a gate pass without measuring anything.
    pub fn check(&self, path: &Path, results: &Results) -> Result<(), Failure> {
        for (limit, metric, option) in [
            (self.max_node_growth, Metric::Nodes, "--max-node-growth"),
            (self.max_slowdown, Metric::Time, "--max-slowdown"),
            (self.max_cpu_slowdown, Metric::Cpu, "--max-cpu-slowdown"),
        ] {
            if limit.is_some() && !results.is_empty() && !results.measures(metric) {
                let (path, column) = (path.display(), metric.column());
                return Err(Failure::new(format!("{option} needs {column}, and {path} has none")));
            }
        }
        Ok(())
    }
}
