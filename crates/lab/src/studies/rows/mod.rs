//! Earth rows, with no play.

mod listing;
mod speed;

use bottomwell_document::Result;
use bottomwell_results::{Kind, Table};

pub use self::{
    listing::{RowStats, write_rows},
    speed::RowSpeed,
};
use super::games::Tallies;
use crate::{
    design::{Analysis, Experiment, Request, Study, Terms},
    play::{SampleUnit, Variant},
};

#[derive(Debug)]
pub(super) struct Rows;

impl Study for Rows {
    fn kind(&self) -> Kind {
        Kind::Rows
    }

    fn terms(&self) -> Terms {
        Terms::of(SampleUnit::Row { from: 0 })
    }

    fn tables(&self, _: &Experiment) -> Vec<Table> {
        vec![Table::Summary, Table::Earth]
    }

    fn analysis<'a>(&'a self, request: Request<'a>) -> Result<Box<dyn Analysis + 'a>> {
        request.experiment.variants.iter().try_for_each(Variant::check_has_earth)?;
        Ok(Tallies::boxed(request))
    }
}
