//! Where the skills of a tree stand on a page.

/// The column and the row of each node, given the indices of those that it requires. It stands one column right of its
/// deepest prerequisite, in that one's row if it is free.
pub fn tree_places(requires: &[Vec<usize>]) -> Vec<(usize, usize)> {
    let count = requires.len();
    let mut columns = vec![0; count];
    for _ in 0..count {
        for (i, needed) in requires.iter().enumerate() {
            columns[i] = needed.iter().map(|&it| columns[it] + 1).max().unwrap_or(0).min(count);
        }
    }
    let mut places: Vec<Option<(usize, usize)>> = vec![None; count];
    let mut rows = 0;
    for (i, needed) in requires.iter().enumerate() {
        let parent = needed.iter().filter_map(|&it| places[it]).filter(|it| it.0 + 1 == columns[i]).max();
        let free = parent.map(|it| it.1).filter(|&row| !places.contains(&Some((columns[i], row))));
        places[i] = Some((columns[i], free.unwrap_or(rows)));
        rows += usize::from(free.is_none());
    }
    places.into_iter().flatten().collect()
}
