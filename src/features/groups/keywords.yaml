# What people say when they want each tool. Only search reads this, so it costs the model nothing.
get_group_info:
  [
    群资料,
    群信息,
    群里多少人,
    群号,
    这个群叫什么,
    人数上限,
    本群,
    群人数,
    群里有几个人,
    群什么时候建的,
    群详情,
    群满了吗,
    group info,
    member count,
    group details,
    how many people are in the group,
    group size,
  ]
get_group_list:
  [
    群列表,
    在哪些群,
    加了几个群,
    所有群,
    你都有什么群,
    群清单,
    加了多少群,
    进了哪些群,
    list groups,
    groups you are in,
    how many groups,
    which chats is the bot in,
  ]
search_group:
  [
    找群,
    搜群,
    那个群的群号,
    有没有叫这个名字的群,
    群名带,
    哪个群,
    按名字搜索群,
    find group,
    group by name,
    search groups by keyword,
  ]
