//! What the machine does for host code: allocation, the library's intrinsics, and dispatches.

use super::classes::object_class;
use super::object::{BUFFER_END, BUFFER_NUMBER, HEADER, MAPPED_BUFFER, MAPPED_BYTES, MAPPED_OFFSET};
use super::unwind::Pending;
use super::{Machine, Outcome, Unwinding};
use crate::exec::code::Service;
use crate::exec::{Backends, Buffer, Failure, Operand, Stream, text};
use crate::ir::{ClassId, Const, Extent, FuncId, Hook, Intrinsic, KernelId, NdRange, Scalar, Slot, Type};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

impl Machine<'_> {
    pub fn serve(&mut self, service: Service, args: &[u64]) -> Outcome {
        match service {
            Service::Intrinsic(intrinsic) => {
                self.intrinsic(intrinsic, core::array::from_fn(|index| *args.get(index).unwrap_or(&0)))
            }
            Service::NewArray(class) => self.allocate(class, args[0]),
            Service::Dispatch(kernel) => self.dispatch(kernel, args),
            Service::Text(number) => self.new_chars(self.program.texts[number as usize].clone().into_iter()),
            Service::Refuse(number) => Err(self.refuse(String::from_utf16_lossy(&self.program.texts[number as usize]))),
        }
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, [a, b, c, d, e]: [u64; 5]) -> Outcome {
        if waits_for_kernels(intrinsic) {
            self.executor.settle().map_err(|failure| self.fail(failure))?;
        }
        let heap = &mut self.program.heap;
        match intrinsic {
            Intrinsic::Print => {
                let (stream, text) = (if a == 2 { Stream::Error } else { Stream::Output }, self.text(b));
                if !self.executor.platform.write(stream, &text) {
                    return Err(self.fail(Failure::OutputClosed));
                }
            }
            Intrinsic::NanoTime => return Ok(self.executor.platform.nano_time() as u64),
            Intrinsic::CurrentTimeMillis => return Ok(self.executor.platform.current_time_millis() as u64),
            Intrinsic::Exit => return Err(self.fail(Failure::Exit(a as i32))),
            Intrinsic::ClassOf => return Ok(heap.class_of(a).0.into()),
            Intrinsic::ClassName => {
                let name = self.program.module.classes.get(ClassId(a as u32)).map(|class| class.name.clone());
                return self.new_text(name);
            }
            Intrinsic::IdentityHash => return Ok((a - heap.origin()).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 33),
            Intrinsic::Clone => return self.clone_object(a),
            Intrinsic::NewArrayLike if (b as i64) < 0 => return Err(self.refuse("an array's size is negative".into())),
            Intrinsic::NewArrayLike => return self.allocate(self.program.heap.class_of(a), b),
            Intrinsic::ArrayLength => return Ok(heap.length_of(a)),
            Intrinsic::ArrayCopy if heap.copy_elements([a, b, c, d, e]) => {}
            Intrinsic::ArrayCopy => {
                return Err(self.refuse("`arraycopy` needs two arrays of one kind of element".into()));
            }
            Intrinsic::FormatScalar => {
                let value = scalar_named(c).map(|ty| Const::from_bits(ty, b));
                let formatted = value.and_then(|value| text::format_scalar(&self.text(a), value));
                return self.new_text(formatted);
            }
            Intrinsic::ParseDecimal => {
                let text = self.text(a);
                let parsed = if b == 0 { text.parse::<f64>() } else { text.parse::<f32>().map(f64::from) };
                return Ok(parsed.unwrap_or(f64::NAN).to_bits());
            }
            Intrinsic::Allocate => return self.allocate_buffer(ClassId(a as u32), b),
            Intrinsic::ByteSize => {
                return Ok(heap.word(heap.word(a, MAPPED_BUFFER), BUFFER_END) - heap.word(a, MAPPED_OFFSET));
            }
            Intrinsic::SetRange => {
                let mut sizes = heap.elements(a, Scalar::Int).map(|size| size as u32);
                let rank = sizes.next().unwrap_or(1) as u8;
                let [global, local, tile, warp] = [(); 4].map(|()| [(); 3].map(|()| sizes.next().unwrap_or(0)));
                self.range = NdRange { rank, global, local, tile, warp: warp.map(|flag| flag != 0) };
            }
            Intrinsic::UseBackends => {
                self.executor.backends = Backends { cuda: a & 1 != 0, opencl: a & 2 != 0, cpu: a & 4 != 0 };
            }
            Intrinsic::StackTrace => return self.new_text(Some(self.stack_trace(a))),
            Intrinsic::ChangeCase => {
                let text = self.text(a);
                return self.new_text(Some(if b as u8 == 0 { text.to_lowercase() } else { text.to_uppercase() }));
            }
            Intrinsic::Environment => {
                let name = self.text(a);
                let value = self.executor.platform.environment(&name);
                return self.new_text(value);
            }
            Intrinsic::WriteFile => {
                let (path, text) = (self.text(a), self.text(b));
                let problem = self.executor.platform.write_file(&path, &text).err();
                return self.new_text(problem);
            }
        }
        Ok(0)
    }

    /// A zeroed object with `length` elements.
    pub fn allocate(&mut self, class: ClassId, length: u64) -> Outcome {
        let heap = &mut self.program.heap;
        if !heap.is_due(heap.shapes[class].size(length))
            && let Some(object) = heap.allocate(class, length)
        {
            return Ok(object);
        }
        self.collect();
        self.program.heap.allocate(class, length).ok_or_else(|| self.out_of_memory())
    }

    fn collect(&mut self) {
        let mut roots: Vec<u64> = self.stack.objects().chain(self.held.iter().copied()).collect();
        if let Some(Pending::Exception(exception)) = self.pending {
            roots.push(exception);
        }
        if let Some(native) = &self.native {
            native.roots(&mut roots);
        }
        let heap = &mut self.program.heap;
        heap.collect(roots);
        self.traces.retain(|&exception, _| heap.is_live(exception));
        let dead = self.buffers.extract_if(.., |&mut buffer| !heap.is_live(buffer));
        self.executor.release(&mut dead.map(|buffer| heap.word(buffer, BUFFER_NUMBER) as usize));
    }

    /// Keeps `object` alive during `work`.
    fn holding(&mut self, object: u64, work: &mut dyn FnMut(&mut Self) -> Outcome) -> Outcome {
        self.held.push(object);
        let outcome = work(self);
        self.held.pop();
        outcome
    }

    fn clone_object(&mut self, object: u64) -> Outcome {
        let (class, length) = (self.program.heap.class_of(object), self.program.heap.length_of(object));
        let copy = self.holding(object, &mut |machine| machine.allocate(class, length))?;
        self.program.heap.copy(object, copy, self.program.heap.size_of(object));
        Ok(copy)
    }

    /// A `char[]` as text. Half of a surrogate pair becomes `?`, as when Java prints it.
    pub(super) fn text(&mut self, chars: u64) -> String {
        let units = self.program.heap.contents(chars, Scalar::Char).as_chunks().0;
        let decoded = char::decode_utf16(units.iter().map(|&unit| u16::from_le_bytes(unit)));
        let mut text = String::with_capacity(units.len());
        text.extend(decoded.map(|decoded| decoded.unwrap_or('?')));
        text
    }

    /// A `char[]`, or null.
    fn new_text(&mut self, text: Option<String>) -> Outcome {
        text.map_or(Ok(0), |text| self.new_chars(text.encode_utf16()))
    }

    fn new_chars(&mut self, units: impl Iterator<Item = u16> + Clone) -> Outcome {
        let class = self.program.char_array.ok_or_else(|| self.refuse("the module has no class `char[]`".into()))?;
        let array = self.allocate(class, units.clone().count() as u64)?;
        let places = self.program.heap.contents(array, Scalar::Char).as_chunks_mut().0;
        places.iter_mut().zip(units).for_each(|(place, unit)| *place = unit.to_le_bytes());
        Ok(array)
    }

    /// The `String[]` that `entry` takes, or null if it takes none.
    pub(super) fn argument_array(&mut self, entry: FuncId, arguments: &[String]) -> Outcome {
        let entry = &self.program.module.functions[entry];
        let Some(class) = entry.params.first().and_then(|&param| object_class(entry.type_of(param))) else {
            return Ok(0);
        };
        let array = self.allocate(class, arguments.len() as u64)?;
        self.holding(array, &mut |machine| {
            for (place, argument) in (array + u64::from(HEADER)..).step_by(8).zip(arguments) {
                let chars = machine.new_text(Some(argument.clone()))?;
                let string = machine.call_hook(Hook::String, &[chars])?;
                machine.program.heap.store(Scalar::Long, place, string);
            }
            Ok(array)
        })
    }

    fn allocate_buffer(&mut self, class: ClassId, sizes: u64) -> Outcome {
        let module = self.program.module.clone();
        let Some(id) = module.classes.get(class).and_then(|class| class.layout) else {
            return Err(self.refuse("only an interface with a schema can be allocated".into()));
        };
        let (layout, sizes) =
            (&module.layouts[id], self.program.heap.elements(sizes, Scalar::Long).collect::<Vec<_>>());
        if self.executor.is_release_due(layout.total_size(&sizes, &module.layouts)) {
            self.collect();
        }
        let buffer = Buffer::new(&module, id, &sizes).map_err(|diagnostic| self.fail(diagnostic.into()))?;
        let lead = u64::from(layout.aligning_lead());
        let members = (0..).zip(&layout.members).flat_map(|(index, member)| {
            let length = if member.extent == Extent::Size {
                layout.size_value(index, &sizes)
            } else {
                layout.length(index, &sizes)
            };
            [lead + layout.offset(index, &sizes, &module.layouts), length]
        });
        let object = self.allocate(class, 4 + 2 * layout.members.len() as u64)?;
        let description = self.executor.adopt(buffer);
        let words = [object, lead].into_iter().chain(description).chain(members);
        for (place, word) in (object + u64::from(MAPPED_BUFFER)..).step_by(8).zip(words) {
            self.program.heap.store(Scalar::Long, place, word);
        }
        self.buffers.push(object);
        Ok(object)
    }

    /// The storage of `buffer` from `offset` to the end of that page, fetched from its device if need be.
    #[inline]
    pub fn touch(&mut self, buffer: u64, offset: u64, writes: bool) -> Result<&mut [u8], Unwinding> {
        let number = self.program.heap.word(buffer, BUFFER_NUMBER) as usize;
        self.executor.touch(number, offset as usize, writes).map_err(|failure| self.fail(failure))?;
        Ok(&mut self.executor.storage(number)[offset as usize..])
    }

    fn dispatch(&mut self, kernel: KernelId, args: &[u64]) -> Outcome {
        let module = self.program.module.clone();
        let (heap, function) = (&self.program.heap, &module.functions[module.kernels[kernel].function]);
        let is_context =
            |ty| object_class(ty).is_some_and(|class| module.classes[class].device_type == Some(Type::Void));
        let params = function.params.iter().map(|&param| &function.values[param]).filter(|param| !is_context(param.ty));
        let operand = |(param, &bits): (&Slot, &u64)| match param.ty.scalar() {
            Some(ty) => Ok(Operand::Scalar(Const::from_bits(ty, bits))),
            None if bits == 0 => Ok(Operand::Null),
            None if module.classes[heap.class_of(bits)].layout.is_some()
                && heap.size_of(bits) > MAPPED_BYTES.into() =>
            {
                Ok(Operand::Buffer(heap.word(bits, BUFFER_NUMBER) as usize))
            }
            None => Err(param.name.clone().unwrap_or_default()),
        };
        let statics = |global| self.program.final_scalar(global);
        let launched = match params.zip(args).map(operand).collect::<Result<Vec<_>, _>>() {
            Ok(operands) => self.executor.dispatch(kernel, &self.range, &operands, &statics),
            // If the kernel is at fault, its own diagnostic says more.
            Err(name) => self.executor.translate(kernel, &statics).and_then(|_| {
                let message = format!("a kernel's argument is a number or a whole buffer, and `{name}` is neither");
                Err(Failure::refused(message))
            }),
        };
        launched.map(|()| 0).map_err(|failure| self.fail(failure))
    }
}

/// Whether the world could tell from this that earlier dispatches have not ended.
fn waits_for_kernels(intrinsic: Intrinsic) -> bool {
    use Intrinsic::{CurrentTimeMillis, Exit, NanoTime, Print, WriteFile};
    matches!(intrinsic, Print | NanoTime | CurrentTimeMillis | Exit | WriteFile)
}

/// The type of a letter in a JVM descriptor.
fn scalar_named(letter: u64) -> Option<Scalar> {
    use Scalar::{Bool, Byte, Char, Double, Float, Int, Long, Short};
    let index = b"ZBSCIJFD".iter().position(|&known| u64::from(known) == letter)?;
    Some([Bool, Byte, Short, Char, Int, Long, Float, Double][index])
}
