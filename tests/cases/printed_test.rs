#[test]
fn seed_4_lock_34() -> Result<(), Box<dyn std::error::Error>> {
    use bottomwell::{core::*, replay::Replay};

    let mut layers = bottomwell::balance::Layers::default();
    layers.set(r"walls.roots.hp=20");
    let rules = layers.resolve()?.rules().clone();
    let mut loadout = Loadout::default();
    loadout.effects = vec![
        Effect::AddOreWeight { points: 2 },
    ];
    let game = Puzzle::new(
        "S.........
         SS.....OOI
         IST...JOOI
         .%######L#
         ..#%#%###%
         %.*%######
         ##%##.%#.#
         #%#####..#
         ..*##%#*#%
         .#.#%%#*##",
    )
    .pieces("S")
    .depth(10)
    .wall_hp(18)
    .wall_counter("counter", 1)
    .start(Setup::new(&rules, loadout, 4))?;

    let keys = "column=4 drop";
    insta::assert_snapshot!(Replay::from_keys(game, keys)?.timeline(), @r"
    seed 4, 23 rows, 3 of floor
    effect: +2% of cells are ore

    start at 0 ms, S in play
      |S.........|
      |SS.....OOI|
      |IST...JOOI|
      |.%######L#|
      |..#%#%###%|
      |%.*%######|
      |##%##.%#.#|
      |#%#####..#|
      |..*##%#*#%|
      |.#.#%%#*##|
      > DEPTH 10 (clay)
      > DEPTH LOCKED: Living Roots 18/20 HP
      > REGENERATING: +1 HP in 1 piece
      > NEXT WALL: Sinkhole at depth 16

    lock 1 at 0 ms: S at column 4, row 7
      |S.........|
      |SS...SSOOI|
      |IST.SSJOOI|
      |.%######L#|
      |..#%#%###%|
      |%.*%######|
      |##%##.%#.#|
      |#%#####..#|
      |..*##%#*#%|
      |.#.#%%#*##|
      - roots healed 1 HP
      > DEPTH 10 (clay)
      > DEPTH LOCKED: Living Roots 19/20 HP
      > REGENERATING: +1 HP in 2 pieces
      > NEXT WALL: Sinkhole at depth 16
      > PULSE: the wall healed 1 HP

    stopped at 0 ms: pieces 1, lines 0, score 28, depth 10, ore 0, coins 0, money 0
    ");
    Ok(())
}
