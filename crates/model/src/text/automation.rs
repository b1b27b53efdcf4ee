//! Messages about batches of links, retries, and tools for assistants.

super::messages! {
    bad_key(most) => "Idempotency-Key takes 1 to {most} printable ASCII characters, such as a UUID.",
        "Idempotency-Key 须为 1 至 {most} 个可打印的 ASCII 字符，例如 UUID。", "Idempotency-Key 須為 1 至 {most} 個可列印的 ASCII 字元，例如 UUID。";
    key_reused => "This Idempotency-Key came with another body before. Use a new key for a new request.",
        "此 Idempotency-Key 曾用于另一个请求体。新的请求请使用新的键。", "此 Idempotency-Key 曾用於另一個請求內容。新的請求請使用新的鍵。";
    bad_batch(most) => "A batch takes 1 to {most} links.", "每批须有 1 至 {most} 个链接。", "每批須有 1 至 {most} 個連結。";
    too_many_passwords(most) => "At most {most} links of a batch can have a password. Send this one in another batch.",
        "每批最多 {most} 个链接可设密码，请将此链接放入另一批。", "每批最多 {most} 個連結可設密碼，請將此連結放入另一批。";
    one_workspace => "A batch makes all its links in one workspace. Name that in the header X-Workspace.",
        "一批链接只能建在同一个工作区，请用 X-Workspace 请求头指定。", "一批連結只能建在同一個工作區，請用 X-Workspace 標頭指定。";
    past_daily_allowance(most, left, wait) =>
        "Batches and imports can make {most} links a day, and {left} {left|is|are} left. Send fewer, or try again in {wait}.",
        "批量创建和导入每天最多 {most} 个链接，现在还剩 {left} 个。请减少数量，或在 {wait}后再试。",
        "批次建立與匯入每天最多 {most} 個連結，現在還剩 {left} 個。請減少數量，或在 {wait}後再試。";
    unknown_argument(name, known) => "There is no argument {name}. This tool takes {known}.",
        "没有名为 {name} 的参数。此工具接受：{known}。", "沒有名為 {name} 的參數。此工具接受：{known}。";

    assistants => "AI assistants", "AI 助手", "AI 助理";
    assistants_lead => "Through MCP, an assistant can make, find and change links, and read statistics. With a read-only key it can only look.",
        "通过 MCP，助手可以创建、查找和修改链接，并读取统计。使用只读密钥时只能查看。", "透過 MCP，助理可以建立、尋找與修改連結，並讀取統計。使用唯讀金鑰時只能檢視。";
    paste_with_your_key => "Paste this into the assistant's MCP settings, with a key in place of YOUR_KEY.",
        "将以下内容粘贴到助手的 MCP 设置中，并把 YOUR_KEY 换成密钥。", "將以下內容貼到助理的 MCP 設定中，並把 YOUR_KEY 換成金鑰。";
    paste_with_new_key => "Paste this into the assistant's MCP settings. It holds the key that you have just made.",
        "将以下内容粘贴到助手的 MCP 设置中，其中已含刚创建的密钥。", "將以下內容貼到助理的 MCP 設定中，其中已含剛建立的金鑰。";
}
