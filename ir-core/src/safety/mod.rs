//! Faults and printing on a real device.

pub(crate) mod report;

pub use report::{Printed, RecordedFault, Report, ReportLayout, Site, SiteKind};
