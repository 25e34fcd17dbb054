# What people say when they want each tool. Only search reads this, so it costs the model nothing.
can_send_image: [能发图吗, 可以发图片吗, 图片发不出去, 支持图片吗, 发图能力, 检查发图, can send images, image support]
can_send_record:
  [能发语音吗, 可以发语音吗, 语音发不出去, 支持语音吗, 发语音能力, 检查发语音, can send voice, voice support]
copy_file: [复制文件, 拷贝, 备份一份, 做个副本, 复制文件夹, 另存一份, cp, duplicate file, copy a file, back up a file]
create_directory:
  [新建本地文件夹, 建目录, 创建目录, 本地建个文件夹, 多级目录, 建个存图的目录, mkdir, new local folder, create a folder]
create_group_folder:
  [
    建个文件夹,
    群文件新建目录,
    创建群文件夹,
    群文件分类,
    加一个文件夹,
    作业文件夹,
    在群文件里建文件夹,
    new group folder,
    create shared folder,
  ]
delete_file:
  [
    删本地文件,
    删除目录,
    清理下载,
    把这个文件删掉,
    清掉本地文件夹,
    不要这个文件了,
    rm,
    remove local file,
    delete a file from disk,
  ]
delete_group_file:
  [删群文件, 把这个文件删了, 清理群文件, 移除群共享, 删掉上传的文件, 违规文件, delete group file, remove shared file]
delete_group_folder:
  [
    删群文件夹,
    删除群目录,
    把文件夹删掉,
    整个文件夹不要了,
    清空群文件夹,
    移除文件夹,
    delete group folder,
    remove shared folder,
  ]
download_file:
  [
    下载到协议端,
    缓存到NapCat,
    协议端缓存文件,
    让协议端下载,
    预先下载,
    带请求头下载,
    download to onebot host,
    cache file,
  ]
download_group_file_to_file:
  [
    群文件存到本地,
    备份群文件,
    下载群文件到本地,
    保存群文件,
    把群里的资料拉下来,
    群文件归档,
    download group file,
    back up group file,
  ]
download_to_file:
  [
    下载到本地,
    保存到本地,
    把链接下载下来,
    存到服务器,
    下载文件,
    把我发的文件存起来,
    下载网址到文件,
    wget,
    download url,
    save attachment,
    save a url to a local file,
  ]
get_file: [收到的文件, 刚发的文件, 文件详情, 这个附件, 消息里的文件链接, 文件多大, received file, attachment info]
get_file_info:
  [
    本地文件多大,
    文件属性,
    什么时候改的,
    文件存在吗,
    文件类型,
    本地文件信息,
    stat,
    file size,
    file metadata,
    last modified,
  ]
get_file_url:
  [
    群文件链接,
    下载地址,
    文件直链,
    下载群文件,
    把文件链接给我,
    群文件外链,
    获取群文件下载链接,
    file link,
    group file url,
    group file download link,
  ]
get_group_file_system_info:
  [
    群文件空间,
    群文件满了吗,
    还剩多少空间,
    群容量,
    有多少个文件,
    群文件上限,
    群文件占了多少,
    群文件还能放多少,
    file quota,
    storage used,
    group file storage space,
  ]
get_group_files:
  [
    群文件,
    群里有哪些文件,
    找文件,
    群资料,
    文件夹里有什么,
    群共享,
    谁传的文件,
    文件列表,
    查看群文件,
    群文件列表,
    群里有没有那个文件,
    group files,
    list shared files,
    what files are in the group,
  ]
get_private_file_url:
  [私聊文件链接, 好友发的文件, 私发给你的文件, 下载私聊文件, 离线文件地址, 私信附件, private file url, dm file link]
list_directory:
  [
    本地有哪些文件,
    列目录,
    看看文件夹,
    本地文件列表,
    找本地文件,
    下载过什么,
    目录下有什么,
    ls,
    dir,
    list local files,
    list folder contents,
    what files are on disk,
  ]
move_file:
  [
    移动本地文件,
    本地文件改名,
    重命名文件,
    挪个位置,
    剪切文件,
    移到另一个目录,
    mv,
    rename local file,
    move a file,
    rename a file,
  ]
move_group_file:
  [
    移动群文件,
    整理群文件,
    放进文件夹,
    挪到资料里,
    群文件归类,
    移到根目录,
    群文件换个文件夹,
    move group file,
    organize files,
    move shared file to folder,
  ]
ocr_image:
  [
    图片转文字,
    提取文字,
    文字识别,
    截图里写的什么,
    把图上的字打出来,
    扫描文字,
    认字,
    图上写了什么字,
    识别图中文字,
    把图里的字抄下来,
    ocr,
    text in image,
    read text from a picture,
    recognize text,
    image to text,
  ]
read_file:
  [
    读文件,
    打开文件,
    看看文件内容,
    文件里写了什么,
    读取本地文件,
    查看txt,
    看日志,
    读一下文件,
    文件里有什么,
    cat,
    open local file,
    read file contents,
    view a text file,
    what does the file say,
  ]
rename_group_file:
  [
    群文件重命名,
    改文件名,
    文件名改成,
    给群文件换个名字,
    修改群文件名称,
    文件名写错了,
    rename group file,
    change file name,
  ]
send_file_message:
  [
    发文件,
    发送附件,
    把文档发过去,
    转发文件,
    发pdf,
    传个压缩包,
    文件消息,
    把文件发给我,
    把文件发出来,
    send file,
    attachment,
    send a document,
  ]
upload_group_file:
  [
    传到群文件,
    上传到群里,
    把文件传群里,
    群共享上传,
    存到群文件夹,
    发个文档到群,
    放到群文件,
    发到群文件里,
    upload to group,
    share file,
    upload a file to group files,
  ]
upload_private_file:
  [
    私发文件,
    把文件发给他,
    给好友传文件,
    私聊传文档,
    单独发给我文件,
    离线文件,
    私聊发送文件,
    send file privately,
    dm file,
    send a file to a friend,
  ]
write_file:
  [
    写文件,
    保存到文件,
    存成txt,
    记到文件里,
    追加内容,
    新建文件,
    导出成文件,
    写入文件,
    把内容存成文件,
    创建文本文件,
    结果写到文件,
    save to file,
    append text,
    write to a file,
    create a text file,
  ]
