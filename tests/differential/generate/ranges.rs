//! The sizes of a launch, and the ways in which a kernel finds its work-item and keeps to its data.

use super::Generator;

/// The sizes of the data as the kernel names them, and the test that a work-item lies inside.
pub(super) struct Range {
    pub sizes: Vec<String>,
    test: String,
    /// The head of a loop that gives each work-item several points.
    stride_loop: Option<String>,
}

impl Generator {
    /// A size up to `most`: as often round as not.
    pub(super) fn size(&mut self, most: u32) -> u32 {
        let unit = self.pick(&[1, 1, 1, 4, 8, 16, 32, 64]).min(most);
        unit * self.random.u32(1..=most / unit)
    }

    /// Sizes whose product is near the case's work.
    pub(super) fn share(&mut self, count: usize) -> Vec<u32> {
        let mut sizes = vec![1; count];
        (0..self.work.ilog2()).for_each(|_| sizes[self.random.usize(..count)] *= 2);
        let vary = |size: u32| match self.random.u32(..6) {
            0 | 1 => size,
            2 => size + size / 4,
            3 => size + 1,
            _ => self.random.u32(size - size / 4..=size + size / 2),
        };
        sizes.into_iter().map(vary).collect()
    }

    /// Sets the launch to cover `axes`, and declares an id for each.
    pub(super) fn range(&mut self, axes: &[(&str, u32)]) -> Range {
        let is_flat = axes.len() > 1 && self.one_in(4);
        let is_strided = axes.len() == 1 && self.one_in(8);
        let reads_sizes = !is_flat && !is_strided && self.one_in(4);
        let counts = axes.iter().map(|axis| axis.1);
        self.case.global = match () {
            () if is_flat => vec![counts.product()],
            () if is_strided => vec![self.size(axes[0].1)],
            () => counts.collect(),
        };
        if self.one_in(2) {
            let most: &[u32] = [&[256][..], &[32, 16], &[8, 8, 4]][self.case.global.len() - 1];
            self.case.local = most.iter().map(|&most| self.size(most)).collect();
        }
        let mut range = Range { sizes: Vec::new(), test: String::new(), stride_loop: None };
        let (mut tests, mut rest) = (Vec::new(), self.global_id('X'));
        for (position, (&(name, count), axis)) in axes.iter().zip(['X', 'Y', 'Z']).enumerate() {
            let size = if reads_sizes { format!("GS{axis}()") } else { self.given(&format!("{name}Size"), count) };
            let id = match () {
                () if !is_flat => self.global_id(axis),
                () if position + 1 == axes.len() => rest.clone(),
                () if self.one_in(4) => format!("{rest} - {rest} / {size} * {size}"),
                () => format!("{rest} % {size}"),
            };
            if is_strided {
                range.stride_loop = Some(format!("for (int {name} = {id}; {name} < {size}; {name} += GSX())"));
            } else {
                self.line(format!("int {name} = {id};"));
            }
            rest = format!("{rest} / {size}");
            tests.push(format!("{name} < {size}"));
            range.sizes.push(size);
        }
        Range { test: tests.join(" && "), ..range }
    }

    fn global_id(&mut self, axis: char) -> String {
        if self.one_in(6) { format!("(BI{axis}() * LS{axis}() + LI{axis}())") } else { format!("GI{axis}()") }
    }

    /// `fill` under one of the ways to write a guard. The launch may then be larger than the data.
    pub(super) fn guarded(&mut self, Range { test, stride_loop, .. }: &Range, fill: impl FnOnce(&mut Self)) {
        if let Some(head) = stride_loop {
            return self.block(head, fill);
        }
        let form = self.random.u32(..3);
        if form > 0 && !test.contains("GS") && self.one_in(3) {
            self.case.global.iter_mut().for_each(|size| *size = size.next_multiple_of(self.random.u32(2..=16)));
        }
        if form == 1 {
            return self.block(&format!("if ({test})"), fill);
        }
        if form == 2 {
            self.line(format!("if (!({test})) return;"));
        }
        fill(self);
    }
}
