//! Random designs, and commands to run on them.

use std::fmt::Display;

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

use crate::harness::*;

/// Some keys, each with values that it may take.
const KEYS: [(&str, &[u64]); 9] = [
    ("walls.crust.hp", &[1, 3, 6, 12, 40]),
    ("walls.iron.hp", &[2, 5, 10, 20, 900]),
    ("walls.iron.reward.money", &[0, 20, 100]),
    ("money.per_line", &[0, 1, 2, 5]),
    ("money.per_run", &[0, 0, 3, 30]),
    ("timing.round_ms", &[6000, 12_000, 20_000]),
    ("career.between_runs_ms", &[2000, 10_000, 60_000]),
    ("skills.key.cost", &[1, 10, 40]),
    ("skills.engine.cost", &[5, 30, 90, 5000]),
];
const METRICS: [&str; 4] = ["money", "walls.iron.break_rate", "walls.crust.median_clear_ms", "top_out_rate"];
const OF_CAREERS: [&str; 4] = [
    "income_per_min",
    "milestones.engine.run_p50",
    "milestones.iron.minutes_p50",
    "milestones.all_skills.reached_rate",
];

const DESIGN: &str = "
walls = [
  { id = 'crust', name = 'Crust', depth = 1, hp = 1, archetype = 'standard', reward = { money = 5 } },
  { id = 'iron', name = 'Iron', depth = 4, hp = 1, archetype = 'standard' },
]
skills = [
  { id = 'key', name = 'Key', cost = 1 },
  { id = 'engine', name = 'Engine', cost = 1, requires = ['key'], effects = [{ type = 'add_money_bonus', percent = 200 }] },
  { id = 'pick', name = 'Pick', cost = 8, ranks = 2, effects = [{ type = 'add_ore_money_value', points = 2 }] },
  { id = 'clock', name = 'Clock', cost = 20, effects = [{ type = 'add_round_time_seconds', seconds = 3 }] },
]
[players.slow]
pps = 0.6
[players.quick]
pps = 2.5
[crowds.pair]
members = { slow = 1, quick = 2 }
";

pub(super) struct Case<'a> {
    number: u64,
    random: ChaCha8Rng,
    desk: &'a Desk,
}

impl<'a> Case<'a> {
    /// Each number in turn has another of these.
    pub(super) const SCENES: u64 = 21;

    /// Puts a design in the desk's `balance/`.
    pub(super) fn new(number: u64, desk: &'a Desk) -> Self {
        let mut case = Self { number, random: ChaCha8Rng::seed_from_u64(number), desk };
        let values: String =
            KEYS.iter().map(|(key, values)| format!("{key} = {}\n", case.pick(values))).collect();
        desk.write("balance/a.toml", DESIGN);
        desk.write("values.toml", format!("{values}caps.ore_money = {}", case.pick(&[2, 50])));
        desk.write("balance/a.toml", desk.ok("balance show balance values.toml").out);
        case
    }

    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.random.next_u32() as usize % all.len()]
    }

    fn flag(&mut self, name: &str, values: &[impl Display + Copy]) -> String {
        format!(" --{name} {}", self.pick(values))
    }

    fn player(&mut self) -> String {
        self.flag("player", &["crowd", "pair", "regular", "keen"]) + &self.flag("seed", &[self.number])
    }

    fn games(&mut self) -> String {
        self.flag("games", &[1, 3, 12, 40, 120])
    }

    fn length(&mut self) -> String {
        if self.pick(&[true, false]) { self.flag("runs", &[1, 3, 8]) } else { self.flag("minutes", &[1, 3]) }
    }

    fn careers(&mut self) -> String {
        self.flag("campaigns", &[1, 4, 12, 40]) + &self.length()
    }

    /// Some values of one of the first `keys`.
    fn vary(&mut self, keys: usize) -> String {
        let (key, values) = self.pick(&KEYS[..keys]);
        let mut values = values[self.pick(&[0, 0, 1])..].iter().map(u64::to_string).collect::<Vec<_>>();
        values.dedup();
        format!(" --vary {key}={}", values.join(","))
    }

    fn write_an_edit(&mut self) {
        let first = self.pick(&[0, 1, 2, 3, 4, 5, 6, 7]);
        let keys = &KEYS[first..first + self.pick(&[1, 1, 2])];
        let lines: String =
            keys.iter().map(|(key, values)| format!("{key} = {}\n", self.pick(values))).collect();
        self.desk.write("edit.toml", lines + self.pick(&["", "", "walls.iron.name = 'Steel'"]));
    }

    /// `more` goes into its sweep.
    fn write_a_plan(&mut self, checks: usize, more: &str) {
        let mut plan = format!(
            "[[sweep]]\nplayer = {}\ngames = {}\n{more}\n[[campaign]]\nplayer = 'pair'\nruns = 4\ncampaigns = {}\n",
            self.pick(&["'keen'", "['slow', 'quick']"]),
            self.pick(&[4, 40]),
            self.pick(&[3, 24])
        );
        for nth in 0..checks {
            let (experiment, metrics) = self.pick(&[("sweep", METRICS), ("campaign", OF_CAREERS)]);
            let metric = self.pick(&metrics);
            let bounds = match metric {
                _ if metric.ends_with("rate") => [0.1, 0.5, 0.9],
                _ if metric.ends_with("_ms") => [2000.0, 5000.0, 9000.0],
                _ if metric.ends_with("p50") => [2.0, 3.0, 4.0],
                _ => [5.0, 20.0, 80.0],
            };
            let (side, bound) = (self.pick(&["min", "max"]), self.pick(&bounds));
            plan += &format!(
                "[[check]]\nname = 'c{nth}'\nexperiment = '{experiment}'\nmetric = '{metric}'\n{side} = {bound}\n"
            );
        }
        self.desk.write(
            "plan.toml",
            plan + "[tune]\n'money.per_line' = '0..6'\n'walls.iron.hp' = [2, 5, 10, 20, 900]\n",
        );
    }

    /// Some careers of models, passed off as people's.
    fn write_an_inbox(&mut self) {
        self.desk.write("inbox/notes.txt", "");
        for nth in 0..self.pick(&[2, 4]) {
            let policies: &[_] = if self.number < Self::SCENES { &["none"] } else { &["none", "cheapest"] };
            let flags =
                self.flag("player", &["novice", "regular", "expert"]) + &self.flag("policy", policies);
            let is_endless = nth == 1 && self.pick(&[true, false]);
            let rules = if is_endless {
                "--player novice --runs 1 --set timing.round_ms=900000".into()
            } else {
                flags + &self.flag("runs", &[1, 4])
            };
            let file = format!("inbox/{nth}.json");
            self.desk.ok(&format!("replay record --seed {nth} {rules} --out {file}"));
            let mut career = self.desk.json(&file);
            if is_endless {
                career["rules"]["timing"]["round_ms"] = 0.into();
            }
            self.desk.write(&file, career.to_string());
        }
        if self.pick(&[true, false]) {
            self.desk.write("inbox/damaged.json", &self.desk.read("inbox/0.json")[..200]);
        }
    }

    pub(super) fn command(mut self) -> String {
        let (seed, player, games, careers) = (self.number, self.player(), self.games(), self.careers());
        let round = (self.number / Self::SCENES % 3) as usize;
        match self.number % Self::SCENES {
            0 => format!("sweep{player}{games}{}{}", self.vary(7), self.flag("skills", &["none", "all", "key"])),
            1 => format!("sweep --games 60 --seed {seed}{}{}", self.flag("player", &["keen", "slow,quick"]), self.vary(2)),
            2 => format!("campaign{player}{careers}{}", self.vary(9)),
            3 => format!("campaign{player}{careers} --policy cheapest,best_payback{}", ["", " --skills key,engine", " --skills all"][round]),
            // Here the median wait for the wall stays at one run, while the mean moves.
            5 if round == 0 => format!("campaign --player regular --seed {seed} --campaigns 90 --runs 3 --set timing.round_ms=20000 --vary walls.crust.hp=1,14"),
            4 | 5 => {
                self.write_an_edit();
                format!("compare balance edit.toml{player}{games}{careers}")
            }
            6 => {
                self.write_an_edit();
                self.desk.write("edit.toml", self.desk.read("edit.toml") + "\nmoney.per_depth = 1");
                let more = self.pick(&["", "vary = { 'money.per_depth' = [0, 2] }"]);
                self.write_a_plan(4, more);
                "compare balance edit.toml --plan plan.toml".into()
            }
            7 => {
                let checks = [40, 1, 5][round];
                self.write_a_plan(checks, "");
                format!("run plan.toml --seed {seed}")
            }
            // No pay is both rich and poor, and none changes how many pieces are played.
            8 if round == 0 => {
                let plan = "sweep = [{ games = 12, player = 'keen' }]\ntune = { 'money.per_run' = '0..9000:500' }\n\
                    check = [{ name = 'rich', metric = 'money', min = 6000 }, { name = 'poor', metric = 'money', max = 2000 }, \
                    { name = 'long', metric = 'pieces', min = 9000 }]";
                self.desk.write("plan.toml", plan);
                "tune plan.toml".into()
            }
            8 if round == 1 => {
                self.desk.write("plan.toml", "sweep = [{ games = 12, player = 'keen' }]\ntune = { 'money.per_run' = '0..9000:500' }\n\
                    check = [{ name = 'rich', metric = 'money', min = 6000 }]");
                "tune plan.toml".into()
            }
            8 => {
                let checks = self.pick(&[1, 3]);
                self.write_a_plan(checks, "");
                format!("tune plan.toml{}", self.flag("trials", &[6, 40]))
            }
            9 => format!("skills{player}{}{}", self.flag("games", &[2, 12, 40]), self.flag("runs", &[2, 8])),
            10 if round == 0 => format!("sensitivity{player} --games 40 --keys money"),
            10 => {
                let (metric, sample) = if self.pick(&[true, false]) { (self.pick(&METRICS), games) } else { (self.pick(&OF_CAREERS), careers) };
                format!("sensitivity{player}{sample} --metric {metric} --keys money,walls.iron.hp,skills.engine.cost")
            }
            11 => {
                let flags = self.pick(&["", " --goal all_skills", " --skills key"]);
                format!("audit --player regular --campaigns 3 --set timing.round_ms=4000{}{flags}", self.length())
            }
            12 => {
                let (every, policy) = (self.flag("every", &["1", "2", "0.5min"]), self.pick(&["", " --policy key+engine"]));
                format!("price{every}{policy} --player pair --seed {seed}{}", self.flag("campaigns", &[6, 24]))
            }
            13 => {
                self.write_an_inbox();
                "replay stats inbox".into()
            }
            14 => {
                self.desk.write("swap.toml", "players.slow.pps = 2.5\nplayers.quick.pps = 0.6");
                format!("sweep --player pair --games 90 --seed {seed} --variant a --variant b=swap.toml")
            }
            15 => format!("campaign{player} --campaigns 12 --runs 2 --set timing.round_ms=200000 --set timing.gravity_ms=25 --set timing.lock_delay_ms=20 --set walls.crust.hp=900"),
            16 => format!("sweep{player} --games 12 --shard 1/2"),
            17 => {
                let ways = format!(
                    " --set players.slow.patience_min={} --set players.quick.policy=clock+pick --set players.slow.learns.towards=quick \
                     --set players.slow.learns.halfway_min=3 --set skills.engine.cost=5000",
                    self.pick(&["0.2", "1"])
                );
                format!("campaign --player pair --seed {seed} --campaigns 12 --runs 8 --robustness{ways}{}", ["", " --policy cheapest", " --vary money.per_line=0,5"][round])
            }
            18 => {
                self.write_a_plan(4, "");
                format!("run plan.toml --seed {seed} --robustness")
            }
            19 => {
                self.desk.write("buff.toml", "walls.crust = { hp = 1, reward = { buff = [{ type = 'add_round_time_seconds', seconds = 60 }] } }");
                format!(
                    "audit --balance balance --balance buff.toml --player {} --campaigns 2 --runs 2 --set timing.round_ms=6000 --set money.per_run=30 \
                     --set money.per_line=0 --set walls.iron.hp=2 --set career.between_runs_ms=60000 --set skills.engine.cost=3000",
                    ["quick", "pair", "keen"][round]
                )
            }
            _ => "audit --player regular --campaigns 2 --minutes 12 --set timing.round_ms=3000 --set career.between_runs_ms=60000 \
                  --set money.per_run=30 --set skills.engine.cost=60 --set walls=[]"
                .into(),
        }
    }
}
