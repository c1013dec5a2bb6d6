//! A crowd's tables.

use crate::{Columns, Row};

/// A row of another table, over the games or careers that one member played.
#[derive(Clone, Debug, Default)]
pub struct OfMember<R> {
    pub member: String,
    pub row: R,
}

impl<R: Row> Row for OfMember<R> {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.text("member", &mut self.member);
        self.row.columns(columns);
    }
}
