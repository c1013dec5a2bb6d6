//! `bottomwell price`.

use bottomwell_document::{Result, printable};
use bottomwell_lab::{Job, Plan, Priced, Pricing, Sampling, Spec};
use bottomwell_report::prices_text;
use bottomwell_results::{Csv, Kind};
use clap::Args;
use serde_json::json;

use crate::{
    built_in::built_in,
    cli::{
        Exit, command_line::CommandLine, console::Console, flags::VariantFlags, gate::Gate,
        output::OutputFlags, simulate::resolve,
    },
};

const PRICED: &str = "priced.toml";
const PRICES: &str = "prices.csv";

#[derive(Args)]
#[command(after_help = "\
It writes priced.toml and prices.csv, beside the campaign that confirms them on a fresh sample. Skills keep the
order in which the policy buys them today, and free ones stay free.

Examples:
  bottomwell price --every 2
  bottomwell balance apply out/priced.toml --to balance")]
#[command(mut_arg("player", |it| it.help("The player or crowd whose median career is priced for [default: crowd]")))]
pub(crate) struct Price {
    /// The runs from one purchase to the next; it need not be whole
    #[arg(long, value_name = "N")]
    every: f64,
    /// What careers buy, as for `campaign` [default: cheapest]
    #[arg(long, value_name = "POLICY")]
    policy: Option<String>,
    /// Careers in the confirming campaign [default: 40 to 200, by their length]
    #[arg(long, value_name = "N")]
    campaigns: Option<u64>,
    /// Runs in each of those [default: a little past the last purchase]
    #[arg(long, value_name = "N")]
    runs: Option<u64>,
    /// The sample that confirms; the search plays another [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Finish the interrupted run that was writing to --out; with none there, start afresh
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    variants: VariantFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Price {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let mut spec =
            Spec { players: vec!["crowd".into()], ..Spec::new(Kind::Campaign { runs: Spec::RUNS }) };
        self.variants.apply(&mut spec)?;
        Sampling { seed: self.seed, policy: Vec::from_iter(self.policy.clone()), ..Sampling::default() }
            .apply(&mut spec);
        let built_in = built_in();
        let pricing = Pricing::new(spec, self.every, self.runs, self.campaigns, &built_in)?;
        let plan = pricing.plan().clone();
        let job = resolve(&plan, None, console)?;
        let output = self.output.open(&job, Gate::reading(plan.inputs()), &[PRICED, PRICES], console)?;

        let (priced, written) =
            output.journalled(vec![self.every.to_string()], self.resume, |mut output, source| {
                let bar = console.progress(Pricing::ROUNDS, "rounds");
                let priced = pricing.run(source, &|rounds| bar.set_position(rounds))?;
                drop(bar);
                output.draft.write(PRICED, priced.proposal.toml.as_bytes())?;
                let (confirming, _) = Job::new(&priced.proposal.plan, &built_in, None)?;
                let written = output.write_with(&confirming, source, |outcome, draft| {
                    draft.write(PRICES, Csv::of(&priced.prices(&outcome.figures[0][0])).bytes())
                })?;
                Ok((priced, written))
            })?;

        let figures = &written.outcome.figures[0][0];
        let command = self.follow_up(&plan, &priced);
        let mut account = prices_text(&priced.prices(figures), figures);
        if !priced.left.is_empty() {
            account += &format!(
                "Never bought by this policy, and so not priced: {}.\n",
                printable(&priced.left.join(", "))
            );
        }
        let text = format!("\n{account}To play careers with these prices:\n  {command}\n");
        written.sum_up_with(&text, [("price", json!({ "every": self.every, "command": command.0 }))])?;
        console.note(format_args!("the prices are in {}", self.output.out.join(PRICED).display()));
        Ok(Exit::Success)
    }

    /// The command that plays the confirming campaign again.
    fn follow_up(&self, plan: &Plan, priced: &Priced) -> CommandLine {
        let spec = &plan.specs[0];
        let runs = if let Kind::Campaign { runs } = spec.kind { runs } else { Spec::RUNS };
        let command = CommandLine::own()
            .without(&["--every", "--player", "--runs", "--campaigns"])
            .renamed("price", "campaign");
        let command = command.with("--player", &spec.players[0]).with("--runs", &runs.to_string());
        let command = command.with("--campaigns", &spec.seeds.count().to_string());
        command.with_proposal(&priced.proposal, spec.data.local.as_deref(), &self.output.out, PRICED)
    }
}
