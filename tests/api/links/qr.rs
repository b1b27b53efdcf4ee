use std::io::{Cursor, Read};

use rqrr::PreparedImage;

use super::*;

fn scan(side: usize, is_dark: impl FnMut(usize, usize) -> bool) -> String {
    PreparedImage::prepare_from_bitmap(side, side, is_dark).detect_grids()[0].decode().unwrap().1
}

/// Its side, and its pixels as red, green and blue.
fn read_png(file: &[u8]) -> (usize, Vec<[u8; 3]>) {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let image = reader.next_frame(&mut bytes).unwrap();
    let (side, samples) = (image.width as usize, image.color_type.samples());
    assert!(side >= 2048);
    // Every eighth pixel is plenty for a scanner.
    let pixel = |at: usize| {
        let start = 8 * (at / (side / 8) * side + at % (side / 8)) * samples;
        [0, 1, 2].map(|channel| bytes[start + channel % samples])
    };
    (side / 8, (0..side * side / 64).map(pixel).collect())
}

fn scan_png(file: &[u8]) -> String {
    let (side, pixels) = read_png(file);
    let grey = |x: usize, y: usize| {
        let [red, green, blue] = pixels[y * side + x].map(u32::from);
        ((3 * red + 6 * green + blue) / 10) as u8
    };
    PreparedImage::prepare_from_greyscale(side, side, grey).detect_grids()[0].decode().unwrap().1
}

/// An opaque logo of one colour, with a text chunk that must not be kept.
fn logo(side: u32, colour: [u8; 3]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side, side);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fastest);
    encoder.add_text_chunk("Comment".into(), "stowaway".into()).unwrap();
    encoder.write_header().unwrap().write_image_data(&colour.repeat((side * side) as usize)).unwrap();
    file
}

/// Paints the path, which is made of `M{x} {y}h{width}…z`, at four pixels a module.
fn scan_svg(file: &str) -> String {
    let attribute = |name: &str| file.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap();
    let numbers =
        |text: &str| -> Vec<usize> { text.split(['M', ' ', 'h', 'v']).filter_map(|part| part.parse().ok()).collect() };
    let runs: Vec<_> = attribute("d").split_terminator('z').map(numbers).collect();
    scan(4 * numbers(attribute("viewBox"))[2], |x, y| {
        runs.iter().any(|run| run[1] == y / 4 && (run[0]..run[0] + run[2]).contains(&(x / 4)))
    })
}

#[tokio::test]
async fn qr_codes_scan_as_the_short_url_singly_and_from_an_archive() {
    let (server, owner) = start(&[]).await;
    let link = owner.link(with(json!({"alias": "海报", "tags": ["print"]}))).await;
    let other = owner.link(with(json!({"alias": "flyer", "tags": ["print"]}))).await;
    owner.alias("untagged", URL).await;
    let expected = format!("{}/%E6%B5%B7%E6%8A%A5?qr", server.base);
    assert_eq!(scan_svg(&owner.get(&format!("{}/qr", at(&link))).await.text()), expected);
    assert_eq!(scan_png(&owner.get(&format!("{}/qr?format=png", at(&link))).await.body), expected);
    assert_eq!(owner.get(&format!("{}/qr?format=gif", at(&link))).await.problem(), "invalid_request");

    let browser = server.signed_in(EMAIL).await;
    let archive = async |query: &str| {
        zip::ZipArchive::new(Cursor::new(browser.get(&format!("/app/qr.zip?{query}")).await.expect(200).body)).unwrap()
    };
    let (mut tagged, mut file) = (archive("tag=print").await, Vec::new());
    tagged.by_name("海报.png").unwrap().read_to_end(&mut file).unwrap();
    assert_eq!((tagged.len(), scan_png(&file)), (4, expected));
    let mut selected = archive(&format!("tag=&ids[]={}", other["id"])).await;
    assert!(selected.len() == 2 && selected.by_name("flyer.svg").is_ok());
    browser.get("/app/qr.zip").await.expect(422);
}

#[tokio::test]
async fn codes_in_colour_and_with_a_logo_scan_at_every_length() {
    let (server, owner) = start(&[]).await;
    let put = async |file: Vec<u8>| Reply::to(owner.request(reqwest::Method::PUT, "/api/v1/logo").body(file)).await;
    let first = owner.alias("a", URL).await;
    assert_eq!(owner.get(&format!("{first}/qr?logo=true")).await.json()["field"], "logo");
    assert_eq!(
        [put(b"GIF89a".into()).await.problem(), put(logo(2049, [0; 3])).await.problem()],
        ["invalid_file", "too_large"]
    );
    put(logo(600, [90, 0, 0])).await.expect(204);
    assert!(!owner.get("/api/v1/logo").await.expect(200).text().contains("stowaway"));

    for (length, color, background) in
        [(2, "0b7564", "fff8e7"), (20, "999999", "ffffff"), (45, "000000", "ff4040"), (120, "d00000", "e0f0ff")]
    {
        let alias = "b".repeat(length);
        let (link, expected) = (owner.alias(&alias, URL).await, format!("{}/{alias}?qr", server.base));
        for logo in [false, true] {
            let address = format!("{link}/qr?color={color}&background={background}&logo={logo}");
            let svg = owner.get(&address).await.expect(200).text();
            assert!(svg.contains(&format!("#{color}")) && svg.contains(&format!("#{background}")));
            assert_eq!((scan_svg(&svg), svg.contains("data:image/png")), (expected.clone(), logo));
            let png = owner.get(&format!("{address}&format=png")).await.expect(200).body;
            let (side, pixels) = read_png(&png);
            assert_eq!(
                (hex::encode(pixels[0]), pixels[side * (side / 2) + side / 2] == [90, 0, 0]),
                (background.into(), logo)
            );
            assert!(pixels.iter().any(|pixel| hex::encode(pixel) == color));
            assert_eq!(scan_png(&png), expected, "{address}");
        }
    }
    for pair in
        ["color=9a9a9a", "color=ffffff&background=000000", "color=red", "background=%22/%3E%3Cs", "color=%2B12345"]
    {
        assert_eq!(owner.get(&format!("{first}/qr?{pair}")).await.problem(), "invalid_request", "{pair}");
    }
    let longest = owner.alias(&"🍕".repeat(200), URL).await;
    owner.get(&format!("{longest}/qr")).await.expect(200);
    assert_eq!(owner.get(&format!("{longest}/qr?logo=true")).await.json()["field"], "logo");
}

#[tokio::test]
async fn a_logo_from_the_page_may_be_just_as_large_as_the_limit() {
    let (server, _) = start(&[]).await;
    let browser = server.signed_in(EMAIL).await;
    for (bytes, page) in [(1 << 20, "/app/logo"), ((1 << 20) + 1, "/app/logo?refused=large")] {
        let mut file = logo(64, [90, 0, 0]);
        file.resize(bytes, 0);
        let form =
            reqwest::multipart::Form::new().part("file", reqwest::multipart::Part::bytes(file).file_name("a.png"));
        let sent = Reply::to(browser.request(reqwest::Method::POST, "/app/logo/upload").multipart(form)).await;
        assert_eq!(sent.expect(303).header("location"), page);
    }
}
