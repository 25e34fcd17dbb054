# What people say when they want each tool. Only search reads this, so it costs the model nothing.
set_group_note:
  [
    群设定,
    以后叫你,
    以后你就叫,
    你在这个群的名字,
    说话带喵,
    以后说话的语气,
    句尾加口癖,
    以后在本群都用英文回答,
    改你的人设,
    清除群设定,
    standing instruction for this group,
    from now on speak like,
  ]
get_group_note: [查看群设定, 现在的群设定是什么, show the standing note]
