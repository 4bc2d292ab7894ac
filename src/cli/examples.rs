//! The ends of the help pages.

pub const OVERVIEW: &str = "\
Examples:
  gbc-jit run main.ts
  gbc-jit bundle main.ts && gbc-jit run main.gbc
  gbc-jit bench main.mjs --against node
  gbc-jit help run";

pub const RUN: &str = "\
Examples:
  gbc-jit run --allow-read=. main.ts notes.txt
  gbc-jit run --timeout=5000 --max-memory=256M main.gbc
  gbc-jit run --cpu-prof main.ts";

pub const EVAL: &str = "\
Examples:
  gbc-jit eval --print '2n ** 64n'
  gbc-jit eval 'console.log(await Promise.resolve(process.argv[2]))' hello";

pub const SERVE: &str = "\
Examples:
  gbc-jit serve app.mjs
  gbc-jit serve app.gbc --host 0.0.0.0 --port 8080 --workers 4";

pub const BUNDLE: &str = "\
Examples:
  gbc-jit bundle main.ts
  mkdir dist && gbc-jit bundle src --output dist";

pub const COMPILE: &str = "\
Examples:
  gbc-jit compile main.ts --output tool
  gbc-jit compile --allow-read main.ts --output tool --train-entry -- notes.txt
  gbc-jit compile app.mjs --serve --output server";

pub const BENCH: &str = "\
Examples:
  gbc-jit bench main.mjs
  gbc-jit bench main.mjs --modes auto --against node --against 'deno run {}'
  gbc-jit bench main.gbc --against 'node {stem}.mjs' --output results.json --output chart.svg";

pub const COMPLETIONS: &str = "\
Examples:
  source <(gbc-jit completions bash)
  gbc-jit completions fish > ~/.config/fish/completions/gbc-jit.fish";
