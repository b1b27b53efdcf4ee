//! `duan block …`

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};
use duan_core::moderation::block_lists;

use crate::App;

#[derive(clap::Subcommand)]
pub enum BlockCommand {
    /// Block every host in a file, with its subdomains
    Import {
        /// One host a line, or a hosts file
        file: PathBuf,
        /// The list to add them to, by which they can be lifted together [default: the file's name]
        #[arg(long)]
        list: Option<String>,
    },
}

pub async fn block(app: &App, BlockCommand::Import { file, list }: BlockCommand) -> Result<()> {
    let hosts = File::open(&file).with_context(|| format!("cannot read {}", file.display()))?;
    let name = list.unwrap_or_else(|| file.file_name().unwrap_or_default().to_string_lossy().into_owned());
    let loaded = block_lists::load(&app.moderation, None, &name, hosts).await?;
    println!("{}", loaded.summary());
    Ok(())
}
