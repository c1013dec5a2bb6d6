//! `bottomwell serve`.

use std::path::PathBuf;

use bottomwell_document::{Result, bail};
use bottomwell_lab::Sampling;
use bottomwell_workbench::{Project, Server};
use clap::Args;

use super::run::plan_or_overview;
use crate::cli::{command_line::CommandLine, console::Console, exit::Exit, flags::DataFlags};

#[derive(Args)]
#[command(after_help = "\
It listens on 127.0.0.1 only, and prints its whole address as the first line. Ctrl-C stops it. \
Save writes each edit to the file in which it takes effect, and creates ./balance if there is none. \
Until you save them, edits are kept in ./.bottomwell.

Examples:
  bottomwell serve --open
  bottomwell serve plans/pacing.toml --balance draft.toml")]
#[command(mut_arg("set", |it| it.hide(true)))]
pub(crate) struct Serve {
    /// The plan whose checks and experiments answer each edit [default: the overview]
    plan: Option<PathBuf>,
    /// The port to listen on [default: a free one, which is the same each time in one folder if it can be]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Open the workbench in a browser
    #[arg(long)]
    open: bool,
    /// Games for each variant, in place of the plan's
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Careers for each variant, in place of the plan's
    #[arg(long, value_name = "N")]
    campaigns: Option<u64>,
    /// The sample, in place of the plan's
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    data: DataFlags,
}

impl Serve {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let Self { plan, port, open, games, campaigns, seed, data } = self;
        if !data.set.is_empty() {
            bail!("--set would lie over the files unseen; make that edit in the workbench instead");
        }
        let load = move || {
            let is_the_overview = plan.is_none();
            let mut plan = plan_or_overview(plan.as_slice())?;
            // Each edit waits for its answer, so other players are tried only if a plan asks for that.
            plan.specs.iter_mut().for_each(|spec| spec.robustness &= !is_the_overview);
            for spec in &mut plan.specs {
                data.apply(&mut spec.stack)?;
                Sampling { games, campaigns, seed, ..Sampling::default() }.apply(spec);
            }
            plan.look_for_exploits();
            Ok(plan)
        };
        let command = CommandLine::own().without(&["--port", "--open"]).renamed("serve", "run").0;
        let server = Server::start(Project { load: Box::new(load), command }, port)?;
        console.print(format_args!("{}\n", server.address))?;
        console.note("the workbench is at that address; Ctrl-C stops it");
        if open && let Err(cause) = open::that_detached(&server.address) {
            console.note(format_args!("cannot open a browser: {cause}"));
        }
        server.wait().map(|()| Exit::Success)
    }
}
