//! Why a request that duan sent out got no answer.

super::messages! {
    refused(host) =>
        "{host} is a private or special address, which duan does not call. An admin can name it in DUAN_OUTBOUND_ALLOW.",
        "{host} 是内网或特殊地址，duan 不会访问。管理员可将其加入 DUAN_OUTBOUND_ALLOW。",
        "{host} 是內部或特殊位址，duan 不會連線。管理員可將其加入 DUAN_OUTBOUND_ALLOW。";
    refused_here(host) =>
        "{host} is a private or special address. Only a workspace with an admin among its owners reaches those in DUAN_OUTBOUND_ALLOW.",
        "{host} 是内网或特殊地址。只有所有者中有管理员的工作区才能访问 DUAN_OUTBOUND_ALLOW 中的地址。",
        "{host} 是內部或特殊位址。只有擁有者中有管理員的工作區才能連到 DUAN_OUTBOUND_ALLOW 中的位址。";
    not_the_web => "Only an address that starts with http:// or https:// can be called.",
        "只能访问以 http:// 或 https:// 开头的地址。", "只能連到以 http:// 或 https:// 開頭的網址。";
    too_slow(host, seconds) => "{host} did not answer within {seconds} seconds.", "{host} 在 {seconds} 秒内没有响应。", "{host} 在 {seconds} 秒內沒有回應。";
    no_answer(host, cause) => "{host} could not be reached: {cause}.", "无法连接 {host}：{cause}。", "無法連線到 {host}：{cause}。";
    endless(most) => "It redirects more than {most} times.", "重定向超过了 {most} 次。", "重新導向超過了 {most} 次。";
}
