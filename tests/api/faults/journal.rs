//! The journal's files are damaged, copied, moved or out of room.

use std::fs;

use rustix::process::Signal;

use super::*;

const HEADER_BYTES: usize = 48;

/// A killed server whose one journal file holds 10 clicks that the database has and 10 that it has not.
async fn killed_with_backlog() -> (Server, Proxy, PathBuf) {
    let (mut server, proxy) = behind_proxy(Database::new().await, &[("DUAN_JOURNAL_MB", "1")]).await;
    with_link(&server).await;
    click(&server, 10).await;
    assert_eq!(stored_in_the_end(&server).await, 10);
    proxy.cut();
    click(&server, 10).await;
    server.end(Signal::KILL).await;
    proxy.mend();
    let [file] = journal_files(&server).try_into().unwrap();
    (server, proxy, file)
}

/// Starts the server again after `damage` to the file, which is told where each record starts. Gives what is stored
/// in the end, and the log.
async fn after(damage: impl FnOnce(&mut Vec<u8>, &dyn Fn(usize) -> usize)) -> (i64, String) {
    let (mut server, _proxy, file) = killed_with_backlog().await;
    let mut bytes = fs::read(&file).unwrap();
    let record_bytes = 5 + usize::from(bytes[HEADER_BYTES]);
    damage(&mut bytes, &|record| HEADER_BYTES + record * record_bytes);
    fs::write(&file, bytes).unwrap();
    server.restart().await;
    let counted = stored_in_the_end(&server).await;
    click(&server, 1).await;
    assert_eq!(stored_in_the_end(&server).await, counted + 1, "counting goes on");
    eventually(counted + 1, async || visits(&server.db).await).await;
    (counted, server.log())
}

#[tokio::test]
async fn a_torn_tail_loses_only_what_is_missing_and_says_so() {
    let (stored, log) = after(|bytes, start| bytes.truncate(start(17) + 9)).await;
    assert_eq!(stored, 17);
    assert!(log.contains("cut short") && log.contains("is damaged"));
}

#[tokio::test]
async fn a_damaged_record_loses_only_itself_and_says_so() {
    let (stored, log) = after(|bytes, start| bytes[start(13) + 6] ^= 0x40).await;
    assert_eq!(stored, 19);
    assert!(log.contains("is damaged"));
}

#[tokio::test]
async fn a_file_shorter_than_its_stored_position_adds_nothing() {
    let (stored, log) = after(|bytes, start| bytes.truncate(start(4))).await;
    assert_eq!(stored, 10);
    assert!(log.contains("shorter than what has been counted"));
}

#[tokio::test]
async fn a_file_with_a_damaged_header_is_set_aside() {
    let (stored, log) = after(|bytes, _| bytes[0] = 0).await;
    assert_eq!(stored, 10);
    assert!(log.contains("its header is damaged"));
}

fn copy_journal(file: &std::path::Path, to: &Server) {
    let folder = to.data_dir().join("journal");
    fs::create_dir_all(&folder).unwrap();
    fs::copy(file, folder.join(file.file_name().unwrap())).unwrap();
}

#[tokio::test]
async fn a_copied_data_folder_is_counted_once_now_or_later() {
    let (mut original, _proxy, file) = killed_with_backlog().await;
    let [mut twin, mut late] = [(); 2].map(|()| Server::stopped(original.db.clone(), &[METRICS]));
    copy_journal(&file, &twin);
    copy_journal(&file, &late);
    tokio::join!(original.restart(), twin.restart());
    tokio::join!(click(&original, 2), click(&twin, 3));
    stored_in_the_end(&original).await;
    assert_eq!(stored_in_the_end(&twin).await, 25);
    late.restart().await;
    assert_eq!(stored_in_the_end(&late).await, 25);
    eventually(0, async || journal_files(&late).len()).await;
    assert_eq!(visits(&late.db).await, 25);
}

#[tokio::test]
async fn another_databases_journal_is_set_aside_whole() {
    let (_first, _proxy, file) = killed_with_backlog().await;
    let mut other = Server::stopped(Database::new().await, &[METRICS]);
    copy_journal(&file, &other);
    other.restart().await;
    assert!(other.log().contains("belongs to another database"));
    assert_eq!(stored_in_the_end(&other).await, 0);
    assert_eq!(other.db.number("SELECT count(*) FROM journal_positions").await, 0);
    let aside = other.data_dir().join("journal/set-aside").join(file.file_name().unwrap());
    assert_eq!(fs::read(aside).unwrap(), fs::read(file).unwrap());
}

#[tokio::test]
async fn a_full_disk_drops_clicks_says_so_and_stops_no_redirect() {
    let mut server = Server::stopped(Database::new().await, &[METRICS]);
    let disk = server.data_dir();
    fs::create_dir(&disk).unwrap();
    // A small disk that only the server sees, full from the start.
    let script =
        format!("mount -t tmpfs -o size=80m disk {0} && fallocate -l 79m {0}/filler && exec \"$@\"", disk.display());
    server.launcher = ["unshare", "--map-root-user", "--mount", "sh", "-c", &script, "sh"].map(String::from).into();
    server.restart().await;
    server.launcher.clear();
    with_link(&server).await;

    click(&server, 5).await;
    assert_eq!(metric(&server, "clicks_dropped_total").await, 5);
    assert_eq!(server.log().matches("clicks are being dropped").count(), 1);

    fs::remove_file(format!("/proc/{}/root{}/filler", server.id(), disk.display())).unwrap();
    let mut clicks = 5;
    eventually(true, async || {
        click(&server, 1).await;
        clicks += 1;
        server.log().contains("has room again")
    })
    .await;
    assert_eq!(stored_in_the_end(&server).await + metric(&server, "clicks_dropped_total").await, clicks);
}

#[tokio::test]
async fn a_link_deleted_while_its_clicks_wait_does_not_hold_up_the_others() {
    let (cut_off, proxy) = behind_proxy(Database::new().await, &[]).await;
    let other = Server::on(cut_off.db.clone(), &[]).await;
    let owner = with_link(&other).await;
    let doomed = owner.alias("doomed", URL).await;
    eventually(2, async || metric(&cut_off, "memory_codes").await).await;
    proxy.cut();
    cut_off.visit("/doomed").await.expect(302);
    click(&cut_off, 3).await;
    owner.delete(&doomed).await.expect(204);
    proxy.mend();
    stored_in_the_end(&cut_off).await;
    assert_eq!(
        cut_off.db.number("SELECT sum(clicks + bots)::bigint FROM link_totals JOIN links ON id = link_id").await,
        3
    );
    assert!(!cut_off.log().contains("ERROR"));
}

#[tokio::test]
async fn a_healthy_file_that_was_set_aside_is_counted_once() {
    let (mut server, _proxy, file) = killed_with_backlog().await;
    let aside = server.data_dir().join("journal/set-aside");
    fs::create_dir(&aside).unwrap();
    fs::write(aside.join("damaged.journal"), "no header").unwrap();
    let bytes = fs::read(&file).unwrap();
    fs::remove_file(&file).unwrap();
    for _ in 0..2 {
        fs::write(aside.join(file.file_name().unwrap()), &bytes).unwrap();
        server.restart().await;
        assert_eq!(stored_in_the_end(&server).await, 20);
        assert_eq!(fs::read_dir(&aside).unwrap().count(), 1);
        assert_eq!(metric(&server, "journal_files_set_aside").await, 1);
    }
}

#[tokio::test]
async fn a_file_that_cannot_be_read_is_tried_again_and_one_that_is_gone_is_reported() {
    let (server, proxy) = behind_proxy(Database::new().await, &[]).await;
    with_link(&server).await;
    proxy.cut();
    click(&server, 10).await;
    let [file] = journal_files(&server).try_into().unwrap();
    let moved = file.with_extension("moved");
    fs::rename(&file, &moved).unwrap();
    // A link to itself cannot be opened, even by root.
    std::os::unix::fs::symlink(&file, &file).unwrap();
    proxy.mend();
    eventually(true, async || metric(&server, "journal_read_failures_total").await > 1).await;
    fs::rename(&moved, &file).unwrap();
    assert_eq!(stored_in_the_end(&server).await, 10);

    fs::remove_file(&file).unwrap();
    click(&server, 1).await;
    eventually(true, async || metric(&server, "journal_damaged_bytes_total").await > 0).await;
    click(&server, 1).await;
    assert_eq!(stored_in_the_end(&server).await, 11);
}
