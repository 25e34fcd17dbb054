# What people say when they want each tool. Only search reads this, so it costs the model nothing.
delete_user_memory:
  [
    忘掉,
    忘了吧,
    别记了,
    删除记忆,
    当我没说,
    把记的删掉,
    别再记着,
    清除关于我的记忆,
    不要存我说的,
    forget,
    erase memory,
    forget about me,
    delete what you remember,
  ]
get_user_memories:
  [
    你记得我什么,
    记忆列表,
    都记了啥,
    对我的印象,
    了解我多少,
    查看用户记忆,
    你记了我哪些,
    你知道我什么,
    what do you know about me,
    list memories,
    what do you remember about me,
    show stored memories,
  ]
memory: [长期记忆, 群规记下来, 群里的约定, 记事本, 笔记, 记忆历史, long-term memory, notebook, group notes]
save_user_memory:
  [
    记住,
    记一下,
    别忘了,
    记小本本上,
    我的生日,
    我喜欢,
    以后叫我,
    保存用户记忆,
    给我记好了,
    记住我的偏好,
    我不吃,
    我住在,
    remember that,
    note,
    keep in mind,
    save fact,
    remember my birthday,
    save user preference,
    don't forget that I,
  ]
search_user_memory:
  [
    还记得吗,
    我说过,
    之前告诉你的,
    回忆,
    想起来,
    你记不记得我,
    我跟你说过的,
    我喜欢什么来着,
    我生日是哪天,
    检索记忆,
    do you remember,
    recall fact,
    search memories,
    what did I tell you about,
    what is my favorite,
  ]
update_user_memory:
  [
    记错了,
    更正,
    改一下你记的,
    现在不是了,
    更新记忆,
    之前记的不对,
    把记的改成,
    correct memory,
    update what you remember,
    edit a memory,
    that has changed,
  ]
