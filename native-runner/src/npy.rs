//! NumPy's `.npy` files, as arrays of Java's element types.
//!
//! The elements stay raw bytes, which the crates for this format do not offer without a C build.

use ir_core::driver::{Array, Data};
use ir_core::ir::Scalar;
use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

const MAGIC: &[u8] = b"\x93NUMPY";
const HEADER_ALIGNMENT: usize = 64;
/// Only the headers of records are longer.
const MAX_HEADER_BYTES: u64 = 1 << 17;

/// NumPy's codes, without the byte order. The first that fits is the one written. Java has no unsigned types but
/// `char`, so the others are read as their bits. NumPy has no BF16, which is written as its bits too.
const TYPES: [(&str, Scalar); 14] = [
    ("b1", Scalar::Bool),
    ("i1", Scalar::Byte),
    ("i2", Scalar::Short),
    ("u2", Scalar::Char),
    ("i4", Scalar::Int),
    ("i8", Scalar::Long),
    ("f2", Scalar::F16),
    ("f4", Scalar::Float),
    ("f8", Scalar::Double),
    ("u1", Scalar::Byte),
    ("u4", Scalar::Int),
    ("u8", Scalar::Long),
    ("u2", Scalar::BF16),
    ("V2", Scalar::BF16),
];

/// A file of any version of the format, in either byte order and either order of axes.
#[derive(Debug)]
pub struct File {
    file: fs::File,
    /// Where the elements start.
    start: u64,
    element: Scalar,
    shape: Vec<u64>,
    is_big_endian: bool,
    is_column_major: bool,
}

impl File {
    /// Reads only the header.
    pub fn open(path: &Path) -> Result<Self, String> {
        let mut first = Vec::new();
        let file = fs::File::open(path).map_err(|cause| cause.to_string())?;
        let length = (&file).take(MAX_HEADER_BYTES).read_to_end(&mut first).and_then(|_| file.metadata());
        let length = length.map_err(|cause| cause.to_string())?.len();
        let (header, start) = header(&first).ok_or("this is not a .npy file")?;
        let field = |name: &str| Some(header.split_once(name)?.1.split_once(':')?.1.trim_start());
        let code = field("descr").and_then(|text| text.strip_prefix(['\'', '"'])?.split(['\'', '"']).next());
        let code = code.ok_or("its elements are records, and only plain numbers are supported")?;
        let known = TYPES.iter().find(|(known, _)| code.trim_start_matches(['<', '>', '|', '=']) == *known);
        let &(_, element) = known.ok_or_else(|| format!("its element type `{code}` is none of Java's"))?;
        let shape = field("shape").and_then(shape).ok_or("its header has no shape")?;
        let is_big_endian = code.starts_with('>');
        let is_column_major = field("fortran_order").is_some_and(|text| text.starts_with("True"));

        let (start, held) = (start as u64, length.saturating_sub(start as u64));
        let expected = shape.iter().fold(u64::from(element.size()), |bytes, &axis| bytes.saturating_mul(axis));
        if expected != held {
            return Err(format!("its shape {shape:?} needs {expected} bytes, and it holds {held}"));
        }
        Ok(Self { file, start, element, shape, is_big_endian, is_column_major })
    }

    fn read_as_stored(&self, bytes: &mut [u8]) -> Result<(), String> {
        let mut file = &self.file;
        file.seek(SeekFrom::Start(self.start)).and_then(|_| file.read_exact(bytes)).map_err(|cause| cause.to_string())
    }
}

impl Data for File {
    fn element(&self) -> Scalar {
        self.element
    }

    fn shape(&self) -> &[u64] {
        &self.shape
    }

    fn read(&self, bytes: &mut [u8]) -> Result<(), String> {
        let size = self.element.size() as usize;
        if self.is_column_major {
            let mut stored = vec![0; bytes.len()];
            self.read_as_stored(&mut stored)?;
            to_row_major(&stored, &self.shape, size, bytes);
        } else {
            self.read_as_stored(bytes)?;
        }
        if self.is_big_endian {
            bytes.chunks_exact_mut(size).for_each(<[u8]>::reverse);
        }
        Ok(())
    }
}

pub fn write(array: &Array<impl AsRef<[u8]>>, file: &mut impl Write) -> io::Result<()> {
    let (code, _) = TYPES.iter().find(|(_, element)| *element == array.element).expect("every scalar has a code");
    let order = if array.element.size() == 1 { '|' } else { '<' };
    let shape: String = array.shape.iter().map(|axis| format!("{axis}, ")).collect();
    let header = format!("{{'descr': '{order}{code}', 'fortran_order': False, 'shape': ({shape}), }}");
    let before = MAGIC.len() + 4;
    let length = (before + header.len() + 1).next_multiple_of(HEADER_ALIGNMENT) - before;
    file.write_all(&[MAGIC, &[1, 0], &u16::try_from(length).map_err(io::Error::other)?.to_le_bytes()].concat())?;
    writeln!(file, "{header:0$}", length - 1)?;
    file.write_all(array.bytes.as_ref())
}

/// The header's text, a Python dictionary, and where the elements start.
fn header(file: &[u8]) -> Option<(&str, usize)> {
    let (length, rest) = match *file.strip_prefix(MAGIC)? {
        [1, _, low, high, ref rest @ ..] => (u16::from_le_bytes([low, high]).into(), rest),
        [2 | 3, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]) as usize, rest),
        _ => return None,
    };
    Some((str::from_utf8(rest.get(..length)?).ok()?, file.len() - rest.len() + length))
}

fn shape(text: &str) -> Option<Vec<u64>> {
    let axes = text.strip_prefix('(')?.split_once(')')?.0.split(',').map(str::trim);
    axes.filter(|axis| !axis.is_empty()).map(|axis| axis.parse().ok()).collect()
}

/// It fills a few rows at a time, so that it reads whole cache lines.
fn to_row_major(stored: &[u8], shape: &[u64], size: usize, ordered: &mut [u8]) {
    const ROWS: usize = 16;
    let Some((&rows, rest)) = shape.split_first().filter(|_| !stored.is_empty()) else {
        return ordered.copy_from_slice(stored);
    };
    let (rows, row_bytes) = (rows as usize, stored.len() / rows as usize);
    let column_of = |mut row_major: u64| {
        rest.iter().rev().fold(0, |column, &axis| {
            let position = row_major % axis;
            row_major /= axis;
            column * axis + position
        })
    };
    for (first, band) in (0..).step_by(ROWS).zip(ordered.chunks_mut(ROWS * row_bytes)) {
        for place in 0..row_bytes / size {
            let column = stored[(column_of(place as u64) as usize * rows + first) * size..].chunks_exact(size);
            for (row, element) in band.chunks_exact_mut(row_bytes).zip(column) {
                row[place * size..][..size].copy_from_slice(element);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(header: &str, elements: &[u8]) -> Vec<u8> {
        [MAGIC, &[2, 0], &(header.len() as u32).to_le_bytes(), header.as_bytes(), elements].concat()
    }

    fn parse(contents: Vec<u8>) -> Result<Array, String> {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        fs::write(&path, contents).unwrap();
        let file = File::open(&path)?;
        let mut bytes = vec![0; file.shape.iter().product::<u64>() as usize * file.element.size() as usize];
        file.read(&mut bytes)?;
        Ok(Array { element: file.element, shape: file.shape, bytes })
    }

    #[test]
    fn every_element_type_reads_back() {
        for (_, element) in TYPES {
            let array: Array = Array { element, shape: vec![2, 3], bytes: (0..6 * element.size() as u8).collect() };
            let mut written = Vec::new();
            write(&array, &mut written).unwrap();
            assert_eq!((written.len() - array.bytes.len()) % HEADER_ALIGNMENT, 0);
            let element = if element == Scalar::BF16 { Scalar::Char } else { element };
            assert_eq!(parse(written), Ok(Array { element, ..array }));
        }
    }

    #[test]
    fn big_endian_and_column_major_files_are_put_in_order() {
        let header = "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3)}";
        let array = parse(file(header, &[0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 0, 6])).unwrap();
        assert_eq!(array.bytes, [1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0]);
    }

    #[test]
    fn column_major_files_have_any_number_of_axes() {
        let stored: Vec<u8> =
            (0..3).flat_map(|z| (0..2).flat_map(move |y| (0..37).map(move |x| 6 * x + 3 * y + z))).collect();
        let array = parse(file("{'descr': '|u1', 'fortran_order': True, 'shape': (37, 2, 3)}", &stored)).unwrap();
        assert_eq!(array.bytes, Vec::from_iter(0..222));
    }

    #[test]
    fn a_bad_file_is_refused_with_the_cause() {
        for (bytes, cause) in [
            (b"1,2,3".to_vec(), "not a .npy file"),
            (file("{'descr': '<c8', 'shape': (1,)}", &[0; 8]), "`<c8`"),
            (file("{'descr': [('x', '<f4')], 'shape': (1,)}", &[0; 4]), "records"),
            (file("{'descr': '<f4', 'shape': (3,)}", &[0; 8]), "needs 12 bytes, and it holds 8"),
            (file("{'descr': '<f4', 'shape': (4294967296, 4294967296)}", &[]), "and it holds 0"),
        ] {
            let error = parse(bytes).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}
