//! Free-form kernels: any statements, on any range, with methods that they call.

use super::{Array, Generator, Known, Method, Output, Scope};
use crate::case::{Class, Planted, type_name};
use ir_core::ir::Scalar::{self, BF16, Bool, F16, Float, Int, Long};
use ir_core::ir::{KernelKind, NdRange};

const DEPTH: u32 = 3;

impl Generator {
    pub(super) fn free_form(&mut self) {
        let rank = self.pick(&[1, 1, 1, 2, 2, 3]);
        let most = [150, 14, 6][rank - 1];
        self.case.global = (0..rank).map(|_| self.size(most)).collect();
        if self.one_in(2) {
            self.case.local = (0..rank).map(|_| self.size(most / 2)).collect();
        }
        self.surround(false, |generator| {
            generator.scope.returns = Some(None);
            generator.statements(2, 4);
            if generator.one_in(8) {
                generator.plant_fault();
            }
            generator.statements(2, 4);
        });
    }

    /// Gives the kernel its arguments, methods and first variables, and after `fill` stores what the variables hold.
    pub(super) fn surround(&mut self, has_barrier: bool, fill: impl FnOnce(&mut Self)) {
        self.case.is_wild = true;
        let items = NdRange::new(&self.case.global, &self.case.local)
            .geometry(KernelKind::Items, has_barrier)
            .item_count() as u32;
        for _ in 0..self.random.u32(1..=3) {
            let (name, element, length) = (self.name("in"), self.element(), self.size(70));
            self.buffer(&name, element, length);
            self.scope.arrays.push(Array { name, element, length, is_private: false });
        }
        for _ in 0..self.random.u32(1..=2) {
            let (name, element, slots) = (self.name("out"), self.element(), self.random.u32(1..=4));
            self.buffer(&name, element, items * slots);
            self.scope.outputs.push(Output { name: name.clone(), element, slots });
            if self.one_in(3) {
                let twin = self.name("twin");
                self.same_buffer(&twin, element, &name);
                self.scope.outputs.push(Output { name: twin, element, slots });
            }
        }
        self.buffer("digest", Long, items);
        (0..self.random.u32(..3)).for_each(|_| self.scalar());
        (0..self.random.u32(..3)).for_each(|_| self.method());

        self.line(
            [
                "int own = GIX();",
                "int own = GIY() * GSX() + GIX();",
                "int own = (GIZ() * GSY() + GIY()) * GSX() + GIX();",
            ][self.case.global.len() - 1],
        );
        self.know("own", Int, false);
        for _ in 0..3 {
            let (id, axis) = (self.pick(&["GI", "LI", "BI", "GS", "LS", "BS"]), self.pick(&["X", "X", "Y", "Z"]));
            self.know(format!("{id}{axis}()"), Int, !matches!(id, "GI" | "LI"));
        }
        for array in self.scope.arrays.clone() {
            self.declare(array.element, &format!("{}.array(own % {}.length())", array.name, array.name));
        }
        fill(self);
        self.line("long all = 0;");
        for Known { text, ty, .. } in self.scope.values.clone().into_iter().filter(|known| known.is_assignable) {
            let bits = match ty {
                Scalar::Double => format!("Double.doubleToLongBits({text})"),
                Float | F16 | BF16 => format!("Float.floatToIntBits({})", Self::converted(&text, ty, Float)),
                _ => Self::converted(&text, ty, Long),
            };
            self.line(format!("all = all * 31 + {bits};"));
        }
        self.line("digest.array(own, all);");
    }

    fn method(&mut self) {
        let name = format!("{}_{}", self.name("method"), self.case.seed);
        let parameters: Vec<_> = (0..self.random.u32(1..=3)).map(|_| self.any_type()).collect();
        let (result, outputs) = (self.any_type(), self.scope.outputs.clone());
        let output = self.one_in(2).then(|| self.pick(&outputs));
        let kernel = std::mem::take(&mut self.case.body);
        self.scoped(|generator| {
            generator.scope = Scope { returns: Some(Some(result)), ..Scope::default() };
            let mut declared = Vec::new();
            for &ty in &parameters {
                let text = generator.name("p");
                declared.push(format!("{} {text}", type_name(ty)));
                generator.scope.values.push(Known { text, ty, is_assignable: true, is_uniform: false });
            }
            declared.extend(
                output.iter().map(|output| format!("{} {}, int own", Class::Array(output.element).name(), output.name)),
            );
            generator.scope.outputs.extend(output.clone());
            generator.block(
                &format!("@Reflect static {} {name}({})", type_name(result), declared.join(", ")),
                |generator| {
                    generator.statements(1, 3);
                    let value = generator.expression(result, 2);
                    generator.line(format!("return {value};"));
                },
            );
        });
        let lines = std::mem::replace(&mut self.case.body, kernel);
        self.case.methods.extend(lines);
        self.methods.push(Method { name, parameters, result, output: output.map(|output| output.name) });
    }

    /// A statement that faults in some work-items, or with luck in none.
    pub(super) fn plant_fault(&mut self) {
        self.case.planted = Planted::Expression;
        let arrays = self.scope.arrays.clone();
        let (array, value) = (self.pick(&arrays), self.operand(Int, 1));
        let (ty, faulty) = match self.random.u32(..3) {
            0 => (Int, format!("1000 / ({value} % 50)")),
            1 => (array.element, format!("{}.array(own - {})", array.name, self.random.u32(..2))),
            _ => (array.element, format!("{}.array({value})", array.name)),
        };
        self.declare(ty, &faulty);
    }

    pub(super) fn statements(&mut self, nesting: u32, most: u32) {
        (0..self.random.u32(1..=most)).for_each(|_| self.statement(nesting));
    }

    fn statement(&mut self, nesting: u32) {
        match (self.random.u32(..22), nesting.checked_sub(1)) {
            (0..3, Some(inner)) => self.choice(inner),
            (3..7, Some(inner)) => self.any_loop(inner),
            (7, Some(inner)) => self.switch(inner),
            (8, Some(_)) => self.private_array(),
            (9..11, _) => self.jump(),
            (11..14, _) => self.write_array(),
            (14..17, _) => self.new_variable(),
            _ => self.assign(),
        }
    }

    fn new_variable(&mut self) {
        let ty = self.any_type();
        let value = self.expression(ty, DEPTH);
        self.declare(ty, &value);
    }

    fn assign(&mut self) {
        let values = self.scope.values.clone();
        let Some(Known { text, ty, .. }) = self.pick_where(&values, |known| known.is_assignable) else {
            return self.new_variable();
        };
        let is_plain = matches!(ty, F16 | BF16) || self.one_in(3);
        let (operator, value) = if is_plain { ("", self.expression(ty, DEPTH)) } else { self.update(ty, DEPTH - 1) };
        self.line(format!("{text} {operator}= {value};"));
    }

    fn write_array(&mut self) {
        let Scope { arrays, outputs, .. } = self.scope.clone();
        let private = self.pick_where(&arrays, |array| array.is_private).filter(|_| self.one_in(2));
        let (name, element, index) = match (private, self.pick_where(&outputs, |_| true)) {
            (Some(array), _) => (array.name, array.element, self.index(array.length, 1)),
            (None, Some(output)) => (output.name, output.element, self.slot(output.slots)),
            (None, None) => return self.assign(),
        };
        let value = self.expression(element, DEPTH);
        self.store(&name, element, &index, &value);
    }

    fn private_array(&mut self) {
        let (name, (element, ty)) = (self.name("own"), self.pick(&[(Int, "OwnInts"), (Float, "OwnFloats")]));
        self.line(format!("{ty} {name} = {ty}.createPrivate();"));
        let index = self.name("i");
        self.scoped(|generator| {
            generator.know(&index, Int, false);
            let value = generator.expression(element, 1);
            generator.line(format!("for (int {index} = 0; {index} < 8; {index}++) {name}.array({index}, {value});"));
        });
        self.scope.arrays.push(Array { name, element, length: 8, is_private: true });
    }

    fn jump(&mut self) {
        let (test, loops) = (self.expression(Bool, 2), self.scope.loops.clone());
        let keyword = self.pick(&["break", "continue"]);
        let jump = match (self.pick_where(&loops, |_| true), self.scope.returns) {
            (Some(label), _) if self.one_in(2) => format!("{keyword} {label}"),
            (Some(_), _) if !self.one_in(6) => keyword.into(),
            (_, Some(Some(result))) => format!("return {}", self.expression(result, 1)),
            (_, Some(None)) if self.one_in(3) => "return".into(),
            _ => return self.assign(),
        };
        self.line(format!("if ({test}) {jump};"));
    }

    fn choice(&mut self, nesting: u32) {
        let test = self.expression(Bool, 2);
        self.line(format!("if ({test}) {{"));
        self.scoped(|generator| generator.statements(nesting, 3));
        while self.one_in(3) {
            let test = self.expression(Bool, 2);
            self.line(format!("}} else if ({test}) {{"));
            self.scoped(|generator| generator.statements(nesting, 2));
        }
        if self.one_in(2) {
            self.line("} else {");
            self.scoped(|generator| generator.statements(nesting, 2));
        }
        self.line("}");
    }

    fn any_loop(&mut self, nesting: u32) {
        let (label, i) = (self.name("loop"), self.name("i"));
        let count =
            if self.one_in(2) { self.random.u32(..7).to_string() } else { format!("(int) ({})", self.index(6, 1)) };
        let (test, step) = (self.operand(Bool, 1), self.random.u32(1..=3));
        let (form, mut tail) = (self.random.u32(..9), "}".into());
        if form > 6 {
            self.line(format!("int {i} = 0;"));
        }
        let head = match form {
            0 | 1 => format!("for (int {i} = 0; {i} < {count}; {i}++)"),
            2 => format!("for (int {i} = {count}; {i} >= 0; {i} -= {step})"),
            3 => format!("for (long {i} = -2; {i} <= {count}; {i} += {step})"),
            4 => format!("for (int {i} = 1; {i} < 20 && {test}; {i} *= 3)"),
            5 => format!("for (int {i} = Integer.MAX_VALUE - {count}; {i} > 0; {i} += {step})"),
            6 => format!("for (int {i} = 3; {i} != 0; {i}--)"),
            7 => format!("while ({i}++ < {count})"),
            _ => {
                tail = format!("}} while (++{i} < {count});");
                "do".into()
            }
        };
        self.line(format!("{label}: {head} {{"));
        self.scoped(|generator| {
            generator.know(&i, if form == 3 { Long } else { Int }, false);
            generator.scope.loops.push(label);
            generator.statements(nesting, 3);
        });
        self.line(tail);
    }

    fn switch(&mut self, nesting: u32) {
        let selector = self.index(6, 1);
        let mut labels = ["case 0:", "case 1, 4:", "case 2:", "default:"];
        self.random.shuffle(&mut labels);
        self.block(&format!("switch ((int) ({selector}))"), |generator| {
            for label in &labels[generator.random.usize(..2)..] {
                generator.block(label, |generator| {
                    generator.statements(nesting, 2);
                    if !generator.one_in(3) {
                        generator.line("break;");
                    }
                });
            }
        });
    }
}
