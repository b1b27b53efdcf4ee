//! Reading statistics writes nothing, and is right before the background work has caught up.

use super::{ago, fold, link, stats};
use crate::support::Server;

/// Notes each statement that a request sends to change a table. Only a request's connection holds this advisory
/// lock.
const WATCH: &str = "
    CREATE TABLE written (name text);
    CREATE FUNCTION note_write() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO written SELECT TG_TABLE_NAME FROM pg_locks
        WHERE pid = pg_backend_pid() AND locktype = 'advisory' AND classid = x'64750000'::integer LIMIT 1;
        RETURN NULL;
    END $$;
    DO $$ DECLARE name text; BEGIN
        FOR name IN SELECT tablename FROM pg_tables
            WHERE schemaname = current_schema() AND tablename NOT IN ('written', 'sessions', 'api_keys')
        LOOP
            EXECUTE format('CREATE TRIGGER note BEFORE INSERT OR UPDATE OR DELETE ON %I EXECUTE FUNCTION note_write()', name);
        END LOOP;
    END $$";

#[tokio::test]
async fn figures_follow_a_link_at_once_though_no_get_writes() {
    let server = Server::start().await;
    let (admin, user) = (server.admin("admin@example.com").await, server.user("user@example.com").await);
    let browser = server.signed_in("admin@example.com").await;
    let (kept, moved) = (link(&admin, "kept").await, link(&admin, "moved").await);
    fold(&server, [ago(kept, 1, 1), ago(moved, 1, 2)].concat()).await;
    server.db.execute(WATCH).await;

    for expected in [[1, 2], [3, 0], [1, 2], [3, 0]] {
        let hand_over = "UPDATE links SET user_id = (SELECT id FROM users WHERE id <> user_id) WHERE code = 'moved'";
        server.db.execute(hand_over).await;
        for (client, clicks) in [&admin, &user].into_iter().zip(expected) {
            assert_eq!(stats(client, "/stats").await["clicks"], clicks);
        }
        for page in ["links", "stats", "top", "top?scope=all", "admin", "download/report", &format!("links/{moved}")] {
            browser.get(&format!("/app/{page}")).await.expect(200);
        }
    }
    assert_eq!(server.db.number("SELECT count(*) FROM written").await, 0);

    link(&admin, "new").await;
    assert!(server.db.number("SELECT count(*) FROM written").await > 0, "the watch sees a request that writes");
    let overview = browser.form("/app/fn/overview", &[]).await.expect(200).json();
    assert_eq!(overview["hosts_by_links"], serde_json::json!([{"name": "example.com", "clicks": 3, "visitors": 0}]));
    assert_eq!(overview["new_links"].as_array().unwrap().iter().filter_map(|links| links.as_i64()).sum::<i64>(), 3);
}
