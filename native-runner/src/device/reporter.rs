//! The bytes that a kernel reports, as the executor's faults and printed lines.

use ir_core::exec::{Fault, FaultKind, Frame, Printed, Report};
use ir_core::ir::Module;
use ir_core::safety::{RecordedFault, ReportLayout, Site, SiteKind};
use ir_core::span::{FileId, Span};

/// What it takes to read the report of one kernel, which may outlive its program.
pub(super) struct Reporter {
    pub(super) layout: ReportLayout,
    pub(super) prints: bool,
    kernel: String,
    method: String,
    library_files: Vec<FileId>,
}

impl Reporter {
    /// `module` has one kernel.
    pub(super) fn new(module: &Module, layout: ReportLayout) -> Self {
        let (_, kernel) = module.kernels.iter().next().expect("a device compiles one kernel");
        Self {
            prints: layout.size() > ReportLayout::HEADER_BYTES,
            layout,
            kernel: kernel.name.clone(),
            method: module.functions[kernel.function].name.clone(),
            library_files: module.sources.iter().filter(|source| source.is_library).map(|source| source.file).collect(),
        }
    }

    /// Adds to `report`, unless that already ends in a fault.
    pub(super) fn read(&self, bytes: &[u8], report: &mut Report) {
        if report.fault.is_some() {
            return;
        }
        let recorded = self.layout.read(bytes);
        let printed = recorded.printed.into_iter();
        report.printed.extend(printed.map(|call| Printed { format: call.format.into(), args: call.args }));
        report.dropped += u64::from(recorded.overflowed);
        report.fault = recorded.fault.and_then(|fault| self.fault(fault));
    }

    fn fault(&self, RecordedFault { site, item, index, length }: RecordedFault) -> Option<Fault> {
        let kind = match site.kind {
            SiteKind::Index => FaultKind::Index { index, length },
            SiteKind::Divisor => FaultKind::DivisionByZero,
            SiteKind::Null => FaultKind::NullReference,
            SiteKind::Barrier => FaultKind::DivergentBarrier,
            SiteKind::Print { .. } => return None,
        };
        Some(Fault { kernel: self.kernel.clone(), kind, item, trace: self.trace(site) })
    }

    fn trace(&self, site: &Site) -> Vec<Frame> {
        let methods = site.calls.iter().map(|(callee, _)| callee).chain([&self.method]);
        let spans = [site.span].into_iter().chain(site.calls.iter().map(|&(_, span)| span));
        let frame = |(method, span): (&String, Span)| Frame {
            method: method.clone(),
            span,
            is_library: self.library_files.contains(&span.file),
        };
        methods.zip(spans).map(frame).collect()
    }
}
