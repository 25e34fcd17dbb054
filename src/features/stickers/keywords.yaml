# What people say when they want each tool. Only search reads this, so it costs the model nothing.
delete_saved_emoji:
  [删表情, 取消收藏表情, 这个表情别发了, 清理表情库, 移除表情包, 表情库满了, delete sticker, remove saved meme]
list_saved_emojis:
  [表情库, 收藏了哪些表情, 有什么表情包, 表情包列表, 存了多少表情, 看看你的表情, list stickers, saved memes]
react:
  [
    表情回应,
    斗图,
    来个表情包,
    用表情回,
    发个开心的表情,
    卖个萌,
    甩张图,
    发个表情包,
    sticker,
    react with a meme,
    send a sticker,
  ]
save_emoji:
  [
    收藏表情,
    偷表情,
    偷图,
    存下这个表情包,
    这图我收了,
    加到表情库,
    添加表情,
    保存表情包,
    把这个表情收了,
    save sticker,
    collect meme,
    add to sticker collection,
    steal this meme,
  ]
send_saved_emoji:
  [
    发收藏的表情,
    随机表情包,
    随便来个表情,
    发个存的图,
    之前那个表情,
    从表情库发,
    random sticker,
    send saved meme,
    send a sticker from your collection,
  ]
