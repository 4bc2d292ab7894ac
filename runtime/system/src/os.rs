//! `native:os`

use gbc_core::members::*;
use gbc_core::*;
use gbc_host::errors::describe;
use gbc_host::permissions::{Grant, Permissions};
use nix::errno::Errno;
use nix::ifaddrs::{InterfaceAddress, getifaddrs};
use nix::net::if_::InterfaceFlags;
use nix::sys::socket::SockaddrStorage;
use nix::unistd::{User, geteuid};

use crate::convert::{During, Output};

pub static BINDING: Blueprint = Blueprint::object(&[&[
    method("names", 0, names),
    method("figures", 0, figures),
    method("user", 0, user),
    method("interfaces", 0, interfaces),
    method("errors", 0, errors),
    method("homeDirectory", 0, |vm, _, _| std::env::home_dir().into_value(vm)),
    method("temporaryDirectory", 0, |vm, _, _| std::env::temp_dir().into_value(vm)),
    method("parallelism", 0, |vm, _, _| {
        std::thread::available_parallelism().map_or(1, usize::from).into_value(vm)
    }),
    method("processors", 0, |vm, _, _| {
        let read = |file| std::fs::read_to_string(file).unwrap_or_default();
        (read("/proc/cpuinfo"), read("/proc/stat")).into_value(vm)
    }),
]]);

fn names(vm: &Vm, _: Value, _: Args) -> Completion {
    let names = nix::sys::utsname::uname().map(|it| {
        Vec::from(
            [it.sysname(), it.release(), it.version(), it.machine(), it.nodename()].map(ToOwned::to_owned),
        )
    });
    names.during("uname").into_value(vm)
}

/// Total and free memory, uptime, and the three load averages.
fn figures(vm: &Vm, _: Value, _: Args) -> Completion {
    let figures = nix::sys::sysinfo::sysinfo().map(|it| {
        (it.ram_total() as f64, it.ram_unused() as f64, it.uptime().as_secs_f64(), it.load_average())
    });
    figures.during("sysinfo").into_value(vm)
}

fn user(vm: &Vm, _: Value, _: Args) -> Completion {
    let user = User::from_uid(geteuid()).and_then(|user| user.ok_or(Errno::ENOENT));
    let fields = user.map(|it| (it.uid.as_raw(), it.gid.as_raw(), it.name, it.dir, it.shell));
    fields.during("uv_os_get_passwd").into_value(vm)
}

/// Without the whole network, a program learns only of loopback.
fn interfaces(vm: &Vm, _: Value, _: Args) -> Completion {
    fn spell(address: Option<SockaddrStorage>) -> Option<String> {
        let address = address?;
        let ip = address.as_sockaddr_in().map(|it| it.ip().to_string());
        ip.or(address.as_sockaddr_in6().map(|it| it.ip().to_string()))
            .or(address.as_link_addr().map(ToString::to_string))
    }
    let shows_all = Permissions::of(vm).net == Grant::All;
    let describe = |it: InterfaceAddress| {
        let is_internal = it.flags.contains(InterfaceFlags::IFF_LOOPBACK);
        let scope = it.address.and_then(|address| Some(address.as_sockaddr_in6()?.scope_id()));
        (is_internal || shows_all)
            .then(|| (it.interface_name, spell(it.address), spell(it.netmask), is_internal, scope))
    };
    getifaddrs().map(|all| all.filter_map(describe).collect::<Vec<_>>()).during("getifaddrs").into_value(vm)
}

/// The name, number and description of each system error.
fn errors(vm: &Vm, _: Value, _: Args) -> Completion {
    let known = (1..256).map(Errno::from_raw).filter(|&errno| errno != Errno::UnknownErrno);
    known
        .map(|errno| (format!("{errno:?}"), errno as i32, describe(errno)))
        .collect::<Vec<_>>()
        .into_value(vm)
}
