//! Asks for samples of the call stack, and writes them in the `.cpuprofile` format of Chrome's tools.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use gbc_core::{Activity, CallSite, CallTree, Interrupt, Vm};
use serde::Serialize;

use super::Engine;

const INTERVAL: Duration = Duration::from_millis(1);
/// The id of the root. The nodes of a [`CallTree`] follow it.
const ROOT: usize = 1;

/// Dropping it ends its thread.
pub(super) struct Profiler {
    _running: mpsc::Sender<()>,
}

impl Profiler {
    pub fn start(vm: &Vm) -> std::io::Result<Self> {
        vm.start_profile();
        let ((_running, ended), handle) = (mpsc::channel(), vm.interrupt_handle());
        std::thread::Builder::new().name("gbc-profiler".into()).spawn(move || {
            while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                handle.request(Interrupt::SAMPLE);
            }
        })?;
        Ok(Self { _running })
    }
}

impl Engine {
    /// The samples since the start or the last call, as the text of a `.cpuprofile` file. It is `None` without
    /// [`Builder::cpu_profile`](super::Builder::cpu_profile).
    pub fn take_cpu_profile(&self) -> Option<String> {
        self.0.profiler.as_ref()?;
        serde_json::to_string(&Profile::new(self.0.set_up(Vm::take_profile))).ok()
    }
}

/// <https://chromedevtools.github.io/devtools-protocol/tot/Profiler/#type-Profile>, in microseconds.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Profile {
    nodes: Vec<Node>,
    start_time: u64,
    end_time: u64,
    samples: Vec<usize>,
    time_deltas: Vec<u64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    id: usize,
    call_frame: CallFrame,
    hit_count: u64,
    children: Vec<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CallFrame {
    function_name: String,
    script_id: &'static str,
    url: String,
    line_number: i64,
    column_number: i64,
}

impl CallFrame {
    fn named(name: &str) -> Self {
        Self {
            function_name: name.into(),
            script_id: "0",
            url: String::new(),
            line_number: -1,
            column_number: -1,
        }
    }

    fn new(subject: Result<CallSite, Activity>) -> Self {
        match subject {
            Ok(CallSite { function, file, line, column, .. }) => Self {
                url: file,
                line_number: i64::from(line) - 1,
                column_number: i64::from(column) - 1,
                ..Self::named(&function)
            },
            Err(Activity::Engine) => Self::named("(program)"),
            Err(Activity::Collecting) => Self::named("(garbage collector)"),
            Err(Activity::Waiting) => Self::named("(idle)"),
        }
    }
}

impl Profile {
    fn new(tree: CallTree) -> Self {
        let mut profile = Self::default();
        let add = |nodes: &mut Vec<Node>, call_frame| {
            nodes.push(Node { id: ROOT + nodes.len(), call_frame, hit_count: 0, children: Vec::new() });
        };
        add(&mut profile.nodes, CallFrame::named("(root)"));
        for (index, (caller, subject)) in tree.nodes.into_iter().enumerate() {
            profile.nodes[caller.map_or(0, |caller| caller + 1)].children.push(ROOT + 1 + index);
            add(&mut profile.nodes, CallFrame::new(subject));
        }
        // A sample lasts until the next. Some tools only count them, so a long one is cut into intervals.
        let mut previous = 0;
        for (index, duration) in tree.samples {
            let count = (duration.div_duration_f64(INTERVAL).round() as u64).max(1);
            let (node, length) = (&mut profile.nodes[index + 1], duration.as_micros() as u64 / count);
            node.hit_count += count;
            for _ in 0..count {
                profile.samples.push(node.id);
                profile.time_deltas.push(std::mem::replace(&mut previous, length));
                profile.end_time += length;
            }
        }
        profile
    }
}
