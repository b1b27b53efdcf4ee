//! A split's clicks belong to its targets, wherever those move.

use super::*;
use crate::support::eventually;
use duan_model::LinkId;

/// A split of equal weights among these pages of one site.
fn split(pages: &[&str]) -> Value {
    pages.iter().map(|page| json!({"url": format!("https://example.com/{page}"), "weight": 1})).collect()
}

struct Experiment {
    server: Server,
    owner: Client,
    id: i64,
}

impl Experiment {
    async fn among(pages: &[&str]) -> Self {
        let server = Server::start().await;
        let owner = server.user("owner@example.com").await;
        let link = owner.link(json!({"alias": "ab", "url": "https://example.com/", "split": split(pages)})).await;
        Self { server, owner, id: link["id"].as_i64().unwrap() }
    }

    async fn set(&self, split: Value) {
        self.owner.patch(&format!("/api/v1/links/{}", self.id), json!({"split": split})).await.expect(200);
    }

    /// Visits the link, and gives the number sent to each of `pages`.
    async fn visit<const N: usize>(&self, pages: [&str; N]) -> [i64; N] {
        let mut sent = [0; N];
        for _ in 0..21 {
            let location = self.server.visit("/ab").await.header("location");
            sent[pages.iter().position(|page| location.ends_with(page)).unwrap()] += 1;
        }
        sent
    }

    /// Stores clicks that name a place, as 0.1.0 records them all.
    async fn fold_at_place(&self, place: u8, count: usize, at: DateTime<Utc>) {
        let headers = Headers { user_agent: BROWSER.as_bytes(), ..Headers::default() };
        let visitor = CLASSIFIER.classify(headers, Ipv4Addr::LOCALHOST.into(), false);
        let click = Click { link_id: LinkId(self.id), at: at.timestamp() as u32, target: Some(place), visitor };
        add_to_sums(&self.server, &vec![click; count]).await;
    }

    async fn expect(&self, clicks: &[i64]) {
        let path = format!("/links/{}/stats?to={}", self.id, (Utc::now() + TimeDelta::days(1)).date_naive());
        eventually(clicks.to_vec(), async || clicks_in(&stats(&self.owner, &path).await["targets"])).await;
    }
}

#[tokio::test]
async fn a_target_keeps_its_clicks_when_others_are_removed_added_moved_or_reweighted() {
    let test = Experiment::among(&["a", "b"]).await;
    // Each edit follows its visits at once, so some of their clicks are still in the journal.
    let [a, b] = test.visit(["a", "b"]).await;
    test.set(split(&["b"])).await;
    test.expect(&[b]).await;
    test.set(split(&["c", "b"])).await;
    let [c, more_b] = test.visit(["c", "b"]).await;
    let mut reweighted = split(&["b", "d", "a", "c"]);
    reweighted[0]["weight"] = json!(9);
    test.set(reweighted).await;
    test.expect(&[b + more_b, 0, a, c]).await;

    settle(&test.server).await;
    test.set(Value::Null).await;
    test.set(split(&["e", "c"])).await;
    test.expect(&[0, c]).await;
}

#[tokio::test]
async fn targets_that_differ_only_in_utm_values_stay_apart_when_those_change() {
    let pages = ["?utm_content=red", "?utm_content=blue", "other"];
    let test = Experiment::among(&pages).await;
    let [_, blue, other] = test.visit(pages).await;
    test.set(split(&["other?utm_source=mail", "?utm_content=blue&utm_source=mail"])).await;
    test.set(split(&["other?utm_source=mail", "?utm_content=blue&utm_source=mail", "?utm_content=green"])).await;
    test.expect(&[other, blue, 0]).await;
}

#[tokio::test]
async fn the_clicks_and_edits_of_a_node_that_knows_only_places_are_followed() {
    let test = Experiment::among(&["a", "b"]).await;
    test.fold_at_place(0, 57, Utc::now() - TimeDelta::days(2)).await;
    test.fold_at_place(1, 3, Utc::now() - TimeDelta::hours(2)).await;
    settle(&test.server).await;
    test.server.db.execute(&format!("UPDATE links SET split = '{}'", split(&["b", "c", "a"]))).await;
    let an_hour_ago = "UPDATE split_orders SET quarter = quarter_of(now() - interval '1 hour') WHERE quarter > 0";
    test.server.db.execute(an_hour_ago).await;
    test.fold_at_place(0, 100, Utc::now()).await;
    test.fold_at_place(2, 1000, Utc::now()).await;
    test.expect(&[103, 0, 1057]).await;
}

#[tokio::test]
async fn a_number_that_is_given_out_again_brings_no_clicks_with_it() {
    let test = Experiment::among(&["a", "kept"]).await;
    let [_, kept] = test.visit(["a", "kept"]).await;
    test.fold_at_place(0, 5, Utc::now()).await;
    for round in 0..14 {
        let fresh: Vec<_> = (0..19).map(|number| format!("{round}-{number}")).collect();
        let pages: Vec<_> = fresh.iter().map(String::as_str).chain(["kept"]).collect();
        test.set(split(&pages)).await;
        test.expect(&[&[0; 19][..], &[kept]].concat()).await;
    }
}
