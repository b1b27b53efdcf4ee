//! What a cell looks like, from the surest sign of a URL to the faintest. Whether it is valid is decided later.

/// `https://example.com`
pub fn is_web_address(cell: &str) -> bool {
    let starts_with = |scheme: &str| cell.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    starts_with("http://") || starts_with("https://")
}

/// Also `example.com/menu` and `www.example.com`, but nothing that could be a label or a column's name.
pub fn is_address(cell: &str) -> bool {
    is_web_address(cell) || cell.starts_with("www.") || cell.split_once('/').is_some_and(|(start, _)| is_host(start))
}

/// Also `example.com`, and so `menu.pdf`. Only the start of the text counts.
pub fn is_url(text: &str) -> bool {
    let text = text.trim().trim_start_matches('"');
    let (start, rest) = text.split_at(text.find([':', '/', '?', '#', '"']).unwrap_or(text.len()));
    let is_name = start.chars().all(|c| c.is_alphanumeric() || "-.+".contains(c));
    // `curl --data-binary links.csv`, without the `@`, sends a file's name.
    let is_file = ["csv", "json", "sql", "tsv", "txt", "xlsx"].contains(&start.rsplit('.').next().unwrap_or_default());
    is_name && rest.starts_with("://") || is_host(start) && !is_file
}

/// `bit.ly` or `192.0.2.1:8080`, and not `v1.2`.
pub fn is_host(text: &str) -> bool {
    let name = text.split_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(text, |(name, _)| name);
    let is_ending = |ending: &str| ending.starts_with(char::is_alphabetic) && ending.chars().count() > 1;
    let is_domain = name.chars().all(|c| c.is_alphanumeric() || "-.".contains(c))
        && name.trim_end_matches('.').rsplit_once('.').is_some_and(|(_, ending)| is_ending(ending));
    is_domain || name.parse::<std::net::Ipv4Addr>().is_ok()
}

/// The host of a URL that may lack its scheme, as two cells are compared by it.
pub fn host(url: &str) -> String {
    let rest = url.split_once("://").map_or(url, |(_scheme, rest)| rest);
    let host = rest.split(['/', '?', '#']).next().unwrap_or_default().to_lowercase();
    host.trim_start_matches("www.").to_owned()
}
