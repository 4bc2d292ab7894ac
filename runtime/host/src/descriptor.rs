//! Blocking calls on a file descriptor that another process may have made non-blocking.

use std::os::fd::AsFd;

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

/// Repeats `call` after a signal. For a descriptor that `is_shared`, it also waits until `event`.
pub fn patiently<T>(
    file: impl AsFd,
    is_shared: bool,
    event: PollFlags,
    mut call: impl FnMut() -> nix::Result<T>,
) -> nix::Result<T> {
    loop {
        match call() {
            Err(Errno::EAGAIN) if is_shared => {
                _ = poll(&mut [PollFd::new(file.as_fd(), event)], PollTimeout::NONE)
            }
            Err(Errno::EINTR) => {}
            result => return result,
        }
    }
}

/// Says how much was written, which is less than all only if the descriptor is not shared and would block.
pub fn write_all(
    file: impl AsFd,
    is_shared: bool,
    bytes: &[u8],
    position: Option<i64>,
) -> nix::Result<usize> {
    let mut written = 0;
    while written < bytes.len() {
        let result = patiently(&file, is_shared, PollFlags::POLLOUT, || match position {
            Some(position) => nix::sys::uio::pwrite(&file, &bytes[written..], position + written as i64),
            None => nix::unistd::write(&file, &bytes[written..]),
        });
        match result {
            Err(Errno::EAGAIN) if written > 0 => break,
            result => written += result?,
        }
    }
    Ok(written)
}
