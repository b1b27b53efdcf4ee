//! The direct path, which answers a plain `GET` without hyper.

use super::*;

/// An answer's status and headers, in any order and without its date.
fn undated(head: &str) -> Vec<&str> {
    let mut lines: Vec<_> = head.lines().filter(|line| !line.starts_with("date: ")).collect();
    lines.sort_unstable();
    lines
}

#[tokio::test]
async fn plain_requests_never_reach_hyper_which_would_answer_them_alike() {
    let (server, owner) = start(&[METRICS]).await;
    let rules = json!([{"when": {"language": "zh"}, "url": "https://zh.example/"}]);
    owner.link(json!({"alias": "routed", "url": URL, "rules": rules, "forward_query": true})).await;
    let requests = [GET, "GET /routed?a=1 HTTP/1.1\r\nHost: x\r\nAccept-Language: zh\r\n\r\n"];
    let answers = async |stream: &mut TcpStream| {
        let mut heads = Vec::new();
        for request in requests {
            stream.write_all(request.as_bytes()).await.unwrap();
            heads.push(head(stream).await);
        }
        heads
    };

    let mut stream = send(&server, "").await;
    let direct = answers(&mut stream).await;
    assert!(direct[1].contains("location: https://zh.example/?a=1\r\n"), "{direct:?}");
    eventually(2, async || metric(&server, "direct_redirects_total").await).await;

    // Anything else hands the connection to hyper, for good.
    stream.write_all(b"HEAD /go HTTP/1.1\r\nHost: x\r\n\r\n").await.unwrap();
    assert_eq!(status(&mut stream).await, 302);
    for (direct, by_hyper) in direct.iter().zip(answers(&mut stream).await) {
        assert_eq!(undated(direct), undated(&by_hyper));
    }
    assert_eq!(metric(&server, "direct_redirects_total").await, 2);
    assert_eq!(metric(&server, r#"redirects_total{outcome="redirected"}"#).await, 5);
    assert_eq!(counted(&server).await, 4);
}
