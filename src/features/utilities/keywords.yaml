# What people say when they want each tool. Only search reads this, so it costs the model nothing.
base64_decode: [base64 解码, base64 解密, 这串 base64 是什么, 还原, 解开, 等号结尾的乱码, decode base64, atob]
base64_encode: [转成 base64, base64 编码, base64 加密, 编码一下, 文字转码, b64, encode base64, btoa]
calculate:
  [
    算一下,
    等于多少,
    计算器,
    加减乘除,
    乘以,
    除以,
    几次方,
    开根号,
    百分之,
    打折后多少钱,
    平均每人多少,
    数学题,
    计算表达式,
    帮我算算,
    是多少,
    math,
    calculator,
    arithmetic,
    evaluate an expression,
    do the math,
  ]
dice_roll: [掷骰子, 投骰, 摇色子, 扔个骰子, 跑团, 检定, 二十面骰, d20, d100, "2d6", roll dice, trpg, roll two dice]
escape_html: [HTML 转义, 反转义, 尖括号, 字符实体, 实体还原, html entities, unescape, nbsp]
extract_emails: [提取邮箱, 找出邮件地址, 里面的邮箱, 电子邮件, 把邮箱挑出来, 整理邮箱, extract emails, email address]
extract_phones: [提取手机号, 找出电话, 里面的号码, 座机, 联系电话, 把手机号挑出来, 联系方式, phone numbers, mobile]
extract_urls: [提取链接, 找出网址, 里面的链接, 把链接挑出来, 所有 URL, 抠链接, 整理网址, extract links, find urls]
format_number:
  [
    数字转中文,
    金额大写,
    人民币大写,
    壹贰叁,
    千分位,
    加逗号,
    这个数怎么读,
    发票大写,
    货币格式,
    数字格式化,
    数字写成中文,
    thousands separator,
    currency,
    format a number with commas,
  ]
generate_password:
  [
    生成密码,
    想个密码,
    强密码,
    随机口令,
    随机字符串,
    密钥,
    验证码,
    随机密码,
    password,
    random string,
    pin,
    generate a strong password,
  ]
hash: [哈希, 散列, 摘要, 校验值, 算个 MD5, MD5 加密, sha256, sha1, checksum, digest, compute a hash]
join_text: [拼接, 连起来, 合并文本, 用逗号连接, 串成一行, 合成一句, 列表转文本, join, concatenate]
json_format: [格式化 JSON, 美化, 压缩成一行, 缩进, JSON 对不对, 排版, pretty print, minify, validate json]
random_choice:
  [
    帮我选,
    随机选一个,
    二选一,
    吃什么,
    选择困难,
    抽签,
    抓阄,
    求签,
    今日运势,
    抛硬币,
    抽奖,
    打乱顺序,
    帮我决定,
    选哪个好,
    随便挑一个,
    抽个签,
    pick one,
    shuffle,
    coin flip,
    choose for me,
    decide between options,
    flip a coin,
  ]
random_number:
  [
    随机数,
    随便来个数,
    抽个数字,
    摇号,
    幸运数字,
    选彩票号码,
    "1到100",
    roll 点,
    生成随机数字,
    "1到10选个数",
    random integer,
    rng,
    pick a number between 1 and 10,
    random number,
  ]
regex_match: [正则, 正则匹配, 测试正则, 能不能匹配上, 按规则提取, 找出所有数字, 捕获组, regex, regexp, pattern match]
regex_replace:
  [
    正则替换,
    批量替换,
    全部换成,
    查找替换,
    去掉所有,
    打码,
    把文中的改成,
    把文字里的某个词换掉,
    regex replace,
    substitute,
    find and replace text,
  ]
split_text: [拆分, 分割, 切开, 按逗号分开, 按行拆, 分隔, 拆成列表, 逐字拆, split, tokenize]
text_stats:
  [
    字数,
    有多少字,
    数一下几个字,
    字数统计,
    多少行,
    文本长度,
    几个单词,
    这段话多少字,
    word count,
    character count,
    length,
    how many words,
  ]
text_transform:
  [
    转大写,
    转小写,
    大小写,
    首字母大写,
    倒过来,
    反转文字,
    倒着写,
    去空格,
    全部变成大写,
    uppercase,
    lowercase,
    reverse text,
    convert case,
  ]
truncate_text:
  [截断, 截取, 只要前几个字, 缩短, 加省略号, 限制字数, 太长了砍掉, truncate, shorten, ellipsis, cut text to a length]
url_encode:
  [
    网址编码,
    网址解码,
    百分号,
    链接里的乱码,
    中文转义,
    URL 编码,
    URL 解码,
    urlencode,
    urldecode,
    percent encoding,
    encode a url,
  ]
uuid: [唯一标识, 唯一 ID, 随机 ID, 生成编号, 不重复的标识符, guid, uuid4, unique id]
