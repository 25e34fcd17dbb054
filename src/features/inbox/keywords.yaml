# What people say when they want each tool. Only search reads this, so it costs the model nothing.
get_new_messages:
  [
    新消息,
    收件箱,
    未读消息,
    有没有人找我,
    有人艾特我吗,
    等对方回复,
    监听消息,
    所有群的新消息,
    inbox,
    new messages,
    unread messages,
    wait for a reply,
    watch for a word,
    poll for messages,
    anyone mention me,
  ]
list_recent_chats:
  [
    最近的会话,
    会话列表,
    哪些群有新消息,
    未读数,
    谁私聊过我,
    最近联系人,
    recent chats,
    conversation list,
    unread counts,
    which chats have new messages,
  ]
