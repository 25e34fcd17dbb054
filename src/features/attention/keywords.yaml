# What people say when they want each tool. Only search reads this, so it costs the model nothing.
attention:
  [
    持续关注,
    盯着,
    留意,
    跟进,
    有人回答了告诉我,
    他来了叫我,
    有人提到就告诉我,
    等他回复,
    帮我盯一下,
    watch topic,
    follow,
    let me know when someone mentions,
    keep watching,
  ]
