//! The set-up link, and who may sign up.

use futures::future::join_all;

use super::*;

async fn sign_up(browser: &Client, email: &str) -> Reply {
    call(browser, "sign-up", &credentials(email, PASSWORD)).await
}

async fn set_up(server: &Server, email: &str, token: &str) -> Reply {
    call(&server.visitor(), "set-up", &[("email", email), ("password", PASSWORD), ("token", token)]).await
}

#[tokio::test]
async fn the_set_up_link_outlives_a_restart_works_on_any_node_and_makes_one_admin() {
    let mut server = Server::start().await;
    assert!(server.printed.starts_with(&format!("{}/app/setup?token=", server.base)), "{}", server.printed);
    let first = token_in(&server.printed);
    server.restart().await;
    let other = Server::on(server.db.clone(), &[]).await;
    assert!(other.visit(&format!("/app/setup?token={first}")).await.text().contains(r#"name="password""#));
    set_up(&server, ROOT, "").await.expect(403);
    set_up(&server, ROOT, &first[1..]).await.expect(403);

    let tokens = [first, token_in(&server.printed), token_in(&other.printed)];
    let racer = async |n: usize| set_up([&server, &other][n % 2], &format!("{n}@example.com"), &tokens[n % 3]).await;
    let replies = join_all((0..6).map(racer)).await;
    assert_eq!((count(&replies, 200), count(&replies, 403)), (1, 5));
    assert_eq!(server.db.number("SELECT count(*) FROM users WHERE is_admin").await, 1);
    assert_eq!(server.db.number("SELECT count(*) FROM tickets").await, 0);
    server.restart().await;
    assert!(!server.printed.contains("setup"));
}

#[tokio::test]
async fn sign_up_is_closed_until_there_is_an_admin_and_its_page_says_why() {
    let server = Server::start().await;
    let browser = server.visitor();
    assert!(refusal(&sign_up(&browser, ADA).await.expect(403)).1.contains("no admin yet"));
    let page = browser.get("/app/signup").await.text();
    assert!(page.contains("no admin yet") && !page.contains(r#"name="password""#));

    server.admin(ROOT).await;
    set_up(&server, "late@example.com", &token_in(&server.printed)).await.expect(403);
    sign_up(&browser, ADA).await.expect(200);
    assert!(is_signed_in(&browser).await);
    browser.get("/app/admin").await.expect(403);
}

#[tokio::test]
async fn sign_up_checks_its_fields_and_takes_the_browser_s_time_zone() {
    let server = Server::start().await;
    server.admin(ROOT).await;
    for (email, password, field) in [
        ("ada", PASSWORD, "email"),
        ("a\0@example.com", PASSWORD, "email"),
        ("ROOT@example.com", PASSWORD, "email"),
        (ADA, "1234567", "password"),
        (ADA, &"p".repeat(257), "password"),
    ] {
        let reply = call(&server.visitor(), "sign-up", &credentials(email, password)).await.expect(422);
        assert_eq!(refusal(&reply).0, field, "{email:?}");
    }
    let longest = "密".repeat(256);
    for (email, sent, kept) in [("小明@example.com", "Asia/Taipei", "Asia/Taipei"), (ADA, "Nowhere", "UTC")] {
        let browser = server.visitor();
        call(&browser, "sign-up", &[("email", email), ("password", &longest), ("time_zone", sent)]).await.expect(200);
        assert_eq!(call(&browser, "settings", &[]).await.json()["Account"]["me"]["time_zone"], kept);
        assert_eq!(try_password(&server, email, &longest).await, 200);
    }
}

#[tokio::test]
async fn each_mode_but_open_refuses_a_stranger_with_its_own_reason() {
    let open = Server::start().await;
    open.admin(ROOT).await;
    open.user(ADA).await;
    let sso = [("DUAN_SIGNUP", "sso"), ("DUAN_OIDC_ISSUER", &*open.base), ("DUAN_OIDC_CLIENT_ID", "duan")];
    for (settings, reason, with_a_password) in [
        (&[("DUAN_BASE_URL", "http://go.example")][..], "needs an invitation", 200),
        (&[("DUAN_SIGNUP", "closed")], "Sign-up is closed", 200),
        (&sso, "come from single sign-on", 403),
    ] {
        let server = Server::on(open.db.clone(), settings).await;
        assert!(refusal(&sign_up(&server.visitor(), "new@example.com").await.expect(403)).1.contains(reason));
        assert!(server.visit("/app/signup").await.text().contains(reason));
        assert_eq!(try_password(&server, ADA, PASSWORD).await, with_a_password);
        assert_eq!(try_password(&server, ROOT, PASSWORD).await, 200);
    }
}

#[tokio::test]
async fn sign_ups_are_limited_by_address() {
    let server = Server::with(&[BEHIND_A_PROXY]).await;
    server.admin(ROOT).await;
    let browser = server.visitor();
    let from = async |address, n: u32| {
        call_from(address, &browser, "sign-up", &credentials(&format!("{n}@example.com"), PASSWORD)).await
    };
    let replies = join_all((0..33).map(|n| from("192.0.2.1", n))).await;
    assert_eq!((count(&replies, 200), count(&replies, 429)), (30, 3));
    from("192.0.2.2", 99).await.expect(200);
}
