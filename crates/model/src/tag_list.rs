//! Tags as they are typed in any field: commas separate them, and one that holds a comma stands in double quotes.

pub const SEPARATORS: [char; 3] = [',', '，', '、'];

/// Trimmed, and without blank ones.
pub fn read(typed: &str) -> Vec<String> {
    let mut tags = Vec::new();
    let mut rest = typed.trim();
    while !rest.is_empty() {
        let (tag, after) = quoted(rest).unwrap_or_else(|| plain(rest));
        if !tag.trim().is_empty() {
            tags.push(tag.trim().to_owned());
        }
        rest = after.trim_start();
    }
    tags
}

/// What `read` gives back as `tags`.
pub fn written(tags: &[String]) -> String {
    let write = |tag: &String| {
        let needs_quotes = tag.contains(SEPARATORS) || tag.starts_with('"');
        if needs_quotes { format!("\"{}\"", tag.replace('"', "\"\"")) } else { tag.clone() }
    };
    tags.iter().map(write).collect::<Vec<_>>().join(", ")
}

/// The first tag, and what follows its separator.
fn plain(text: &str) -> (String, &str) {
    let (tag, after) = text.split_once(SEPARATORS).unwrap_or((text, ""));
    (tag.to_owned(), after)
}

/// The same, if all of the first tag is in quotes. Inside them, two stand for one.
fn quoted(text: &str) -> Option<(String, &str)> {
    let (start, mut rest) = text.strip_prefix('"')?.split_once('"')?;
    let mut tag = start.to_owned();
    while let Some(more) = rest.strip_prefix('"') {
        let (part, after) = more.split_once('"')?;
        tag.extend(["\"", part]);
        rest = after;
    }
    let (outside, after) = plain(rest);
    outside.trim().is_empty().then_some((tag, after))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn commas_separate_tags_outside_quotes() {
        assert_eq!(read(r#" a,, "b, c" ，d、"e" f, 7" "#), ["a", "b, c", "d", r#""e" f"#, r#"7""#]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn any_tags_come_back_as_they_were_written(
            tags in prop::collection::vec(r#"[a,，、"]([a,，、" ]{0,5}[a,，、"])?"#, 0..5)
        ) {
            prop_assert_eq!(read(&written(&tags)), tags);
        }
    }
}
