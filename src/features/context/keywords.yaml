# What people say when they want each tool. Only search reads this, so it costs the model nothing.
clear_conversation:
  [
    重新开始,
    忘掉刚才的对话,
    重置对话,
    新对话,
    清除上下文,
    清空对话,
    清除聊天上下文,
    刚才说的都不算,
    换个话题重来,
    reset conversation,
    clear chat history,
    forget this conversation,
    start a new chat,
    clear context,
  ]
get_at_members:
  [
    艾特了谁,
    "我@的人",
    被at的,
    提到了谁,
    点名的人,
    圈了谁,
    消息里被艾特的成员,
    mentioned users,
    who was tagged,
    who did I tag,
  ]
get_conversation_context: [对话上下文, 聊了多少轮, 上下文长度, conversation history size]
get_current_context:
  [
    我是谁,
    我的QQ号,
    这是哪个群,
    我有什么权限,
    当前会话,
    消息ID,
    当前上下文,
    现在是群聊还是私聊,
    who am i,
    current chat,
    context,
    where are we chatting,
  ]
get_group_context:
  [群概况, 这个群什么情况, 群里活跃吗, 你在群里是什么身份, 你是管理吗, 群环境, group overview, group context]
get_reply_message:
  [
    我引用的,
    回复的那条,
    上面这条,
    引用内容,
    引用链,
    原消息,
    获取被引用的消息,
    我引用的那条说了什么,
    被回复的消息,
    quoted message,
    replied to,
    reply chain,
    the message I replied to,
  ]
scene_control:
  [
    临时安静,
    你先别说话,
    你闭嘴,
    安静一会儿,
    休息一下,
    可以说话了,
    别插嘴,
    你少说两句,
    机器人静音,
    be quiet,
    pause bot,
    bot stop talking,
    stay silent for an hour,
  ]
wait: [等待, 等一下, pause]
