//! No sensitive value reaches a report.
