//! The formats that can be imported: the columns by which each is known, and what each column means.

use Field::*;
use Mark::{Named, Spelt};
use chrono_tz::Tz;
use duan_model::import::Format;

use super::read::excerpt;
use crate::db::entities::link;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Url,
    Code,
    /// A code with its host before it, such as `bit.ly/abc`.
    ShortLink,
    /// A short link by the look of its column's cells, among which a bare word is a remark and no code.
    SeemingLink,
    /// A second short link, which is the one to show.
    CustomLink,
    OldCodes,
    Domain,
    /// The whole short URL. Beside a `Code`, only its host counts.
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
    /// The opposite of `ForwardQuery`.
    DropQuery,
    FallbackUrl,
    Rules,
    Split,
    ForwardPath,
    MembersOnly,
    RedirectStatus,
    /// A whole card, as JSON.
    Preview,
    PreviewTitle,
    PreviewDescription,
    PreviewImage,
    Notes,
    ExternalId,
    /// The value of this parameter in the destination's query.
    Parameter(&'static str),
    /// The status and conditions on a line of a `_redirects` file.
    RedirectOptions,
    /// Follows from other columns, so nothing is lost by leaving it out.
    Derived,
}

impl Field {
    pub fn names_a_code(self) -> bool {
        matches!(self, Code | ShortLink | SeemingLink | CustomLink | Address)
    }

    /// The option of a link that it sets, if a row with no code is to be known again by that.
    pub fn option(self) -> Option<link::Column> {
        Some(match self {
            Domain => link::Column::DomainId,
            Tags => link::Column::Tags,
            StartsAt => link::Column::StartsAt,
            ExpiresAt => link::Column::ExpiresAt,
            MaxClicks => link::Column::MaxClicks,
            Disabled | State | HadPassword => link::Column::Disabled,
            ForwardQuery => link::Column::ForwardQuery,
            FallbackUrl => link::Column::FallbackUrl,
            Rules => link::Column::Rules,
            Split => link::Column::Split,
            ForwardPath => link::Column::ForwardPath,
            MembersOnly => link::Column::MembersOnly,
            RedirectStatus => link::Column::RedirectStatus,
            ExternalId => link::Column::ExternalId,
            _ => return None,
        })
    }
}

/// Columns that together are one product's alone. Two common words are not enough where the product's habits, such as
/// forwarding queries, would be laid on somebody's own sheet.
enum Mark {
    /// By their plain names.
    Named(&'static [&'static str]),
    /// Letter for letter.
    Spelt(&'static [&'static str]),
}

struct Shape {
    format: Format,
    /// Any one of them will do.
    marks: &'static [Mark],
    /// Those that `COMMON` lacks, or reads another way.
    columns: &'static [(&'static str, Field)],
}

/// The first shape that fits is taken. A file that fits none is a list.
#[rustfmt::skip]
const SHAPES: &[Shape] = &[
    Shape {
        format: Format::Duan,
        marks: &[Named(&["code", "url", "haspassword"]), Named(&["code", "url", "oldcodes"])],
        columns: &[
            ("url", Url), ("shorturl", Address), ("id", Derived), ("workspaceid", Derived), ("createdby", Derived),
            ("health", Derived),
            ("preview", Preview),
        ],
    },
    Shape {
        format: Format::Dub,
        marks: &[Named(&["shortlink", "destinationurl", "clicks", "createdat"])],
        columns: &[("destinationurl", Url)],
    },
    Shape {
        format: Format::Bitly,
        marks: &[Named(&["link", "destinationurl"])],
        columns: &[("link", ShortLink), ("destinationurl", Url), ("customlink", CustomLink), ("engagements", Clicks)],
    },
    Shape {
        format: Format::Bitly,
        marks: &[Named(&["bitlink", "longurl"])],
        columns: &[("longurl", Url), ("custombitlink", CustomLink), ("engagements", Clicks)],
    },
    Shape {
        format: Format::Shlink,
        marks: &[
            Spelt(&["shortCode", "longUrl"]), Named(&["createdat", "shorturl", "longurl", "tags", "visits"]),
            Named(&["shortcode", "longurl", "metamaxvisits"]),
        ],
        columns: &[
            ("longurl", Url), ("shorturl", Address), ("visitssummarytotal", Clicks), ("visitscount", Clicks),
            ("metavalidsince", StartsAt), ("metavaliduntil", ExpiresAt), ("metamaxvisits", MaxClicks),
            ("hasredirectrules", HadRules), ("visitssummarynonbots", Derived), ("visitssummarybots", Derived),
        ],
    },
    Shape {
        format: Format::Yourls,
        marks: &[Spelt(&["keyword", "url"]), Named(&["keyword", "url", "timestamp"]), Named(&["keyword", "url", "ip"])],
        columns: &[("url", Url), ("timestamp", CreatedAt)],
    },
    Shape {
        format: Format::Yourls,
        marks: &[Spelt(&["source", "target"]), Named(&["source", "target", "hits"])],
        columns: &[("source", ShortLink), ("target", Url)],
    },
    Shape {
        format: Format::Kutt,
        marks: &[
            Spelt(&["address", "target"]), Named(&["address", "target", "visitcount"]),
            Named(&["address", "target", "expirein"]), Named(&["address", "target", "banned"]),
            Named(&["address", "target", "description"]),
        ],
        columns: &[
            ("address", Code), ("target", Url), ("description", Title), ("expirein", ExpiresAt), ("visitcount", Clicks),
            ("banned", Disabled), ("link", Address), ("id", Derived),
        ],
    },
    Shape {
        format: Format::Chhoto,
        marks: &[Spelt(&["shortlink", "longlink"]), Named(&["shortlink", "longlink", "expirytime"])],
        columns: &[("shortlink", Code), ("longlink", Url), ("expirytime", ExpiresAtUnix), ("notes", Title)],
    },
    Shape {
        format: Format::Rebrandly,
        marks: &[Named(&["slashtag", "destination"]), Named(&["id", "createdat", "shorturl", "destination"])],
        columns: &[
            ("destination", Url), ("domainfullname", Domain), ("domainname", Domain),
            ("expiredat", ExpiresAt), ("forwardparameters", ForwardQuery), ("id", Derived), ("domainid", Derived),
        ],
    },
    Shape {
        format: Format::ShortIo,
        marks: &[
            Spelt(&["shortURL", "originalURL"]), Named(&["shorturl", "originalurl", "path"]),
            Named(&["shorturl", "originalurl", "originalpath"]), Named(&["shorturl", "originalurl", "idstring"]),
        ],
        columns: &[
            ("originalurl", Url), ("path", Code), ("originalpath", Code), ("totalclicks", Clicks),
            ("expiredurl", FallbackUrl), ("clickslimit", MaxClicks), ("skipqs", DropQuery),
            ("secureshorturl", Derived), ("id", Derived), ("idstring", Derived), ("domainid", Derived),
        ],
    },
    // The download of such a file's rejected rows.
    Shape {
        format: Format::Redirects,
        marks: &[Named(&["alias", "url", "redirectoptions"])],
        columns: &[("alias", ShortLink), ("url", Url), ("redirectoptions", RedirectOptions)],
    },
];

/// What a list may call its destinations, the plainest first.
#[rustfmt::skip]
pub const DESTINATION_NAMES: &[&str] = &[
    "destinationurl", "destinationlink", "targeturl", "targetlink", "redirectsto", "redirectto", "redirecturl",
    "longurl", "longlink", "originalurl", "originallink", "fullurl", "fulllink", "目标网址", "目标链接", "目標網址",
    "跳转链接", "长链接", "长网址", "原链接", "原网址", "原始链接", "長網址", "原網址", "原始網址", "destination",
    "target", "landingpage", "redirect", "goesto", "leadsto", "pointsto", "long",
];
/// These are the destinations in a list with none of the above. Beside one, they may be the short URLs.
pub const ADDRESS_NAMES: &[&str] = &["url", "link", "网址", "網址", "链接", "連結"];
/// Short links and their destinations, in words that mean so only together.
const PAIRS: [(&str, &str); 5] =
    [("from", "to"), ("old", "new"), ("oldurl", "newurl"), ("source", "target"), ("address", "target")];
/// In a list, these are the codes only if no other column is.
pub const VAGUE_CODE_NAMES: [&str; 6] = ["code", "keyword", "from", "old", "source", "address"];

/// What these columns mean in any file.
#[rustfmt::skip]
const COMMON: &[(&str, Field)] = &[
    ("alias", Code), ("code", Code), ("slug", Code), ("shortcode", Code), ("keyword", Code), ("backhalf", Code),
    ("slashtag", Code), ("短码", Code), ("短碼", Code), ("别名", Code), ("別名", Code),
    ("shorturl", ShortLink), ("shortlink", ShortLink), ("shortenedurl", ShortLink), ("shortenedlink", ShortLink),
    ("bitlink", ShortLink), ("tinyurl", ShortLink), ("short", ShortLink),
    ("短链接", ShortLink), ("短网址", ShortLink), ("短網址", ShortLink), ("短連結", ShortLink),
    ("oldcodes", OldCodes), ("domain", Domain), ("域名", Domain), ("網域", Domain),
    ("title", Title), ("标题", Title), ("標題", Title), ("tags", Tags), ("tag", Tags), ("标签", Tags), ("標籤", Tags),
    ("clicks", Clicks), ("visits", Clicks), ("hits", Clicks),
    ("createdat", CreatedAt), ("created", CreatedAt), ("datecreated", CreatedAt), ("creationdate", CreatedAt),
    ("expiresat", ExpiresAt), ("expires", ExpiresAt), ("expiry", ExpiresAt), ("expirydate", ExpiresAt),
    ("expirationdate", ExpiresAt), ("startsat", StartsAt), ("maxclicks", MaxClicks), ("clicksused", ClicksUsed),
    ("disabled", Disabled), ("status", State), ("haspassword", HadPassword), ("password", HadPassword),
    ("forwardquery", ForwardQuery), ("fallbackurl", FallbackUrl), ("rules", Rules), ("split", Split),
    ("forwardpath", ForwardPath), ("membersonly", MembersOnly), ("redirectstatus", RedirectStatus),
    ("previewtitle", PreviewTitle), ("previewdescription", PreviewDescription), ("previewimage", PreviewImage),
    ("notes", Notes), ("note", Notes), ("备注", Notes), ("備註", Notes), ("externalid", ExternalId),
    ("utmsource", Parameter("utm_source")), ("utmmedium", Parameter("utm_medium")),
    ("utmcampaign", Parameter("utm_campaign")), ("utmterm", Parameter("utm_term")),
    ("utmcontent", Parameter("utm_content")), ("utmid", Parameter("utm_id")),
    // An import adds these to its download of rejected rows, which may be imported in turn.
    ("row", Derived), ("problem", Derived),
];

/// A file's columns, and what each means.
#[derive(Clone, Debug)]
pub struct Table {
    pub format: Format,
    /// As the file spells them.
    pub columns: Vec<String>,
    /// None for a column that is not imported.
    pub fields: Vec<Option<Field>>,
    /// The zone of times that name none, where the file or its product settles that.
    pub zone: Option<Tz>,
}

impl Table {
    pub fn recognise(columns: Vec<String>) -> Option<Self> {
        let names: Vec<_> = columns.iter().map(|column| plain_name(column)).collect();
        let holds = |among: &[String], wanted: &str| among.iter().any(|name| name == wanted);
        let is_there = |mark: &Mark| match mark {
            Named(wanted) => wanted.iter().all(|wanted| holds(&names, wanted)),
            Spelt(wanted) => wanted.iter().all(|wanted| holds(&columns, wanted)),
        };
        let (format, own) = match SHAPES.iter().find(|shape| shape.marks.iter().any(is_there)) {
            Some(shape) => (shape.format, shape.columns.to_vec()),
            None => (Format::List, list_columns(&names)?),
        };
        let is_vague = |name: &str| format == Format::List && VAGUE_CODE_NAMES.contains(&name);
        let has_plain_codes =
            COMMON.iter().any(|&(name, field)| field == Code && !is_vague(name) && holds(&names, name));

        let mut fields = Vec::with_capacity(names.len());
        for (at, name) in names.iter().enumerate() {
            let meaning =
                |among: &[(&str, Field)]| among.iter().find(|(known, _)| *known == name).map(|&(_, field)| field);
            // Of two columns for a field that takes one value, the second is reported as not imported.
            let has_room =
                |field: &Field| matches!(field, Code | ShortLink | Derived) || !fields.contains(&Some(*field));
            let field = match meaning(&own) {
                _ if has_plain_codes && is_vague(name) => None,
                Some(_) if holds(&names[..at], name) => None,
                Some(field) => Some(field),
                None => meaning(COMMON).filter(has_room),
            };
            fields.push(field);
        }
        let zone = matches!(format, Format::Kutt | Format::Rebrandly).then_some(Tz::UTC);
        Some(Self { format, columns, fields, zone })
    }

    /// A file that has no header, and always these columns.
    pub fn fixed(format: Format, columns: &[(&str, Field)]) -> Self {
        let (columns, fields) = columns.iter().map(|&(name, field)| (name.to_owned(), Some(field))).unzip();
        Self { format, columns, fields, zone: None }
    }

    /// A column as a message names it.
    pub fn name_of(&self, column: usize) -> String {
        match self.columns[column].as_str() {
            "" => format!("#{}", column + 1),
            name => excerpt(name),
        }
    }

    /// The first column for `field`.
    pub fn column(&self, field: Field) -> Option<usize> {
        self.fields.iter().position(|other| *other == Some(field))
    }

    /// Whether the column has the destinations, or may yet turn out to.
    pub fn may_hold_destinations(&self, column: usize) -> bool {
        let name = plain_name(&self.columns[column]);
        let is_named_so = DESTINATION_NAMES.iter().chain(ADDRESS_NAMES).any(|known| *known == name);
        self.fields[column].map_or(is_named_so, |field| field == Url)
    }

    pub fn has(&self, field: Field) -> bool {
        self.fields.contains(&Some(field))
    }

    pub fn has_codes(&self) -> bool {
        self.fields.iter().flatten().any(|field| field.names_a_code())
    }

    /// Whether the product passes a visitor's query on, unless a link says otherwise.
    pub fn forwards_queries(&self) -> bool {
        matches!(self.format, Format::Shlink | Format::Dub | Format::ShortIo | Format::Redirects)
    }
}

/// The column of a list's destinations, as far as names tell, and one that is its short links only beside that.
fn list_columns(names: &[String]) -> Option<Vec<(&'static str, Field)>> {
    let is_there = |wanted: &str| names.iter().any(|name| name == wanted);
    let destination = DESTINATION_NAMES.iter().chain(ADDRESS_NAMES).copied().find(|name| is_there(name));
    let pair =
        PAIRS.iter().find(|(from, to)| is_there(from) && is_there(to) && destination.is_none_or(|name| name == *to));
    match pair {
        Some(&(from, to)) => Some(vec![(from, ShortLink), (to, Url)]),
        None => Some(vec![(destination?, Url)]),
    }
}

/// A column's name or a key, without the case, spaces and punctuation in which spellings differ.
pub fn plain_name(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}
