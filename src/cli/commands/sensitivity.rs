//! `bottomwell sensitivity`.

use bottomwell_document::Result;
use bottomwell_lab::{Plan, Spec};
use bottomwell_results::{Kind, NamedMetric, SampleUnit, SensitivityOptions};
use clap::Args;

use crate::{
    built_in,
    cli::{console::Console, exit::Exit, flags::CareerFlags, simulate::Simulation},
};

#[derive(Args)]
#[command(
    after_help = "It lowers and raises each number a little, and ranks the numbers by how far the metric moves. It plays \
careers if the metric needs them or you give a flag for careers, and otherwise single runs.

Examples:
  bottomwell sensitivity --metric walls.roots.break_rate --keys walls.roots,attack
  bottomwell sensitivity --metric milestones.all_skills.by_run_25 --keys money,score"
)]
pub(crate) struct Sensitivity {
    /// The figure that you want to move, such as walls.roots.break_rate
    #[arg(long, default_value = "money")]
    metric: String,
    /// The keys to try, or whole tables of them, such as walls.roots [default: every number and switch of the rules and the skills]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    keys: Vec<String>,
    /// How far to move each number, in percent. A whole number moves by at least 1
    #[arg(long, value_name = "PERCENT", default_value = "10", value_parser = percent)]
    step: f64,
    #[command(flatten)]
    simulation: Simulation,
    #[command(flatten)]
    career: CareerFlags,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').parse().ok().filter(|&it: &f64| it > 0.0 && it <= 100.0);
    percent.map(|percent| percent / 100.0).ok_or("write a percent above 0 and at most 100")
}

impl Sensitivity {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let metric = NamedMetric::try_from(self.metric)?;
        let plays_careers = !self.career.is_empty() || metric.metric.is_of_careers();
        let options = SensitivityOptions { metric, keys: self.keys, step: self.step };
        let mut spec = Spec::new(Kind::Sensitivity(options), built_in::stack());
        if plays_careers {
            self.simulation.sample.refuse_games()?;
            spec = spec.repeating(SampleUnit::CAREER);
        }
        self.simulation.run(Plan::of("Sensitivity", spec), &self.career, console)
    }
}
