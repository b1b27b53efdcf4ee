use std::io::{Cursor, Read};

use rqrr::PreparedImage;

use super::*;

fn scan(side: usize, is_dark: impl FnMut(usize, usize) -> bool) -> String {
    PreparedImage::prepare_from_bitmap(side, side, is_dark).detect_grids()[0].decode().unwrap().1
}

fn scan_png(file: &[u8]) -> String {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let image = reader.next_frame(&mut pixels).unwrap();
    assert!(image.width >= 2048 && image.bit_depth == png::BitDepth::One);
    // A byte is eight pixels, and every eighth is plenty for a scanner.
    scan(image.line_size, |x, y| pixels[8 * y * image.line_size + x] == 0)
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
