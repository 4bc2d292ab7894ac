//! Cuts the runtime's own file down to what an executable needs.

use std::ops::Range;

use object::elf::{FileHeader64, PT_GNU_EH_FRAME, PT_LOAD, PT_NULL, ProgramHeader64, SHF_ALLOC};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader};
use object::{NativeEndian as Native, bytes_of, bytes_of_slice};

/// The largest page size of a supported system.
pub const PAGE: usize = 1 << 16;

const UNWINDING_SECTIONS: [&[u8]; 3] = [b".eh_frame_hdr", b".eh_frame", b".gcc_except_table"];

type Header = FileHeader64<Native>;
type Segment = ProgramHeader64<Native>;

fn offsets(segment: &Segment) -> Range<u64> {
    let (start, size) = segment.file_range(Native);
    start..start + size
}

/// It leaves out the symbols, the debugging information and the table of sections. Unless a panic `unwinds`, the tables
/// for that would serve only backtraces, which need the symbols too.
pub fn needed_to_run(file: &[u8], unwinds: bool) -> object::Result<Vec<u8>> {
    let header = Header::parse(file)?;
    let mut segments = header.program_headers(Native, file)?.to_vec();
    let mut bytes = file[..segments.iter().map(|it| offsets(it).end).max().unwrap_or(0) as usize].to_vec();
    if let Some(tables) = unwinding_tables(header, &segments, file)?.filter(|_| !unwinds) {
        // A segment must keep its place within a page.
        let cut = (tables.end - tables.start) / PAGE as u64 * PAGE as u64;
        bytes.drain(tables.start as usize..(tables.start + cut) as usize);
        for segment in &mut segments {
            let Range { start, end } = offsets(segment);
            if segment.p_type(Native) == PT_GNU_EH_FRAME {
                segment.p_type.set(Native, PT_NULL);
            } else if start >= tables.end {
                segment.p_offset.set(Native, start - cut);
            } else if end == tables.end {
                segment.p_filesz.set(Native, tables.start - start);
                segment.p_memsz = segment.p_filesz;
            }
        }
    }
    let (e_shoff, e_shnum, e_shstrndx) = Default::default();
    bytes[..size_of::<Header>()].copy_from_slice(bytes_of(&Header {
        e_shoff,
        e_shnum,
        e_shstrndx,
        ..*header
    }));
    let table = bytes_of_slice(&segments);
    bytes[header.e_phoff(Native) as usize..][..table.len()].copy_from_slice(table);
    Ok(bytes)
}

/// Where they are in the file, if they are the end of their segment.
fn unwinding_tables(
    header: &Header,
    segments: &[Segment],
    file: &[u8],
) -> object::Result<Option<Range<u64>>> {
    let of_type = |kind| segments.iter().filter(move |it| it.p_type(Native) == kind).map(offsets);
    let tables = of_type(PT_GNU_EH_FRAME).next().and_then(|index| {
        Some(index.start..of_type(PT_LOAD).find(|segment| segment.contains(&index.start))?.end)
    });
    let sections = header.sections(Native, file)?;
    Ok(tables.filter(|tables| {
        let loaded = sections.iter().filter(|it| it.sh_flags(Native) & u64::from(SHF_ALLOC) != 0);
        let is_table =
            |it| sections.section_name(Native, it).is_ok_and(|name| UNWINDING_SECTIONS.contains(&name));
        !sections.is_empty() && loaded.filter(|it| tables.contains(&it.sh_offset(Native))).all(is_table)
    }))
}

#[cfg(all(test, target_os = "linux"))]
#[test]
fn a_program_runs_without_its_unwinding_tables() {
    use std::os::unix::fs::PermissionsExt;

    let own = std::fs::read(std::env::current_exe().unwrap()).unwrap();
    let [with, without] = [true, false].map(|unwinds| needed_to_run(&own, unwinds).unwrap());
    assert!(without.len() < with.len() && with.len() < own.len());
    let copy = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&copy, without).unwrap();
    std::fs::set_permissions(&copy, PermissionsExt::from_mode(0o700)).unwrap();
    let listed = std::process::Command::new(&copy).arg("--list").output().unwrap().stdout;
    assert!(String::from_utf8_lossy(&listed).contains("a_program_runs_without_its_unwinding_tables"));
}
