//! Messages about QR codes and the logo in them.

super::messages! {
    qr_code => "QR code", "二维码", "QR 碼";
    qr_codes => "QR codes", "二维码", "QR 碼";
    lead => "It keeps working whatever you change, and statistics show its scans as a source.",
        "修改链接后二维码依然有效，扫码次数会作为来源显示在统计中。", "修改連結後 QR 碼仍然有效，掃描次數會以來源顯示在統計中。";
    first_of(count) => "The first of {count} codes", "共 {count} 个二维码，这是第一个", "共 {count} 個 QR 碼，這是第一個";
    too_many_for_zip(most) => "One ZIP holds the codes of {most} links at most. Narrow the list, or select fewer.",
        "一个 ZIP 最多包含 {most} 条链接的二维码，请缩小范围或减少选择。", "一個 ZIP 最多包含 {most} 個連結的 QR 碼，請縮小範圍或減少選取。";
    of_link(link) => "QR code of {link}", "{link} 的二维码", "{link} 的 QR 碼";
    colour => "Colour", "颜色", "顏色";
    background => "Background", "背景", "背景";
    with_logo => "With logo", "加上标志", "加上標誌";
    add_logo => "Add a logo", "添加标志", "新增標誌";
    change_logo => "Change the logo", "更换标志", "更換標誌";
    plain => "Black on white", "黑白", "黑白";
    download_zip => "Download a ZIP", "下载 ZIP", "下載 ZIP";
    bad_colour => "Write a colour as six hex digits, such as 0b7564.", "请用六位十六进制数表示颜色，如 0b7564。", "請以六位十六進位數表示顏色，如 0b7564。";
    too_pale => "These colours are too alike to scan. Darken the code, or lighten the background.",
        "两种颜色过于接近，无法扫描。请加深二维码颜色，或调浅背景。", "兩種顏色過於接近，無法掃描。請加深 QR 碼顏色，或調淺背景。";
    inverted => "Many scanners cannot read a light code on a dark background. Swap the colours.",
        "许多扫码工具无法识别深色背景上的浅色二维码，请对调两种颜色。", "許多掃描工具無法辨識深色背景上的淺色 QR 碼，請對調兩種顏色。";
    too_long => "This short URL is too long for a QR code with a logo. Leave the logo out, or shorten the alias.",
        "此短链接过长，二维码无法加上标志。请去掉标志，或缩短别名。", "此短連結過長，QR 碼無法加上標誌。請去掉標誌，或縮短別名。";

    logo => "Logo for QR codes", "二维码标志", "QR 碼標誌";
    logo_lead => "Anyone in this workspace can put it in the middle of a QR code.",
        "此工作区的所有人都可以把它放在二维码中央。", "此工作區的所有人都可以把它放在 QR 碼中央。";
    logo_file => "PNG file", "PNG 文件", "PNG 檔案";
    logo_hint(kib, pixels) => "Up to {kib} KiB and {pixels} pixels a side. A square one fits best.",
        "最大 {kib} KiB，边长不超过 {pixels} 像素，正方形效果最好。", "最大 {kib} KiB，邊長不超過 {pixels} 像素，正方形效果最好。";
    upload => "Upload", "上传", "上傳";
    remove_logo => "Remove the logo", "移除标志", "移除標誌";
    logo_removed => "The logo is removed.", "标志已移除。", "已移除標誌。";
    no_logo => "This workspace has no logo. An owner can add one.", "此工作区还没有标志，所有者可以添加。", "此工作區還沒有標誌，擁有者可以新增。";
    owners_only => "Only an owner can change the workspace’s logo.", "只有所有者可以更换工作区的标志。", "只有擁有者可以更換工作區的標誌。";
    not_a_png => "That is not a PNG file, or it is damaged. Save the logo as PNG.",
        "这不是 PNG 文件，或文件已损坏。请将标志另存为 PNG。", "這不是 PNG 檔案，或檔案已損毀。請將標誌另存為 PNG。";
    logo_too_large(kib, pixels) => "A logo has at most {kib} KiB and {pixels} pixels a side. Make it smaller.",
        "标志最大 {kib} KiB，边长不超过 {pixels} 像素，请缩小后再试。", "標誌最大 {kib} KiB，邊長不超過 {pixels} 像素，請縮小後再試。";
}
