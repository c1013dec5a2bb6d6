//! What does it cost a player if the second wall has twice the HP? The README shows these lines.
//!
//! Run it with `cargo run --example what_if`. It writes its tables and report to `out/`.

fn main() -> Result<(), bottomwell::Error> {
    let results = bottomwell::Experiment::sweep().vary("walls.roots.hp", [14, 28]).run_into("out")?;
    let change = results.variant("walls.roots.hp=28").unwrap().difference("money").unwrap();
    println!("{:+.1} ({:+.1} to {:+.1})", change.value, change.low, change.high); // -14.3 (-15.8 to -12.9)
    Ok(())
}
