const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'), 'u')

const QUESTION = anyOf(
  /谁|啥|什么|哪|多少|多久|几[个号点天级次条秒]|有没有|是不是|怎么样|咋样|(.)不\1|[吗没呢不]\P{L}*$/u,
  /^(?:wh\w+|how|is|are|did|does|has|any|do (?:you|i|we))\b/,
)
/** Questions only in form. */
const POLITE = /能不能[帮给把]|(?:可以|能)[帮给把]|好不好|好吗|行吗|可以吗/

const COMMAND = anyOf(
  /帮|请|把|麻烦|发[我个张条]|给[我他她它你]|替我|一下|提醒|[叫喊]我|记[住得着下好牢]|别忘|[查搜找翻算画删撤踢禁]|来[个张首点段句份]|想[听看要]/,
  /\b(?:please|pls|(?:can|could|would) you|(?:show|give|tell|remind|send|get|find) me|remember|i need|i want)\b/,
)

/** Greetings, feelings, opinions and news of oneself. */
const REMARK = anyOf(
  /[真好太挺蛮超][^友了的吗]|最好|这么|那么|有点|终于|又|确实|果然|居然|竟然|原来|觉得|感觉|也是|不想|就该|不[完动起]了|[啊呀啦哦耶嘛]\P{L}*$/u,
  /早安|晚安|(?:[上午你们]|大家)好|过得|再见|[天头会]见|快乐|谢|辛苦|对不起|抱歉|哈哈|嘿嘿|呜呜|死我?了|算了|你(?:喜欢|是不是|怎么|在干|几岁|有对象)/,
  /^(?:[我他她]|今天|昨天|今晚|刚)(?!.*(?:谁|啥|什么|哪|多|几|吗|没$))/,
  /^(?:i|my|we|it|that|this|you|he|she|they|hi|hey|hello|not|love|good|nice|happy|see you|long time|what a|how (?:are|was)|(?:do|are) you (?:like|love|a))\b/,
  /\b(?:so|really|lol|haha\w*|thanks?|sorry|bye)\b/,
)

const DEED = '撤|删|踢|禁言|请出|小黑屋|警告|欢迎|招呼|通过|同意|批准|拒|放进'
const WORD = '回|说|告诉|通知|私[聊信]|[叫喊提]醒?我|让[他她]'

/** Something is to be done whenever something happens: a kind of person or event, and then a consequence. */
const STANDING = anyOf(
  new RegExp(
    `(?:[以往今]后|从今|每[当次]|凡是|只要|一旦|任何人|不[许准]|禁止|[看碰遇]到|发现|出现|谁[再要敢]).+(?:${DEED})`,
  ),
  new RegExp(
    `(?:有人|别人|被[戳拍]|新人|新来的|谁(?=[发说提骂刷])).*(?:(?:就|的?时候?|的话|,).{0,6}(?:${WORD})|${DEED})`,
  ),
  new RegExp(
    `(?<!发|说|刚才)的(?:人|消息|内容)?,?(?:都|就|全部?|直接|一律|先|自动|给)*(?:${DEED}|关)|(?:一律|自动)(?:${DEED}|回)`,
  ),
  /(?:每[天晚周]|工作日|点).*(?:[全体员群]禁言|禁止发言|宵禁)/,
  /\b(?:anyone who|whoever|whenever|from now on|every time)\b/,
)

export const isStanding = (text: string): boolean => STANDING.test(text) && !/[吗没呢?]\P{L}*$/u.test(text)

export const isQuestion = (text: string): boolean => QUESTION.test(text) && !POLITE.test(text)

/** Whether a message asks for something, reads as mere conversation, or shows no sign of either. */
export function moodOf(text: string, namesAction: boolean): 'asking' | 'remark' | 'unclear' {
  if (COMMAND.test(text)) return 'asking'
  if (REMARK.test(text)) return 'remark'
  return namesAction || isQuestion(text) ? 'asking' : 'unclear'
}
