//! The formats that can be imported: the columns by which each is known, and what each column means.

use Field::*;

use crate::model::transfer::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Url,
    Code,
    /// A code with its host before it, such as `bit.ly/abc`.
    ShortLink,
    /// A second short link, which is the one to show.
    CustomLink,
    OldCodes,
    Domain,
    /// The whole short URL beside a `Code`, of which only the host counts.
    Address,
    Title,
    Tags,
    Clicks,
    CreatedAt,
    ExpiresAt,
    /// Unix seconds, with 0 for never.
    ExpiresAtUnix,
    StartsAt,
    MaxClicks,
    ClicksUsed,
    Disabled,
    /// A word, of which some mean disabled.
    State,
    HadPassword,
    /// Says only that there were rules, which the file does not hold.
    HadRules,
    ForwardQuery,
    FallbackUrl,
    Rules,
    Split,
    /// Follows from other columns, so nothing is lost by leaving it out.
    Derived,
}

struct Shape {
    format: Format,
    /// A file must have the first two: its code and its destination. A list needs only the first.
    columns: &'static [(&'static str, Field)],
}

/// The first shape that fits is taken, so the loosest is last.
#[rustfmt::skip]
const SHAPES: &[Shape] = &[
    Shape { format: Format::Duan, columns: &[
        ("code", Code), ("url", Url), ("domain", Domain), ("oldcodes", OldCodes), ("title", Title), ("tags", Tags),
        ("clicks", Clicks), ("createdat", CreatedAt), ("expiresat", ExpiresAt), ("startsat", StartsAt),
        ("maxclicks", MaxClicks), ("clicksused", ClicksUsed), ("disabled", Disabled), ("haspassword", HadPassword),
        ("forwardquery", ForwardQuery), ("fallbackurl", FallbackUrl), ("rules", Rules), ("split", Split),
        ("shorturl", Address), ("status", Derived), ("id", Derived),
    ] },
    Shape { format: Format::Dub, columns: &[
        ("shortlink", ShortLink), ("destinationurl", Url), ("clicks", Clicks), ("createdat", CreatedAt), ("tags", Tags),
        ("title", Title), ("expiresat", ExpiresAt),
    ] },
    Shape { format: Format::Bitly, columns: &[
        ("link", ShortLink), ("destinationurl", Url), ("customlink", CustomLink), ("datecreated", CreatedAt),
        ("title", Title), ("engagements", Clicks), ("status", State), ("tags", Tags),
    ] },
    Shape { format: Format::Shlink, columns: &[
        ("shortcode", Code), ("longurl", Url), ("domain", Domain), ("title", Title), ("tags", Tags),
        ("createdat", CreatedAt), ("datecreated", CreatedAt),
        ("visits", Clicks), ("visitssummarytotal", Clicks), ("visitscount", Clicks),
        ("metavalidsince", StartsAt), ("metavaliduntil", ExpiresAt), ("metamaxvisits", MaxClicks),
        ("forwardquery", ForwardQuery), ("hasredirectrules", HadRules),
        ("shorturl", Address), ("visitssummarynonbots", Derived), ("visitssummarybots", Derived),
    ] },
    Shape { format: Format::Yourls, columns: &[
        ("keyword", Code), ("url", Url), ("title", Title), ("timestamp", CreatedAt), ("clicks", Clicks),
    ] },
    Shape { format: Format::Yourls, columns: &[("source", ShortLink), ("target", Url), ("hits", Clicks)] },
    Shape { format: Format::Kutt, columns: &[
        ("address", Code), ("target", Url), ("domain", Domain), ("description", Title), ("expirein", ExpiresAt),
        ("visitcount", Clicks), ("createdat", CreatedAt), ("password", HadPassword), ("banned", Disabled),
        ("link", Address), ("id", Derived),
    ] },
    Shape { format: Format::Chhoto, columns: &[
        ("shortlink", Code), ("longlink", Url), ("hits", Clicks), ("expirytime", ExpiresAtUnix), ("notes", Title),
    ] },
    Shape { format: Format::List, columns: &[
        ("url", Url), ("alias", Code), ("title", Title), ("tags", Tags), ("expiresat", ExpiresAt),
        ("slug", Code), ("shortcode", Code),
    ] },
];

/// The columns that an import adds to its downloads, which may be imported in turn.
const ADDED: [(&str, Field); 3] = [("shorturl", Derived), ("row", Derived), ("problem", Derived)];

/// A file's columns, and what each means.
#[derive(Clone, Debug)]
pub struct Table {
    pub format: Format,
    /// As the file spells them.
    pub columns: Vec<String>,
    /// None for a column that is not imported.
    pub fields: Vec<Option<Field>>,
}

impl Table {
    pub fn recognise(columns: Vec<String>) -> Option<Self> {
        let names: Vec<_> = columns.iter().map(|column| plain_name(column)).collect();
        let present = |(wanted, _): &(&str, Field)| names.iter().any(|name| name == wanted);
        let required = |shape: &Shape| if shape.format == Format::List { 1 } else { 2 };
        let shape = SHAPES.iter().find(|shape| shape.columns[..required(shape)].iter().all(present))?;
        let field =
            |name: &String| shape.columns.iter().chain(&ADDED).find(|column| column.0 == name).map(|column| column.1);
        Some(Self { format: shape.format, fields: names.iter().map(field).collect(), columns })
    }

    /// A file with no header and one URL a line.
    pub fn of_urls() -> Self {
        Self { format: Format::List, columns: vec!["url".into()], fields: vec![Some(Url)] }
    }

    /// An empty JSON list, such as the export of an account with no links.
    pub fn empty() -> Self {
        Self { format: Format::Duan, columns: Vec::new(), fields: Vec::new() }
    }
}

/// A column's name or a key, without the case, spaces and punctuation in which spellings differ.
pub fn plain_name(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}
