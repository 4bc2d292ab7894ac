//! Reads entries, with editing, history and completion.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::mpsc;

use gbc_frontend::PromptEntry;
use nix::sys::termios::{SetArg, Termios, tcgetattr, tcsetattr};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Context, Editor};
use tokio::sync::mpsc::UnboundedSender;

const HISTORY_LENGTH: usize = 1000;

pub enum Request {
    Evaluate {
        entry: PromptEntry,
        reply: mpsc::Sender<()>,
    },
    /// For the names that can follow `owner` and a dot.
    Complete {
        owner: String,
        reply: mpsc::Sender<Vec<String>>,
    },
    Fail(ReadlineError),
}

/// Puts the terminal back as it was, since a timer may end the process while a line is being edited.
pub struct Prompt(Option<Termios>);

impl Drop for Prompt {
    fn drop(&mut self) {
        self.0.iter().for_each(|settings| _ = tcsetattr(io::stdin(), SetArg::TCSANOW, settings));
    }
}

/// The channel closes at the end of the input.
pub fn start(requests: UnboundedSender<Request>, is_interactive: bool) -> io::Result<Prompt> {
    let (prompt, history) = (Prompt(tcgetattr(io::stdin()).ok()), history_file().filter(|_| is_interactive));
    std::thread::Builder::new().name("gbc-prompt".into()).spawn(move || {
        let assistant = Assistant { requests: requests.clone(), unfinished: Rc::default() };
        if let Err(error) = read(assistant, if is_interactive { "> " } else { "" }, history) {
            _ = requests.send(Request::Fail(error));
        }
    })?;
    Ok(prompt)
}

fn history_file() -> Option<PathBuf> {
    let state = std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let folder = state.or_else(|| Some(std::env::home_dir()?.join(".local/state")))?.join("gbc-jit");
    std::fs::create_dir_all(&folder).ok().map(|()| folder.join("history"))
}

fn read(assistant: Assistant, prompt: &str, history: Option<PathBuf>) -> rustyline::Result<()> {
    let config = Config::builder().completion_type(CompletionType::List).max_history_size(HISTORY_LENGTH)?;
    let mut editor = Editor::<_, FileHistory>::with_config(config.auto_add_history(true).build())?;
    editor.set_helper(Some(assistant.clone()));
    // A history that cannot be read or kept is no reason to stop.
    history.iter().for_each(|file| _ = editor.load_history(file));
    loop {
        let text = match editor.readline(prompt) {
            Ok(text) if text.trim() == ".exit" => return Ok(()),
            // Input from a pipe may end in the middle of an entry, which is then an error.
            Err(ReadlineError::Eof) => match assistant.unfinished.take().filter(|_| prompt.is_empty()) {
                Some(text) => text,
                None => return Ok(()),
            },
            Ok(text) if text.trim().is_empty() => continue,
            Err(ReadlineError::Interrupted) => continue,
            text => text?,
        };
        history.iter().for_each(|file| _ = editor.append_history(file));
        let entry = PromptEntry::new(&text).unwrap_or(PromptEntry { script: text, ..PromptEntry::default() });
        if assistant.ask(|reply| Request::Evaluate { entry, reply }).is_none() {
            return Ok(());
        }
    }
}

#[derive(Clone)]
struct Assistant {
    requests: UnboundedSender<Request>,
    unfinished: Rc<Cell<Option<String>>>,
}

impl Assistant {
    /// `None` once the session has ended.
    fn ask<T>(&self, request: impl FnOnce(mpsc::Sender<T>) -> Request) -> Option<T> {
        let (reply, answer) = mpsc::channel();
        self.requests.send(request(reply)).ok()?;
        answer.recv().ok()
    }
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

impl Completer for Assistant {
    type Candidate = String;

    /// Only a path of names is looked up, so that completing calls nothing but getters.
    fn complete(&self, line: &str, end: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        let start = line[..end].trim_end_matches(|it| is_in_name(it) || it == '.').len();
        let path = line[start..end].rsplit("...").next().unwrap_or_default();
        let (owner, prefix) = path.rsplit_once('.').unwrap_or(("", path));
        let is_known = !path.starts_with('.');
        let names =
            is_known.then(|| self.ask(|reply| Request::Complete { owner: owner.into(), reply })).flatten();
        let fitting = names
            .into_iter()
            .flatten()
            .filter(|name| name.starts_with(prefix) && name.chars().all(is_in_name));
        Ok((end - prefix.len(), BTreeSet::from_iter(fitting).into_iter().collect()))
    }
}

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let is_complete = PromptEntry::new(context.input()).is_some();
        self.unfinished.set((!is_complete).then(|| context.input().into()));
        Ok(if is_complete { ValidationResult::Valid(None) } else { ValidationResult::Incomplete })
    }
}

impl rustyline::hint::Hinter for Assistant {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Assistant {}
impl rustyline::Helper for Assistant {}
