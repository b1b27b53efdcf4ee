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
    let mut stream = send(&server, "").await;
    let mut answers = async |more: &str| {
        let mut heads = Vec::new();
        for request in requests {
            stream.write_all(request.replacen("\r\n", more, 1).as_bytes()).await.unwrap();
            heads.push(head(&mut stream).await);
        }
        heads
    };

    let direct = answers("\r\n").await;
    assert!(direct[1].contains("location: https://zh.example/?a=1\r\n"), "{direct:?}");
    eventually(2, async || metric(&server, "direct_redirects_total").await).await;
    for (direct, by_hyper) in direct.iter().zip(answers("\r\nContent-Length: 0\r\n").await) {
        assert_eq!(undated(direct), undated(&by_hyper));
    }
    assert_eq!(metric(&server, "direct_redirects_total").await, 2);

    answers("\r\n").await;
    eventually(4, async || metric(&server, "direct_redirects_total").await).await;
    assert_eq!(metric(&server, r#"redirects_total{outcome="redirected"}"#).await, 6);
    assert_eq!(metric(&server, r#"redirect_seconds_bucket{le="+Inf"}"#).await, 6);
    assert_eq!(counted(&server).await, 6);
}

#[tokio::test]
async fn a_body_is_never_taken_for_a_request_wherever_the_bytes_are_cut() {
    let (server, _owner) = start(&[METRICS]).await;
    let with_body = |path| post_head(path, GET.len(), "") + GET;
    let chunked = format!(
        "POST /go HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n{:x}\r\n{GET}\r\n0\r\n\r\n",
        GET.len()
    );
    let last = "HEAD /none HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n";
    let all = [GET, &with_body("/go"), GET, &chunked, GET, "HEAD /go HTTP/1.1\r\nHost: x\r\n\r\n", GET, last].concat();
    for size in [1, 7, 29, 64, 200, all.len()] {
        let mut stream = send(&server, "").await;
        stream.set_nodelay(true).unwrap();
        for piece in all.as_bytes().chunks(size) {
            stream.write_all(piece).await.unwrap();
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        let mut answers = String::new();
        stream.read_to_string(&mut answers).await.unwrap();
        let statuses: Vec<_> = answers.split("HTTP/1.1 ").skip(1).map(|answer| &answer[..3]).collect();
        assert_eq!(statuses, ["302", "303", "302", "303", "302", "302", "302", "404"], "in pieces of {size}");
    }
}
