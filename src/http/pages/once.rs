//! Runs a form once, however often a browser without JavaScript sends it: by a reload, or by a double click.
//!
//! A repeat is given the first answer, on any node. That may hold an API key, so it is stored encrypted under a key
//! that is derived from the form. The form holds its page's random token, which the server keeps nowhere.
//!
//! A form may replace its browser's session, as a change of password does. A second click makes the browser drop the
//! first answer with the new cookie, so the repeat is given that too.

use std::time::Duration;

use duan_core::accounts::sent_forms::{self, Sending};
use duan_core::db::Db;
use duan_model::page::Done;
use duan_model::postgres::internal;
use duan_model::text::layout;
use duan_model::{ErrorCode, Result, UserId};
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep};
use tracing::Instrument;

use crate::http::session::{Browser, Succession};

const LONGEST_ANSWER: usize = 16 << 10;
/// After this a repeat is told only that the form was sent, so that a browser's history gives no secret away.
const ANSWER_MINUTES: i32 = 10;
/// How long a repeat waits for the answer of a form that is still running.
const PATIENCE: Duration = Duration::from_secs(10);
const LOOK_EVERY: Duration = Duration::from_millis(200);
/// The two things that are derived from a form.
const HASH: &str = "hash ";
const KEY: &str = "key ";

/// Room for forms that go on after a hang-up. Any further one stops when its sender leaves, as other requests do.
static OUTLIVING: Semaphore = Semaphore::const_new(4);

/// Signs in again a browser whose session was replaced by an earlier sending of this very form.
pub async fn rejoin(browser: Browser, form: &[u8]) -> Result<Browser> {
    if browser.user_id().await?.is_some() {
        return Ok(browser);
    }
    let Some(user_id) = sent_forms::sender(&browser.app.db, &derive(HASH, form)).await? else { return Ok(browser) };
    match SentForm::new(&browser.app.db, user_id, form)?.first_sending().await? {
        FirstSending::Ended(ending) => browser.catch_up(ending.succession).await,
        FirstSending::Refused | FirstSending::Unfinished => Ok(browser),
    }
}

/// Gives the answer of `work`, which is run unless this account has sent `form` with success before; and the browser as
/// it is afterwards.
pub async fn run(
    browser: Browser,
    form: &[u8],
    work: impl Future<Output = Result<String>> + Send + 'static,
) -> Result<(Browser, String)> {
    let Some(user_id) = browser.user_id().await? else { return Ok((browser, work.await?)) };
    let sent = SentForm::new(&browser.app.db, user_id, form)?;
    // A second click hangs up on the first, which must still end and leave its answer.
    let Ok(room) = OUTLIVING.try_acquire() else { return sent.answer(browser, work).await };
    let outliving = async move {
        let _room = room;
        sent.db.guard(sent.answer(browser, work)).await
    };
    tokio::spawn(outliving.in_current_span()).await.map_err(internal)?
}

/// What is remembered of a form that succeeded.
#[derive(Serialize, Deserialize)]
struct Ending {
    answer: String,
    succession: Option<Succession>,
}

/// What a repeat learns of the sending before it.
enum FirstSending {
    Ended(Ending),
    Refused,
    /// It is slow, or it was cut off. Whether it took effect is not known.
    Unfinished,
}

struct SentForm {
    db: Db,
    user_id: UserId,
    hash: Vec<u8>,
    key: LessSafeKey,
}

impl SentForm {
    fn new(db: &Db, user_id: UserId, form: &[u8]) -> Result<Self> {
        let key = UnboundKey::new(&CHACHA20_POLY1305, &derive(KEY, form)).map_err(internal)?;
        Ok(Self { db: db.clone(), user_id, hash: derive(HASH, form), key: LessSafeKey::new(key) })
    }

    async fn answer(&self, browser: Browser, work: impl Future<Output = Result<String>>) -> Result<(Browser, String)> {
        while !sent_forms::claim(&self.db, self.user_id, &self.hash).await? {
            match self.first_sending().await? {
                FirstSending::Ended(ending) => return Ok((browser.catch_up(ending.succession).await?, ending.answer)),
                FirstSending::Unfinished => return Err(ErrorCode::Unavailable.because(layout::sending_unfinished())),
                FirstSending::Refused => {}
            }
        }
        let ending = work.await.map(|answer| Ending { answer, succession: browser.succession() });
        // What was done must be shown, whether or not it can be remembered.
        let recorded = match &ending {
            Ok(ending) => self.store(ending).await,
            // A refused form may be tried again.
            Err(_) => sent_forms::release(&self.db, self.user_id, &self.hash).await,
        };
        if let Err(error) = recorded {
            tracing::warn!(%error, "could not record how a form ended");
        }
        Ok((browser, ending?.answer))
    }

    /// Waits a while for one that is still running.
    async fn first_sending(&self) -> Result<FirstSending> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let sending = sent_forms::find(&self.db, self.user_id, &self.hash, ANSWER_MINUTES).await?;
            let Some(Sending { answer: sealed, is_recent }) = sending else {
                return Ok(FirstSending::Refused);
            };
            if let Some(sealed) = sealed {
                let ending = if is_recent { self.open(sealed) } else { None };
                return ending.map_or_else(already_sent, Ok).map(FirstSending::Ended);
            }
            if !is_recent || Instant::now() > deadline {
                return Ok(FirstSending::Unfinished);
            }
            sleep(LOOK_EVERY).await;
        }
    }

    async fn store(&self, ending: &Ending) -> Result<()> {
        let sealed = if ending.answer.len() <= LONGEST_ANSWER { self.seal(ending)? } else { Vec::new() };
        sent_forms::set_answer(&self.db, self.user_id, &self.hash, sealed).await
    }

    /// A nonce, and then the encrypted ending.
    fn seal(&self, ending: &Ending) -> Result<Vec<u8>> {
        let nonce = rand::random::<[u8; NONCE_LEN]>();
        let mut bytes = serde_json::to_vec(ending).map_err(internal)?;
        let sealed = self.key.seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut bytes);
        sealed.map_err(internal)?;
        Ok([nonce.as_slice(), bytes.as_slice()].concat())
    }

    fn open(&self, mut sealed: Vec<u8>) -> Option<Ending> {
        let (nonce, bytes) = sealed.split_first_chunk_mut::<NONCE_LEN>()?;
        let json = self.key.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::empty(), bytes).ok()?;
        serde_json::from_slice(json).ok()
    }
}

fn derive(purpose: &str, form: &[u8]) -> Vec<u8> {
    Sha256::new().chain_update(purpose).chain_update(form).finalize().to_vec()
}

/// Stands in for an ending that is too old or too long to be shown again.
fn already_sent() -> Result<Ending> {
    let answer = serde_json::to_string(&Done::saying(layout::already_sent())).map_err(internal)?;
    Ok(Ending { answer, succession: None })
}
