//! The yardstick: nginx with one worker, the links in a `map`, and no log.

use std::fs;

use anyhow::Result;
use tempfile::TempDir;

use crate::rig::{Running, SERVER_CORE, free_address, open_folder, pinned};
use crate::{certificate, links};

pub struct Nginx {
    pub server: Running,
    pub base: String,
    pub secure_base: String,
    _folder: TempDir,
}

impl Nginx {
    pub async fn with_links(count: u64) -> Result<Self> {
        let (folder, address) = (open_folder()?, free_address()?);
        let (secure, (chain, key)) = (free_address()?, certificate::write_into(folder.path())?);
        let map: String = links::codes(count).iter().map(|code| format!("/{code} {};\n", links::url(code))).collect();
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path {kind};"))
            .concat();
        let settings = format!(
            "daemon off; pid nginx.pid; worker_processes 1; events {{}}
             http {{
                 {temporary} access_log off; keepalive_requests 1000000000;
                 map_hash_max_size {}; map_hash_bucket_size 128;
                 map $uri $destination {{ {map} }}
                 server {{
                     listen {address};
                     listen {secure} ssl http2;
                     ssl_protocols TLSv1.2 TLSv1.3; ssl_certificate {chain:?}; ssl_certificate_key {key:?};
                     location = /app/login {{ return 200; }}
                     if ($destination) {{ return 302 $destination; }}
                     location / {{ return 404; }}
                 }}
             }}",
            count * 4
        );
        fs::write(folder.path().join("nginx.conf"), settings)?;
        let mut nginx = pinned(SERVER_CORE, "nginx");
        let mut server = Running::start(nginx.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder.path()))?;
        let base = format!("http://{address}");
        server.answering(&format!("{base}/{}", links::code(1))).await?;
        Ok(Self { server, base, secure_base: format!("https://{secure}"), _folder: folder })
    }
}
