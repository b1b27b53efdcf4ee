//! Line icons on a grid of 24, each one path.

use leptos::prelude::*;

macro_rules! glyphs {
    ($($name:ident $path:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Glyph { $($name),* }

        impl Glyph {
            pub fn path(self) -> &'static str {
                [$($path),*][self as usize]
            }
        }
    };
}

glyphs! {
    ArrowLeft "M19 12H5m6-6-6 6 6 6"
    ArrowRight "M5 12h14m-6-6 6 6-6 6"
    Ban "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M5.7 5.7l12.6 12.6"
    Chart "M4 4v16h16M9 16v-4m4.5 4V7M18 16v-6"
    Check "m5 12.5 4.5 4.5L19 7"
    ChevronDown "m6 9.5 6 6 6-6"
    ChevronLeft "m14.5 6-6 6 6 6"
    ChevronRight "m9.5 6 6 6-6 6"
    ChevronsUpDown "m8 9.5 4-4 4 4m-8 5 4 4 4-4"
    Clock "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18m0 4.5V12l3 2"
    Close "m6 6 12 12M18 6 6 18"
    Copy "M11 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2M5.5 15A1.5 1.5 0 0 1 4 13.5V6a2 2 0 0 1 2-2h7.5A1.5 1.5 0 0 1 15 5.5"
    Download "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 19.5h14"
    Duplicate "M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2m6 4.5v7M8.5 12h7"
    Edit "m4 20 1-4.5L16 4.5a2.47 2.47 0 0 1 3.5 3.5L8.5 19zM14 6.5l3.5 3.5"
    External "M14 4h6v6m0-6-9 9m7 1v4a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2h4"
    Filter "M4 6.5h16M7 12h10m-7 5.5h4"
    Flag "M5.5 21V4h13l-3 4.5 3 4.5h-13"
    Fork "M12 20v-7L5 5m0 4.5V5h4.5M12 13l7-8m-4.5 0H19v4.5"
    Globe "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M3 12h18m-9-9c-5 5-5 13 0 18 5-5 5-13 0-18"
    Info "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18m0 8.5V16m0-8v.1"
    Link "m9.5 14.5 5-5M11 6.5l1.2-1.2a4.6 4.6 0 0 1 6.5 6.5L17.5 13M13 17.5l-1.2 1.2a4.6 4.6 0 0 1-6.5-6.5L6.5 11"
    Lock "M7 11h10a2 2 0 0 1 2 2v5a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2v-5a2 2 0 0 1 2-2m1 0V8a4 4 0 0 1 8 0v3"
    More "M5 11a1 1 0 1 0 0 2 1 1 0 0 0 0-2m7 0a1 1 0 1 0 0 2 1 1 0 0 0 0-2m7 0a1 1 0 1 0 0 2 1 1 0 0 0 0-2"
    Picture "M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2M4 17l5-5 7 8m-2.5-3 2.5-2.5 4 4M15 8.5v.1"
    Plus "M12 5v14M5 12h14"
    Post "M6 4h12a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2H9l-5 4V6a2 2 0 0 1 2-2m2.5 4.5h7m-7 4h4"
    Qr "M4 4h6v6H4zm10 0h6v6h-6zM4 14h6v6H4zm10 0h2.5v2.5M20 14v.1M14 20h.1m3.4 0H20v-2.5"
    Replace "M4 8h14m-4-4 4 4-4 4m6 4H6m4-4-4 4 4 4"
    Search "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13m4.8 11.3L20 20"
    Settings "M4 7.5h8m5 0h3M4 16.5h3m5 0h8M14.5 5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5m-5 9a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5"
    Share "M12 14V3.5M8 7l4-3.5L16 7M7.5 11H5v9h14v-9h-2.5"
    Shield "M12 3 4.5 6v5.5c0 4.5 3 7.8 7.5 9.5 4.5-1.7 7.5-5 7.5-9.5V6z"
    SignOut "M10 4H6a2 2 0 0 0-2 2v12a2 2 0 0 0 2 2h4m0-8h10m-4-4 4 4-4 4"
    Tag "M4 4h7.5l9 9-7.5 7.5-9-9zm4.3 4.3h.1"
    Trash "M4.5 7h15M9.5 7V4h5v3m-8 0 .8 13h9.4l.8-13"
    Trend "m3.5 17 6-6 3.5 3.5L20.5 7M15 7h5.5v5.5"
    Upload "M12 15V4M7.5 8.5 12 4l4.5 4.5M5 19.5h14"
    User "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M4.5 20.5c1-6.5 14-6.5 15 0"
    Users "M9 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7M2.5 20c.8-6.3 12.2-6.3 13 0M15.5 4.8a3.5 3.5 0 0 1 0 6.4m2.7 4.2c1.8.8 3 2.3 3.3 4.6"
    Warning "M12 4 2.8 20h18.4zm0 6.5V14m0 3v.1"
}

/// Decoration: the text beside it, or a label on its button, says what it means.
#[component]
pub fn Icon(glyph: Glyph) -> impl IntoView {
    view! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=glyph.path()/></svg> }
}

/// 短, drawn in strokes on a grid of 32 so that it needs no font.
pub const LOGO: &str = "M9.6 6.5 6.8 12.3M8.2 10.5h6.3M5.8 16h9M10.8 10.5V16c0 4-1.7 7.3-4.8 9.5\
    M11 19.7l3.2 3.6M17.5 7.8H26M18.3 11.8h7v5.4h-7zM19.2 20.4l.7 2M24.4 20.4l-.7 2M17 25.3h9.5";

#[component]
pub fn Logo() -> impl IntoView {
    view! { <svg class="logo" viewBox="0 0 32 32" aria-hidden="true"><path d=LOGO/></svg> }
}
