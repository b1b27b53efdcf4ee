//! Import and export from the command line, at two sizes, while a visitor follows a link.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tokio::process::Command;

use crate::figures::percentile;
use crate::rig::{ADMIN, CLIENT_CORE, Rig, SERVER_CORE, client};
use crate::{Options, links, usage};

const LOOK_EVERY: Duration = Duration::from_millis(10);

pub async fn run(options: &Options) -> Result<()> {
    println!("\n| Command | Rows | Seconds | Rows a second | Peak MB | Redirects meanwhile | Their p99, ms |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for rows in [options.links / 10, options.links] {
        let rig = Rig::start().await?;
        use_both_cores(&rig).await?;
        rig.run(&["import", "-", "--user", ADMIN], "alias,url\nvisited,https://example.com/").await?;
        let (given, taken) = (rig.folder.path().join("given.csv"), rig.folder.path().join("taken.csv"));
        links::write_csv(&given, rows)?;

        let import = || rig.command(CLIENT_CORE, &["import", &given.to_string_lossy(), "--user", ADMIN]);
        measure(&rig, "import", rows, import().stdout(Stdio::null())).await?;
        measure(&rig, "import again", rows, import().stdout(Stdio::null())).await?;
        let mut export = rig.command(CLIENT_CORE, &["export", "--user", ADMIN]);
        measure(&rig, "export", rows, export.stdout(File::create(&taken)?)).await?;
        let lines = BufReader::new(File::open(&taken)?).lines().count() as u64;
        ensure!(lines == rows + 2, "{rows} rows were imported, and the export has {lines} lines");
    }
    Ok(())
}

/// An import writes on several connections. The rig holds PostgreSQL, and so each new connection, to the server's core.
async fn use_both_cores(rig: &Rig) -> Result<()> {
    let read = "SELECT split_part(pg_read_file('postmaster.pid'), E'\\n', 1)";
    let postmaster: String = sqlx::query_scalar(read).fetch_one(&rig.pool).await?;
    let cores = format!("{SERVER_CORE},{CLIENT_CORE}");
    let moved = Command::new("taskset").args(["--cpu-list", "--pid", &cores, &postmaster]).output().await?;
    ensure!(moved.status.success(), "taskset: {}", String::from_utf8_lossy(&moved.stderr));
    Ok(())
}

/// Runs `command`, and prints a row of the table. Fails if the command or any redirect does.
async fn measure(rig: &Rig, name: &str, rows: u64, command: &mut Command) -> Result<()> {
    let (client, visited, log) = (client()?, format!("{}/visited", rig.base), rig.folder.path().join("command.log"));
    let began = Instant::now();
    let mut child = command.stderr(File::create(&log)?).spawn()?;
    let id = child.id().context("the command has ended")?;
    let (mut peak, mut latencies) = (0.0, Vec::new());
    let status = loop {
        peak = usage::megabytes(id, "VmHWM").unwrap_or(peak);
        let asked = Instant::now();
        let answer = client.get(&visited).send().await?.status();
        ensure!(answer == 302, "during the {name}, a redirect answers {answer}");
        latencies.push(asked.elapsed().as_secs_f64() * 1000.0);
        if let Ok(status) = tokio::time::timeout(LOOK_EVERY, child.wait()).await {
            break status?;
        }
    };
    ensure!(status.success(), "{name}: {}", std::fs::read_to_string(log)?);
    let (seconds, visits) = (began.elapsed().as_secs_f64(), latencies.len());
    let (rate, p99) = (rows as f64 / seconds, percentile(latencies, 0.99));
    println!("| {name} | {rows} | {seconds:.1} | {rate:.0} | {peak:.0} | {visits} | {p99:.1} |");
    Ok(())
}
