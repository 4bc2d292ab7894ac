//! `native:process`

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use gbc_builtins::support::to_text;
use gbc_core::members::*;
use gbc_core::*;
use gbc_host::Arguments;
use gbc_host::errors::SystemError;
use gbc_host::event_loop::EventLoop;
use gbc_host::permissions::{Grant, Permissions};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::signal::Signal;
use nix::sys::stat::{Mode, umask};
use nix::sys::time::TimeValLike;
use nix::time::{ClockId, clock_gettime};
use nix::unistd::{self, Pid};
use tokio::signal::unix::{self as signals, SignalKind};

use crate::convert::{During, Failure, Outcome, Output};
use crate::handle::{Handle, Opened};

pub static BINDING: Blueprint = Blueprint::object(&[&[
    members::text("version", env!("CARGO_PKG_VERSION")),
    members::text("os", std::env::consts::OS),
    members::text("architecture", std::env::consts::ARCH),
    method("programArguments", 0, |vm, _, _| vm.extension::<Arguments>().0.get().cloned().into_value(vm)),
    method("executable", 0, |vm, _, _| std::env::current_exe().unwrap_or_default().into_value(vm)),
    method("pid", 0, |vm, _, _| std::process::id().into_value(vm)),
    method("ppid", 0, |vm, _, _| unistd::getppid().as_raw().into_value(vm)),
    method("cwd", 0, |vm, _, _| std::env::current_dir().during("uv_cwd").into_value(vm)),
    method("ids", 0, |vm, _, _| {
        let (users, groups) = ([unistd::getuid(), unistd::geteuid()], [unistd::getgid(), unistd::getegid()]);
        [users.map(u32::from), groups.map(u32::from)].concat().into_value(vm)
    }),
    method("groups", 0, |vm, _, _| {
        unistd::getgroups()
            .map(|all| all.into_iter().map(u32::from).collect::<Vec<_>>())
            .during("getgroups")
            .into_value(vm)
    }),
    method("umask", 1, set_umask),
    method("environment", 0, environment),
    method("checkVariable", 1, check_variable),
    method("monotonicTime", 0, |vm, _, _| {
        let time = clock_gettime(ClockId::CLOCK_MONOTONIC).map(Duration::from);
        time.map(|time| (time.as_secs() as usize, time.subsec_nanos())).during("clock_gettime").into_value(vm)
    }),
    method("memory", 0, memory),
    method("usage", 0, usage),
    method("signals", 0, |vm, _, _| {
        Signal::iterator().map(|it| (it.as_str(), it as i32)).collect::<Vec<_>>().into_value(vm)
    }),
    method("kill", 2, |vm, _, args| {
        kill(vm, args.get(0).to_int32(vm)?, args.get(1).to_int32(vm)?).into_value(vm)
    }),
    method("watchSignal", 1, watch_signal),
    method("nextSignal", 2, next_signal),
    method("setSignalHeard", 2, |vm, _, args| {
        let set = |watch: &mut Watch| watch.is_unheard.store(!args.get(1).to_boolean(), Ordering::SeqCst);
        Handle::of(vm, args)?.with(set).during("signal").into_value(vm)
    }),
]]);

fn set_umask(vm: &Vm, _: Value, args: Args) -> Completion {
    // There is no call that only reads it, so for a moment it is at its strictest.
    let old = umask(Mode::from_bits_truncate(0o077));
    umask(args.get(0).as_number().map_or(old, |mask| Mode::from_bits_truncate(mask as u32)));
    old.bits().into_value(vm)
}

/// The variables that may be read.
fn environment(vm: &Vm, _: Value, _: Args) -> Completion {
    let permissions = Permissions::of(vm);
    let granted =
        std::env::vars_os().filter(|(name, _)| permissions.check_env(&name.to_string_lossy()).is_ok());
    granted.collect::<Vec<_>>().into_value(vm)
}

/// Throws if the variable is set and may not be read. To call it unset would make a program run without its
/// configuration, and to refuse those that are unset would stop every package that looks for an option.
fn check_variable(vm: &Vm, _: Value, args: Args) -> Completion {
    let name = to_text(vm, args.get(0))?;
    let is_set = || !name.is_empty() && !name.contains(['=', '\0']) && std::env::var_os(&name).is_some();
    Permissions::of(vm)
        .check_env(&name)
        .or_else(|denied| if is_set() { Err(denied) } else { Ok(()) })
        .into_value(vm)
}

/// Resident bytes, and those of the heap.
fn memory(vm: &Vm, _: Value, _: Args) -> Completion {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    let kibibytes = line.and_then(|line| line.split_whitespace().next()?.parse::<usize>().ok());
    (kibibytes.unwrap_or(0) << 10, vm.old_bytes()).into_value(vm)
}

fn usage(vm: &Vm, _: Value, _: Args) -> Completion {
    let usage = getrusage(UsageWho::RUSAGE_SELF).map(|it| {
        let (user, system) = (it.user_time().num_microseconds(), it.system_time().num_microseconds());
        let faults = [it.minor_page_faults(), it.major_page_faults()];
        let switches = [it.voluntary_context_switches(), it.involuntary_context_switches()];
        let all = [[user, system], faults, [it.block_reads(), it.block_writes()], switches].concat();
        all.into_iter().chain([it.max_rss()]).map(|count| count as f64).collect::<Vec<_>>()
    });
    usage.during("getrusage").into_value(vm)
}

/// Zero only tests that the process exists.
pub fn send_signal(pid: i32, number: i32) -> Result<(), SystemError> {
    let signal = (number != 0).then(|| Signal::try_from(number)).transpose();
    signal.and_then(|signal| nix::sys::signal::kill(Pid::from_raw(pid), signal)).during("kill")
}

fn kill(vm: &Vm, pid: i32, signal: i32) -> Outcome<()> {
    if pid as u32 != std::process::id() && Permissions::of(vm).run != Grant::All {
        let message = "signals to other processes are denied; add --allow-run to grant them";
        return Err(Failure::Coded("ERR_ACCESS_DENIED", message.into()));
    }
    Ok(send_signal(pid, signal)?)
}

/// A handler cannot be removed, so with no listener it does what the signal would have done.
struct Watch {
    signal: signals::Signal,
    is_unheard: Arc<AtomicBool>,
}

fn watch_signal(vm: &Vm, _: Value, args: Args) -> Completion {
    let (number, event_loop) = (args.get(0).to_int32(vm)?, EventLoop::of(vm));
    let _entered = event_loop.runtime(vm)?.enter();
    let watch = signals::signal(SignalKind::from_raw(number)).map(|signal| {
        let is_unheard = Arc::<AtomicBool>::default();
        // It fails for a signal whose default it does not know, which is then ignored.
        let _ = signal_hook::flag::register_conditional_default(number, is_unheard.clone());
        Opened(Watch { signal, is_unheard })
    });
    watch.during("uv_signal_start").into_value(vm)
}

fn next_signal(vm: &Vm, _: Value, args: Args) -> Completion {
    let handle = Handle::of(vm, args)?;
    handle.input.clone().start(vm, args.get(1), async move {
        handle
            .wait(|watch: &mut Watch, context| watch.signal.poll_recv(context).map(Ok))
            .await
            .during("signal")
    })
}
