# What people say when they want each tool. Only search reads this, so it costs the model nothing.
create_collection: [加入收藏, 收藏这段话, 存到收藏夹, 新建收藏, 收藏笔记, 马住, add to favorites, bookmark]
delete_qzone_mood: [删说说, 删动态, 清理空间, 撤掉那条说说, 删黑历史, 说说发错了, delete qzone post, remove status]
get_collection_list: [收藏夹, 收藏了什么, 看看收藏, 收藏列表, 翻收藏, 我的收藏, favorites, bookmarks]
get_profile_like:
  [
    谁赞了你,
    点赞记录,
    名片赞数量,
    获赞,
    今天多少赞,
    赞过你的人,
    你有多少赞,
    资料卡点赞列表,
    profile likes,
    who liked,
    how many likes do you have,
  ]
get_qzone_feeds:
  [
    看说说,
    空间动态,
    最近发了什么,
    翻他空间,
    说说列表,
    逛空间,
    查看空间说说,
    他最近的说说,
    qzone posts,
    feeds,
    view someone's qzone,
  ]
like_qzone_post: [赞说说, 空间点赞, 给动态点个赞, 秒赞, 赞他的空间, 捧场, like qzone post, like status]
publish_qzone_mood:
  [
    发说说,
    发空间,
    发条动态,
    更新空间,
    发朋友圈,
    晒图,
    发表说说,
    在空间发一条,
    post to qzone,
    status update,
    publish a qzone post,
  ]
set_self_longnick:
  [
    个签,
    换签名,
    签名改成,
    个人说明,
    清空签名,
    你的简介,
    设置个性签名,
    signature,
    bio,
    update your signature,
    set status text,
  ]
