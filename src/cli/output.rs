//! What goes to standard error: the log, and the line that says why a command failed.

use std::io::{IsTerminal, stderr};

use duan_core::config::{Config, LogFormat};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

pub fn start_log(config: &Config) {
    // Below warnings, libraries log statements and requests, which hold secrets and visitors' addresses.
    let filter = Targets::new().with_target("duan", config.log_level).with_default(config.log_level.min(Level::WARN));
    // These warn of what clients send, so anyone could fill the log.
    let filter = filter.with_targets(["rustls", "h2", "hyper"].map(|library| (library, Level::ERROR)));
    let lines = fmt::layer().with_writer(stderr).with_target(false).log_internal_errors(false);
    let lines = match config.log_format {
        LogFormat::Text => lines.with_ansi(stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none()).boxed(),
        LogFormat::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
    };
    tracing_subscriber::registry().with(lines).with(filter).init();
}

pub fn report(error: &anyhow::Error, format: LogFormat) {
    let mut line = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        // Many errors repeat their cause in their own text.
        if !line.contains(&cause) {
            line = format!("{line}: {cause}");
        }
    }
    match format {
        LogFormat::Text => eprintln!("duan: {line}"),
        LogFormat::Json => tracing::error!("{line}"),
    }
}
