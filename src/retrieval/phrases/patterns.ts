const NUMBER = String.raw`(?:\d{1,9}(?:\.\d{1,9})?|[零一二两三四五六七八九十百千万半]{1,9})`
const SPAN = String.raw`(?:${NUMBER}\s?个?半?(?:秒钟?|分钟|小时|钟头|天|周|星期|个月)|\b(?:\d{1,9}|an?|one|two|three|five|ten|half an)\s?(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month)s?\b)`
const OPERATOR = String.raw`\s?(?:[+*×÷^x]|\s[-/]\s|[加减乘除][以上去]?|times|%\s?of)\s?`

const pattern = (source: string) => new RegExp(source, 'g')

/** Shapes that mean something whatever their letters are. Each match gives way to its concepts, in this order. */
export const PATTERNS: [RegExp, ...concepts: string[]][] = [
  [/(?:https?:\/\/)?(?:www\.)?(?:bilibili\.com|b23\.tv)\/[!-~]*|\bbv1\w{9}\b/g, 'bilibili', 'video', 'summarize'],
  [/(?:https?:\/\/)?github\.com\/[!-~]*/g, 'repository'],
  [/https?:\/\/[!-~]+\.(?:png|jpe?g|gif|webp)\b/g, 'image'],
  [/https?:\/\/[!-~]+\.(?:mp4|mov)\b/g, 'video'],
  [/https?:\/\/[!-~]+\.(?:mp3|wav)\b/g, 'voice'],
  [/(?:https?:\/\/|\bwww\.)[!-~]+/g, 'link', 'page'],
  [/\b[\w.]{1,64}@\w+\.\w+/g, 'email'],
  [/\b\d{1,3}(?:\.\d{1,3}){3}\b/g, 'ip'],
  [/\b[\w-]{1,64}\.(?:txt|md|json|csv|log|ya?ml|ini|conf|py|sh|pdf|docx?|xlsx?|pptx?|zip)\b/g, 'file', 'local'],
  [/\b[a-z\d+/]{10,}={1,2}/g, 'base64'],
  [/(?:%[\da-f]{2}){2,}/g, 'link', 'decode', 'encode'],
  [/\b\d{0,3}d\d{1,3}\b(?:[+-]\d+)?/g, 'dice', 'notation'],
  [/\b1[5-9]\d{8}(?:\d{3})?\b/g, 'timestamp'],
  [/@|(?<=\p{Script=Han} ?)at\b|\bat(?= ?\p{Script=Han})/gu, 'mention'],
  [pattern(`${SPAN}[之以]?后|\\bin ${SPAN}|过${SPAN}`), 'later', 'clock'],
  [pattern(SPAN), 'span'],
  [pattern(`(?:[早晚]上?|[上中下]午|凌晨)${NUMBER}点半?|(?!一点)${NUMBER}点半?(?!赞)`), 'clock'],
  [/\b\d{1,2}:\d\d\b|\b\d{1,2} ?[ap]m\b|\bat (?:\d{1,2}|noon|midnight)\b/g, 'clock'],
  [pattern(`${NUMBER}\\)?(?:${OPERATOR}\\(?${NUMBER}\\)?)+|打${NUMBER}折`), 'calculate'],
  [pattern(`${NUMBER}\\s?(?:到|至|~|-|to|and)\\s?${NUMBER}`), 'range'],
  [/(?<=[^,我你他她但是可]{2})还是(?=[^,]{2})(?![^,]*[吧了的]\W*$)|(?<=\w) or (?!not\b)/g, 'choose'],
  [/别(?=[存记留发])|不要(?=再?[存记留发])/g, 'cancel'],
]

/** Where the words to be sent, stored or translated begin. They are about anything, so they count for less. */
export const PAYLOAD =
  /(?<=..)(?::(?!\/\/|\d)|[“「『《"]|提醒我|内容是|就[说写]|(?<=[告知信聊他她们里])说(?![过的了话啥什说])|\b(?:saying|that says|remind me|tell (?:him|her|them)|titled)\b)/
