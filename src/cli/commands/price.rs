//! `bottomwell price`.

use bottomwell_document::{PathText, Result};
use bottomwell_lab::{BalanceSearch, Plan, Pricing, Rhythm, Sampling, Spec};
use bottomwell_results::Kind;
use clap::Args;
use serde_json::json;

use crate::{
    built_in,
    cli::{
        command_line::CommandLine,
        console::Console,
        exit::Exit,
        flags::{ONE_LOADOUT, VariantFlags, hide_unused, with_help},
        gate::Gate,
        output::OutputFlags,
        simulate::resolve,
    },
};

#[derive(Args)]
#[command(after_help = "\
It writes the costs to priced.toml and prices.csv, and then plays fresh careers to check them. Skills \
keep the order in which they are bought today, and free ones stay free.

Examples:
  bottomwell price --every 4min
  bottomwell balance apply out/priced.toml --to balance")]
#[command(mut_arg(
    "player",
    with_help("The player or crowd whose median career is priced for [default: crowd]")
))]
#[command(mut_args(hide_unused(&["vary", "variant", "baseline"])))]
#[command(mut_arg("skills", with_help(ONE_LOADOUT)))]
pub(crate) struct Price {
    /// The time from one purchase to the next: 4min for minutes, or 2 for runs. It need not be whole
    #[arg(long, value_name = "TIME")]
    every: String,
    /// What careers buy, as for `campaign` [default: cheapest]
    #[arg(long, value_name = "POLICY", hide_short_help = true)]
    policy: Option<String>,
    /// How many careers are played to check the prices [default: 40 to 200, by their length]
    #[arg(long, value_name = "N", hide_short_help = true)]
    campaigns: Option<u64>,
    /// How many runs each checking career has [default: a little past the last purchase]
    #[arg(long, value_name = "N", hide_short_help = true)]
    runs: Option<u64>,
    /// How many minutes each checking career lasts, instead of --runs
    #[arg(long, value_name = "M", conflicts_with = "runs", hide_short_help = true)]
    minutes: Option<u64>,
    /// Which sample of careers checks the prices. The search itself plays another [default: 0]
    #[arg(long, value_name = "S", hide_short_help = true)]
    seed: Option<u64>,
    /// Stop if --out holds the interrupted work of a different command. The same command resumes even without this flag
    #[arg(long, hide_short_help = true)]
    resume: bool,
    #[command(flatten)]
    variants: VariantFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Price {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let mut spec = Spec::new(Kind::Campaign, built_in::stack());
        self.variants.apply(&mut spec)?;
        let sampling = Sampling {
            seed: self.seed,
            policy: Vec::from_iter(self.policy.clone()),
            runs: self.runs,
            minutes: self.minutes,
            ..Sampling::default()
        };
        sampling.apply(&mut spec);
        let rhythm: Rhythm = self.every.parse()?;
        let pricing = Pricing::new(spec, rhythm, sampling.length(), self.campaigns)?;
        let job = resolve(pricing.plan(), None, console)?;
        let gate = Gate::reading(pricing.plan().inputs());
        let output = self.output.open(&job, gate, &[Pricing::FILE, Pricing::TABLE], console)?;
        let (priced, written) = output.search(pricing, self.resume)?;

        let command = self.output.follow_up::<Pricing>(campaign_command(&priced.plan), &priced);
        let text = format!("To play careers with these prices:\n  {command}\n");
        written.sum_up_with(
            &text,
            [(
                "price",
                json!({ "every": rhythm.every(), "unit": rhythm.length(1).units(), "command": command.0 }),
            )],
        )?;
        console.note(format_args!("the prices are in {}", self.output.out.join(Pricing::FILE).as_text()));
        Ok(Exit::Success)
    }
}

/// The command that plays the confirming campaign again.
fn campaign_command(plan: &Plan) -> CommandLine {
    let spec = &plan.specs[0];
    let length = spec.unit.length();
    let command = CommandLine::own()
        .without(&["--every", "--player", "--runs", "--minutes", "--campaigns"])
        .renamed("price", "campaign");
    let command = command
        .with("--player", &spec.who_plays()[0])
        .with(&format!("--{}", length.units()), &length.count().to_string());
    command.with("--campaigns", &spec.seeds.count().to_string())
}
