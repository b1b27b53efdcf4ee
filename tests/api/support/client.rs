//! An HTTP client for one server, with cookies of its own and maybe an API key. It never follows a redirect.

use reqwest::header::HeaderMap;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Client {
    pub base: String,
    pub key: Option<String>,
    workspace: Option<i64>,
    http: reqwest::Client,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Client {
    pub fn new(base: &str, key: Option<String>) -> Self {
        // Reading the system's certificates would take longer than most requests.
        let http = reqwest::Client::builder().no_proxy().tls_built_in_root_certs(false);
        let http = http.cookie_store(true).redirect(reqwest::redirect::Policy::none());
        Self { base: base.to_owned(), key, workspace: None, http: http.build().unwrap() }
    }

    /// The same client, whose requests name a workspace in `X-Workspace`.
    pub fn within(&self, workspace: i64) -> Self {
        Self { workspace: Some(workspace), ..self.clone() }
    }

    /// A request for `path`, with the key. Send it with `Reply::to`.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let mut request = self.http.request(method, format!("{}{path}", self.base));
        if let Some(workspace) = self.workspace {
            request = request.header("x-workspace", workspace);
        }
        match &self.key {
            Some(key) => request.bearer_auth(key),
            None => request,
        }
    }

    pub async fn get(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::GET, path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Reply {
        Reply::to(self.request(Method::POST, path).json(&body)).await
    }

    pub async fn patch(&self, path: &str, body: Value) -> Reply {
        Reply::to(self.request(Method::PATCH, path).json(&body)).await
    }

    pub async fn delete(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::DELETE, path)).await
    }

    pub async fn form(&self, path: &str, fields: &[(&str, &str)]) -> Reply {
        Reply::to(self.request(Method::POST, path).form(fields)).await
    }

    /// Makes a link through the API, which must succeed.
    pub async fn link(&self, fields: Value) -> Value {
        self.post("/api/v1/links", fields).await.expect(201).json()
    }

    /// Makes a link with an alias, and gives its path in the API.
    pub async fn alias(&self, alias: &str, url: &str) -> String {
        format!("/api/v1/links/{}", self.link(json!({"alias": alias, "url": url})).await["id"])
    }
}

impl Reply {
    pub async fn to(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Self { status, headers, body: response.bytes().await.unwrap().into() }
    }

    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text());
        self
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("{} is not JSON: {}", self.status, self.text()))
    }

    /// Empty where the header is absent.
    pub fn header(&self, name: &str) -> String {
        self.headers.get(name).map(|value| value.to_str().unwrap().to_owned()).unwrap_or_default()
    }

    /// The `code` of a problem document.
    #[track_caller]
    pub fn problem(&self) -> String {
        self.json()["code"].as_str().filter(|_| self.status >= 400).unwrap_or("no problem").to_owned()
    }
}
