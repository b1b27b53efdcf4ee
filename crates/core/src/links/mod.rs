//! The link store. Every door, and the import, makes, finds and changes links through this.

mod access;
mod allowances;
pub(crate) mod announce;
mod batch;
mod bulk;
mod campaign;
mod cards;
pub mod catalogue;
mod claim;
mod claim_batch;
mod create;
mod cursor;
pub(crate) mod daily;
mod destination;
mod domains;
pub mod fields;
mod filter;
mod history;
mod idempotency;
mod in_use;
mod insert;
mod languages;
mod logo;
mod mass;
mod matching;
mod moment;
mod moving;
mod outlines;
mod owners;
mod parts;
mod post;
mod qr;
mod qr_image;
mod quota;
mod retag;
mod reuse;
mod routes;
mod row;
mod search;
mod strategy;
mod tagging;
mod tags;
mod trash;
mod update;
mod walk;

use std::sync::Arc;
use std::time::Duration;

use allowances::Allowances;
use duan_edge::Edge;
use insert::InsertQueues;

use crate::config::Config;
use crate::db::Db;
use crate::feed::Feed;
use crate::jobs::Jobs;
use crate::limits::turns::Turns;
use crate::tasks::Tasks;

pub(crate) use access::{allow_reset, get_for_change, shown};
pub use access::{get, is_member_for, team_of};
pub use allowances::{Remaining, left_for_new_links};
pub use batch::create_batch;
pub use bulk::bulk;
pub use claim::check_alias;
pub(crate) use claim::{codes_changed, id_behind};
pub(crate) use claim_batch::{Holder, NewCode, UrlDigest, blocked_among, claim_and_commit, holders, url_digest};
pub use create::{create, create_once};
pub(crate) use cursor::Cursor;
pub use daily::left_today;
pub use destination::destination;
pub use domains::{add_domain, all_domains, domains, remove_domain, update_domain};
pub(crate) use filter::HAS_OTHER_URLS;
pub use filter::{Filter, Tags};
pub use history::{history, history_in_brief, restore_destination};
pub use idempotency::{FirstAnswer, RetryKey};
pub use in_use::in_use;
pub(crate) use insert::{insert_unclaimed, new_ids};
pub use logo::{logo_file, remove_logo, set_logo};
pub use mass::{all_matching, change_all, past_replacements, rehearse_replacement, replace, undo_mass_edit};
pub use matching::count;
pub(crate) use matching::exact_filter;
pub use moment::{parse_expiry, parse_start};
pub use moving::{Moved, move_links};
pub(crate) use outlines::{Alike, alike, names};
pub(crate) use owners::{Holding, bequeath_some_of, erase_some_of, hand_over, hand_over_retired_codes};
pub use parts::{Listed, Parts};
pub(crate) use parts::{by_ids, in_parts, listed};
pub use post::{shorten_post, shorten_post_with_moves};
pub use qr::{QrFile, qr_archive, qr_file};
pub use qr_image::{qr_svg, sized_qr_png, sized_qr_svg};
pub(crate) use quota::{quota_exceeded, room};
pub use retag::{delete_tag, rename_tag};
pub(crate) use row::{OWN_TITLE, derive_columns};
pub use search::{already_shortened, list, list_all};
pub(crate) use strategy::generate;
pub use tagging::{add_tags, remove_tags};
pub use tags::{find_tags, links_with_tag, tags, tags_to_offer};
pub use trash::{delete, empty_trash, give_up, list_trash, restore_all};
pub(crate) use trash::{erase_expired, forget_trashed, give_up_trash_of, trashed_too_long};
pub(crate) use update::fill_title;
pub use update::update;
pub(crate) use walk::{all_in_parts, ids_matching, imported_clicks};

/// What this module's functions work with. Cheap to clone.
#[derive(Clone)]
pub struct LinkStore {
    pub(crate) db: Db,
    pub(crate) config: Arc<Config>,
    pub(crate) edge: Arc<Edge>,
    pub(crate) feed: Feed,
    pub(crate) jobs: Jobs,
    pub(crate) turns: Turns,
    allowances: Arc<Allowances>,
    queues: Arc<InsertQueues>,
}

impl LinkStore {
    pub fn new(db: Db, config: Arc<Config>, edge: Arc<Edge>, feed: Feed, jobs: Jobs, turns: Turns) -> Self {
        Self { db, config, edge, feed, jobs, turns, allowances: Arc::default(), queues: Arc::default() }
    }

    /// Starts its background work.
    pub fn start(&self, tasks: &Tasks) {
        tasks.every(Duration::from_secs(2), "count tags", &self.db, tags::add_up);
        tasks.every(Duration::from_secs(600), "forget first answers", &self.db, idempotency::forget_old);
        self.jobs.serve::<retag::Retag>(tasks, self);
        mass::start(self, tasks);
    }
}
