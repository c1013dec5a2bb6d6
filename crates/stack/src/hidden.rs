//! The keys of a tweak that are never played, because a later layer gives them.

use bottomwell_document::{Diagnostic, Origin, dotted};

use crate::{Stack, Tier};

struct HiddenKey {
    path: Vec<String>,
    at: Origin,
    /// The name of the layer that hides it.
    by: String,
}

/// A warning for each tweak and each later layer that hides some of its keys in all of these stacks.
pub fn hidden_tweaks(stacks: impl IntoIterator<Item = Stack>) -> Vec<Diagnostic> {
    let mut by_tweak: Vec<(String, Vec<HiddenKey>)> = Vec::new();
    for stack in stacks {
        for (position, tweak) in
            stack.layers.iter().enumerate().filter(|(_, it)| it.tier == Tier::File && !it.is_whole_file())
        {
            // A search is meant to replace values, so what it proposes hides nothing.
            let hider = |path: &[String]| {
                let giver = stack.position_of_giver(path).filter(|&giver| giver > position)?;
                Some(&stack.layers[giver]).filter(|layer| layer.tier != Tier::Proposal)
            };
            if let Some((_, keys)) = by_tweak.iter_mut().find(|(name, _)| *name == tweak.name) {
                keys.retain(|key| hider(&key.path).is_some());
                continue;
            }
            let mut own = stack.laid_under(position + 1).origins();
            own.retain(|(_, at)| at.source_name() == tweak.name);
            let hidden = |(path, at): (Vec<String>, Origin)| {
                Some(HiddenKey { by: hider(&path)?.name.clone(), path, at })
            };
            by_tweak.push((tweak.name.clone(), own.into_iter().filter_map(hidden).collect()));
        }
    }
    let mut warnings = Vec::new();
    for (tweak, mut keys) in by_tweak {
        keys.sort_by(|a, b| a.by.cmp(&b.by));
        warnings.extend(keys.chunk_by(|a, b| a.by == b.by).map(|keys| warning(&tweak, keys)));
    }
    warnings
}

fn warning(tweak: &str, keys: &[HiddenKey]) -> Diagnostic {
    let HiddenKey { path, at, by } = &keys[0];
    let key = dotted(path);
    at.says(match keys.len() {
        1 => format!("`{key}` of {tweak} is not played: {by} lies over it"),
        count => format!("`{key}` and {} more of {tweak} are not played: {by} lies over them", count - 1),
    })
}
