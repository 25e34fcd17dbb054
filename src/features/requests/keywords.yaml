# What people say when they want each tool. Only search reads this, so it costs the model nothing.
delete_friend:
  [
    删好友,
    把他删了,
    解除好友,
    移除好友,
    清理好友,
    绝交,
    拉黑好友,
    从好友列表删掉,
    unfriend,
    remove friend,
    delete a contact,
  ]
get_group_system_msg:
  [
    谁申请进群,
    有人加群吗,
    待审核,
    验证消息,
    系统消息,
    好友请求列表,
    没处理的申请,
    入群申请列表,
    有没有人申请加群,
    谁想进群,
    pending requests,
    join requests,
    who wants to join,
    list friend requests,
    people waiting for approval,
  ]
set_friend_add_request:
  [
    通过好友,
    加好友请求,
    好友验证,
    同意加好友,
    别加他,
    有人加你,
    处理好友申请,
    拒绝好友申请,
    accept friend request,
    decline,
    approve or reject friend request,
  ]
set_group_add_request:
  [
    入群审核,
    放他进来,
    进群申请,
    邀请,
    批准入群,
    别让他进,
    通过申请,
    处理加群请求,
    同意他进群,
    拒绝入群,
    approve join request,
    reject,
    let him into the group,
    accept group application,
  ]
