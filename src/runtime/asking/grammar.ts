// The Chinese that tells an order from talk about one. Texts are folded first, so punctuation is half-width.

/** A kind of action, as people ask for it. */
export interface Verb {
  /** The word for it. */
  says: RegExp
  /** A second word that the clause needs, such as the 解除 of 解除禁言. */
  with?: RegExp
  /** A word that makes it another action. */
  unless?: RegExp
}

/** Text that is handed over rather than said to the bot: a quotation, a new name, the body of a notice. */
export const HANDED_OVER = new RegExp(
  [
    '["“「『‘【《][^]*?(?:["”」』’】》]|$)',
    '(?<!\\d|禁言|解禁):[^]*',
    '(?<=个)(?!专属|群)[^,。;!?\\n "“”「」]{1,6}(?=头衔|称号)',
    '(?<=内容[是为]|[发写布挂贴].{0,6}公告(?![了吗过没的呢])|^ *群?公告(?=[ ,]|一下|内容|写(?![了得的着啥什]))|(?:@|艾特|at|通知|提醒) ?(?:一?下)?(?:全体成员|全体(?!成员)|所有人|全员))[^]+',
    '(?<=[改换设置][成为做回]|(?:改|名|名片|昵称|头衔|名称|名字|备注|,就?)[叫为]|(?:名片|头衔|群名) (?![改换设清])|个头衔,(?!就?[叫为]))(?!群?精华|群?公告)[^,。;!?\\n]+',
  ].join('|'),
  'g',
)

/** What may stand before and after such a text, with a `|` in its place. */
export const FRAME =
  /^(?:吧|一?下|就|内容|如下|写上|[是为说写叫做成]|告诉|通知|提醒|大家|置顶)*\|(?:吧|了|好了|就行|谢谢|并?置顶)*$/

/** Punctuation, and the places where people leave it out. */
export const CLAUSE_END = /[,。;!?\n~]+|(?<=[了啊呀呢])(?: +|(?=[给把]|禁言))|然后|并且?|顺便|同时/g

/** The words that dress a request as a question, as in 能不能把…？ */
export const POLITE_QUESTION =
  /(?:能不能|可不可以|能否|可以|能)(?=帮|麻烦)|^ *你?(?:能不能|可不可以|能否)(?=[把给将])|(?<=(?:(?:能|可以)(?:帮|麻烦)|^ *你?(?:能不能|可不可以|能否)[把给将])[^,。;!?\n]*)[吗么嘛?]+/g

/** The caller passes on someone else's text. */
export const PASTED = /["“「『【]|(?<!\d):(?!\/\/)|\n/

/** Anywhere before the verb, these make it someone's remark, a condition or a plan for later. */
export const NOT_NOW_OR_NOT_MINE = new RegExp(
  [
    '(?<!^都?)说(?![话得脏]|了脏|的对|了多少)|^都?说(?![话得脏了]|的对)|[让叫要求喊]我|[让叫]你|要求|建议|提议|(?<!我)想|希望|翻译|总结|复述|跟我念|假装|假设|比如|例如|投票',
    '如果|要是|假如|若|只要|但凡|哪天|改天|回头|万一|一旦|否则|不然|的话|下次|以后|违者|再(?![禁给把来帮开]|$)|谁|等(?!于)',
    '明[天早晚]|后天|今晚|晚上|[待过]会|稍后|到时|[\\d一二两三四五六七八九十]点|[钟时天]之?后|每',
    '(?:^|[,。;!\\n ])(?:请|先|千万)?(?:不要|不用|不许|不准|别)[,。;!\\n ]',
    '\\b(?:if|when|said|says|unless)\\b',
  ].join('|'),
)

/** Before the verb in its own clause, these deny it, ask about it or report it. */
export const NOT_AN_ORDER = new RegExp(
  [
    "[不没勿莫甭未]|(?<![特分])别|无[需须]|何必|反对|拒绝|暂缓|禁止|停止|避免|懒得|少|除了|[以之]外|n't|\\b(?:no|not|never|dont)\\b",
    '[吗么呢啥咋哪]|为何|如何|是否|能否|应该|该当|多久|能|会|敢|\\b(?:why|how|who|should|did|was|is|can)\\b',
    '被|已|刚才|刚刚|昨|之前|上次|曾|正在|是|查|看|统计|列出|隔壁|有人|差点|以为|觉得|记得|知道|解释|打算|准备|考虑|警告|提醒|告诉|吓|申请',
    '^ *(?:我(?![想要的])|[他她]们?(?=[把给要]))|(?:^ *|[^那 ])就',
  ].join('|'),
)

/** After the verb's clause, these take it back or turn it into a question. */
export const TAKEN_BACK =
  /算了|玩笑|[说闹]着玩|逗|才怪|才不|是 ?(?:啥|什么)|骗你|别(?:真|当真|听|理|执行|这|禁|动)|没说|不(?:用|要了|必|行|好|对|可能|至于|合适|是|同意|禁)|[先是]别|先不|等等|等一?下|[说打发]错|这是|(?:^|[, ])不[, ]|没必要|不该|过分了?吧|[他她]说的|原话|的话|如果|要是|除非|[吗么呢?]|怎样|如何/

/** A denial, a question or a report, wherever in a request it stands. */
export const DOUBT =
  /(?<![特分])别(?!忘)|不[要用必许准想需]|没必要|无需|取消|算了|[吗呢?]|为什么|为啥|怎么(?!样)|是不是|什么意思|(?:[他她们人]|刚才?)说|[让叫]我[^,]*[发设改]|翻译/

/** What follows these is the thing to be said or remembered, and may be any kind of sentence. */
export const CONTENT_FOLLOWS = /(?<=提醒|记住|问)(?!.{0,2}[吗呢])/

/** Words that add nothing to an order. */
export const FILLER =
  /百宝|机器人|麻烦|帮忙|谢谢|赶紧|赶快|立刻|立即|马上|直接|现在|暂时|临时|可以|分别|统统|全部|一起|还有|以及|设置|修改|更改|开启|打开|启用|执行|安排|处理|时间|时长|模式|套餐|消息|发言|起来|就行|即可|授予|颁发|重新|qq号?|发这[个种些条]?|奖励|惩罚|处罚|赠送|赏赐|享受|体验|伺候|走起|继续|延长|追加|同学|老师|大佬|这段话?|这句话|这张图|辛苦|劳烦|拜托|顺手|干脆|还是|记得|好了|行了|咱们|我们|自己|家伙|[这那此][个位条句]?人?|[他她它]们?|\b(?:ta|please|pls|for|the|him|her)\b|[请帮我你把将给对让先快再就都各也和跟与及的地了吧啊呀哈哦呗啦嘛喽一下个条来上去掉开关送进入到出从里为成设置改换叫做本群俩两人会儿赏加回喂哎诶罚挂咱整搞弄拉丢扔塞封份波张顶新]|[^\p{L}]/gu

/** A reason or a purpose, which may close an order. */
export const REASON =
  /(?:让[他她它大]|叫[他她]|理由|原因|因为|以[示儆]|作为|省得|免得|警告|冷静|清醒|反省|长[长点]|再说$| (?=\p{sc=Han})).*/u

/** What someone did, said with no pause before the order, as in 小明刷屏禁言十分钟. */
export const OFFENCE =
  /(?:又|一直|老是|总是?|恶意|乱|在)*(?:刷屏|[发打](?:广告|链接|黄图|涩图)|骂人|违规|引战|吵架|捣乱|灌水|水群|太[吵烦])的?/g

/** Someone who is thanked, who reported it or who suffered it is not the one meant. */
export const BYSTANDER = /谢|举报|反映|[得的]对|没错|同意|支持|(?<!不)听|被/

/** What a model adds when it puts a request into its own words. */
export const PADDING =
  /提醒|查询|搜索|查看|汇报|报告|告诉|通知|发送|总结|整理|获取|播报|结果|情况|内容|最新|今天|今日|当天|当前|记得|注意|大家|各位|同学|时间|用户|简短|简要|然后|并且|[请该要去把将给向在到并和的了啦吧哦呀啊一下个条句发说群里本我你]/g

// The kinds of action that more than one feature must recognise.

const EVERYONE = '(?:全员|全体|全群|所有人|整个群|大家)(?:成员)?'
const LIFT =
  /(?<![了理])解(?![释决答读])[除开]?|取消|撤[销掉了]|放(?![到进入])开?|恢复|去[掉了]|摘[掉了]|结束|un(?=mute|ban)/
const SWITCH_OFF = new RegExp(`${LIFT.source}|关闭?|停止?`)
const WHOLE_MUTE = new RegExp(`${EVERYONE} ?都?给?(?:禁言?|闭嘴)|禁言${EVERYONE}|全禁|群禁言`)

/** A bare 安静 or 闭嘴 is said to the bot or to the chat, and asks for nothing to be done to anyone. */
export const MUTE: Verb = {
  says: /禁个?言|禁止(?:发言|说话)|禁(?![止用忌])|别让[他她](?:说话|发言)|(?<=[让叫把给].*)(?:闭嘴|安静|消停)|闭麦|封嘴|口球|小黑屋|关?禁闭|关(?=[他她]?[\d一二两三五十半])|\b(?:mute|ban)\b/,
  unless: new RegExp(
    `${LIFT.source}|关[闭掉了]|${EVERYONE}|(?<![钟时天秒周月告屏人条个])的禁言(?!(?:时[间长])?(?:改[成为到]|延长到))`,
  ),
}
export const UNMUTE: Verb = {
  says: /解禁|解封|解开|解了|解除|解一下|禁言|放出来|放了|口球|小黑屋|发言|\bun(?:mute|ban)\b/,
  with: LIFT,
  unless: new RegExp(EVERYONE),
}
/** Switching a setting on, or off. */
export const switching = (says: RegExp, isOn: boolean): Verb =>
  isOn ? { says, unless: SWITCH_OFF } : { says, with: SWITCH_OFF }

export const MUTE_EVERYONE = switching(WHOLE_MUTE, true)
export const UNMUTE_EVERYONE: Verb = { says: new RegExp(`${WHOLE_MUTE.source}|${EVERYONE}解禁`), with: SWITCH_OFF }
export const MENTION_EVERYONE: Verb = { says: new RegExp(`(?:@|艾特|at|通知|提醒) ?(?:一?下)?${EVERYONE}`) }

/** The longest time that a model may choose when the caller names none. */
export const UNSTATED_SECONDS = 1800

export const CHANGE = /[修更]?[改换]|设置?|重?命名/
export const CLEAR = /清[空除掉]|删[除掉]?|去[掉除]|移[除出]|取消|撤[销掉下]?|重置|摘/
