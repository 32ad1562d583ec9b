//! The faults and printing of queued launches, gathered in the order of the launches.
//!
//! Each run of launches of one kernel gets the next slot of one small allocation, so that no launch waits, one
//! transfer reads every slot, and the first slot with a fault holds the first fault.

use super::driver::{Driver, Result};
use super::reporter::Reporter;
use ir_core::exec::Report;
use ir_core::safety::ReportLayout;
use std::rc::Rc;

const SLOTS: usize = 256;
const HEADER_BYTES: usize = ReportLayout::HEADER_BYTES;

/// The launches that may queue. It bounds the driver's memory, and the time that a fault goes unnoticed.
const LONGEST_QUEUE: usize = 4096;

pub(super) struct Reports<D: Driver> {
    headers: Option<D::Memory>,
    /// Parts of `headers`.
    slots: Vec<D::Memory>,
    /// Who has each slot that is in use.
    holders: Vec<Rc<Reporter>>,
    /// The report of a kernel that prints. It is large, so there is one, which is read before the next launch.
    printout: Option<D::Memory>,
    printer: Option<Rc<Reporter>>,
    queued: usize,
    gathered: Report,
}

impl<D: Driver> Reports<D> {
    pub(super) fn new() -> Self {
        let (slots, holders, gathered) = Default::default();
        Self { headers: None, slots, holders, printout: None, printer: None, queued: 0, gathered }
    }

    /// Whether an earlier launch has faulted, so that the next has no meaning. One that `may_spin` on what a faulting
    /// launch left behind would hide the fault for ever, so it waits to know.
    pub(super) fn has_fault(&mut self, driver: &D, may_spin: bool) -> Result<bool> {
        let is_full = self.printer.is_some() || self.holders.len() == SLOTS || self.queued == LONGEST_QUEUE;
        if is_full || may_spin && !self.holders.is_empty() {
            self.gather(driver)?;
        }
        Ok(self.gathered.fault.is_some())
    }

    /// To be called before each launch, after [`Self::has_fault`]. A kernel with a reporter gets the memory to report in.
    pub(super) fn prepare(&mut self, driver: &D, reporter: Option<&Rc<Reporter>>) -> Result<Option<&D::Memory>> {
        self.queued += 1;
        let Some(reporter) = reporter else { return Ok(None) };
        if reporter.prints {
            let size = reporter.layout.size() as u64;
            let printout = allocated(&mut self.printout, driver, size)?;
            self.printer = Some(reporter.clone());
            return Ok(Some(printout));
        }
        if self.holders.last().is_none_or(|holder| !Rc::ptr_eq(holder, reporter)) {
            if self.slots.len() == self.holders.len() {
                let stride = slot_stride(driver);
                let headers = allocated(&mut self.headers, driver, (SLOTS * stride) as u64)?;
                self.slots.push(driver.part(headers, (self.slots.len() * stride) as u64, HEADER_BYTES as u64)?);
            }
            self.holders.push(reporter.clone());
        }
        Ok(self.slots.get(self.holders.len() - 1))
    }

    /// Waits for the queue.
    pub(super) fn take(&mut self, driver: &D) -> Result<Report> {
        self.gather(driver)?;
        Ok(std::mem::take(&mut self.gathered))
    }

    fn gather(&mut self, driver: &D) -> Result<()> {
        self.queued = 0;
        if let Some(headers) = self.headers.as_ref().filter(|_| !self.holders.is_empty()) {
            let stride = slot_stride(driver);
            let mut bytes = vec![0; self.holders.len() * stride];
            driver.download(headers, 0, &mut bytes)?;
            for (holder, slot) in self.holders.drain(..).zip(bytes.chunks(stride)) {
                holder.read(&slot[..HEADER_BYTES], &mut self.gathered);
            }
            if bytes.iter().any(|&byte| byte != 0) {
                driver.clear(headers, bytes.len() as u64)?;
            }
        }
        if let Some((printer, printout)) = self.printer.take().zip(self.printout.as_ref()) {
            let mut bytes = vec![0; HEADER_BYTES];
            driver.download(printout, 0, &mut bytes)?;
            bytes.resize(printer.layout.used(&bytes), 0);
            driver.download(printout, HEADER_BYTES as u64, &mut bytes[HEADER_BYTES..])?;
            printer.read(&bytes, &mut self.gathered);
            driver.clear(printout, bytes.len() as u64)?;
        }
        driver.wait()
    }
}

fn slot_stride(driver: &impl Driver) -> usize {
    HEADER_BYTES.next_multiple_of(driver.properties().part_alignment as usize)
}

/// The memory in `place`, which starts as zeros.
fn allocated<'a, D: Driver>(place: &'a mut Option<D::Memory>, driver: &D, bytes: u64) -> Result<&'a D::Memory> {
    match place {
        Some(memory) => Ok(memory),
        None => {
            let memory = driver.allocate(bytes)?;
            driver.clear(&memory, bytes)?;
            Ok(place.insert(memory))
        }
    }
}
