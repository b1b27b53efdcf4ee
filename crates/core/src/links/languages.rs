//! The language tags that a rule may name: those that a browser can send.

use duan_model::link::Rule;
use duan_model::text::links as text;
use duan_model::{Error, Result};
use serde_json::Value;

/// ISO 639-1, with the withdrawn codes that some systems still send.
const TWO_LETTER_CODES: &str = "aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu \
    cv cy da de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie \
    ig ii ik in io is it iu iw ja ji jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh \
    mi mk ml mn mo mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc \
    sd se sg sh si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo \
    wa wo xh yi yo za zh zu";

/// The three-letter codes (ISO 639-2) of those same languages. Browsers always send the shorter one.
const LONGER_SPELLINGS: &str = "aar abk afr aka alb amh ara arg arm asm ava ave aym aze bak bam baq bel ben bih bis \
    bod bos bre bul bur cat ces cha che chi chu chv cor cos cre cym cze dan deu div dut dzo ell eng epo est eus ewe \
    fao fas fij fin fra fre fry ful geo ger gla gle glg glv gre grn guj hat hau heb her hin hmo hrv hun hye ibo ice \
    ido iii iku ile ina ind ipk isl ita jav jpn kal kan kas kat kau kaz khm kik kin kir kom kon kor kua kur lao lat \
    lav lim lin lit ltz lub lug mac mah mal mao mar may mkd mlg mlt mon mri msa mya nau nav nbl nde ndo nep nld nno \
    nob nor nya oci oji ori orm oss pan per pli pol por pus que roh ron rum run rus sag san sin slk slo slv sme smo \
    sna snd som sot spa sqi srd srp ssw sun swa swe tah tam tat tel tgk tgl tha tib tir ton tsn tso tuk tur twi uig \
    ukr urd uzb ven vie vol wel wln wol xho yid yor zha zho zul";

/// ISO 15924.
const SCRIPTS: &str = "Adlm Afak Aghb Ahom Arab Aran Armi Armn Avst Bali Bamu Bass Batk Beng Bhks Blis Bopo Brah \
    Brai Bugi Buhd Cakm Cans Cari Cham Cher Cirt Copt Cprt Cyrl Cyrs Deva Dsrt Dupl Egyd Egyh Egyp Elba Ethi Geok \
    Geor Glag Goth Gran Grek Gujr Guru Hanb Hang Hani Hano Hans Hant Hatr Hebr Hira Hluw Hmng Hrkt Hung Inds Ital \
    Jamo Java Jpan Jurc Kali Kana Khar Khmr Khoj Kitl Kits Knda Kore Kpel Kthi Lana Laoo Latf Latg Latn Leke Lepc \
    Limb Lina Linb Lisu Loma Lyci Lydi Mahj Mand Mani Marc Maya Mend Merc Mero Mlym Modi Mong Moon Mroo Mtei Mult \
    Mymr Narb Nbat Newa Nkgb Nkoo Nshu Ogam Olck Orkh Orya Osge Osma Palm Pauc Perm Phag Phli Phlp Phlv Phnx Piqd \
    Plrd Prti Rjng Roro Runr Samr Sara Sarb Saur Sgnw Shaw Shrd Sidd Sind Sinh Sora Sund Sylo Syrc Syre Syrj Syrn \
    Tagb Takr Tale Talu Taml Tang Tavt Telu Teng Tfng Tglg Thaa Thai Tibt Tirh Ugar Vaii Visp Wara Wole Xpeo Xsux \
    Yiii";

/// ISO 3166-1, and Kosovo.
const COUNTRIES: &str = "AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ \
    BR BS BT BV BW BY BZ CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX CY CZ DE DJ DK DM DO DZ EC EE EG EH ER \
    ES ET FI FJ FK FM FO FR GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS GT GU GW GY HK HM HN HR HT HU ID IE IL IM \
    IN IO IQ IR IS IT JE JM JO JP KE KG KH KI KM KN KP KR KW KY KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD ME MF \
    MG MH MK ML MM MN MO MP MQ MR MS MT MU MV MW MX MY MZ NA NC NE NF NG NI NL NO NP NR NU NZ OM PA PE PF PG PH PK \
    PL PM PN PR PS PT PW PY QA RE RO RS RU RW SA SB SC SD SE SG SH SI SJ SK SL SM SN SO SR SS ST SV SX SY SZ TC TD \
    TF TG TH TJ TK TL TM TN TO TR TT TV TW TZ UA UG UM US UY UZ VA VC VE VG VI VN VU WF WS XK YE YT ZA ZM ZW";

/// The kinds of Chinese that may follow `zh`, and the variants that browsers offer.
const OTHER_SUBTAGS: &str = "cmn hak nan wuu yue oxendict valencia";

/// Whether `tag` is a language, and after it only scripts, regions and variants that exist.
fn is_sent_by_browsers(tag: &str) -> bool {
    let mut subtags = tag.split('-');
    subtags.next().is_some_and(is_language) && subtags.all(is_qualifier)
}

fn is_language(subtag: &str) -> bool {
    let has_three_letters = subtag.len() == 3 && subtag.bytes().all(|byte| byte.is_ascii_alphabetic());
    is_in(TWO_LETTER_CODES, subtag) || (has_three_letters && !is_in(LONGER_SPELLINGS, subtag))
}

fn is_qualifier(subtag: &str) -> bool {
    // Such as the 419 of Latin American Spanish.
    let is_world_region = subtag.len() == 3 && subtag.bytes().all(|byte| byte.is_ascii_digit());
    is_world_region || [SCRIPTS, COUNTRIES, OTHER_SUBTAGS].iter().any(|list| is_in(list, subtag))
}

fn is_in(list: &str, subtag: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(subtag))
}

/// Refuses a rule for what no browser sends, such as `jp`, `eng` or `en-UK`, unless the link has such a rule already.
pub fn check_languages(typed: &[Rule], stored: Option<&Value>) -> Result<()> {
    let stored = stored.and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    for (rule, number) in typed.iter().zip(1_usize..) {
        let Some(tag) = rule.when.language.as_deref().map(str::trim) else { continue };
        if !is_sent_by_browsers(tag) && !stored.iter().any(|rule| rule["when"]["language"] == tag) {
            return Err(Error::invalid("rules", text::in_rule(number, text::bad_language())));
        }
    }
    Ok(())
}
