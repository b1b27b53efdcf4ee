//! People's own sheets and lists, where the header, the columns and the codes have to be worked out.

use serde_json::{Value, json};

use super::{exported, field, forget_links, import, notes, outline, upload};
use crate::support::{Client, Server};

const USER: &str = "mover@example.com";

/// Imports into an empty account. Gives the report, and each link as "codes>url", with `*` for a generated code.
async fn links_of(server: &Server, user: &Client, file: &str) -> (Value, String) {
    forget_links(server).await;
    let report = import(user, file).await;
    let describe = |link: &Value| {
        let code = link["code"].as_str().unwrap();
        let others = link["old_codes"].as_array().unwrap().iter().map(|code| format!("+{}", code.as_str().unwrap()));
        let url = link["url"].as_str().unwrap().trim_start_matches("https://");
        format!("{}{}>{url}", if file.contains(code) { code } else { "*" }, others.collect::<String>())
    };
    (report, Vec::from_iter(exported(user).await.iter().map(describe)).join(" "))
}

async fn assert_links(cases: &[(&str, &str)]) {
    let server = Server::start().await;
    let user = server.user(USER).await;
    let mut wrong = Vec::new();
    for (file, expected) in cases {
        let (report, links) = links_of(&server, &user, file).await;
        if links != *expected {
            wrong.push(format!("{file:?} gave {links:?}, not {expected:?}: {report}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[tokio::test]
async fn no_row_vanishes_above_a_line_that_looks_like_a_header() {
    let server = Server::start().await;
    let user = server.user(USER).await;
    for (file, expected) in [
        ("alias,url\na,example.com/a\nalias,url,title\nb,example.com/b", "2 new, 0 unchanged, row 3 invalid_file"),
        ("a,https://example.com/a\nalias,url\nb,example.com/b", "1 new, 0 unchanged, row 1 invalid_file"),
        ("url,title\nx.example/1,One\nurl,alias", "1 new, 0 unchanged, row 3 invalid_file"),
        ("alias,url\na,\nlink,title", "0 new, 0 unchanged, row 2 invalid_url, row 3 invalid_file"),
        ("Link\nurl,guest\nexample.com/a,Ann", "1 new, 0 unchanged"),
    ] {
        assert_eq!(outline(&links_of(&server, &user, file).await.0), expected, "{file}");
    }
}

#[tokio::test]
async fn a_placeholder_or_another_kind_of_code_is_no_code() {
    assert_links(&[
        ("alias,short url,url\na,-,x.example/1\nN/A,old.example/b,x.example/2", "a>x.example/1 b>x.example/2"),
        ("alias,url\n-,x.example/1\nN/A,x.example/2\n无,x.example/3", "*>x.example/1 *>x.example/2 *>x.example/3"),
        ("alias,short url,url\nnone,,x.example/1\nb,none,x.example/2", "none>x.example/1 b>x.example/2"),
        ("alias,short url,url\n#N/A,,x.example/1\nb,#N/A,x.example/2", "b>x.example/2"),
        ("Link,Custom Link,Destination URL\nbit.ly/a,-,x.example/1", "a>x.example/1"),
        ("Code,alias,url\nSKU-1,a,x.example/1\nSKU-2,,x.example/2", "a>x.example/1 *>x.example/2"),
        ("Keyword,Short URL,URL\nrunning shoes,old.example/a,x.example/1", "a>x.example/1"),
    ])
    .await;
}

#[tokio::test]
async fn the_destination_is_told_by_its_name_and_its_cells() {
    assert_links(&[
        ("URL,Redirects to\nhttps://old.example/a,https://x.example/1", "a>x.example/1"),
        ("URL,Destination\nhttps://x.example/a,https://x.example/1", "a>x.example/1"),
        ("Link,Full URL\nold.example/a,https://x.example/1", "a>x.example/1"),
        ("url,alias,Original URL\nhttps://x.example/1,a,https://y.example/was", "a>x.example/1"),
        ("url,alias,Original URL\nhttps://old.example/a,a,https://x.example/1", "a>x.example/1"),
        ("url,Original URL\nx.example/a?ref=1,x.example/a", "*>x.example/a?ref=1"),
        ("url,Original URL\nold.example/a,x.example/1", "a>x.example/1"),
        ("url,link\nx.example/1,x.example/about", "*>x.example/1"),
        ("short,long\na,https://x.example/1", "a>x.example/1"),
        ("from,to\n/a,https://x.example/1", "a>x.example/1"),
        ("Source,Destination\n/a,https://x.example/1", "a>x.example/1"),
        ("url,target,from,to\nx.example/1,_blank,2026-01-01,2026-02-01", "*>x.example/1"),
    ])
    .await;
}

#[tokio::test]
async fn a_column_of_short_urls_may_have_odd_cells_and_one_of_profiles_is_none() {
    assert_links(&[
        (
            "Poster,URL\nold.example/a,x.example/1\nask Ann,x.example/2\nold.example/b?r=qr,x.example/3\n\
                other.example/c,x.example/4",
            "a>x.example/1 *>x.example/2 b>x.example/3 c>x.example/4",
        ),
        ("URL,Twitter\nx.example/1,https://x.com/ann\nx.example/2,https://x.com/bo", "*>x.example/1 *>x.example/2"),
        ("alias,URL,Printed\n,x.example/1,old.example/a", "a>x.example/1"),
        ("URL,Dribbble\nx.example/1,https://dribbble.com/ann", "*>x.example/1"),
    ])
    .await;
}

#[tokio::test]
async fn no_code_is_made_of_a_cell_that_holds_none() {
    assert_links(&[
        ("alias,url\nv1.2/notes,x.example/1\nv1.2,x.example/2", "v1.2/notes>x.example/1 v1.2>x.example/2"),
        ("short url,url\nold.example/go.php?n=7,x.example/1\nold.example/go?id=7,x.example/2", ""),
        ("short url,url\nbit.ly,x.example/1\nbit.ly/,x.example/2\ndocs/setup,x.example/3", "docs/setup>x.example/3"),
        ("alias,short url,url\na,bit.ly,x.example/1\n,go/b,x.example/2", "a>x.example/1 b>x.example/2"),
    ])
    .await;
}

#[tokio::test]
async fn each_guess_is_told() {
    let server = Server::start().await;
    let user = server.user(USER).await;
    for (file, note) in [
        (
            "url,alias,Original URL\nx.example/1,a,y.example/was",
            "addresses in “url”, and not to those in “Original URL”",
        ),
        ("Poster,URL\nold.example/a,x.example/1\nsoon,x.example/2", "“Poster” cannot be read in row 3"),
        ("Code,alias,url\nSKU-1,a,x.example/1", "not imported: Code"),
        ("url,title\nx.example/1,#REF!", "“title” cannot be read in row 2"),
        ("url,title,tags\nx.example/1,\"One\nhttps://x.example/2,Two\"", "A cell in row 2 has several lines"),
    ] {
        let report = upload(&user, "dry_run", file).await.expect(200).json();
        assert!(notes(&report).contains(note), "{report}");
    }
}

#[tokio::test]
async fn two_stray_quotes_swallow_no_rows() {
    let server = Server::start().await;
    let user = server.user(USER).await;
    let file = "alias,url,title\na,x.example/1,\"Open\nb,x.example/2,Plain\nc,x.example/3,Disk 5\"\n\
        d,x.example/4,\"Two\nlines, really\"";
    let (report, links) = links_of(&server, &user, file).await;
    assert_eq!(outline(&report), "3 new, 0 unchanged, row 2 invalid_file");
    assert_eq!(links, "b>x.example/2 c>x.example/3 d>x.example/4");
    let (report, _) = links_of(&server, &user, "alias,url\na,\"x.example/1\nb,x.example/2\"").await;
    assert_eq!(outline(&report), "0 new, 0 unchanged, row 2 invalid_file, row 3 invalid_file");
}

#[tokio::test]
async fn a_way_of_saying_no_limit_neither_costs_nor_locks_the_link() {
    let server = Server::start().await;
    let user = server.user(USER).await;
    let file = "alias,url,password,expires,max clicks,created\na,x.example,none,No,0,\nb,x.example,-,长期,不限,\n\
        c,x.example,N/A,—,,\nd,x.example,无,,,03/04/2020\ne,x.example,sesame,,,";
    let report = import(&user, file).await;
    assert!(notes(&report).contains("“created” is ambiguous in row 5"), "{report}");
    assert_eq!(field(&exported(&user).await, "status"), json!(["active", "active", "active", "active", "disabled"]));
}

#[tokio::test]
async fn what_follows_a_url_on_its_line_is_no_part_of_it() {
    assert_links(&[
        ("https://x.example/1 Spring sale\nx.example/2，春季\nx.example/3|c\nx.example/4", "*>x.example/4"),
        (
            "https://x.example/?f=a|b\nhttps://x.example/短，短",
            "*>x.example/?f=a|b *>x.example/%E7%9F%AD%EF%BC%8C%E7%9F%AD",
        ),
        ("url\nhttps://x.example/a b.pdf", "*>x.example/a%20b.pdf"),
        ("短码，网址\na，x.example/1", "a>x.example/1"),
        ("| alias | url |\n| --- | --- |\n| a | x.example/1 |", "a>x.example/1"),
    ])
    .await;
}

#[tokio::test]
async fn a_tag_in_quotes_keeps_its_separators() {
    let server = Server::start().await;
    let user = server.user(USER).await;
    import(&user, json!([{"url": "x.example", "tags": r#""Paris, TX", travel; "a|b" | 7" disk;x"#}]).to_string()).await;
    assert_eq!(exported(&user).await[0]["tags"], json!(["Paris, TX", "travel", "a|b", "7\" disk", "x"]));
}
