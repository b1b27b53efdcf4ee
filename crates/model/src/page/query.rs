//! Writing and reading query strings.

/// `text` as one value of a query string.
pub fn encoded(text: &str) -> String {
    const RESERVED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    percent_encoding::utf8_percent_encode(text, RESERVED).to_string()
}

/// What one name or value of a query string stands for.
pub fn decoded(written: &str) -> String {
    percent_encoding::percent_decode_str(&written.replace('+', " ")).decode_utf8_lossy().into_owned()
}

/// The names and values of a query string, each decoded once. The router's own reading decodes them twice.
pub fn parameters(query: &str) -> Vec<(String, String)> {
    let parameter = |pair: &str| {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        (decoded(name), decoded(value))
    };
    query.split('&').filter(|pair| !pair.is_empty()).map(parameter).collect()
}

/// `path` with those of `parameters` that have a value.
pub fn address(path: &str, parameters: &[(String, String)]) -> String {
    let mut address = path.to_owned();
    for (index, (name, value)) in parameters.iter().filter(|(_, value)| !value.is_empty()).enumerate() {
        address.push(if index == 0 { '?' } else { '&' });
        address.push_str(&format!("{}={}", encoded(name), encoded(value)));
    }
    address
}
