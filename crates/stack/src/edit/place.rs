//! Where a value stands in one file, however that spells the way there.

use bottomwell_document::{Node, Origin, Part, Value, fold};

/// One step into a file, as it is written there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Key(String),
    Index(usize),
}

/// As much of a path as a file has.
#[derive(Clone)]
pub(crate) struct Place<'a> {
    pub(crate) steps: Vec<Step>,
    pub(crate) node: &'a Node,
    /// How many parts of the path lead there.
    pub(crate) depth: usize,
    /// Whether a list lies on the way. That is a whole set, so no earlier file counts within it.
    pub(crate) is_in_a_list: bool,
}

impl<'a> Place<'a> {
    pub(crate) fn of(file: &'a Node, path: &[Part]) -> Self {
        Self { steps: Vec::new(), node: file, depth: 0, is_in_a_list: false }.follow(path)
    }

    /// Whether this file decides the value at the path that led here.
    pub(crate) fn decides(&self, path: &[Part]) -> bool {
        self.depth == path.len() || self.is_in_a_list
    }

    fn follow(self, path: &[Part]) -> Self {
        let Some(part) = path.get(self.depth) else { return self };
        let is_named = self.depth > 0 && has_names(&path[..self.depth]);
        let ways = self.ways(part, is_named).into_iter().map(|(step, node)| Self {
            steps: self.steps.iter().cloned().chain(step).collect(),
            node,
            depth: self.depth + 1,
            is_in_a_list: self.is_in_a_list || matches!(node.value, Value::List(_)),
        });
        // Of equals this takes the last, and `skills` is laid after `nodes`.
        let furthest =
            ways.map(|place| place.follow(path)).max_by_key(|place| (place.decides(path), place.depth));
        furthest.unwrap_or(self)
    }

    /// The nodes that a part leads to from here. A lone `effect` is its own first entry.
    fn ways(&self, part: &Part, is_named: bool) -> Vec<(Option<Step>, &'a Node)> {
        let entries = |is_it: &dyn Fn(&str) -> bool| {
            let found = self.node.entries().iter().filter(|entry| is_it(&entry.key));
            found.map(|entry| (Some(Step::Key(entry.key.clone())), &entry.node)).collect::<Vec<_>>()
        };
        let is_lone_effect = matches!(self.steps.last(), Some(Step::Key(key)) if fold(key) == "effect");
        match (part, &self.node.value) {
            (Part::Key(name), _) if is_named => entries(&|key| key == name),
            (Part::Key(name), _) => {
                let alias = match name.as_str() {
                    "skills" => "nodes",
                    "effects" => "effect",
                    _ => "",
                };
                [entries(&|key| fold(key) == alias), entries(&|key| fold(key) == fold(name))].concat()
            }
            (Part::Item { index, id }, Value::List(items)) => {
                let by_id =
                    |id: &str| items.iter().position(|item| item.find("id").and_then(Node::text) == Some(id));
                let position = id.as_deref().map_or(Some(*index), by_id);
                Vec::from_iter(
                    position.and_then(|position| Some((Some(Step::Index(position)), items.get(position)?))),
                )
            }
            (Part::Item { index: 0, .. }, _) if is_lone_effect => vec![(None, self.node)],
            (Part::Item { .. }, _) => entries(&|key| key == part.name()),
        }
    }
}

/// The way from a node to the value within it that was written at some place.
pub(crate) fn steps_to(node: &Node, at: &Origin) -> Option<Vec<Step>> {
    let entries = node.entries().iter().map(|entry| (Step::Key(entry.key.clone()), &entry.node));
    let items = node.items().iter().enumerate().map(|(index, item)| (Step::Index(index), item));
    let within =
        entries.chain(items).find_map(|(step, child)| Some([vec![step], steps_to(child, at)?].concat()));
    within.or_else(|| (node.at == *at).then(Vec::new))
}

/// Whether the keys of the table at this path are names that a user chose, and so are exact.
pub(crate) fn has_names(path: &[Part]) -> bool {
    let names: Vec<_> = path.iter().map(Part::name).collect();
    matches!(
        &names.iter().map(String::as_str).collect::<Vec<_>>()[..],
        ["players" | "crowds"] | ["crowds", _, "members"]
    )
}

/// One change to a file's text.
#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub(crate) steps: Vec<Step>,
    pub(crate) action: Action,
}

impl Edit {
    /// The steps to the table or list whose entries it adds to, takes from or replaces.
    pub(crate) fn container(&self) -> &[Step] {
        match self.action {
            Action::Replace(_) | Action::Remove => &self.steps[..self.steps.len().saturating_sub(1)],
            Action::Insert(..) | Action::InsertItem(..) => &self.steps,
        }
    }

    /// The steps under which a file is no longer as it was.
    pub(crate) fn reach(&self) -> &[Step] {
        if matches!(self.action, Action::Replace(_)) { &self.steps } else { self.container() }
    }

    /// Whether neither reaches what the other changes.
    pub(crate) fn is_apart_from(&self, other: &Self) -> bool {
        !self.reach().starts_with(other.reach()) && !other.reach().starts_with(self.reach())
    }
}

/// What to do at some steps into a file.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    Replace(serde_json::Value),
    Remove,
    /// Into the table there, under keys that are not there yet.
    Insert(Vec<String>, serde_json::Value),
    /// Into the list there, at this index or else at its end.
    InsertItem(usize, serde_json::Value),
}
