//! What `gbc-jit compile` appends to a copy of the runtime, and how that copy finds it.

use std::fs::File;
use std::io::{self, Write};
use std::sync::OnceLock;

use memmap2::{Mmap, MmapOptions};

use crate::aot::elf::{self, PAGE};

/// Ends with where each part starts and ends, in a copy that has them.
static MARKER: [u8; MARKER_SIZE] = *b"gbc-jit payload:\xfe\xed\xc0\xde\xa5\x5a\x96\x01\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";
const TAG_SIZE: usize = 24;
const MARKER_SIZE: usize = TAG_SIZE + 5 * 8;

/// The parts of the running executable.
#[derive(Clone, Copy)]
pub struct Payload {
    /// Whatever the host gave to [`write`].
    pub program: &'static [u8],
    pub(crate) index: &'static [u8],
    pub(crate) code: &'static [u8],
}

fn marker() -> &'static [u8; MARKER_SIZE] {
    // It is changed in the file, so its value here must not be assumed.
    std::hint::black_box(&MARKER)
}

fn own_file() -> io::Result<File> {
    // That name stays right when the file is replaced or deleted while it runs.
    File::open("/proc/self/exe")
}

static PAYLOAD: OnceLock<Payload> = OnceLock::new();

/// Maps the payload of the running executable, if it has one.
pub fn open() -> io::Result<Option<Payload>> {
    let [start, index, index_end, code, end] =
        std::array::from_fn(|place| u64::from_le_bytes(marker()[TAG_SIZE..].as_chunks().0[place]));
    if start == 0 || PAYLOAD.get().is_some() {
        return Ok(opened());
    }
    let file = own_file()?;
    if file.metadata()?.len() < end {
        return Err(io::Error::other("it has been cut short"));
    }
    // SAFETY: a running executable is trusted not to change, and the system refuses to write to it.
    let maps: [Mmap; 2] = unsafe {
        [
            MmapOptions::new().offset(start).len((index_end - start) as usize).map(&file)?,
            MmapOptions::new().offset(code).len((end - code) as usize).map_exec(&file)?,
        ]
    };
    let [data, code] = Box::leak(Box::new(maps));
    let (program, index) = data.split_at((index - start) as usize);
    Ok(Some(*PAYLOAD.get_or_init(|| Payload { program, index, code })))
}

pub(crate) fn opened() -> Option<Payload> {
    PAYLOAD.get().copied()
}

/// Writes a copy of the running executable with this payload.
pub(crate) fn write(out: &mut impl Write, program: &[u8], index: &[u8], code: &[u8]) -> io::Result<()> {
    // SAFETY: as in `open`.
    let whole = unsafe { Mmap::map(&own_file()?)? };
    let mut runtime = elf::needed_to_run(&whole, cfg!(panic = "unwind"))
        .map_err(|_| io::Error::other("executables can be written only on 64-bit Linux"))?;
    let place = memchr::memmem::find(&runtime, &marker()[..TAG_SIZE])
        .ok_or_else(|| io::Error::other("this build of the runtime cannot be copied"))?;
    runtime.resize(runtime.len().next_multiple_of(PAGE), 0);
    let (start, index_end) = (runtime.len(), runtime.len() + program.len() + index.len());
    let code_start = index_end.next_multiple_of(PAGE);
    let places = [start, start + program.len(), index_end, code_start, code_start + code.len()];
    runtime[place..][TAG_SIZE..MARKER_SIZE]
        .copy_from_slice(places.map(|it| (it as u64).to_le_bytes()).as_flattened());
    [&runtime, program, index, &vec![0; code_start - index_end], code]
        .iter()
        .try_for_each(|part| out.write_all(part))
}
