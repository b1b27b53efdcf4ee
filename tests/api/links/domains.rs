use super::*;
use crate::support::BROWSER;

#[tokio::test]
async fn each_domain_has_codes_of_its_own_and_an_unknown_host_is_the_default() {
    let (server, owner) = start(&[]).await;
    server.admin("admin@example.com").await;
    let admin = server.signed_in("admin@example.com").await;
    let add = async |host: &str, root: &str| {
        let fields = [("host", host), ("root_url", root), ("not_found_url", "example.com/lost")];
        admin.form("/app/fn/add-domain", &fields).await.status
    };
    let on = async |host: &str, path: &str| {
        outcome(&server.visit_with(path, &[("host", host), ("user-agent", BROWSER)]).await)
    };
    let port = server.base.rsplit(':').next().unwrap();
    assert_eq!(add("go.example", &format!("http://go.example:{port}/")).await, 422);
    assert_eq!(add("https://Go.Example/", "example.com/home").await, 200);
    for host in ["go.example", "127.0.0.1", "a b", "x.example/path", "x.example:81", "me@x.example", ""] {
        assert_eq!(add(host, "").await, 422, "{host}");
    }

    let default = owner.alias("sale", "https://example.com/default").await;
    let added = owner.link(json!({"alias": "sale", "url": "example.com/added", "domain": "GO.example"})).await;
    assert_eq!([&added["domain"], &added["short_url"]], ["go.example", &format!("http://go.example:{port}/sale")]);
    for (host, path, page) in [
        ("GO.example.:443", "/sale", "added"),
        ("unknown.example", "/sale", "default"),
        ("go.example", "/", "home"),
        ("go.example", "/nothing", "lost"),
    ] {
        assert_eq!(on(host, path).await, format!("{URL}{page}"), "{host}{path}");
    }
    assert_eq!(leads(&server, "nothing").await, "404");
    assert_eq!(owner.post(LINKS, json!({"url": added["short_url"]})).await.problem(), "invalid_url");
    assert_eq!(owner.patch(&default, json!({"domain": "go.example"})).await.problem(), "alias_taken");

    let mover = owner.link(with(json!({}))).await;
    let path = format!("/{}", code(&mover));
    for domain in [json!("go.example"), json!(null)] {
        assert_eq!(owner.patch(&at(&mover), json!({"domain": domain})).await.expect(200).json()["domain"], domain);
        assert_eq!([on("go.example", &path).await, on("127.0.0.1", &path).await], [URL; 2]);
    }

    let id = server.db.number("SELECT max(id)::bigint FROM domains").await.to_string();
    let remove = async || admin.form("/app/fn/remove-domain", &[("id", &id)]).await.status;
    assert_eq!(remove().await, 422);
    for link in [&added, &mover] {
        owner.delete(&at(link)).await.expect(204);
    }
    assert_eq!((remove().await, &*on("go.example", "/sale").await), (200, "https://example.com/default"));
    assert_eq!((add("go.example", "").await, &*on("go.example", "/sale").await), (200, "410"));
}
