//! Runs an import: one thread reads and checks rows while the database writes the batches before them.

use std::collections::{HashSet, VecDeque};
use std::fs::File;
use std::{io, mem};

use chrono_tz::Tz;
use duan_edge::Domains;
use duan_model::import::{FirstRow, ImportOptions, Summary};
use duan_model::postgres::internal;
use duan_model::text::imports as text;
use duan_model::{Error, Result};
use tokio::sync::mpsc;
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::formats::{Field, Table};
use super::notes::Notes;
use super::parse::{ParsedRow, RowParser};
use super::plan::{Place, Verdict};
use super::read::{Row, Source, Survey, excerpt, invalid_file, shortened};
use super::rehearsal::Rehearsal;
use super::turn::batches_at_once;
use super::write::BatchWriter;
use super::{Permit, columns, progress};
use crate::db::Workload;
use crate::links::LinkStore;
use crate::links::announce::Occasion;
use crate::scope::Scope;
use crate::workspaces;

/// Each rejected row is kept with its reason, so a file of tiny ones would grow to gigabytes.
const MOST_METERED_ROWS: u64 = 2_000_000;
/// A batch ends at this many rows or codes, or this many bytes, since others wait while it claims and commits.
const BATCH_ROWS: usize = 2000;
const BATCH_BYTES: usize = 1 << 20;
/// The summary shows this many of the new links.
const FIRST_ROWS: usize = 5;
/// A column is judged by this many rows.
const SAMPLE_ROWS: usize = 100;

/// What became of some rows. An import gives these in the file's order, and always at least one.
pub struct Batch<'a> {
    pub columns: &'a [String],
    pub rows: &'a [Settled],
    /// How much of the file is done.
    pub percent: u8,
}

pub struct Settled {
    pub number: u64,
    pub cells: Vec<String>,
    pub outcome: Result<Place>,
}

impl Batch<'_> {
    pub fn rejected(&self) -> impl Iterator<Item = (u64, &Error)> {
        self.rows.iter().filter_map(|row| Some((row.number, row.outcome.as_ref().err()?)))
    }
}

/// Rows on their way to the database. Each row has the index of its parsed row, or the reason that it has none.
#[derive(Default)]
struct Pending {
    rows: Vec<(Row, Result<usize>)>,
    parsed_rows: Vec<ParsedRow>,
}

pub(super) fn zone(scope: &Scope, name: Option<&str>) -> Result<Tz> {
    let parse = |name: &str| name.trim().parse().map_err(|_| Error::invalid("tz", text::unknown_zone(excerpt(name))));
    name.map_or(Ok(scope.time_zone), parse)
}

/// Fails before it imports anything if the file as a whole is at fault. A bad row is only reported.
pub async fn import(
    permit: &Permit,
    file: File,
    options: &ImportOptions,
    each: impl FnMut(&Batch) -> io::Result<()>,
) -> Result<Summary> {
    let Permit { importer, scope, metered, job, .. } = permit;
    let store = &importer.store;
    scope.editor()?;
    let zone = zone(scope, options.tz.as_deref())?;
    let _turn = permit.turn().await?;
    let source = spawn_blocking(move || open(file)).await.map_err(internal)??;
    if *metered && source.survey.last_row > MOST_METERED_ROWS {
        return Err(invalid_file(text::too_many_rows(MOST_METERED_ROWS)));
    }
    let stored_before = progress::stored_rows(&store.db, job.as_ref()).await?;
    let mut scoring = Scoring::new(store, &source.survey, stored_before, each);

    let parser = RowParser {
        store: store.clone(),
        scope: scope.clone(),
        table: source.survey.table.clone(),
        zone,
        dates: options.dates,
        may_have_cards: workspaces::is_trusted(&store.db.orm(), &store.config, scope.workspace()).await?,
    };
    let (sender, mut batches) = mpsc::channel(1);
    let reading = spawn_blocking(move || read(source, &parser, &sender));
    let occasion = job.as_ref().map_or_else(Occasion::outside_jobs, Occasion::of_job);
    let writer =
        BatchWriter { store: store.clone(), scope: scope.clone(), metered: *metered, job: job.clone(), occasion };
    if options.dry_run {
        let mut rehearsal = Rehearsal::begin(&writer).await?;
        while let Some(mut batch) = batches.recv().await {
            let verdicts = rehearsal.plan(&mut batch.parsed_rows).await?;
            scoring.add(batch, verdicts)?;
        }
        rehearsal.end().await?;
    } else {
        write(&writer, batches, &mut scoring).await?;
        writer.occasion.end(&store.db.orm()).await?;
    }
    reading.await.map_err(internal)??;
    Ok(scoring.summary())
}

fn open(file: File) -> Result<Source> {
    let mut source = Source::open(file)?;
    let sample = source.sample(SAMPLE_ROWS);
    let Survey { table, notes, .. } = &mut source.survey;
    notes.extend(columns::settle(table, &sample));
    Ok(source)
}

fn read(mut source: Source, parser: &RowParser, sender: &mpsc::Sender<Pending>) -> Result<()> {
    // Sending fails only when the import has been given up, and then nobody reads the error.
    let send = |batch| sender.blocking_send(batch).map_err(|_| Error::unavailable());
    let mut batch = Pending::default();
    let (mut codes, mut bytes) = (0, 0);
    source.rows(|row| {
        if batch.rows.len() == BATCH_ROWS || codes >= BATCH_ROWS || bytes > BATCH_BYTES {
            send(mem::take(&mut batch))?;
            (codes, bytes) = (0, 0);
        }
        bytes += row.cells.iter().map(|cell| size_of::<String>() + cell.len()).sum::<usize>();
        let index = parser.parse(&row).map(|parsed| {
            codes += parsed.claims.len();
            batch.parsed_rows.push(parsed);
            batch.parsed_rows.len() - 1
        });
        batch.rows.push((row, index));
        Ok(())
    })?;
    send(batch)
}

async fn write<F>(writer: &BatchWriter, mut batches: mpsc::Receiver<Pending>, scoring: &mut Scoring<F>) -> Result<()>
where
    F: FnMut(&Batch) -> io::Result<()>,
{
    let mut writing = VecDeque::new();
    // Cancelled when the latest batch has ended. The first has none to wait for.
    let mut last = CancellationToken::new();
    last.cancel();
    loop {
        if writing.len() < batches_at_once(&writer.store.db)
            && let Some(mut batch) = batches.recv().await
        {
            let writer = writer.clone();
            let previous = mem::take(&mut last);
            let ending = last.clone().drop_guard();
            // A task, so that a batch which holds the lock never waits for this loop's reporting.
            let task = tokio::spawn(Workload::Background.run(async move {
                let _ending = ending;
                writer.write(&mut batch.parsed_rows, &previous).await.map(|verdicts| (batch, verdicts))
            }));
            writing.push_back(AbortOnDropHandle::new(task));
        } else if let Some(oldest) = writing.pop_front() {
            let (batch, verdicts) = oldest.await.map_err(internal)??;
            scoring.add(batch, verdicts)?;
        } else if scoring.summary.imported > BATCH_ROWS as u64 {
            return writer.tidy().await;
        } else {
            return Ok(());
        }
    }
}

/// Adds the batches up, and hands each on.
struct Scoring<F> {
    store: LinkStore,
    table: Table,
    last_row: u64,
    summary: Summary,
    notes: Notes,
    /// The rows that this import stored before it was interrupted.
    stored_before: HashSet<u64>,
    each: F,
}

impl<F: FnMut(&Batch) -> io::Result<()>> Scoring<F> {
    fn new(store: &LinkStore, survey: &Survey, stored_before: HashSet<u64>, each: F) -> Self {
        let (table, notes) = (survey.table.clone(), survey.notes.clone());
        let summary =
            Summary { format: table.format, imported: 0, unchanged: 0, rejected: 0, notes, first_rows: Vec::new() };
        Self {
            store: store.clone(),
            table,
            last_row: survey.last_row.max(1),
            summary,
            notes: Notes::default(),
            stored_before,
            each,
        }
    }

    fn summary(self) -> Summary {
        let mut summary = self.summary;
        if summary.imported + summary.unchanged + summary.rejected == 0 {
            summary.notes.insert(0, text::no_rows());
        }
        summary.notes.extend(self.notes.in_words(&self.table));
        summary
    }

    fn count(&mut self, parsed: &ParsedRow, verdict: &Verdict, cells: &[String]) {
        if !matches!(verdict, Verdict::New(_) | Verdict::Extended(..)) && !self.stored_before.contains(&parsed.row) {
            self.summary.unchanged += 1;
            return;
        }
        self.summary.imported += 1;
        self.notes.add(&self.table, cells, parsed);
        if self.summary.first_rows.len() < FIRST_ROWS {
            self.summary.first_rows.push(first_row(&self.store.edge.domains, &self.table, parsed));
        }
    }

    fn add(&mut self, Pending { rows, parsed_rows }: Pending, verdicts: Vec<Result<Verdict>>) -> Result<()> {
        let mut settled = Vec::with_capacity(rows.len());
        for (Row { number, cells, .. }, index) in rows {
            let decided = index.and_then(|at| Ok((&parsed_rows[at], verdicts[at].as_ref().map_err(Error::clone)?)));
            let outcome = decided.map(|(parsed, verdict)| {
                self.count(parsed, verdict, &cells);
                match verdict {
                    Verdict::New(_) | Verdict::Extended(..) => parsed.place(),
                    Verdict::Unchanged(place) => place.clone(),
                    Verdict::Repeats(first) => parsed_rows[*first].place(),
                }
            });
            self.summary.rejected += u64::from(outcome.is_err());
            settled.push(Settled { number, cells, outcome });
        }
        let percent = settled.last().map_or(100, |row| row.number * 100 / self.last_row).min(100) as u8;
        let batch = Batch { columns: &self.table.columns, rows: &settled, percent };
        (self.each)(&batch).map_err(|cause| invalid_file(text::unwritable_results(cause.to_string())))
    }
}

fn first_row(domains: &Domains, table: &Table, parsed: &ParsedRow) -> FirstRow {
    const CODES: usize = 3;
    const CHARS: usize = 200;
    let link = &parsed.link;
    let short_urls = parsed.claims.iter().take(CODES).map(|claim| domains.short_url(claim.domain_id(), &claim.code));
    FirstRow {
        row: parsed.row,
        short_urls: short_urls.collect(),
        url: shortened(&link.url, CHARS),
        title: link.title.as_deref().map(|title| shortened(title, CHARS)),
        tags: link.tags.clone(),
        created_at: table.has(Field::CreatedAt).then_some(link.created_at),
        expires_at: link.expires_at,
        disabled: link.disabled,
    }
}
