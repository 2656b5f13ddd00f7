//! What the grammar finds.

use super::calendar::Moment;
use super::line::Cursor;
use super::reading::Reading;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Label {
    Time,
    Duration,
    Money,
    Percent,
    Quantity,
}

impl Label {
    pub fn name(self) -> &'static str {
        ["Time", "Duration", "Money", "Percent", "Quantity"][self as usize]
    }
}

pub struct Found<'a> {
    /// A number alone has none. It is no entity, and neither is any part of it.
    pub label: Option<Label>,
    pub start: Cursor<'a>,
    pub end: Cursor<'a>,
    pub reading: Reading,
    /// Where a time starts.
    pub moment: Option<Moment>,
}
