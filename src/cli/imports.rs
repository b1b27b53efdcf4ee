//! `duan import` and `duan export`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use duan_core::export;
use duan_core::imports::{self, Permit, RowSheet};
use duan_model::import::{DateOrder, ExportFormat, FirstRow, Format, ImportOptions, Summary};
use duan_model::{Lang, WorkspaceId};
use futures::TryStreamExt;
use indicatif::{ProgressBar, ProgressStyle};

use super::workspaces::scope_in;
use crate::App;

#[derive(clap::Args)]
pub struct ImportCommand {
    /// A CSV, JSON or Excel file, a YOURLS SQL dump or a _redirects file; or - for standard input
    file: PathBuf,
    /// The account that makes the links
    #[arg(long, value_name = "EMAIL")]
    user: String,
    /// The workspace that gets them [default: the account's personal one]
    #[arg(long, value_name = "ID")]
    workspace: Option<WorkspaceId>,
    /// Report what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// The zone of times that name none [default: the account's]
    #[arg(long, value_name = "ZONE")]
    tz: Option<String>,
    /// How to read a date such as 03/04/2026: day-first or month-first
    #[arg(long, value_name = "ORDER")]
    dates: Option<DateOrder>,
    /// Write the file's rows here as CSV, each with its short URL
    #[arg(long, value_name = "FILE", conflicts_with = "dry_run")]
    results: Option<PathBuf>,
    /// Write the rejected rows here as CSV, each with its reason
    #[arg(long, value_name = "FILE")]
    rejected: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct ExportCommand {
    /// The account whose links to write
    #[arg(long, value_name = "EMAIL")]
    user: String,
    /// One of its workspaces [default: its personal one]
    #[arg(long, value_name = "ID")]
    workspace: Option<WorkspaceId>,
    #[arg(long, default_value = "csv", value_parser = ["csv", "json"])]
    format: String,
}

impl ImportCommand {
    /// Fails if a row was rejected.
    pub async fn run(self, app: App) -> Result<ExitCode> {
        let scope = scope_in(&app, &self.user, self.workspace).await?;
        let path = self.file.clone();
        let file = tokio::task::spawn_blocking(move || open(&path)).await?;
        let file = file.with_context(|| format!("cannot read {}", self.file.display()))?;
        let mut sheets = Vec::new();
        if let Some(path) = &self.results {
            sheets.push(RowSheet::results(app.edge.clone(), self.create(path)?));
        }
        if let Some(path) = &self.rejected {
            sheets.push(RowSheet::rejected(Lang::En, self.create(path)?));
        }

        let bar = ProgressBar::new(100).with_style(ProgressStyle::with_template("{bar:40} {percent}%, {eta} left")?);
        let options = ImportOptions { dry_run: self.dry_run, tz: self.tz, dates: self.dates };
        let permit = Permit::for_command(app.importer.clone(), scope);
        let summary = imports::import(&permit, file, &options, |batch| {
            for (row, error) in batch.rejected() {
                let code = serde_json::json!(error.code);
                bar.suspend(|| eprintln!("row {row}: {}: {error}", code.as_str().unwrap_or_default()));
            }
            // A log gets a line for each tenth, in place of the bar.
            if bar.is_hidden() && u64::from(batch.percent) / 10 > bar.position() / 10 && batch.percent < 100 {
                eprintln!("{}%", batch.percent);
            }
            bar.set_position(batch.percent.into());
            sheets.iter_mut().try_for_each(|sheet| sheet.add(batch))
        })
        .await;
        bar.finish_and_clear();
        let summary = summary?;

        for note in &summary.notes {
            eprintln!("note: {note}");
        }
        report(&summary, self.dry_run)?;
        Ok(if summary.rejected == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn create(&self, path: &Path) -> Result<File> {
        let is_input = path.canonicalize().is_ok_and(|path| self.file.canonicalize().is_ok_and(|input| input == path));
        ensure!(!is_input, "{} is the file to import; write to another", path.display());
        File::create(path).with_context(|| format!("cannot write {}", path.display()))
    }
}

fn report(summary: &Summary, dry_run: bool) -> io::Result<()> {
    let Summary { format, imported, unchanged, rejected, .. } = summary;
    let kind = format.product().unwrap_or(if *format == Format::Redirects { "_redirects" } else { "List" });
    let rest = format!("{unchanged} unchanged, {rejected} rejected");
    if dry_run {
        for row in &summary.first_rows {
            eprintln!("{}", described(row));
        }
        writeln!(io::stdout(), "{kind} file (dry run): {imported} to import, {rest}")
    } else {
        writeln!(io::stdout(), "{kind} file: {imported} imported, {rest}")
    }
}

fn described(row: &FirstRow) -> String {
    let from = if row.short_urls.is_empty() { "a new code".to_owned() } else { row.short_urls.join(" and ") };
    let parts = [
        Some(format!("row {} would be {from} -> {}", row.row, row.url)),
        row.title.as_ref().map(|title| format!("title “{title}”")),
        (!row.tags.is_empty()).then(|| format!("tags {}", row.tags.join(" | "))),
        row.created_at.map(|time| format!("created {}", time.format("%F %R UTC"))),
        row.expires_at.map(|time| format!("expires {}", time.format("%F %R UTC"))),
        row.disabled.then(|| "disabled".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// An import reads its file twice, so a pipe is first copied to a temporary one.
fn open(path: &Path) -> io::Result<File> {
    let mut pipe: Box<dyn io::Read> = match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ if path.is_file() => return File::open(path),
        _ => Box::new(File::open(path)?),
    };
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut pipe, &mut copy)?;
    Ok(copy)
}

impl ExportCommand {
    pub async fn run(self, app: App) -> Result<()> {
        let scope = scope_in(&app, &self.user, self.workspace).await?;
        let format = if self.format == "json" { ExportFormat::Json } else { ExportFormat::Csv };
        let mut pieces = pin!(export::export(&app.links, &scope, format));
        let progress = ProgressBar::no_length().with_style(ProgressStyle::with_template("{bytes} written")?);
        while let Some(piece) = pieces.try_next().await? {
            match progress.suspend(|| io::stdout().write_all(&piece)) {
                // The reader, such as `head`, has all that it wants.
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
                written => written.context("cannot write the export")?,
            }
            progress.inc(piece.len() as u64);
        }
        progress.finish_and_clear();
        Ok(())
    }
}
