//! `replay show`.

use super::{first_lock_with, recorded};

#[test]
fn show_picks_locks() {
    let desk = recorded();
    let locks = |flags: &str| {
        let timeline = desk.ok(&format!("replay show games/a.json {flags}")).out;
        timeline
            .lines()
            .filter_map(|line| line.strip_prefix("lock ")?.split(' ').next()?.parse().ok())
            .collect::<Vec<usize>>()
    };
    assert_eq!((locks("--locks 3..5"), locks("--every 10 --locks ..35")), (vec![3, 4, 5], vec![10, 20, 30]));
    assert_eq!(locks("--only clears")[0], first_lock_with(&desk, "games/a.json", 2));
}
