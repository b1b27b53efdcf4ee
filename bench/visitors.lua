-- wrk's requests: Zipf-distributed codes, from a mix of browsers, apps, robots and referrers.
-- Arguments: the number of links, and optionally one more header line, or else what every hundredth request is for:
-- "misses" for an unknown code, or "both" for that and the sign-in page in turn.

local agents = {
  { 6, "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.0.0 Mobile Safari/537.36" },
  { 5, "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.6 Mobile/15E148 Safari/604.1" },
  { 4, "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.0.0 Safari/537.36" },
  { 1, "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.0.0 Safari/537.36 Edg/141.0.0.0" },
  { 1, "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.6 Safari/605.1.15" },
  { 1, "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0" },
  { 1, "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/15E148 MicroMessenger/8.0.62(0x18003e2f) NetType/WIFI Language/zh_CN" },
  { 1, "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)" },
}
local referrers = {
  { 4, false },
  { 2, "https://www.google.com/" },
  { 1, "https://t.co/" },
  { 1, "https://l.facebook.com/" },
  { 1, "https://weibo.com/" },
  { 1, "https://news.ycombinator.com/item?id=1" },
}

local endings, log_of_links, others, sent = {}, 0, nil, 0
local threads = {}
pages = 0

function setup(thread)
  threads[#threads + 1] = thread
end

function init(args)
  math.randomseed(os.time())
  log_of_links = math.log(tonumber(args[1]) + 1)
  if args[2] == "misses" or args[2] == "both" then
    others, args[2] = args[2], nil
  end
  local common = " HTTP/1.1\r\nHost: " .. wrk.headers["Host"] .. "\r\n" .. (args[2] and args[2] .. "\r\n" or "")
  for _, agent in ipairs(agents) do
    for _, referrer in ipairs(referrers) do
      local from = referrer[2] and "Referer: " .. referrer[2] .. "\r\n" or ""
      for _ = 1, agent[1] * referrer[1] do
        endings[#endings + 1] = common .. "User-Agent: " .. agent[2] .. "\r\n" .. from .. "\r\n"
      end
    end
  end
end

function request()
  sent = sent + 1
  if others == "both" and sent % 200 == 0 then
    pages = pages + 1
    return "GET /app/login" .. endings[1]
  elseif others and sent % 100 == 0 then
    return "GET /no" .. sent .. endings[1]
  end
  -- A rank's chance falls as 1/rank.
  local rank = math.floor(math.exp(math.random() * log_of_links))
  return string.format("GET /%07x%s", rank * 40692221 % 268435399, endings[math.random(#endings)])
end

function done(summary, latency)
  local errors = summary.errors
  local broken = errors.connect + errors.read + errors.write + errors.timeout
  print(summary.requests, summary.duration, latency:percentile(99), errors.status, broken, threads[1]:get("pages"))
end
