//! An upload's files, kept in the database in pieces.

use std::fs::File;
use std::pin::pin;

use bytes::Bytes;
use duan_model::postgres::internal;
use duan_model::{Result, UploadId};
use futures::{Stream, TryStreamExt, stream};
use sea_orm::{ColumnTrait, ConnectionTrait, DatabaseTransaction, EntityTrait, QueryFilter};
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};

use crate::db::entities::upload_part;
use crate::db::{Db, sql};

const PART_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy)]
pub enum FileKind {
    Upload,
    Results,
    Rejected,
}

impl FileKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Upload => "upload",
            Self::Results => "results",
            Self::Rejected => "rejected",
        }
    }
}

pub async fn store(txn: &DatabaseTransaction, upload_id: UploadId, kind: FileKind, file: File) -> Result<()> {
    let earlier = upload_part::Entity::delete_many().filter(upload_part::Column::JobId.eq(upload_id));
    earlier.filter(upload_part::Column::Kind.eq(kind.name())).exec(txn).await?;
    let mut file = tokio::fs::File::from_std(file);
    file.rewind().await.map_err(internal)?;
    for part in 0_i32.. {
        let mut bytes = Vec::new();
        if (&mut file).take(PART_BYTES).read_to_end(&mut bytes).await.map_err(internal)? == 0 {
            break;
        }
        // An upload that was discarded meanwhile takes no files.
        let insert = "INSERT INTO import_files (job_id, kind, part, bytes)
                      SELECT id, $2, $3, $4 FROM import_jobs WHERE id = $1 FOR KEY SHARE";
        txn.execute_raw(sql(insert, [upload_id.into(), kind.name().into(), part.into(), bytes.into()])).await?;
    }
    Ok(())
}

pub fn stream(db: Db, upload_id: UploadId, kind: FileKind) -> impl Stream<Item = Result<Bytes>> {
    stream::try_unfold(0, move |number| part(db.clone(), upload_id, kind, number))
}

/// A part and the number of the next.
async fn part(db: Db, upload_id: UploadId, kind: FileKind, number: i32) -> Result<Option<(Bytes, i32)>> {
    let find = upload_part::Entity::find_by_id((upload_id, kind.name().to_owned(), number));
    let part = db.guard(async { Ok(find.one(&db.orm()).await?) }).await?;
    Ok(part.map(|part| (part.bytes.into(), number + 1)))
}

/// The whole file, as a temporary one.
pub async fn fetch(db: &Db, upload_id: UploadId, kind: FileKind) -> Result<File> {
    let mut file = tokio::fs::File::from_std(tempfile::tempfile().map_err(internal)?);
    let mut parts = pin!(stream(db.clone(), upload_id, kind));
    while let Some(bytes) = parts.try_next().await? {
        file.write_all(&bytes).await.map_err(internal)?;
    }
    file.flush().await.map_err(internal)?;
    Ok(file.into_std().await)
}
