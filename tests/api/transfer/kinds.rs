//! Workbooks, SQL dumps and `_redirects` files, beyond what their samples show.

use std::fs;
use std::io::{Cursor, Write};

use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{case, exported, field, follow, import, notes, outline, upload};
use crate::support::Server;

const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

fn relationship(kind: &str, target: &str) -> String {
    format!(r#"<Relationships><Relationship Id="a" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/></Relationships>"#)
}

/// The smallest workbook whose one sheet has this content, with these other parts beside or in place of its own.
fn workbook(sheet: &str, others: &[(&str, String)]) -> Vec<u8> {
    let parts = [
        ("_rels/.rels", relationship("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", relationship("worksheet", "worksheets/sheet.xml")),
        ("xl/workbook.xml", r#"<workbook><sheets><sheet name="Links" r:id="a"/></sheets></workbook>"#.into()),
        ("xl/worksheets/sheet.xml", format!("<worksheet>{sheet}</worksheet>")),
    ];
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let kept = parts.iter().filter(|(name, _)| others.iter().all(|(other, _)| other != name));
    for (name, content) in kept.chain(others) {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A cell is its text, or its XML.
fn sheet(rows: &[&[&str]]) -> String {
    let cell = |text: &&str| {
        if text.starts_with("<c") {
            text.to_string()
        } else {
            format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#)
        }
    };
    let row = |cells: &&[&str]| format!("<row>{}</row>", cells.iter().map(cell).collect::<String>());
    format!("<sheetData>{}</sheetData>", rows.iter().map(row).collect::<String>())
}

#[tokio::test]
async fn a_workbook_says_what_of_it_is_not_imported() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    let report = import(&user, fs::read(case("workbook.xlsx")).unwrap()).await;
    for note in ["Only the sheet “Posters” is imported, and not: Read me.", "link to another, first in row 7"] {
        assert!(notes(&report).contains(note), "{report}");
    }
    let wider = import(&user, workbook(&sheet(&[&["url"], &["example.com/a", "ask Ann"]]), &[])).await;
    assert!(notes(&wider).contains("not imported: #2"), "{wider}");
}

#[tokio::test]
async fn a_workbook_with_no_header_is_read_as_its_lines_would_be() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    let urls = sheet(&[&["https://example.com/a"], &[], &["not a url"]]);
    assert_eq!(outline(&import(&user, workbook(&urls, &[])).await), "1 new, 0 unchanged, row 3 invalid_url");
    import(&user, workbook(&sheet(&[&["alias,url"], &["b,https://example.com/b"]]), &[])).await;
    assert_eq!(follow(&server, "b").await, "https://example.com/b");
    let columns = sheet(&[&["https://example.com/c", "c"], &["https://example.com/d", "d"]]);
    assert!(upload(&user, "", workbook(&columns, &[])).await.expect(422).text().contains("header"));
}

fn hyperlink(address: &str, label: &str) -> String {
    format!(r#"<c t="str"><f>HYPERLINK({address},"{label}")</f><v>{label}</v></c>"#)
}

#[tokio::test]
async fn a_code_that_is_stored_as_a_number_is_read_as_it_is_shown() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    let styles = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="000"/></numFmts>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="11"/></cellXfs></styleSheet>"#;
    let rows = sheet(&[
        &["alias", "url", "tags"],
        &[r#"<c s="1"><v>7</v></c>"#, "example.com/a", r#"<c t="e"><v>#N/A</v></c>"#],
        &[r#"<c s="2"><v>12000</v></c>"#, "example.com/b"],
        &[r#"<c t="e"><v>#REF!</v></c>"#, "example.com/c"],
    ]);
    let report = import(&user, workbook(&rows, &[("xl/styles.xml", styles.into())])).await;
    assert_eq!(follow(&server, "007").await, "https://example.com/a");
    assert_eq!(outline(&report), "1 new, 0 unchanged, row 3 invalid_alias, row 4 invalid_alias");
    assert_eq!(exported(&user).await[0]["tags"], json!([]));
}

#[tokio::test]
async fn a_hyperlink_stands_in_for_a_label_and_not_for_another_address_or_a_code() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    let to = |path: &str, label| hyperlink(&format!("\"https://{path}\""), label);
    let rows = sheet(&[
        &["short url", "url"],
        &["a", &to("example.com/stale", "example.com/a")],
        &[&to("example.com/page", "b"), &to("example.com/page?whole", "example.com/page")],
        &[&to("old.example/c", "Q1/Q2 poster"), &to("example.com/c", "https://example.com/.../c")],
        &["d", &hyperlink("Z1", "menu.pdf")],
    ]);
    let report = import(&user, workbook(&rows, &[])).await;
    let links = exported(&user).await;
    assert_eq!(field(&links, "code"), json!(["a", "b", "c"]));
    let urls = ["https://example.com/a", "https://example.com/page?whole", "https://example.com/c"];
    assert_eq!(field(&links, "url"), json!(urls));
    assert_eq!(outline(&report), "3 new, 0 unchanged, row 5 invalid_url");
    assert!(notes(&report).contains("link to another, first in row 2"), "{report}");
}

#[tokio::test]
async fn the_sheet_of_links_wins_over_a_cover() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    let sheets =
        r#"<workbook><sheets><sheet name="Cover" r:id="b"/><sheet name="Links" r:id="a"/></sheets></workbook>"#;
    let second = format!(r#"<Relationship Id="b" Type="{RELATIONSHIPS}/worksheet" Target="worksheets/cover.xml"/></"#);
    let places = relationship("worksheet", "worksheets/sheet.xml").replace("</", &second);
    for (cover, links) in [
        (sheet(&[&["Link"], &["https://example.com/help"]]), sheet(&[&["alias", "url"], &["a", "example.com/a"]])),
        (sheet(&[&["url", "Where it leads"], &["alias", "Its code"]]), sheet(&[&["https://example.com/b"]])),
    ] {
        let parts = [
            ("xl/workbook.xml", sheets.into()),
            ("xl/_rels/workbook.xml.rels", places.clone()),
            ("xl/worksheets/cover.xml", format!("<worksheet>{cover}</worksheet>")),
        ];
        let report = import(&user, workbook(&links, &parts)).await;
        assert_eq!(outline(&report), "1 new, 0 unchanged");
        assert!(notes(&report).contains("Only the sheet “Links”"), "{report}");
    }
}

#[tokio::test]
async fn a_small_workbook_that_would_take_much_memory_is_refused() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    let (list, long) = (sheet(&[&["url"], &["example.com"]]), "a".repeat(100_000));
    let styles = |fonts: &str, count| {
        format!(
            "<styleSheet><fonts>{fonts}</fonts><cellXfs>{}</cellXfs></styleSheet>",
            r#"<xf fontId="0"/>"#.repeat(count)
        )
    };
    let hyperlinks = format!("{list}<hyperlinks>{}</hyperlinks>", r#"<hyperlink ref="A2" r:id="a"/>"#.repeat(5000));
    let shared = format!("<sheetData><row>{}</row></sheetData>", r#"<c t="s"><v>0</v></c>"#.repeat(50));
    for (file, cause) in [
        (workbook(&list, &[("xl/styles.xml", styles("<font/>", 120_000))]), "too large"),
        (
            workbook(&list, &[("xl/styles.xml", styles(&format!(r#"<font><name val="{long}"/></font>"#), 5000))]),
            "too large",
        ),
        (
            workbook(&hyperlinks, &[("xl/worksheets/_rels/sheet.xml.rels", relationship("hyperlink", &long))]),
            "too large",
        ),
        (workbook(&shared, &[("xl/sharedStrings.xml", format!("<sst><si><t>{long}</t></si></sst>"))]), "4 MiB"),
        (workbook(&sheet(&[&[&long.repeat(3)]]), &[]), "cannot be read"),
    ] {
        let refusal = upload(&user, "", file).await;
        assert!(refusal.problem() == "invalid_file" && refusal.text().contains(cause), "{}", refusal.text());
    }
}

#[tokio::test]
async fn a_dump_gives_one_table_of_links_in_the_zone_that_it_names() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    let row =
        |code: &str, year: u32| format!("('{code}',_utf8mb4'https://example.com/','','{year}-01-01 08:00:00','',0)");
    let bare =
        format!("insert ignore into short.my_url values {} on duplicate key update ip=values(ip)", row("a", 2020));
    let copied = format!(
        "mysqldump: [Warning] Using a password\nSET time_zone = '+00:00';\nINSERT INTO `url_old` (keyword, url) VALUES ('gone', 'https://example.com/');\n\
         a stray line\nREPLACE INTO `short`.`url` VALUES {}, ('few', 'https://example.com/');",
        row("b", 2021)
    );
    assert_eq!(outline(&upload(&user, "tz=Asia/Taipei", bare).await.expect(200).json()), "1 new, 0 unchanged");
    let report = upload(&user, "tz=Asia/Taipei", copied).await.expect(200).json();
    assert_eq!(outline(&report), "1 new, 0 unchanged, row 2 invalid_file");
    assert!(notes(&report).contains("Only the table url is imported, and not: url_old."), "{report}");
    let created: Vec<_> = exported(&user).await.iter().map(|link| link["created_at"].clone()).collect();
    assert_eq!(created, ["2020-01-01T00:00:00Z", "2021-01-01T08:00:00Z"]);
}

#[tokio::test]
async fn one_statement_of_a_dump_may_be_longer_than_any_row() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    let row = |number| format!("('c{number}','https://example.com/','{}')", "a".repeat(100_000));
    let dump = format!("INSERT INTO url (keyword,url,title) VALUES {};", Vec::from_iter((0..45).map(row)).join(","));
    assert_eq!(outline(&import(&user, dump).await), "45 new, 0 unchanged");
}

#[tokio::test]
async fn a_dump_that_is_cut_off_or_has_no_links_imports_nothing() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    let whole = fs::read_to_string(case("yourls-phpmyadmin.sql")).unwrap();
    for (file, cause) in [
        (whole.split("/tides").next().unwrap().as_bytes(), "line 14"),
        (whole.split("(0x").next().unwrap().as_bytes(), "cut off"),
        (b"CREATE TABLE posts (id int); INSERT INTO posts VALUES (1);", "no links"),
        (b"\x1f\x8b\x08\x00", "gzip"),
    ] {
        let refusal = upload(&user, "", file).await.expect(422).text();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(exported(&user).await.is_empty());
}

#[tokio::test]
async fn a_line_of_a_redirects_file_is_imported_only_if_a_link_can_do_the_same() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    let file = "/shop https://example.com/nz 302 Country=nz\n/shop/ https://example.com/shop#top 301! # moved\n\
        https://old.example/caf%C3%A9 https://example.com/cafe\n/item id=:id https://example.com/:id\n\
        /news/:year https://example.com/:year\n/gone https://example.com/gone 404\n/ https://example.com/\n/lonely";
    let report = import(&user, file).await;
    let rejected = "row 1 invalid_file, row 4 invalid_file, row 5 invalid_alias, row 6 invalid_file, \
        row 7 invalid_alias, row 8 invalid_url";
    assert_eq!((&report["format"], outline(&report)), (&json!("redirects"), format!("2 new, 0 unchanged, {rejected}")));
    assert!(report["rejected"][0]["detail"].as_str().unwrap().contains("Country=nz"));
    assert_eq!(follow(&server, "shop?a=1").await, "https://example.com/shop?a=1#top");
    assert_eq!(follow(&server, "café").await, "https://example.com/cafe");
}

#[tokio::test]
async fn a_path_and_its_line_with_a_star_are_one_link_if_they_agree() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    let file = "/blog https://example.com/posts 301\n/blog/* https://example.com/posts/:splat 301\n\
        /old/* https://example.com/new\n/old/ https://example.com/new\n\
        /shop https://example.com/closed\n/shop/* https://example.com/store/:splat";
    assert_eq!(outline(&import(&user, file).await), "3 new, 2 unchanged, row 6 alias_taken");
    assert_eq!(follow(&server, "blog/2024/a").await, "https://example.com/posts/2024/a");
    assert_eq!(follow(&server, "old").await, "https://example.com/new");
}

#[tokio::test]
async fn a_dump_that_ends_between_rows_says_so() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    let whole = fs::read_to_string(case("yourls-phpmyadmin.sql")).unwrap();
    let bare = "INSERT INTO url (keyword, url) VALUES ('a', 'example.com')";
    for (file, is_cut) in [(&*whole, false), (&whole[..whole.rfind("INSERT").unwrap()], true), (bare, true)] {
        let report = upload(&user, "dry_run", file).await.expect(200).json();
        assert_eq!(notes(&report).contains("cut off"), is_cut, "{report}");
    }
}

#[tokio::test]
async fn a_dumps_titles_are_unescaped_and_one_that_is_not_text_costs_no_link() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    let dump =
        b"INSERT INTO url (keyword, url, title) VALUES ('a', 'example.com', 'Caf\xe9'), ('\xe9', 'example.com', ''),
        ('b', 'example.com', 'Q&amp;A &#8211; it&#039;s R&D &raquo; &odd;');";
    let report = import(&user, dump).await;
    assert_eq!(outline(&report), "2 new, 0 unchanged, row 2 invalid_file");
    assert!(notes(&report).contains("2 values in the SQL dump are not valid UTF-8"), "{report}");
    assert_eq!(field(&exported(&user).await, "title"), json!([null, "Q&A – it's R&D » &odd;"]));
}

#[tokio::test]
async fn the_rejected_lines_of_a_redirects_file_say_why_and_are_imported_once_mended() {
    let server = Server::start().await;
    let user = server.user("mover@example.com").await;
    let rejected = tempfile::NamedTempFile::new().unwrap();
    let args = ["import", "-", "--user", "mover@example.com", "--rejected", rejected.path().to_str().unwrap()];
    let file = "/nz https://example.com/nz 302 Country=nz\n/gone /404.html 404\n/ https://example.com/\n\
        /item?n=7 https://example.com/7\n/about /team 301";
    server.run(&args, file).await;
    let rows = fs::read_to_string(&rejected).unwrap();
    let reasons = ["only some visitors", "redirects nobody", "home page", "“?n=7”", "old site"];
    assert!(rows.lines().skip(1).zip(reasons).all(|(row, reason)| row.contains(reason)), "{rows}");
    let report = import(&user, rows.replace(",/team,", ",https://example.com/team,")).await;
    assert_eq!((&report["imported"], &report["rejected_count"]), (&json!(1), &json!(4)), "{report}");
    assert_eq!(follow(&server, "about?a=1").await, "https://example.com/team?a=1");
}
