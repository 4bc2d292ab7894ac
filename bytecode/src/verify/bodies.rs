//! The bodies of a module's functions: all at once, on several threads if they are large, or one at a time.

use std::ops::Range;
use std::thread;

use super::body::{BodyOffsets, BodyVerifier};
use crate::codec::Reader;
use crate::error::require;
use crate::{Defect, LoadError, Place};

/// The least work that is worth a thread, in bytes.
const SHARE: usize = 256 << 10;
const MAX_THREADS: usize = 8;

#[derive(Clone)]
pub(crate) struct Bodies<'a> {
    pub(super) verifier: BodyVerifier<'a>,
    pub(super) artifact: &'a [u8],
    /// The end of the artifact, from the first body on.
    pub(super) code: &'a [u8],
    /// Where each body claims to end.
    pub(super) ends: Option<&'a [[u8; 4]]>,
}

impl Bodies<'_> {
    pub fn are_indexed(&self) -> bool {
        self.ends.is_some()
    }

    fn end_of(&self, function: u32) -> Option<usize> {
        Some(u32::from_le_bytes(self.ends?[function as usize]) as usize)
    }

    /// `headers` has the offset of each header. Unless the bodies are indexed, `functions` must be all of them.
    pub fn check(&mut self, headers: &[u32], functions: Range<u32>) -> Result<Vec<BodyOffsets>, LoadError> {
        let start = functions.start.checked_sub(1).and_then(|previous| self.end_of(previous)).unwrap_or(0);
        let input = &mut Reader { rest: self.code.get(start..).unwrap_or_default() };
        let mut bodies = Vec::with_capacity(functions.len());
        for function in functions.clone() {
            let within = |defect: Defect| defect.at(Place::Function(function));
            let header = Reader { rest: &self.artifact[headers[function as usize] as usize..] }
                .read()
                .map_err(within)?;
            bodies.push(self.verifier.check(input, function, &header)?);
            let end = self.code.len() - input.rest.len();
            require(self.end_of(function).is_none_or(|claimed| claimed == end), Defect::BodyIndex)
                .map_err(within)?;
        }
        let is_complete = input.rest.is_empty() || (functions.end as usize) < headers.len();
        require(is_complete, Defect::TrailingData).map_err(|defect| defect.at(Place::End))?;
        Ok(bodies)
    }

    /// The error is that of the first faulty function, however the work is shared.
    pub fn check_all(mut self, headers: &[u32]) -> Result<Vec<BodyOffsets>, LoadError> {
        let (count, shares) = (headers.len() as u32, (self.code.len() / SHARE).min(MAX_THREADS));
        let Some(ends) = self.ends.filter(|_| shares > 1) else { return self.check(headers, 0..count) };
        let threads = thread::available_parallelism().map_or(1, usize::from).min(shares);
        let mut starts: Vec<_> = (0..threads)
            .map(|thread| self.code.len() / threads * thread)
            .map(|byte| ends.partition_point(|&end| (u32::from_le_bytes(end) as usize) < byte) as u32)
            .chain([count])
            .collect();
        // An index that lies may be in any order.
        starts.sort_unstable();
        thread::scope(|scope| {
            let spawn = |&[start, end]: &[u32; 2]| {
                let mut own = self.clone();
                (
                    start..end,
                    thread::Builder::new().spawn_scoped(scope, move || own.check(headers, start..end)),
                )
            };
            let others: Vec<_> = starts[1..].array_windows().map(spawn).collect();
            let mut bodies = self.check(headers, 0..starts[1])?;
            for (functions, thread) in others {
                bodies.extend(match thread {
                    Ok(thread) => thread.join().expect("the verifier does not panic")?,
                    Err(_) => self.check(headers, functions)?,
                });
            }
            Ok(bodies)
        })
    }
}
